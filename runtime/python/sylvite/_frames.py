"""YUV frames, and a network's input.

A frame is one uint8 array in OpenCV's shape, or a tuple of planes, whose sizes may then be odd.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from . import _native
from ._call import Call
from ._geometry import ResizeMethod
from ._native import View
from ._options import Numbers, as_numbers, as_whole, check_sides, choice, sides_of
from ._types import Array, DType, Like, Source, Stream

Frame: TypeAlias = Source[Like] | tuple[Source[Like], ...]
PlanarFormat = Literal["nv12", "nv21", "i420"]
YuvFormat = Literal[PlanarFormat, "yuyv", "uyvy"]
ChannelOrder = Literal["rgb", "bgr", "rgba", "bgra"]
YuvMatrix = Literal["bt601", "bt709"]
Fit = Literal["stretch", "letterbox", "crop"]

_I420, _RGBA, _GRAY = 2, 2, 2  # Among the formats, the channel orders, and preprocess's orders.


def _planes_in(op: str, argument: str, frame: Frame[Like]) -> tuple[Source[Like], ...]:
    planes = frame if isinstance(frame, tuple) else (frame,)
    if not 1 <= len(planes) <= 3:
        raise ValueError(f"{op}: {argument} has {len(planes)} planes; a frame has 1 to 3")
    return planes


def _read(
    call: Call[Like],
    planes: tuple[Array, ...],
    argument: str,
    format: int,
    first: View | None = None,
) -> list[View]:
    views = [first or call.read(planes[0], argument)]
    views += [call.read(plane, f"a plane of {argument}") for plane in planes[1:]]
    _, width, _, channels, pitch, _ = views[0].layout
    # In one piece, a row of the array holds two of chroma, so there can be no gap between them.
    if format == _I420 and len(views) == 1 and pitch > width * channels:
        return [call.keep(planes[0], argument)[1]]
    return views


def _yuv_options(
    op: str, format: int, matrix: str, full_range: bool, order: int
) -> _native.YuvOptions:
    return _native.YuvOptions(format, choice(op, "matrix", matrix), bool(full_range), order)


def yuv_to_rgb(
    src: Frame[Like],
    format: YuvFormat,
    matrix: YuvMatrix = "bt601",
    full_range: bool = False,
    order: ChannelOrder = "rgb",
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """A chroma sample stands for all of its pixels. Alpha is 255.

    >>> sylvite.yuv_to_rgb(np.uint8([[16, 235], [16, 235], [128, 128]]), "nv12")[0]
    array([[  0,   0,   0],
           [255, 255, 255]], dtype=uint8)
    """
    op = "yuv_to_rgb"
    kind, channels = choice(op, "format", format), choice(op, "order", order)
    planes = _planes_in(op, "src", src)
    call = Call(planes[0], stream, threads)
    views = _read(call, planes, "src", kind, call.src)
    height, width = call.src.shape[:2]
    if kind <= _I420 and len(planes) == 1:
        height = height // 3 * 2
    written = call.output(out, (height, width, 4 if channels >= _RGBA else 3))
    call.run(
        _native.yuv_to_rgb, views, written, _yuv_options(op, kind, matrix, full_range, channels)
    )
    return call.out


def _plane_shapes(format: int, height: int, width: int) -> list[tuple[int, ...]]:
    if height % 2 == 0 and width % 2 == 0:
        return [(height // 2 * 3, width)]
    chroma = ((height + 1) // 2, (width + 1) // 2)
    return [(height, width), chroma, chroma] if format == _I420 else [(height, width), (*chroma, 2)]


def rgb_to_yuv(
    src: Source[Like],
    format: PlanarFormat,
    matrix: YuvMatrix = "bt601",
    full_range: bool = False,
    order: ChannelOrder = "rgb",
    *,
    out: Like | tuple[Like, ...] | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like | tuple[Like, ...]:
    """Chroma is the mean of its pixels'. A new frame is one array, or if a side is odd, planes.

    >>> sylvite.rgb_to_yuv(np.full((2, 2, 3), 255, np.uint8), "nv12")
    array([[235, 235],
           [235, 235],
           [128, 128]], dtype=uint8)
    """
    op = "rgb_to_yuv"
    kind = choice(op, "format", format)
    options = _yuv_options(op, kind, matrix, full_range, choice(op, "order", order))
    call = Call(src, stream, threads)
    if out is not None:
        views = [call.write(plane) for plane in _planes_in(op, "out", out)]
    else:
        shapes = _plane_shapes(kind, *call.src.shape[:2])
        made = [(call.new(shape), call.out) for shape in shapes]
        views = [view for view, _ in made]
        out = call.out if len(made) == 1 else tuple(array for _, array in made)
    call.run(_native.rgb_to_yuv, call.src, views, options)
    return out


def _boxes(regions: Any) -> list[list[int]]:
    boxes = regions.tolist() if hasattr(regions, "tolist") else regions
    if not isinstance(boxes, Sequence):
        raise TypeError(f"preprocess: regions is {regions!r}; it must be a list of boxes")
    for i, box in enumerate(boxes):
        if not hasattr(box, "__len__") or len(box) != 4:
            raise ValueError(f"preprocess: regions[{i}] is {box!r}, and not (x, y, width, height)")
    return [
        [as_whole("preprocess", f"a value of regions[{i}]", n) for n in box]
        for i, box in enumerate(boxes)
    ]


def preprocess(
    src: Frame[Like] | list[Like] | list[Frame[Like]],
    width: int | None = None,
    height: int | None = None,
    format: Literal[YuvFormat, ChannelOrder, "gray"] = "rgb",
    order: Literal["rgb", "bgr", "gray"] = "rgb",
    regions: Sequence[Sequence[int]] | None = None,
    fit: Fit = "stretch",
    shorter_side: int = 0,
    interpolation: ResizeMethod = "bilinear",
    antialias: bool = False,
    pad_value: Numbers = 0,
    scale: Numbers = 1,
    mean: Numbers = 0,
    std: Numbers = 1,
    dtype: DType = None,
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    matrix: YuvMatrix = "bt601",
    full_range: bool = False,
    *,
    out: Like | None = None,
    stream: Stream = None,
    threads: int = 0,
) -> Like:
    """A tensor with an item for each frame, or for each (x, y, width, height) of one frame.

    Each value is (v * scale - mean) / std, with v from 0 to 255. `dtype` is float32, or that of
    `out`; it may also be float16, uint8 or int8.

    >>> sylvite.preprocess(np.zeros((720, 1280), np.uint8), 224, 224, format="nv12").shape
    (1, 3, 224, 224)
    """
    op = "preprocess"
    words = {
        "format": format,
        "order": order,
        "fit": fit,
        "interpolation": interpolation,
        "matrix": matrix,
    }
    choices = [choice(op, name, word) for name, word in words.items()]
    named = {"pad_value": pad_value, "scale": scale, "mean": mean, "std": std}
    numbers = [as_numbers(op, name, value) for name, value in named.items()]
    side = as_whole(op, "shorter_side", shorter_side, 0)
    options = _native.PreprocessOptions(choices, side, bool(antialias), numbers, bool(full_range))
    axes = choice(op, "layout", layout)

    # A format with no planes leaves a tuple only one meaning.
    is_list = isinstance(src, list) or (isinstance(src, tuple) and choices[0] > _I420)
    given: Any = src if is_list else [src]
    frames: list[tuple[Source[Like], ...]] = [_planes_in(op, "src", frame) for frame in given]
    if not frames or (regions is not None and len(frames) > 1):
        raise ValueError(
            f"{op}: src has {len(frames)} frames; it needs one, or without regions more"
        )
    boxes = None if regions is None else _boxes(regions)
    call = Call(frames[0][0], stream, threads)
    views = [
        _read(call, planes, f"src[{i}]" if is_list else "src", choices[0], None if i else call.src)
        for i, planes in enumerate(frames)
    ]

    if out is None:
        count, channels = len(frames if boxes is None else boxes), 1 if choices[1] == _GRAY else 3
        sides = sides_of(op, width, height, None)
        shape = (count, *sides, channels) if axes else (count, channels, *sides)
        written = call.new(shape, "float32" if dtype is None else dtype, axes)
    else:
        written = call.write(out, dtype, axes)
        check_sides(op, width, height, written.shape[1:3] if axes else written.shape[-2:])
    call.run(_native.preprocess, views, boxes, written, options)
    return call.out


def preprocess_placement(
    src_width: int,
    src_height: int,
    width: int,
    height: int,
    fit: Fit = "stretch",
    shorter_side: int = 0,
) -> tuple[int, ...]:
    """The (x, y, width, height) in an item at which all of a frame or region is put.

    Under "crop" it overhangs the item.

    >>> sylvite.preprocess_placement(1920, 1080, 640, 640, "letterbox")
    (0, 140, 640, 360)
    """
    op = "preprocess_placement"
    named = {"src_width": src_width, "src_height": src_height, "width": width, "height": height}
    sizes = [as_whole(op, name, value, 0) for name, value in named.items()]
    side = as_whole(op, "shorter_side", shorter_side, 0)
    return tuple(_native.preprocess_placement(sizes, choice("preprocess", "fit", fit), side))
