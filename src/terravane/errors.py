"""Everything that Terravane raises on purpose. Each message names the cause and the next step."""

from terravane.notices import Notice, Remedy, warning

# The way out of any damage to a world's files.
GO_BACK = Remedy("go back to an earlier save", task="restore")


class TerravaneError(Exception):
    """The base of all our errors. `notice` has its sentence, place and remedies apart."""

    def __init__(self, text: str, *remedies: Remedy, at: tuple[int, int] | None = None) -> None:
        super().__init__(text)
        self.notice: Notice = warning(text, *remedies, at=at)

    def __str__(self) -> str:
        return str(self.notice)


class WorldFileError(TerravaneError):
    """A file is missing, damaged, too old, too large or not a world."""


class SaveError(TerravaneError):
    """A world was not written. Whatever was on disk is as it was."""


class InputError(TerravaneError, ValueError):
    """A position, area, seed, version or id could not be understood."""


class RefusedError(TerravaneError):
    """The request makes sense, but not for this world."""


class NewerFormatWarning(UserWarning):
    """The world was saved by a game version that is newer than any we know."""
