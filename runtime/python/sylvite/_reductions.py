"""The reductions that write an image."""

from typing import Any, Literal

from . import _native
from ._call import Call
from ._libraries import Array, Stream
from ._options import as_real, choice
from ._statistics import Norm


def reduce(
    src: Array,
    op: Literal["sum", "avg", "average", "min", "max"] = "sum",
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

    >>> sylvite.reduce(np.uint8([[1, 8], [5, 2]]), "max", to="row")
    array([[5, 8]], dtype=uint8)
    """
    which, axis = choice("reduce", "op", op), choice("reduce", "to", to)
    call = Call(src, stream, threads)
    shape = call.src.shape
    if out is None and dtype is None and which < 2:
        dtype = "float64"
    written = call.output(out, (*shape[:axis], 1, *shape[axis + 1 :]), dtype)
    call.run(_native.reduce, call.src, written, which, axis)
    return call.out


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

    >>> sylvite.normalize(np.uint16([[100, 200, 600]]), "min_max", 0, 255, dtype="u8")
    array([[  0,  51, 255]], dtype=uint8)
    """
    by = choice("normalize", "norm", norm)
    alpha, beta = as_real("normalize", "alpha", alpha), as_real("normalize", "beta", beta)
    call = Call(src, stream, threads)
    if out is None:
        written = call.new(call.src.shape, dtype, zeros=mask is not None)
    else:
        written = call.write(out, dtype)
    call.run(_native.normalize, call.src, written, call.read_mask(mask), by, alpha, beta)
    return call.out


def _integral(call: Call, squares: bool, dtype: Any, out: Array) -> Array:
    height, width, *channels = call.src.shape
    if out is None and dtype is None:
        dtype = "float64"
    written = call.output(out, (height + 1, width + 1, *channels), dtype)
    call.run(_native.integral, call.src, written, squares)
    return call.out


def integral(
    src: Array,
    *,
    dtype: Any = None,
    out: Array = None,
    stream: Stream = None,
    threads: int = 0,
) -> Array:
    """The sums above and left of each place, for u8, u16 or f32.

    `dtype` is float64, which is the default, or for uint8 also int32 or uint32.

    >>> sylvite.integral(np.uint8([[1, 2], [3, 4]]))
    array([[ 0.,  0.,  0.],
           [ 0.,  1.,  3.],
           [ 0.,  4., 10.]])
    """
    return _integral(Call(src, stream, threads), False, dtype, out)


def sqr_integral(
    src: Array, *, out: Array = None, stream: Stream = None, threads: int = 0
) -> Array:
    """The integral of the squares, in float64.

    >>> sylvite.sqr_integral(np.uint8([[1, 2]]))
    array([[0., 0., 0.],
           [0., 1., 5.]])
    """
    return _integral(Call(src, stream, threads), True, None, out)
