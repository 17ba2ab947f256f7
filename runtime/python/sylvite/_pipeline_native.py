"""What _call.py needs of `_native`, for a pipeline's module, in which this file has that name."""

import ctypes
from ctypes import byref, c_bool, c_int64
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._pipeline_library import DTYPES, Argument, Tensor, call

_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}  # DLPack's, for NumPy's kinds.
_CPU = 1
# Where a DLManagedTensorVersioned has its flags, of which the first is "read-only", and its tensor.
_FLAGS_OFFSET, _TENSOR_OFFSET = 24, 32

_is_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_IsValid", ctypes.pythonapi)
)
_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class View:
    owner: Any  # Keeps the memory alive.
    argument: Argument
    shape: tuple[int, ...]
    dtype: str
    is_direct: bool
    is_read_only: bool


def _tensor_of(exported: Any) -> tuple[Tensor, bool] | None:
    """The array's description, and whether it is read-only."""
    if _is_capsule(exported, b"dltensor"):
        return Tensor.from_address(_address_in(exported, b"dltensor")), False
    if _is_capsule(exported, b"dltensor_versioned"):
        address = _address_in(exported, b"dltensor_versioned")
        flags = ctypes.c_uint64.from_address(address + _FLAGS_OFFSET).value
        return Tensor.from_address(address + _TENSOR_OFFSET), bool(flags & 1)
    try:
        array = exported if isinstance(exported, np.ndarray) else np.asarray(memoryview(exported))
    except TypeError:
        return None
    dtype, size = array.dtype, array.itemsize
    if dtype.kind not in _CODES or not dtype.isnative or any(s % size for s in array.strides):
        return None
    counts = c_int64 * array.ndim
    shape, strides = counts(*array.shape), counts(*(stride // size for stride in array.strides))
    kind = (_CODES[dtype.kind], 8 * size, 1)
    tensor = Tensor(array.ctypes.data, _CPU, 0, array.ndim, *kind, shape, strides)
    return tensor, not array.flags.writeable


def view(exported: Any, argument: str, axes: int, to_write: bool) -> View | None:
    found = _tensor_of(exported)
    if found is None:
        return None
    tensor, is_read_only = found
    flat, is_direct = Argument(), c_bool()
    call("sylvite_view", byref(tensor), argument.encode(), axes, byref(flat), byref(is_direct))
    dtype = "bool" if tensor.code == _CODES["b"] else DTYPES[flat.type]
    shape = tuple(tensor.shape[: tensor.ndim])
    return View(exported, flat, shape, dtype, is_direct.value, to_write and is_read_only)


def greatest(view: View, run: Any) -> float:
    """Sylvite's own module looks whether each true is stored as 1. This one has no kernel to."""
    raise TypeError("a bool array that cannot be copied cannot be an input; pass uint8")
