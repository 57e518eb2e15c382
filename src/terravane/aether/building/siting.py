"""Choosing where in a played world the Aether is built."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, pairwise

from terravane.aether.building.construct import Construction, SiteBlockedError, construct
from terravane.aether.building.ranking import inside_border, rank_sites, usable_rows
from terravane.aether.building.survey import Surveyor
from terravane.aether.finding.sites import (
    LAST_PARTY_TRY,
    LAST_ZONE_B_TRY,
    WORLD_BORDER,
    Search,
    Site,
)
from terravane.errors import RefusedError
from terravane.game.random_kernel import GameRandom
from terravane.game.units import FEET_PER_TILE
from terravane.game.versions import Era
from terravane.notices import ASK, Remedy

# The tries are ranked in rounds, and a later round is looked at only if all before it have failed.
# The game would go on in zone C for ever.
_ROUND_ENDS = (3_000, LAST_PARTY_TRY + 1, LAST_ZONE_B_TRY + 1, LAST_ZONE_B_TRY + 10_001)
_BUILDS_PER_ROUND = 8
_SAME_SPOT = 12  # A site this near to one that was blocked would be blocked too.
_STRAY_BLOCKS = 40  # A few steps or markers. More than this is a building.
_CHOOSE = Remedy("choose the place yourself", at=ASK)
_LEAVE_IT = Remedy("have a harmless place chosen", at=None)


@dataclass(frozen=True)
class Builder:
    surveyor: Surveyor
    search: Search
    number: int
    era: Era

    def anywhere(self) -> tuple[Site, Construction]:
        if all(zone.box.is_empty for zone in self.search.zones()):
            raise RefusedError(
                "This world is too narrow for the game's own place for an Aether.", _CHOOSE
            )
        if found := self._least_harmful(shun_evil=True):
            return found
        if near_evil := self._least_harmful(shun_evil=False):
            site = near_evil[0]
            raise RefusedError(
                "Every harmless place has Ebonstone or Crimstone near it, and the game builds no "
                "Aether beside those.",
                Remedy("build there all the same", at=f"{site.x}, {site.y}"),
                Remedy("clear that side of the world first", task="purify"),
                at=site.center,
            )
        raise RefusedError(
            "Wherever the game would put an Aether, it would harm a build, or a landmark such as "
            "the Temple or an altar.",
            _CHOOSE,
        )

    def _least_harmful(self, *, shun_evil: bool) -> tuple[Site, Construction] | None:
        tries = self.search.sites(GameRandom(self.number))
        # A zone without room gives centres outside every zone.
        roomy = {zone.name for zone in self.search.zones() if not zone.box.is_empty}

        @cache
        def ranked(start: int, end: int) -> list[tuple[Site, int]]:
            sites = [site for site in islice(tries, end - start) if site.zone in roomy]
            return rank_sites(self.surveyor, sites, shun_evil=shun_evil)

        for most_built in (0, _STRAY_BLOCKS):
            for start, end in pairwise((0, *_ROUND_ENDS)):
                sites = (site for site, built in ranked(start, end) if built <= most_built)
                for site in islice(_spread_out(sites), _BUILDS_PER_ROUND):
                    with suppress(SiteBlockedError):
                        return site, self._build(site, most_built)
        return None

    def at(self, x: int, y: int) -> tuple[Site, Construction]:
        world = self.surveyor.world
        rows, layout = usable_rows(world), world.layout
        if y not in rows:
            raise RefusedError(
                f"At {layout.depth(y)} the shimmer would not count as the Aether. "
                f"Give a depth from {layout.depth(rows[0])} to {layout.depth(rows[-1])}.",
                _LEAVE_IT,
                at=(x, y),
            )
        # At one of the seed's own sites, the shape is that site's; elsewhere, the first one's.
        tries = islice(self.search.sites(GameRandom(self.number)), _ROUND_ENDS[-1])
        first = next(tries)
        here = (site for site in chain([first], tries) if site.center == (x, y))
        site = next(here, first._replace(x=x, y=y))
        if not inside_border(world, site):
            raise RefusedError(
                "That is too near the world's edge. The middle of this Aether must be "
                f"{(site.radius + WORLD_BORDER) * FEET_PER_TILE}' from it.",
                _LEAVE_IT,
                at=(x, y),
            )
        try:
            return site, self._build(site, _STRAY_BLOCKS)
        except SiteBlockedError as blocked:
            raise RefusedError(blocked.notice.text, _LEAVE_IT, at=blocked.notice.at) from None

    def _build(self, site: Site, most_built: int) -> Construction:
        random = GameRandom(self.number)
        next(islice(self.search.sites(random), site.attempt, None))  # Its shape's draws come next.
        return construct(self.surveyor, site, random, self.era, most_built)


def _spread_out(sites: Iterator[Site]) -> Iterator[Site]:
    tried: list[Site] = []
    for site in sites:
        if all(max(abs(site.x - s.x), abs(site.y - s.y)) > _SAME_SPOT for s in tried):
            tried.append(site)
            yield site
