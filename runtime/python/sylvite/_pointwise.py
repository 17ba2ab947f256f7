"""The ops whose every element comes from the same element of their operands."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from . import _native
from ._call import Call
from ._libraries import Array
from ._options import Stream, one_or_many

__all__ = ["abs_diff"]

# An array like `a`, a number, or a tuple or list with a number for each channel.
Operand: TypeAlias = Array | float | Sequence[float]


def _binary(op: str, a: Array, b: Operand, out: Array, stream: Stream, threads: int) -> Array:
    call = Call(a, stream, threads, argument="a")
    is_numbers = isinstance(b, int | float | np.generic | tuple | list)
    if is_numbers and not all(isinstance(n, int | float | np.number) for n in one_or_many(b)):
        raise TypeError(f"{op}: b must be an array, a number, or a number for each channel")
    second = [float(n) for n in one_or_many(b)] if is_numbers else call.read(b, "b")
    call.run(_native.binary, op, call.src, second, call.output(out, call.src.shape))
    return call.out


def abs_diff(
    a: Array, b: Operand, *, out: Array = None, stream: Stream = None, threads: int = 0
) -> Array:
    """|a - b| of u8, u16, s16 or f32. Integer results saturate, and `out` may be `a` or `b`."""
    return _binary("abs_diff", a, b, out, stream, threads)
