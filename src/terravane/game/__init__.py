"""The game's facts as data: ids, biome tables, versions, seeds, units, its random generator."""
