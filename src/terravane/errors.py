"""Everything that Terravane raises on purpose. Each message names the cause and the next step."""


class TerravaneError(Exception):
    """The base of all our errors."""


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
