"""The reductions that write an image."""

from typing import Any, Literal

import numpy as np

from . import _native
from ._arrays import Array, empty_like, image_like
from ._options import Stream, choice, run_on
from ._statistics import NORMS, Norm


def reduce(
    src: Array,
    op: Literal["sum", "avg", "min", "max"] = "sum",
    to: Literal["row", "column"] = "row",
    *,
    dtype: Any = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """Reduces an image to one row, or to one column.

    `dtype` is the source's, int32, float32 or float64: by default float64 for sum and avg, and the
    source's for min and max.
    """
    which, axis = (
        choice("op", op, ("sum", "avg", "min", "max")),
        choice("to", to, ("row", "column")),
    )
    if out is None:
        src = image_like(src)
        shape = (*src.shape[:axis], 1, *src.shape[axis + 1 :])
        out = empty_like(src, shape, np.float64 if dtype is None and which < 2 else dtype)
    return _native.reduce(src, out, which, axis, run_on(stream, threads))


def normalize(
    src: Array,
    norm: Norm | Literal["min_max"] = "l2",
    alpha: float = 1,
    beta: float = 0,
    *,
    mask: Array = None,
    dtype: Any = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """Scales an image to the norm `alpha`, or stretches its range to lie between alpha and beta.

    `dtype` is the source's, uint8 or float32. `out` may be `src`. Where the mask is zero, `out`
    keeps its values, and a new array has zeros.
    """
    by = choice("norm", norm, (*NORMS, "min_max"))
    if out is None:
        src = image_like(src)
        out = empty_like(src, tuple(src.shape), dtype)
        if mask is not None:
            out[...] = 0
    return _native.normalize(src, out, mask, by, alpha, beta, run_on(stream, threads))


def _integral(src: Array, squares: bool, dtype: Any, out: Array, run: tuple[int, int]) -> Array:
    if out is None:
        src = image_like(src)
        out = empty_like(src, (src.shape[0] + 1, src.shape[1] + 1, *src.shape[2:]), dtype)
    return _native.integral(src, out, squares, run)


def integral(
    src: Array,
    *,
    dtype: Any = np.float64,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """The sums above and left of each place, for u8, u16 or f32. u8 also gives int32 or uint32."""
    return _integral(src, False, dtype, out, run_on(stream, threads))


def sqr_integral(
    src: Array, *, out: Array = None, stream: Stream = None, threads: int = 0
) -> Array:
    """The integral of the squares, in float64."""
    return _integral(src, True, np.float64, out, run_on(stream, threads))
