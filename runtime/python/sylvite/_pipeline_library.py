"""A pipeline's shared library, through ctypes. runtime/python/pipeline_entry.cpp defines it.

This file and the two other _pipeline ones are no part of Sylvite's own module. The build copies
them into each pipeline's, with the files that they import.
"""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any

# In the order of sylvite::Type.
DTYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float16", "float32", "float64"]

_ERRORS = {1: ValueError, 2: TypeError, 4: MemoryError}  # By StatusCode.
_MESSAGE_BYTES = 256


class Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


class Argument(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        *((name, c_int64) for name in ("type", "width", "height", "channels", "pitch", "device")),
        ("number", ctypes.c_double),
    ]


_library = ctypes.CDLL(str(Path(__file__).with_name("_kernels.so")))
_library.sylvite_view.argtypes = [c_void_p, c_char_p, c_int, c_void_p, c_void_p, c_char_p]
_library.sylvite_describe_outputs.argtypes = [c_void_p, c_char_p]
_library.sylvite_run.argtypes = [c_void_p, c_void_p, c_int, c_bool, c_char_p]


def call(function: str, *arguments: Any) -> None:
    """Without the GIL. It raises the exception that stands for an error."""
    message = ctypes.create_string_buffer(_MESSAGE_BYTES)
    if code := getattr(_library, function)(*arguments, message):
        raise _ERRORS.get(code, RuntimeError)(message.value.decode())
