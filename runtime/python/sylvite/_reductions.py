"""The reductions that write an image."""

from math import prod
from typing import Any, Literal

from . import _native
from ._call import Call, dtype_name
from ._libraries import Held
from ._options import as_integer, as_real, choice
from ._owned import Owned
from ._statistics import Norm
from ._types import Array, DType, Like, Source, Stream

_CHANNELS_FIRST = 0


def reduce(
    src: Source[Like],
    op: Literal["sum", "avg", "average", "min", "max"] = "sum",
    to: Literal["row", "column"] = "row",
    *,
    axis: int | None = None,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Reduces an image to one row, or to one column; or with `axis`, any array along that axis.

    `dtype` is the source's, int32, float32 or float64: by default float64 for sum and avg, and the
    source's for min and max.

    >>> sylvite.reduce(np.uint8([[1, 8], [5, 2]]), "max", to="row")
    array([[5, 8]], dtype=uint8)
    >>> sylvite.reduce(np.zeros((30, 40, 50), np.int16), "max", axis=0).shape
    (40, 50)
    """
    which, line = choice("reduce", "op", op), choice("reduce", "to", to)
    if out is None and dtype is None and which < 2:
        dtype = "float64"
    if axis is not None:
        if line != 0:
            raise TypeError("reduce: give one of to and axis")
        reduced: Like = _along(Owned(src, "src", stream), which, axis, dtype, out, threads)
        return reduced
    call = Call(src, stream, threads)
    shape = call.src.shape
    written = call.output(out, (*shape[:line], 1, *shape[line + 1 :]), dtype)
    call.run(_native.reduce, call.src, written, which, line)
    return call.out


def _along(src: Owned, op: int, axis: int, dtype: DType, out: Held, threads: int) -> Held:
    """As a tensor whose channels are the earlier axes, and whose width is the later ones."""
    axis, axes = as_integer("reduce", "axis", axis), len(src.shape)
    if not -axes <= axis < axes:
        raise ValueError(f"reduce: axis is {axis}, but src has {axes} axes")
    before, after = src.shape[: axis % axes], src.shape[axis % axes + 1 :]
    written = None if out is None else Owned(out, "out", src.stream, is_output=True)
    if written and written.shape != before + after:
        raise ValueError(f"out has the shape {written.shape}; it must be {before + after}")
    if written and dtype is not None and dtype_name(dtype) != written.dtype:
        raise ValueError(f"dtype is {dtype_name(dtype)}, but out is {written.dtype}")

    with src.on_stream():
        tensor = src.array.ravel().reshape(1, prod(before), src.shape[axis], prod(after))
    call: Call[Any] = Call(tensor, src.stream, threads, _CHANNELS_FIRST)
    shape = (1, prod(before), 1, prod(after))
    result = call.new(shape, written.dtype if written else dtype, _CHANNELS_FIRST)
    call.run(_native.reduce_height, call.src, result, op)
    if not written:
        return call.out.reshape(before + after)
    written.copy(written.array, call.out.reshape(written.shape))
    return out


def normalize(
    src: Source[Like],
    norm: Norm | Literal["min_max"] = "l2",
    alpha: float = 1,
    beta: float = 0,
    *,
    mask: Array | None = None,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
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


def _integral(call: Call[Like], squares: bool, dtype: DType, out: Like | None) -> Like:
    height, width, *channels = call.src.shape
    if out is None and dtype is None:
        dtype = "float64"
    written = call.output(out, (height + 1, width + 1, *channels), dtype)
    call.run(_native.integral, call.src, written, squares)
    return call.out


def integral(
    src: Source[Like],
    *,
    dtype: DType = None,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The sums above and left of each place, for u8, u16 or f32.

    `dtype` is float64, which is the default, or for uint8 also int32 or uint32.

    >>> sylvite.integral(np.uint8([[1, 2], [3, 4]]))
    array([[ 0.,  0.,  0.],
           [ 0.,  1.,  3.],
           [ 0.,  4., 10.]])
    """
    return _integral(Call(src, stream, threads), False, dtype, out)


def sqr_integral(
    src: Source[Like], *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """The integral of the squares, in float64.

    >>> sylvite.sqr_integral(np.uint8([[1, 2]]))
    array([[0., 0., 0.],
           [0., 1., 5.]])
    """
    return _integral(Call(src, stream, threads), True, None, out)
