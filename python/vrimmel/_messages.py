"""Issues the C++ library's warnings as Python warnings."""

import warnings
from collections.abc import Iterable


class VrimmelWarning(UserWarning):
    """A likely problem that does not stop the work. The command line prints the same message."""


def warn_of(messages: Iterable[str], depth: int = 1) -> None:
    """`depth` is the number of stack frames between the user's code and this call."""
    for message in messages:
        warnings.warn(message, VrimmelWarning, stacklevel=2 + depth)
