"""What goes wrong, as a sentence and never as Python would show it."""

import warnings
from contextlib import AbstractContextManager

from terravane.errors import NewerFormatWarning, TerravaneError

EXPECTED_FAILURES = (TerravaneError, MemoryError, OSError)


def without_python_warnings() -> AbstractContextManager[object]:
    """An answer bears the same words as a notice."""
    return warnings.catch_warnings(action="ignore", category=NewerFormatWarning)


def failure_text(error: TerravaneError | MemoryError | OSError) -> str:
    from terravane.cli.text import notice_text
    from terravane.saves.paths import explained

    if isinstance(error, TerravaneError):
        return notice_text(error.notice)
    if isinstance(error, OSError):
        return f"{error.filename}: {explained(error)}" if error.filename else explained(error)
    return "There is not enough memory for this world. Close other programs, and try again."
