"""resize, the warps, the moves and the ops on frames, against OpenCV and NumPy."""

import pickle

import cv2
import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal

RGB = cv2.GaussianBlur(
    np.random.default_rng(0).integers(0, 256, (48, 70, 3), np.uint8), (0, 0), 1.5
)
I420 = cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_I420)


def assert_within(got, expected, levels):
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    assert_allclose(got.astype(float), expected.astype(float), rtol=0, atol=levels)


@pytest.mark.parametrize(
    ("method", "flag"),
    [
        ("floor", cv2.INTER_NEAREST),
        ("bilinear", cv2.INTER_LINEAR),
        ("bicubic", cv2.INTER_CUBIC),
        ("area", cv2.INTER_AREA),
    ],
)
def test_resize_is_opencvs(method, flag):
    got = sylvite.resize(RGB, width=31, height=19, interpolation=method)
    assert_within(got, cv2.resize(RGB, (31, 19), interpolation=flag), 1)
    plan = pickle.loads(pickle.dumps(sylvite.Resize(RGB, 31, 19, method)))
    assert_array_equal(plan.run(RGB), got)
    out = np.zeros((31, 19, 3), np.uint8).transpose(1, 0, 2)
    assert sylvite.resize(RGB, interpolation=method, out=out) is out
    assert_array_equal(out, got)


def test_warps_are_opencvs():
    turn = cv2.getRotationMatrix2D((30, 20), 25, 1.1)
    assert_within(sylvite.warp_affine(RGB, turn), cv2.warpAffine(RGB, turn, (70, 48)), 1)
    tilt = np.vstack([turn, [1e-3, 2e-3, 1]])
    expected = cv2.warpPerspective(
        RGB,
        tilt,
        (40, 30),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_WRAP,
    )
    assert_within(
        sylvite.warp_perspective(RGB, tilt, 40, 30, inverse=True, border="wrap"), expected, 1
    )


@pytest.mark.parametrize("src", [RGB, RGB[::2, ::-1, 0].astype(np.float64)])
def test_moves_are_numpys(src):
    assert_array_equal(sylvite.flip(src, horizontal=True), src[:, ::-1], strict=True)
    assert_array_equal(sylvite.transpose(src), src.swapaxes(0, 1), strict=True)
    for degrees in (-90, 0, 90, 180):
        assert_array_equal(sylvite.rotate(src, degrees), np.rot90(src, -degrees // 90), strict=True)
    margins = [(1, 2), (0, 90), (0, 0)][: src.ndim]
    assert_array_equal(
        sylvite.pad(src, 1, 2, right=90, border="reflect"), np.pad(src, margins, "symmetric")
    )


def test_a_frame_is_the_same_in_one_piece_as_planes_and_with_padding():
    got = sylvite.yuv_to_rgb(I420, "I420", order="bgra")
    assert_within(got, cv2.cvtColor(I420, cv2.COLOR_YUV2BGRA_I420), 1)
    planes = (I420[:48], *I420[48:].reshape(2, 24, 35))
    assert_array_equal(sylvite.yuv_to_rgb(planes, "i420", order="bgra"), got)
    padded = np.pad(I420, [(0, 0), (0, 10)])[:, :70]
    assert_array_equal(sylvite.yuv_to_rgb(padded, "i420", order="bgra"), got)


def test_an_odd_frame_is_planes():
    whole = sylvite.rgb_to_yuv(RGB, "nv12")
    assert_within(whole[:48], I420[:48], 1)
    y, pairs = sylvite.rgb_to_yuv(RGB[:47, :69], "nv12")
    assert_array_equal(y, whole[:47, :69])
    assert_array_equal(pairs[:23, :34], whole[48:].reshape(24, 35, 2)[:23, :34])
    out = (np.zeros_like(y), np.zeros_like(pairs))
    assert sylvite.rgb_to_yuv(RGB[:47, :69], "nv12", out=out) is out
    assert_array_equal(out[1], pairs)
    assert sylvite.yuv_to_rgb(out, "nv12").shape == (47, 69, 3)


def test_preprocess_is_its_parts():
    regions = np.array([[3, 5, 40, 21], [10, 0, 7, 30]])
    options = {"format": "bgr", "fit": "letterbox", "pad_value": 114, "mean": [1, 2, 3], "std": 2}
    got = sylvite.preprocess(RGB, 16, 12, regions=regions, **options)
    assert (got.dtype, got.shape) == (np.float32, (2, 3, 12, 16))
    crops = [RGB[y : y + height, x : x + width] for x, y, width, height in regions]
    assert_array_equal(sylvite.preprocess(crops, 16, 12, **options), got)
    for crop, item in zip(crops, got, strict=True):
        x, y, width, height = sylvite.preprocess_placement(*crop.shape[1::-1], 16, 12, "letterbox")
        canvas = np.full((12, 16, 3), 114.0)
        canvas[y : y + height, x : x + width] = sylvite.resize(crop, width, height)[..., ::-1]
        assert_allclose(item.transpose(1, 2, 0), (canvas - [1, 2, 3]) / 2, atol=0.3)
    out = np.zeros((2, 12, 16, 3), np.float16)
    sylvite.preprocess(tuple(crops), layout="channels_last", out=out, **options)
    assert_array_equal(out, got.transpose(0, 2, 3, 1).astype(np.float16))


def test_no_regions_give_no_items():
    assert sylvite.preprocess(RGB, 8, 6, regions=[]).shape == (0, 3, 6, 8)


@pytest.mark.parametrize(
    ("error", "cause", "call"),
    [
        (TypeError, "give width and height", lambda: sylvite.resize(RGB, 5)),
        (TypeError, "width is 2.5; it must be an integer", lambda: sylvite.resize(RGB, 2.5, 5)),
        (ValueError, "height is -1", lambda: sylvite.resize(RGB, 5, -1)),
        (ValueError, r"is \(5, 0\)", lambda: sylvite.resize(RGB, 0, 5)),
        (ValueError, "passes 2\\^32-1", lambda: sylvite.resize(RGB, 10**6, 10**6)),
        (
            ValueError,
            r"are \(48, 5\), but out is \(48, 70\)",
            lambda: sylvite.resize(RGB, 5, out=RGB + 0),
        ),
        (ValueError, "must be \\(2, 3\\)", lambda: sylvite.warp_affine(RGB, np.eye(3))),
        (ValueError, "singular", lambda: sylvite.warp_perspective(RGB, np.ones((3, 3)))),
        (ValueError, "degrees is 45", lambda: sylvite.rotate(RGB, 45)),
        (ValueError, "left is -1", lambda: sylvite.pad(RGB, left=-1)),
        (ValueError, "has 2 planes, but i420", lambda: sylvite.yuv_to_rgb((I420, I420), "i420")),
        (ValueError, "src has 0 frames", lambda: sylvite.preprocess([], 8, 8)),
        (ValueError, "std has 0", lambda: sylvite.preprocess(RGB, 8, 8, std=0)),
        (
            ValueError,
            "regions\\[0\\] is 1,",
            lambda: sylvite.preprocess(RGB, 8, 8, regions=[1, 1, 2, 2]),
        ),
        (
            TypeError,
            "is 0.5; it must be",
            lambda: sylvite.preprocess(RGB, 8, 8, regions=[[0.5, 1, 2, 2]]),
        ),
        (
            ValueError,
            "not within the 70x48",
            lambda: sylvite.preprocess(RGB, 8, 8, regions=[[69, 0, 2, 2]]),
        ),
    ],
)
def test_a_wrong_call_names_its_cause(error, cause, call):
    with pytest.raises(error, match=cause):
        call()


def test_an_output_may_have_as_many_pixels_as_in_cpp():
    # Its pages are never touched, since the matrix is refused.
    with pytest.raises(ValueError, match="singular"):
        sylvite.warp_affine(np.ones((2, 2), np.uint8), np.zeros((2, 3)), 46400, 46400)
    with pytest.raises(ValueError, match=r"passes 2\^32-1 pixels"):
        sylvite.resize(np.ones((2, 2), np.uint8), 65536, 65536)
