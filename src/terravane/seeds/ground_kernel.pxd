from terravane.game.random_kernel cimport GameRandom

# As `replay.TerrainRules`.
cdef struct TerrainRules:
    int width
    int height
    double highest
    double lowest
    double highest_beach
    double lowest_beach
    double thinnest
    double thickest
    double lowest_rock
    bint may_be_rough
    bint level_east_beach
    bint deep_rock
    int fixed_surface

cdef struct Layers:
    int surface
    int rock
    int lava
    int next_draw

cdef Layers walk_ground(
    GameRandom random, const TerrainRules* rules, int west_beach, int east_beach, short* outline
) noexcept
