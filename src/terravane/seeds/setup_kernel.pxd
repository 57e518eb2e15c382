from terravane.game.random_kernel cimport GameRandom

# What differs between sizes, versions and secret seeds.
cdef struct SetupRules:
    int width
    int style_borders
    bint draws_wind
    int idle_draws  # Before the ores, and after the wind if that is drawn.
    int forest_styles
    int snow_styles
    int rerolled_style
    bint snow_moves  # To the jungle's side.
    bint dungeon_moves  # Likewise, once the snow has its place.
    bint widest_beaches

# As `replay.Setup`.
cdef struct Setup:
    int ores
    bint crimson
    int world_id
    bint dungeon_on_left
    int jungle_x
    int snow_west
    int snow_east
    int west_beach
    int east_beach
    int dungeon_x

cdef Setup draw_setup(GameRandom random, const SetupRules* rules) noexcept
