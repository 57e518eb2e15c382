from terravane.game.random_kernel cimport GameRandom

cpdef int class_of(int seed) noexcept
cpdef void restart(GameRandom random, int seed) noexcept
