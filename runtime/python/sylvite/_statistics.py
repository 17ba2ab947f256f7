"""Whole-image statistics, which take u8, s8, u16, s16, s32, f32 and f64.

A mask is uint8 or bool, and non-zero selects. `out` is a float64 array on the source's device with
an element for each value, in the order that they are returned; with it, a CUDA call does not wait.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from . import _native
from ._call import AS_VALUES, Call
from ._options import choice
from ._types import Array, Like, Out, Stream

Norm = Literal["inf", "l1", "l2"]


class MinMax(NamedTuple):
    min: float
    max: float


class MinMaxLoc(NamedTuple):
    min: float
    max: float
    min_at: tuple[int, int]
    max_at: tuple[int, int]


class MeanStdDev(NamedTuple):
    mean: tuple[float, ...]
    std_dev: tuple[float, ...]


def _values(
    op: Callable[..., list[float]],
    call: Call[Like],
    mask: Array | None,
    out: Array | None,
    *more: Any,
) -> list[float]:
    written = None if out is None else call.write(out, axes=AS_VALUES)
    return call.run(op, call.src, *more, call.read_mask(mask), written)


def sum(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> tuple[float, ...] | Out:
    """Each channel's sum. Integer sums are exact.

    >>> sylvite.sum(np.uint8([[200, 100, 7]]), mask=np.uint8([[1, 1, 0]]))
    (300.0,)
    """
    v = _values(_native.sum, Call(src, stream, threads), mask, out)
    return tuple(v) if out is None else out


def abs_sum(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> tuple[float, ...] | Out:
    """Each channel's sum of magnitudes.

    >>> sylvite.abs_sum(np.int16([[-3, 4]]))
    (7.0,)
    """
    v = _values(_native.abs_sum, Call(src, stream, threads), mask, out)
    return tuple(v) if out is None else out


def sqr_sum(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> tuple[float, ...] | Out:
    """Each channel's sum of squares.

    >>> sylvite.sqr_sum(np.int16([[-3, 4]]))
    (25.0,)
    """
    v = _values(_native.sqr_sum, Call(src, stream, threads), mask, out)
    return tuple(v) if out is None else out


def min_max(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> MinMax | Out:
    """The extremes over all channels, skipping NaN; 0 and 0 if nothing is selected.

    >>> sylvite.min_max(np.float32([[2, np.nan, -1]]))
    MinMax(min=-1.0, max=2.0)
    """
    v = _values(_native.min_max, Call(src, stream, threads), mask, out)
    return MinMax(*v) if out is None else out


def min_max_loc(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> MinMaxLoc | Out:
    """One channel's extremes, and the first (x, y) of each, or (-1, -1).

    >>> sylvite.min_max_loc(np.uint8([[5, 9], [1, 9]]))
    MinMaxLoc(min=1.0, max=9.0, min_at=(0, 1), max_at=(1, 0))
    """
    v = _values(_native.min_max_loc, Call(src, stream, threads), mask, out)
    return (
        MinMaxLoc(v[0], v[1], (int(v[2]), int(v[3])), (int(v[4]), int(v[5])))
        if out is None
        else out
    )


def count_non_zero(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> int | Out:
    """How many of one channel's values are not zero. NaN counts.

    >>> sylvite.count_non_zero(np.uint8([[0, 9, 3]]))
    2
    """
    v = _values(_native.count_non_zero, Call(src, stream, threads, selects=True), mask, out)
    return int(v[0]) if out is None else out


def mean_std_dev(
    src: Array,
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> MeanStdDev | Out:
    """Each channel's mean and standard deviation, dividing by N.

    >>> sylvite.mean_std_dev(np.uint8([[2, 6]]))
    MeanStdDev(mean=(4.0,), std_dev=(2.0,))
    """
    v = _values(_native.mean_std_dev, Call(src, stream, threads), mask, out)
    return MeanStdDev(tuple(v[: len(v) // 2]), tuple(v[len(v) // 2 :])) if out is None else out


def norm(
    src: Array,
    norm: Norm = "l2",
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> float | Out:
    """The norm over all channels.

    >>> sylvite.norm(np.int16([[-3, 4]]), "l1")
    7.0
    """
    v = _values(
        _native.norm, Call(src, stream, threads), mask, out, None, choice("norm", "norm", norm)
    )
    return v[0] if out is None else out


def norm_diff(
    src: Array,
    other: Array,
    norm: Norm = "l2",
    *,
    mask: Array | None = None,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> float | Out:
    """The norm of `src - other`, whose difference cannot wrap.

    >>> sylvite.norm_diff(np.uint8([[0, 9]]), np.uint8([[3, 5]]))
    5.0
    """
    call = Call(src, stream, threads)
    v = _values(
        _native.norm, call, mask, out, call.read(other, "other"), choice("norm", "norm", norm)
    )
    return v[0] if out is None else out
