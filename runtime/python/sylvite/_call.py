"""One op's arrays: their views, and the copies and new arrays that it needs."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

import numpy as np

from . import _native
from ._libraries import NUMPY, Foreign, Held, Library, library_for
from ._messages import in_python_terms
from ._native import View
from ._types import Like, Source, Stream

Result = TypeVar("Result")

# How an array's axes are read, where that is not as a tensor of some order.
AS_IMAGE, AS_VALUES = -1, -2


# The library's own names. To NumPy, u8 would be a uint64, and f16 a long double.
_SHORT_NAMES = {
    f"{letter}{bits}": f"{kind}{bits}"
    for letter, kind, sizes in (
        ("u", "uint", (8, 16, 32)),
        ("s", "int", (8, 16, 32)),
        ("f", "float", (16, 32, 64)),
    )
    for bits in sizes
}


@lru_cache(maxsize=64)  # NumPy takes microseconds to name a type.
def _name_of(dtype: Any) -> str:
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    if isinstance(dtype, str) and dtype.lower() in _SHORT_NAMES:
        return _SHORT_NAMES[dtype.lower()]
    return str(np.dtype(dtype).name)


def dtype_name(dtype: Any) -> str:
    try:
        return _name_of(dtype)
    except (TypeError, ValueError, SyntaxError) as error:
        raise TypeError(
            f"dtype is {dtype!r}; it must be a type, such as np.float32 or 'f32'"
        ) from error


def _is_map_to_convert(array: Held) -> bool:
    if isinstance(library_for(array), Foreign) or not hasattr(array, "dtype"):
        return False
    return _name_of(array.dtype) in ("float64", "float16", "int64", "int32")


def _number_type(view: View) -> str:
    return "uint8" if view.dtype == "bool" else view.dtype


class Call(Generic[Like]):
    """Copies are allocated at once, but filled only after the op has accepted its arguments.

    Everything goes on one stream: the given one, or else the current one of the source's library.
    """

    __slots__ = ("_after", "_before", "_library", "_like", "_stream", "_threads", "out", "src")
    out: Like

    def __init__(
        self,
        src: Source[Like],
        stream: Stream,
        threads: int,
        axes: int = AS_IMAGE,
        selects: bool = False,
        argument: str = "src",
    ) -> None:
        self._library = library_for(src)
        self._like: Held = src
        self._stream = self._library.stream_for(src, stream)
        if type(threads) is not int and (not hasattr(threads, "__index__") or np.ndim(threads) > 0):
            raise TypeError(f"threads is {threads!r}; it must be an integer")
        self._threads = int(max(min(threads, 2**31 - 1), -1))
        self._before: list[Callable[[], None]] = []
        self._after: list[Callable[[], None]] = []
        self.src = self.read(src, argument, axes, selects)

    def read(self, array: Held, argument: str, axes: int = AS_IMAGE, selects: bool = False) -> View:
        """`selects` says that the op only asks whether each element is zero."""
        if type(array) is np.ndarray:  # The usual case, for which the rest would be a delay.
            found = _native.view(array, argument, axes, False)
            if found and found.is_direct and (selects or found.dtype != "bool"):
                return found
        library, array, view = self._open(array, argument, axes, False)
        is_usable = view.is_direct and not library.shows_other_values(array)
        if is_usable and (selects or view.dtype != "bool"):
            return view
        if is_usable and not library.can_copy(array):
            return self._checked_truths(view, argument)
        return self._copy(library, array, view, argument, axes)[1]

    def read_mask(self, mask: Held) -> View | None:
        return None if mask is None else self.read(mask, "mask", selects=True)

    def read_map(self, array: Held, argument: str) -> View:
        if _is_map_to_convert(array):
            return self.keep_map(array, argument)[1]
        return self.read(array, argument)

    def keep_map(self, array: Held, argument: str) -> tuple[Held, View]:
        """As `keep`, but in float32, where NumPy's usual types for a grid are given."""
        if not _is_map_to_convert(array):
            return self.keep(array, argument)
        library = library_for(array)
        array = library.plain(array, argument, False)
        copy, view = self._allocate(
            library, array, tuple(array.shape), "float32", argument, AS_IMAGE
        )
        self._before.append(partial(self._on_stream, library, library.copy, copy, array))
        return copy, view

    def keep(self, array: Held, argument: str) -> tuple[Held, View]:
        """A copy of an image and its view, or if none can be made, None and the image's view."""
        library = library_for(array)
        if not library.can_copy(array):
            return None, self.read(array, argument)
        return self._copy(*self._open(array, argument, AS_IMAGE, False), argument, AS_IMAGE)

    def skip_copies(self) -> None:
        """For arrays read so far, if their values turn out not to matter."""
        self._before.clear()

    def write(
        self, out: Held, dtype: Any = None, axes: int = AS_IMAGE, apart: bool = False
    ) -> View:
        """The caller's own `out`. With `apart`, one that overlaps the source takes a copy."""
        self.out = out
        library, array, view = self._open(out, "out", axes, True)
        if view.is_read_only or (library is NUMPY and not array.flags.writeable):
            raise ValueError("out is read-only")
        if view.dtype == "bool":
            raise TypeError("out is bool, which cannot hold the results; use uint8")
        if dtype is not None and dtype_name(dtype) != view.dtype:
            raise ValueError(f"dtype is {dtype_name(dtype)}, but out is {view.dtype}")
        overlaps = apart and library.may_overlap(out, self._like) and library.can_copy(array)
        if overlaps or not view.is_direct or library.shows_other_values(array):
            copy, view = self._copy(library, array, view, "out", axes)
            self._after.append(partial(self._on_stream, library, library.copy, array, copy))
        if library is not NUMPY:
            self._after.append(partial(library.note_written, array))
        return view

    def new(
        self, shape: tuple[int, ...], dtype: Any = None, axes: int = AS_IMAGE, zeros: bool = False
    ) -> View:
        """An output of the source's library and device, and by default of its type."""
        name = _number_type(self.src) if dtype is None else dtype_name(dtype)
        if name == "bool":
            raise TypeError("dtype is bool, which cannot hold the results; use uint8")
        library = self._library
        if not library.can_copy(self._like):
            raise TypeError(
                f"src is a {type(self._like).__name__}, of which no new one can be made; give out="
            )
        self.out, view = self._allocate(library, self._like, shape, name, "out", axes)
        if zeros:
            self._before.append(partial(self._on_stream, library, _fill_with_zeros, self.out))
        return view

    def output(
        self,
        out: Held,
        shape: tuple[int, ...],
        dtype: Any = None,
        axes: int = AS_IMAGE,
        apart: bool = False,
    ) -> View:
        if out is None:
            return self.new(shape, dtype, axes)
        view = self.write(out, dtype, axes, apart)
        if axes >= 0 and view.shape != shape:  # The library would give a tensor's channels first.
            raise ValueError(f"out has the shape {view.shape}; it must be {shape}")
        return view

    def run(self, op: Callable[..., Result], *arguments: Any) -> Result:
        if self._before:
            in_python_terms(op, *arguments, (self._stream, self._threads, True))
            for step in self._before:
                step()
        result = in_python_terms(op, *arguments, (self._stream, self._threads, False))
        for step in self._after:
            step()
        return result

    def _open(
        self, array: Held, argument: str, axes: int, to_write: bool
    ) -> tuple[Library, Held, View]:
        library = library_for(array)
        array = library.plain(array, argument, to_write)
        if array is None:
            raise TypeError(f"{argument} is None; it must be an array")
        exported = library.export(array, argument, self._stream)
        view = _native.view(exported, argument, axes, to_write)
        if view is not None:
            return library, array, view
        if library is not NUMPY:
            raise TypeError(
                f"{argument} is a {type(array).__name__}; "
                "it must be a NumPy array or a DLPack tensor"
            )
        # DLPack has no byte-swapped elements and no strides of part of one. This stand-in has their
        # type and shape, and is never read.
        if array.dtype.kind in "biufc":
            element = np.empty(array.dtype.itemsize + 1, np.uint8)[1:].view(array.dtype.name)
            stand_in = np.lib.stride_tricks.as_strided(element, array.shape, (0,) * array.ndim)
            view = _native.view(stand_in, argument, axes, False)
        if view is None:
            raise TypeError(f"{argument} is not an array of numbers")
        return library, array, view

    def _allocate(
        self,
        library: Library,
        like: Held,
        shape: tuple[int, ...],
        dtype: str,
        name: str,
        axes: int,
    ) -> tuple[Held, View]:
        if library is NUMPY:
            exported = array = np.empty(shape, dtype)
        else:
            with library.on_stream(like, self._stream):
                array = library.empty(like, shape, dtype)
                owner = library_for(array)
                exported = owner.export(array, name, self._stream)
        view = _native.view(exported, name, axes, True)
        if view is None:
            raise TypeError(f"dtype is {dtype}, which is not a type of number")
        return array, view

    def _copy(
        self, library: Library, array: Held, view: View, argument: str, axes: int
    ) -> tuple[Held, View]:
        if not library.can_copy(array):
            raise TypeError(
                f"{argument} is a {type(array).__name__} whose strides need a copy, which only "
                "its own library can make; pass a contiguous one"
            )
        copy, dense = self._allocate(library, array, view.shape, _number_type(view), argument, axes)
        fill = library.copy_truths if view.dtype == "bool" else library.copy
        self._before.append(partial(self._on_stream, library, fill, copy, array))
        return copy, dense

    def _checked_truths(self, view: View, argument: str) -> View:
        """For bools that cannot be copied: they serve if each true is stored as 1."""
        if _native.greatest(view, (self._stream, self._threads, False)) > 1:
            raise TypeError(f"{argument} is bool, with a true that is not stored as 1; pass uint8")
        return view

    def _on_stream(self, library: Library, step: Callable[..., None], *arrays: Held) -> None:
        with library.on_stream(arrays[0], self._stream):
            step(*arrays)


def _fill_with_zeros(array: Held) -> None:
    array[...] = 0
