"""Whole-image statistics, which take u8, s8, u16, s16, s32, f32 and f64.

A mask is uint8 or bool, and non-zero selects. `out` is a float64 array on the source's device with
an element for each value, in the order that they are returned; with it, a CUDA call does not wait.
"""

from typing import Any, Literal, NamedTuple

from . import _native
from ._arrays import Array
from ._options import Stream, choice, run_on

Norm = Literal["inf", "l1", "l2"]
NORMS = ("inf", "l1", "l2")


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


def _as_row(out: Array) -> Array:
    return out[None] if len(getattr(out, "shape", ())) == 1 else out


def sum(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> tuple[float, ...] | Any:
    """Each channel's sum. Integer sums are exact."""
    v = _native.sum(src, mask, _as_row(out), run_on(stream, threads))
    return tuple(v) if out is None else out


def abs_sum(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> tuple[float, ...] | Any:
    """Each channel's sum of magnitudes."""
    v = _native.abs_sum(src, mask, _as_row(out), run_on(stream, threads))
    return tuple(v) if out is None else out


def sqr_sum(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> tuple[float, ...] | Any:
    """Each channel's sum of squares."""
    v = _native.sqr_sum(src, mask, _as_row(out), run_on(stream, threads))
    return tuple(v) if out is None else out


def min_max(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> MinMax | Any:
    """The extremes over all channels, skipping NaN; 0 and 0 if nothing is selected."""
    v = _native.min_max(src, mask, _as_row(out), run_on(stream, threads))
    return MinMax(*v) if out is None else out


def min_max_loc(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> MinMaxLoc | Any:
    """One channel's extremes, and the first (x, y) of each, or (-1, -1)."""
    v = _native.min_max_loc(src, mask, _as_row(out), run_on(stream, threads))
    return (
        MinMaxLoc(v[0], v[1], (int(v[2]), int(v[3])), (int(v[4]), int(v[5])))
        if out is None
        else out
    )


def count_non_zero(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> int | Any:
    """How many of one channel's values are not zero. NaN counts."""
    v = _native.count_non_zero(src, mask, _as_row(out), run_on(stream, threads))
    return int(v[0]) if out is None else out


def mean_std_dev(
    src: Array, *, mask: Array = None, out: Array = None, stream: Stream = None, threads: int = 0
) -> MeanStdDev | Any:
    """Each channel's mean and standard deviation, dividing by N."""
    v = _native.mean_std_dev(src, mask, _as_row(out), run_on(stream, threads))
    return MeanStdDev(tuple(v[: len(v) // 2]), tuple(v[len(v) // 2 :])) if out is None else out


def norm(
    src: Array,
    norm: Norm = "l2",
    *,
    mask: Array = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> float | Any:
    """The norm over all channels."""
    v = _native.norm(
        src, None, choice("norm", norm, NORMS), mask, _as_row(out), run_on(stream, threads)
    )
    return v[0] if out is None else out


def norm_diff(
    src: Array,
    other: Array,
    norm: Norm = "l2",
    *,
    mask: Array = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> float | Any:
    """The norm of `src - other`, whose difference cannot wrap."""
    if other is None:
        raise TypeError("other is None; it must be an array")
    v = _native.norm(
        src, other, choice("norm", norm, NORMS), mask, _as_row(out), run_on(stream, threads)
    )
    return v[0] if out is None else out
