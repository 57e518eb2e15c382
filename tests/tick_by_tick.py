"""The spread of Terraria 1.4.4, one tick and one draw at a time, sharing nothing with the product.

It is slow and plain on purpose, and covers the blocks that the tests' scenes use.
"""

import math
from random import Random

AIR = -1
CORRUPT, CRIMSON, HALLOW = range(3)
SOURCES = (
    {23, 661, 25, 112, 163, 398, 400, 32, 636},
    {199, 662, 203, 234, 200, 399, 401, 201, 205, 352},
    {109, 492, 117, 116, 164, 402, 403, 110, 113, 115},
)
TARGETS = (
    {1: 25, 2: 23, 60: 661, 53: 112, 397: 398, 396: 400, 161: 163, 69: 32},
    {1: 203, 2: 199, 60: 662, 53: 234, 397: 399, 396: 401, 161: 200, 69: 352},
    {1: 117, 2: 109, 53: 116, 397: 402, 396: 403, 161: 164, 477: 492},
)
PLANT = {2: 3, 23: 24, 661: 24, 199: 201, 662: 201, 109: 110, 60: 61, 477: 3, 492: 110}
THORN = {23: 32, 661: 32, 199: 352, 662: 352, 60: 69}
VINE = {2: 52, 23: 636, 661: 636, 199: 205, 662: 205, 109: 115, 60: 62}
PLANTS, THORNS, VINES = (set(table.values()) for table in (PLANT, THORN, VINE))
SAND, SILT, CACTUS, ROPE = {53, 112, 234, 116}, 123, 80, 213
OPEN = {AIR, 27, CACTUS, ROPE} | PLANTS | THORNS | VINES
CLEANSED = {2: 60, 23: 60, 199: 60, 109: 60, 661: 60, 662: 60, 0: 59, 25: 1, 203: 1}
CLEANSED |= dict.fromkeys([24, 32, 636, 201, 352, 205], AIR)
SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))


class Game:
    def __init__(self, world, seed):
        self.blocks = world.tiles.block.tolist()
        self.walls = world.tiles.wall.tolist()
        self.width, self.height = world.width, world.height
        self.surface, self.rock = world.layout.surface, world.layout.rock
        self.hardmode, self.plantera = world.hardmode, world.flag("downed_plantera")
        self.frozen = world.frozen
        self.dice = Random(seed)

    def play(self, ticks):
        draw, size, split = self.dice.randrange, self.width * self.height, int(self.surface) - 1
        for _ in range(ticks):
            for _ in range(math.ceil(size * 0.00003)):
                self.update(draw(10, self.width - 10), draw(10, split), upper=True)
            for _ in range(math.ceil(size * 0.000015)):
                self.update(draw(10, self.width - 10), draw(split, self.height - 20), upper=False)
        return self

    def one_in(self, number):
        return self.dice.randrange(number) == 0

    def near(self, x, y, reach):
        return x + self.dice.randint(-reach, reach), y + self.dice.randint(-reach, reach)

    def count(self, x, y, first, last, ids):
        columns = self.blocks[max(x + first, 0) : x + last + 1]
        return sum(b in ids for column in columns for b in column[max(y + first, 0) : y + last + 1])

    def put(self, x, y, block):
        old, column = self.blocks[x][y], self.blocks[x]
        column[y] = block
        if old in PLANT or block in PLANT:
            if column[y - 1] in PLANTS:
                column[y - 1] = PLANT.get(block, AIR)
            while column[y + 1] in VINES:
                y += 1
                column[y] = VINE.get(block, AIR)

    def convert(self, x, y, block):
        self.put(x, y, block)
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                self.let_fall(x + dx, y + dy)

    def let_fall(self, x, y):
        column = self.blocks[x]
        if column[y + 1] != AIR and not (column[y + 1] in OPEN and column[y + 2] == AIR):
            return
        rows = []
        while column[y] in SAND | {SILT} and column[y - 1] != CACTUS:
            rows.append(y)
            y -= 1
        if not any(column[row] in SAND for row in rows):
            return
        for row in rows:
            block, column[row] = column[row], AIR
            while row + 1 < self.height and column[row + 1] in OPEN:
                row += 1
            if column[row] in {AIR} | PLANTS | THORNS | VINES:
                column[row] = block

    def update(self, x, y, upper):
        block = self.blocks[x][y]
        if self.hardmode and y > (self.surface + self.rock) / 2 and block in (211, 60):
            self.chlorophyte(x, y, block)
        for biome in (CORRUPT, CRIMSON, HALLOW):
            if self.hardmode and not self.frozen and block in SOURCES[biome]:
                self.infect(x, y, biome)
        if block in PLANT or block in THORNS:
            self.grow_grass(x, y, block, upper)
        if block in PLANT:
            self.sprout(x, y, block, upper)
        if block in THORNS:
            self.grow_thorn(x, y, block, upper)
        if not self.frozen:
            self.spread_walls(x, y, block)
        if block in VINE or block in VINES:
            self.grow_vine(x, y, upper)

    def infect(self, x, y, biome):
        if self.plantera and self.one_in(2):
            return
        while True:
            tx, ty = self.near(x, y, 3)
            if not (10 <= tx < self.width - 10 and 10 <= ty < self.height - 10):
                return
            if self.blocks[tx][ty] not in TARGETS[biome] or self.count(tx, ty, -2, 2, {27}):
                return
            guards = min(self.count(tx, ty, -5, 5, {211, 346}), 3)
            if biome != HALLOW and self.dice.random() < (0, 0.4, 0.6, 1)[guards]:
                return
            self.convert(tx, ty, TARGETS[biome][self.blocks[tx][ty]])
            if self.one_in(2):
                return

    def chlorophyte(self, x, y, block):
        if block == 60:
            tx, ty = self.near(x, y, 10)
            grows = self.one_in(300) and self.blocks[tx][ty] == 59
        else:
            tx, ty = self.near(x, y, 6)
            while self.blocks[tx][ty] in CLEANSED:
                self.put(tx, ty, CLEANSED[self.blocks[tx][ty]])
                tx, ty = self.near(x, y, 6)
            dx, dy = self.dice.choice(SIDES)
            tx, ty = x + dx, y + dy
            grows = not self.one_in(3) and self.blocks[tx][ty] in (59, 60)
        if grows and self.count(tx, ty, -35, 35, {211}) <= 40:
            self.put(tx, ty, 211)

    def grow_grass(self, x, y, block, upper):
        takes = {}
        for grass, muddy, thorn in ((23, 661, 32), (199, 662, 352)):
            if block in (grass, muddy, thorn) and upper:
                takes = {0: grass, 59: muddy, 2: grass, 109: grass, 477: grass, 492: grass}
            elif block in (grass, muddy) and not self.frozen:
                takes = {0: grass, 59: muddy}
        if upper and block in (2, 477):
            takes = {0: 2}
        if upper and block in (109, 492):
            takes = {0: 109, 2: 109, 23: 109, 199: 109, 477: 492}
        if block == 60:
            takes = {59: 60}
        for tx in (x - 1, x, x + 1):
            for ty in (y - 1, y, y + 1):
                old = self.blocks[tx][ty]
                if old not in takes or (self.frozen and old in PLANT):
                    continue
                shielded = self.blocks[tx][ty - 1] == 27 and takes[old] not in (2, 60, 492)
                if self.count(tx, ty, -1, 1, OPEN) and not shielded:
                    self.convert(tx, ty, takes[old])

    def sprout(self, x, y, block, upper):
        if self.blocks[x][y - 1] != AIR or block in (2, 477, 492):
            return
        unwalled = {self.walls[x][y], self.walls[x][y - 1]} <= {0, 63, 69, 70, 81}
        if block == 60:
            if not upper and self.one_in(10):
                self.put(x, y - 1, 69 if self.one_in(16) else 61)
        elif self.one_in(10) if upper else block != 109 and self.one_in(2):
            if block != 109 and self.one_in(13):
                self.put(x, y - 1, THORN[block])
            elif unwalled:
                self.put(x, y - 1, PLANT[block])

    def thorns_beside(self, x, y):
        return sum(self.blocks[x + dx][y + dy] in THORNS for dx, dy in SIDES)

    def grow_thorn(self, x, y, block, upper):
        if upper == (block == 69) or (upper and not self.one_in(3)) or self.thorns_beside(x, y) > 2:
            return
        dx, dy = self.dice.choice(SIDES)
        x, y = x + dx, y + dy
        if self.blocks[x][y] != AIR or self.thorns_beside(x, y) > 1:
            return
        for root_x in range(x - 4, x + 5):
            for root_y in range(y - 7, y + 7):
                above, root = self.blocks[root_x][root_y - 1 : root_y + 1]
                close = 2 * abs(root_x - x) + abs(root_y - y) <= 8
                if close and THORN.get(root) == block == above:
                    self.put(x, y, block)
                    return

    def grow_vine(self, x, y, upper):
        length = 0
        while self.blocks[x][y - length] in VINES:
            length += 1
        anchor = self.blocks[x][y - length]
        if self.blocks[x][y + 1] != AIR or length >= 10 or anchor not in VINE or anchor in (2, 60):
            return
        odds = (20 if length else 60) if upper else length and anchor in (661, 662) and 7
        if odds and self.one_in(odds):
            self.put(x, y + 1, VINE[anchor])

    def spread_walls(self, x, y, block):
        """Only the Corruption's, which is all that the scenes with walls have."""
        wall = self.walls[x][y]
        rules = []
        if wall in (69, 3) or block == 23:
            rules.append(({63: 69}, {22, 23, 24, 25, 32, 112, 163, 636, 661}))
        infected = {23, 25, 112, 163, 398, 400, 636, 661}
        in_desert = wall in (187, 216, 217, 220) or block in (396, 400)
        if in_desert and (wall in (3, 69, 217, 220) or block in infected):
            rules.append(({187: 220, 216: 217}, infected))
        for changes, support in rules:
            tx, ty = self.near(x, y, 2)
            if self.walls[tx][ty] in changes and self.count(x, y, -3, 2, support):
                self.walls[tx][ty] = changes[self.walls[tx][ty]]
