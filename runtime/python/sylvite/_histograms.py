"""Counts of an image's values, and what follows from them."""

import numpy as np

from . import _native
from ._call import AS_VALUES, Call
from ._options import as_real, as_whole
from ._types import Array, Like, Out, Source, Stream

_MOST_BINS = 65536


def histogram(
    src: Source[Like],
    bins: int = 256,
    low: float | None = None,
    high: float | None = None,
    mask: Array | None = None,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """uint32 counts, (bins) or (bins, channels), of the values from `low` up to `high`.

    Those default to an integer type's range. float32 needs both.

    >>> sylvite.histogram(np.uint8([[0, 10, 200]]), bins=4)
    array([2, 0, 0, 1], dtype=uint32)
    """
    count = as_whole("histogram", "bins", bins)
    if not 1 <= count <= _MOST_BINS:
        raise ValueError(f"histogram: bins is {bins}; it must be 1 to {_MOST_BINS}")
    ends = [
        None if end is None else as_real("histogram", name, end)
        for name, end in (("low", low), ("high", high))
    ]
    call = Call(src, stream, threads)
    selected = call.read_mask(mask)
    written = call.output(out, (count, *call.src.shape[2:]), np.uint32, AS_VALUES)
    call.run(_native.histogram, call.src, written, count, *ends, selected)
    return call.out


def otsu_level(
    src: Array,
    *,
    out: Out | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> int | Out:
    """The level for `threshold` that best splits one channel of uint8 or uint16 in two.

    >>> sylvite.otsu_level(np.uint8([[10, 12, 200, 210]]))
    12
    """
    call = Call(src, stream, threads)
    if out is None:
        return call.run(_native.otsu_level, call.src)
    call.run(_native.otsu_level_into, call.src, call.write(out, axes=AS_VALUES))
    return out


def equalize(
    src: Source[Like],
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """Spreads one channel of uint8 evenly from 0 to 255. A flat image is kept.

    >>> sylvite.equalize(np.uint8([[10, 11, 12, 13]]))
    array([[  0,  85, 170, 255]], dtype=uint8)
    """
    call = Call(src, stream, threads)
    call.run(_native.equalize, call.src, call.output(out, call.src.shape))
    return call.out
