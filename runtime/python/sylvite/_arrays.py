"""Copies and new arrays, made by the library that the caller's own array belongs to."""

import sys
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any  # A NumPy array, or any DLPack tensor.


def _library_of(array: Array) -> Any:
    for kind in type(array).__mro__:
        name = kind.__module__.partition(".")[0]
        if name in ("numpy", "torch", "cupy"):
            return sys.modules[name]
    return np


def as_array(array: Array, argument: str) -> Array:
    """The same memory, as something with a shape and a dtype that `empty_like` can follow."""
    if isinstance(array, np.ndarray) or _library_of(array) is not np:
        return array
    if not hasattr(array, "__dlpack__"):
        raise TypeError(
            f"{argument} is a {type(array).__name__}; it must be a NumPy array or a DLPack tensor"
        )
    return np.from_dlpack(array)


def dense_copy(array: Array, argument: str, writable: bool) -> Array:
    """For an array whose strides, alignment or byte order no view can express."""
    array = as_array(array, argument)
    if isinstance(array, np.ndarray):
        if writable and not array.flags.writeable:
            raise ValueError(f"{argument} is read-only")
        return np.array(array, dtype=array.dtype.newbyteorder("="), order="C")
    if getattr(array, "requires_grad", False):
        raise TypeError(f"{argument} requires a gradient; pass {argument}.detach()")
    copy = empty_like(array, tuple(array.shape))
    copy[...] = array
    return copy


def empty_like(like: Array, shape: tuple[int, ...], dtype: Any = None) -> Array:
    """`dtype` is a NumPy one or the library's own; by default, that of `like`."""
    if isinstance(like, np.ndarray):
        own = like.dtype
        if dtype is None:
            dtype = np.uint8 if own.kind == "b" else own if own.isnative else own.newbyteorder("=")
        return np.empty(shape, dtype)
    library = _library_of(like)
    if library.__name__ == "cupy":
        with like.device:
            return library.empty(shape, like.dtype if dtype is None else dtype)
    if dtype is not None and not isinstance(dtype, library.dtype):
        dtype = getattr(library, np.dtype(dtype).name)
    return like.new_empty(shape, dtype=dtype)


def is_real(array: Array) -> bool:
    if isinstance(array, np.ndarray):
        return bool(array.dtype.kind == "f")
    return "float" in str(array.dtype)


def image_like(src: Array, argument: str = "src") -> Array:
    """`as_array`, for an op that works out its output's shape."""
    src = as_array(src, argument)
    if len(src.shape) not in (2, 3):
        raise ValueError(
            f"{argument}: an image's shape is (height, width) or (height, width, channels)"
        )
    return src
