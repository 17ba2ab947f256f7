"""Small stand-ins for CUDA array libraries, whose memory is the PTX emulator's.

They follow DLPack and the few calls of PyTorch and CuPy that Sylvite makes, and log the stream that
each piece of work would run on.
"""

import ctypes as c
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import numpy as np

log = []  # (what, stream)
streams = [0]  # The last is the current one.
_exported = []  # A capsule points into these.


def driver(name, *arguments):
    assert getattr(c.CDLL("libcuda.so.1"), name)(*arguments) == 0


def last_launch_stream():
    _, end = (c.c_size_t * 2).in_dll(c.CDLL("libcuda.so.1"), "ptx_emulator_record")
    return c.c_size_t.from_address(end - 8).value


def enter_context():
    context = c.c_void_p()
    driver("cuDevicePrimaryCtxRetain", c.byref(context), 0)
    driver("cuCtxSetCurrent", context)


@contextmanager
def on_stream(handle):
    streams.append(handle)
    try:
        yield
    finally:
        streams.pop()


class _ManagedTensor(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("offset_context_deleter", c.c_uint64 * 3),
    ]


class Foreign:
    """Has DLPack's two methods, but no shape or type. It keeps the strides of `values`."""

    def __init__(self, values):
        self._host = values.copy(order="K")
        self._address = c.c_uint64()
        driver("cuMemAlloc_v2", c.byref(self._address), c.c_size_t(values.nbytes))
        self.put(values)

    def put(self, values):
        self._host[...] = values
        data, size = c.c_void_p(self._host.ctypes.data), c.c_size_t(self._host.nbytes)
        driver("cuMemcpyHtoDAsync_v2", self._address, data, size, None)

    def get(self):
        data, size = c.c_void_p(self._host.ctypes.data), c.c_size_t(self._host.nbytes)
        driver("cuMemcpyDtoHAsync_v2", data, self._address, size, None)
        return self._host

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream=None):
        assert stream != 0, "DLPack forbids 0, which is ambiguous"
        log.append((f"export to {stream}", streams[-1]))
        host = self._host
        shape = (c.c_int64 * host.ndim)(*host.shape)
        strides = (c.c_int64 * host.ndim)(*(step // host.itemsize for step in host.strides))
        code = {"i": 0, "u": 1, "f": 2, "b": 6}[host.dtype.kind]
        tensor = _ManagedTensor(
            self._address.value, (2, 0), host.ndim, code, 8 * host.itemsize, 1, shape, strides
        )
        _exported.append(tensor)
        new = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)
        return new(("PyCapsule_New", c.pythonapi))(c.addressof(tensor), b"dltensor", None)


class _Owned(Foreign):
    device = nullcontext()

    @classmethod
    def empty(cls, shape, dtype):
        log.append(("allocate", streams[-1]))
        return cls(np.full(shape, 99, dtype))

    def __setitem__(self, index, values):
        log.append(("fill", streams[-1]))
        self.put(values.get() if isinstance(values, Foreign) else values)

    def __getstate__(self):
        return self.get()

    __setstate__ = Foreign.__init__


class CuPyArray(_Owned):
    pass


class TorchTensor(_Owned):
    is_cuda, requires_grad = True, False
    is_neg = is_conj = is_inference = staticmethod(lambda: False)

    def new_empty(self, shape, dtype):
        return self.empty(shape, dtype)

    def record_stream(self, stream):
        log.append(("keep for", stream))

    def __getitem__(self, index):
        return SimpleNamespace(zero_=lambda: None)


CuPyArray.__module__, TorchTensor.__module__ = "cupy", "torch"
MODULES = {
    "cupy": SimpleNamespace(
        CuPyArray=CuPyArray,
        empty=CuPyArray.empty,
        cuda=SimpleNamespace(
            get_current_stream=lambda: SimpleNamespace(ptr=streams[-1]), ExternalStream=on_stream
        ),
    ),
    "torch": SimpleNamespace(
        TorchTensor=TorchTensor,
        uint8=np.uint8,
        float32=np.float32,
        cuda=SimpleNamespace(
            current_stream=lambda device: SimpleNamespace(cuda_stream=streams[-1]),
            default_stream=lambda device: 0,
            ExternalStream=lambda handle, device: handle,
            stream=on_stream,
            device=lambda device: device,
        ),
    ),
}
