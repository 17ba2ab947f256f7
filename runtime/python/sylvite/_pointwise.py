"""The ops whose every pixel comes from the same pixel of their operands.

They take uint8, uint16, int16 and float32, unless they say otherwise. Integer results are rounded
half to even and saturated. `out` may be a source of the same type and shape.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._call import AS_VALUES, Call
from ._native import View
from ._options import REAL, Numbers, as_numbers, choice, is_real, one_or_many
from ._types import Array, DType, Like, Source, Stream

__all__ = [
    "abs_diff",
    "add",
    "add_weighted",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "bitwise_xor",
    "compare",
    "convert",
    "divide",
    "in_range",
    "lookup",
    "magnitude",
    "maximum",
    "minimum",
    "mix_channels",
    "multiply",
    "select",
    "subtract",
    "threshold",
    "to_gray",
]

# An array like `a`, or numbers.
Operand: TypeAlias = Array | Numbers


def _operand(op: str, call: Call[Like], b: Operand) -> View | list[float]:
    # Fewer than two axes is no image, as NumPy's mean of each channel is not.
    if isinstance(b, REAL | tuple | list) or (isinstance(b, np.ndarray) and b.ndim < 2):
        return as_numbers(op, "b", b, "an array, a number")
    return call.read(b, "b")


def _run(
    op: str,
    call: Call[Like],
    out: Like | None,
    others: Sequence[View | list[float]] = (),
    *,
    dtype: DType = None,
    shape: tuple[int, ...] | None = None,
    word: int = 0,
    channels: Sequence[int] = (),
    **numbers: Numbers,
) -> Like:
    options = [as_numbers(op, name, value) for name, value in numbers.items()]
    written = call.output(out, shape or call.src.shape, dtype)
    call.run(_native.pointwise, op, [call.src, *others], options, word, channels, written)
    return call.out


def _binary(
    op: str,
    a: Source[Like],
    b: Operand,
    out: Like | None,
    stream: Stream,
    threads: int,
    **options: Any,
) -> Like:
    call = Call(a, stream, threads, argument="a")
    return _run(op, call, out, [_operand(op, call, b)], **options)


def _or_that_of(out: Like | None, dtype: DType) -> Any:
    """For an op whose type is fixed, so that the library's message names a wrong `out`."""
    return dtype if out is None else None


def add(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """a + b. For integers a number is rounded but not saturated, so adding -70 subtracts.

    >>> sylvite.add(np.uint8([[10, 200]]), 100)
    array([[110, 255]], dtype=uint8)
    """
    return _binary("add", a, b, out, stream, threads)


def subtract(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """a - b.

    >>> sylvite.subtract(np.uint8([[10, 200]]), 50)
    array([[  0, 150]], dtype=uint8)
    """
    return _binary("subtract", a, b, out, stream, threads)


def abs_diff(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """|a - b|.

    >>> sylvite.abs_diff(np.uint8([[10, 200]]), 50)
    array([[ 40, 150]], dtype=uint8)
    """
    return _binary("abs_diff", a, b, out, stream, threads)


def minimum(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """The lesser of a and b, where a NaN wins.

    >>> sylvite.minimum(np.uint8([[10, 200]]), 50)
    array([[10, 50]], dtype=uint8)
    """
    return _binary("minimum", a, b, out, stream, threads)


def maximum(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """The greater of a and b, where a NaN wins.

    >>> sylvite.maximum(np.uint8([[10, 200]]), 50)
    array([[ 50, 200]], dtype=uint8)
    """
    return _binary("maximum", a, b, out, stream, threads)


def multiply(
    a: Source[Like],
    b: Operand,
    scale: Numbers = 1,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """a * b * scale.

    >>> sylvite.multiply(np.uint8([[10, 200]]), np.uint8([[6, 6]]), scale=0.5)
    array([[ 30, 255]], dtype=uint8)
    """
    return _binary("multiply", a, b, out, stream, threads, scale=scale)


def divide(
    a: Source[Like],
    b: Operand,
    scale: Numbers = 1,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """a * scale / b. An integer divided by 0 gives 0.

    >>> sylvite.divide(np.uint8([[10, 200]]), np.uint8([[4, 0]]))
    array([[2, 0]], dtype=uint8)
    """
    return _binary("divide", a, b, out, stream, threads, scale=scale)


def add_weighted(
    a: Source[Like],
    alpha: Numbers,
    b: Operand,
    beta: Numbers,
    gamma: Numbers = 0,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """a * alpha + b * beta + gamma.

    >>> sylvite.add_weighted(np.uint8([[10, 200]]), 0.75, np.uint8([[50, 0]]), 0.25)
    array([[ 20, 150]], dtype=uint8)
    """
    return _binary("add_weighted", a, b, out, stream, threads, alpha=alpha, beta=beta, gamma=gamma)


def bitwise_and(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """a & b, of integers of up to 32 bits.

    >>> sylvite.bitwise_and(np.uint8([[12, 255]]), 6)
    array([[4, 6]], dtype=uint8)
    """
    return _binary("bitwise_and", a, b, out, stream, threads)


def bitwise_or(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """a | b, of integers of up to 32 bits.

    >>> sylvite.bitwise_or(np.uint8([[12, 0]]), 6)
    array([[14,  6]], dtype=uint8)
    """
    return _binary("bitwise_or", a, b, out, stream, threads)


def bitwise_xor(
    a: Source[Like], b: Operand, *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """a ^ b, of integers of up to 32 bits.

    >>> sylvite.bitwise_xor(np.uint8([[12, 0]]), 6)
    array([[10,  6]], dtype=uint8)
    """
    return _binary("bitwise_xor", a, b, out, stream, threads)


def bitwise_not(
    a: Source[Like], *, out: Like | None = None, stream: Stream = None, threads: int = 0
) -> Like:
    """~a, of integers of up to 32 bits.

    >>> sylvite.bitwise_not(np.uint8([[12, 0]]))
    array([[243, 255]], dtype=uint8)
    """
    return _run("bitwise_not", Call(a, stream, threads, argument="a"), out)


def compare(
    a: Source[Like],
    b: Operand,
    op: Literal["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"],
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """uint8: 255 where `a op b`, and 0 elsewhere. Only not_equal holds for a NaN.

    >>> sylvite.compare(np.uint8([[10, 200]]), 50, "less")
    array([[255,   0]], dtype=uint8)
    """
    word, dtype = choice("compare", "op", op), _or_that_of(out, "uint8")
    return _binary("compare", a, b, out, stream, threads, word=word, dtype=dtype)


def in_range(
    src: Source[Like],
    low: Numbers,
    high: Numbers,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """One channel of uint8: 255 where every channel lies from `low` to `high`, both included.

    >>> sylvite.in_range(np.uint8([[10, 50, 200]]), 20, 100)
    array([[  0, 255,   0]], dtype=uint8)
    """
    call, dtype = Call(src, stream, threads), _or_that_of(out, "uint8")
    return _run("in_range", call, out, dtype=dtype, shape=call.src.shape[:2], low=low, high=high)


def select(
    mask: Array,
    a: Source[Like],
    b: Operand,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """a where the mask, one channel of uint8 or bool, is not zero, and b elsewhere.

    >>> sylvite.select(np.uint8([[1, 0]]), np.uint8([[10, 200]]), 7)
    array([[10,  7]], dtype=uint8)
    """
    call = Call(a, stream, threads, argument="a")
    others = [_operand("select", call, b), call.read(mask, "mask", selects=True)]
    return _run("select", call, out, others)


def threshold(
    src: Source[Like],
    level: float,
    kind: Literal[
        "binary", "binary_inverted", "truncate", "to_zero", "to_zero_inverted"
    ] = "binary",
    value: Numbers = 255,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Compares each element with `level`. Above it, and elsewhere, each kind gives:

    binary: value, 0. binary_inverted: 0, value. truncate: level, src. to_zero: src, 0.
    to_zero_inverted: 0, src.

    >>> sylvite.threshold(np.uint8([[10, 200]]), 127)
    array([[  0, 255]], dtype=uint8)
    """
    if not is_real(level.item() if isinstance(level, np.ndarray) and level.size == 1 else level):
        raise TypeError("threshold: level must be one number")
    word = choice("threshold", "kind", kind)
    return _run("threshold", Call(src, stream, threads), out, word=word, level=level, value=value)


def convert(
    src: Source[Like],
    dtype: DType,
    scale: Numbers = 1,
    offset: Numbers = 0,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """src * scale + offset, from and to (u)int8, (u)int16, int32, float16, float32 and float64.

    >>> sylvite.convert(np.uint8([[0, 64]]), "f32", scale=1 / 128, offset=-1)
    array([[-1. , -0.5]], dtype=float32)
    """
    return _run("convert", Call(src, stream, threads), out, dtype=dtype, scale=scale, offset=offset)


def lookup(
    src: Source[Like],
    table: Array,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """table[src], of uint8 or uint16, by 256 or 65,536 entries of uint8, uint16 or float32.

    >>> sylvite.lookup(np.uint8([[0, 3]]), np.arange(256, dtype=np.uint16) ** 2)
    array([[0, 9]], dtype=uint16)
    """
    call = Call(src, stream, threads)
    entries = call.read(table, "table", AS_VALUES)
    return _run("lookup", call, out, [entries], dtype=_or_that_of(out, entries.dtype))


def magnitude(
    x: Source[Like],
    y: Array,
    norm: Literal["inf", "l1", "l2"] = "l2",
    dtype: DType = None,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """The norm of (x, y), both int16 or both float32. By default it is float32, or as `out` is.

    >>> sylvite.magnitude(np.int16([[3]]), np.int16([[-4]]))
    array([[5.]], dtype=float32)
    """
    call = Call(x, stream, threads, argument="x")
    word = choice("magnitude", "norm", norm)
    dtype = _or_that_of(out, "float32") if dtype is None else dtype
    return _run("magnitude", call, out, [call.read(y, "y")], word=word, dtype=dtype)


def mix_channels(
    src: Source[Like],
    channels: int | Sequence[int],
    fill: Numbers = 255,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Channel i of the result is channel `channels[i]` of src, or `fill` for -1.

    A result of one channel has the shape (height, width).

    >>> sylvite.mix_channels(np.uint8([[[10, 20, 30]]]), [2, 1, 0, -1])
    array([[[ 30,  20,  10, 255]]], dtype=uint8)
    """
    listed = list(one_or_many(channels))
    if not all(isinstance(n, int | np.integer) and abs(int(n)) < 2**31 for n in listed):
        raise TypeError("mix_channels: channels must be a list of channels' indexes")
    if not 1 <= len(listed) <= 4:
        raise ValueError(f"mix_channels: channels lists {len(listed)}; it must list 1 to 4")
    call = Call(src, stream, threads)
    shape = call.src.shape[:2] + ((len(listed),) if len(listed) > 1 else ())
    return _run("mix_channels", call, out, shape=shape, channels=[*map(int, listed)], fill=fill)


def to_gray(
    src: Source[Like],
    order: Literal["rgb", "bgr", "rgba", "bgra"] = "rgb",
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """0.299 R + 0.587 G + 0.114 B, of uint8, uint16 or float32. Integers give OpenCV's bits.

    >>> sylvite.to_gray(np.uint8([[[255, 0, 0], [0, 255, 0]]]))
    array([[ 76, 150]], dtype=uint8)
    """
    call, word = Call(src, stream, threads), choice("to_gray", "order", order)
    return _run("to_gray", call, out, shape=call.src.shape[:2], word=word)
