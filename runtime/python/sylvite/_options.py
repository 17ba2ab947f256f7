"""Python's spellings of the library's options."""

from collections.abc import Sequence
from typing import Any

from . import _native

_WORDS = _native.option_words()


def choice(op: str, argument: str, given: str, first: int = 0) -> int:
    """The value of the library's enum. Python has no word for those before `first`."""
    names = _WORDS[op][argument][first:]
    name = str(given).lower()
    if name not in names:
        raise ValueError(f"{argument} is {given!r}; it must be one of {', '.join(names)}")
    return first + names.index(name)


def one_or_many(value: Any) -> Sequence[Any]:
    return value if hasattr(value, "__len__") else (value,)
