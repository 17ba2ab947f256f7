"""Python's spellings of the library's options."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native

# One number, or one for each channel.
Numbers: TypeAlias = float | Sequence[float]

REAL = int | float | np.integer | np.floating | np.bool_
_MOST_PIXELS = 2**31 - 1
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


def as_numbers(op: str, argument: str, given: Any, kinds: str = "a number") -> list[float]:
    values = given.tolist() if isinstance(given, np.ndarray) else given
    if isinstance(values, str) or not all(isinstance(n, REAL) for n in one_or_many(values)):
        raise TypeError(f"{op}: {argument} must be {kinds}, or a number for each channel")
    if not 1 <= len(one_or_many(values)) <= 4:
        raise ValueError(f"{op}: {argument} must be one number, or one for each channel")
    return [float(n) for n in one_or_many(values)]


def as_whole(op: str, argument: str, given: Any, least: int = -_MOST_PIXELS) -> int:
    """Checked here, since an output of this size is allocated before the library sees it."""
    if not isinstance(given, int | np.integer):
        raise TypeError(f"{op}: {argument} is {given!r}; it must be an integer")
    if not least <= given <= _MOST_PIXELS:
        raise ValueError(f"{op}: {argument} is {given}; it must be {least} to 2^31-1")
    return int(given)


def sides_of(op: str, width: Any, height: Any, preset: Sequence[int] | None) -> tuple[int, int]:
    """(height, width). One that is None is that of `preset`."""
    if preset is not None:
        height, width = (
            preset[0] if height is None else height,
            preset[1] if width is None else width,
        )
    if width is None or height is None:
        raise TypeError(f"{op}: give width and height, or out")
    sides = as_whole(op, "height", height, 0), as_whole(op, "width", width, 0)
    if sides[0] * sides[1] > _MOST_PIXELS:
        raise ValueError(f"{op}: the output is {width}x{height}, which passes 2^31-1 pixels")
    return sides


def check_sides(op: str, width: Any, height: Any, of_out: Sequence[int]) -> None:
    rows, columns = sides_of(op, width, height, of_out)
    if (rows, columns) != tuple(of_out):
        raise ValueError(f"{op}: the size is {columns}x{rows}, but out is {of_out[1]}x{of_out[0]}")
