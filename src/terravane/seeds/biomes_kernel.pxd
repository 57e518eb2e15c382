from terravane.game.random_kernel cimport GameRandom

cpdef int first_mass_of_mud(GameRandom random, int width, int jungle_x) noexcept
cpdef int desert_width(int width) noexcept
cpdef int desert_try(GameRandom random, int width, bint dungeon_on_left, int attempt) noexcept
