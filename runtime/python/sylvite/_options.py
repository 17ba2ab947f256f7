"""Python's spellings of the library's options."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._libraries import NUMPY

# One number, or one for each channel.
Numbers: TypeAlias = float | Sequence[float]

REAL = int | float | np.integer | np.floating | np.bool_
_MOST_SIDE = 2**31 - 1
_MOST_PIXELS = 2**32 - 1
_WORDS = _native.option_words()
_SYNONYMS = {"avg": "average", "average": "avg"}


def choice(op: str, argument: str, given: str, first: int = 0) -> int:
    """The value of the library's enum. Python has no word for those before `first`."""
    names = _WORDS[op][argument][first:]
    name = str(given).lower()
    if name not in names:
        name = _SYNONYMS.get(name, name)
    if name not in names:
        raise ValueError(f"{argument} is {given!r}; it must be one of {', '.join(names)}")
    return first + names.index(name)


def one_or_many(value: Any) -> Sequence[Any]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return value if hasattr(value, "__len__") and not isinstance(value, str) else (value,)


def is_real(given: Any) -> bool:
    """Also of a Fraction, or of an array or a tensor that has no axes."""
    if isinstance(given, REAL):
        return True
    return hasattr(given, "__float__") and np.ndim(given) == 0 and not isinstance(given, np.generic)


def as_numbers(op: str, argument: str, given: Any, kinds: str = "a number") -> list[float]:
    values = one_or_many(given)
    if not all(map(is_real, values)):
        raise TypeError(f"{op}: {argument} must be {kinds}, or a number for each channel")
    if not 1 <= len(values) <= 4:
        raise ValueError(f"{op}: {argument} must be one number, or one for each channel")
    return [float(n) for n in values]


def as_real(op: str, argument: str, given: Any) -> float:
    if not is_real(given):
        raise TypeError(f"{op}: {argument} is {given!r}; it must be a number")
    return float(given)


def as_integer(op: str, argument: str, given: Any) -> int:
    """Takes a float with no fraction too. The library checks the range."""
    if isinstance(given, float | np.floating) and float(given).is_integer():
        given = int(given)
    if type(given) is not int and (not hasattr(given, "__index__") or np.ndim(given) > 0):
        raise TypeError(f"{op}: {argument} is {given!r}; it must be an integer")
    if abs(int(given)) >= 2**63:
        raise ValueError(f"{op}: {argument} is {given}, which does not fit 64 bits")
    return int(given)


def as_whole(op: str, argument: str, given: Any, least: int = -_MOST_SIDE) -> int:
    """Checked here, since an output of this size is allocated before the library sees it."""
    whole = given if type(given) is int else as_integer(op, argument, given)
    if not least <= whole <= _MOST_SIDE:
        raise ValueError(f"{op}: {argument} is {given}; it must be {least} to 2^31-1")
    return whole


def as_array_of_numbers(op: str, argument: str, given: Any) -> NDArray[Any]:
    """For taps, an element or a matrix, which may be any sequence in host memory."""
    try:
        array = np.asanyarray(given)
    except ValueError as error:
        raise ValueError(f"{op}: the rows of {argument} differ in length") from error
    if array.dtype == object and all(map(is_real, array.flat)):
        array = array.astype(np.float64)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{op}: {argument} must hold numbers")
    plain: NDArray[Any] = NUMPY.plain(array, argument, False)
    return plain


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
        raise ValueError(f"{op}: the output is {sides}, which passes 2^32-1 pixels")
    return sides


def check_sides(op: str, width: Any, height: Any, of_out: Sequence[int]) -> None:
    rows, columns = sides_of(op, width, height, of_out)
    if (rows, columns) != tuple(of_out):
        raise ValueError(f"{op}: height and width are {rows, columns}, but out is {tuple(of_out)}")
