"""Each op against NumPy or OpenCV."""

import cv2
import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal

RANDOM = np.random.default_rng(1)
SEVEN = [np.uint8, np.int8, np.uint16, np.int16, np.int32, np.float32, np.float64]


def picture(dtype=np.uint8, shape=(37, 53, 3)):
    return RANDOM.integers(0 if np.dtype(dtype).kind == "u" else -100, 120, shape).astype(dtype)


@pytest.mark.parametrize("dtype", SEVEN)
def test_statistics(dtype):
    src, other = picture(dtype), picture(dtype)
    mask = RANDOM.random(src.shape[:2]) < 0.5
    chosen = src[mask].astype(np.float64)
    assert sylvite.sum(src, mask=mask) == tuple(chosen.sum(0))
    assert sylvite.abs_sum(src, mask=mask) == tuple(abs(chosen).sum(0))
    assert sylvite.sqr_sum(src, mask=mask) == tuple((chosen**2).sum(0))
    assert sylvite.min_max(src, mask=mask) == (chosen.min(), chosen.max())
    assert_allclose(sylvite.mean_std_dev(src, mask=mask), (chosen.mean(0), chosen.std(0)), 1e-6)
    assert sylvite.norm(src, "L1") == cv2.norm(src, cv2.NORM_L1)
    assert sylvite.norm_diff(src, other) == pytest.approx(cv2.norm(src, other))
    plane = src[..., 1]
    assert sylvite.min_max_loc(plane) == cv2.minMaxLoc(plane.copy())
    assert sylvite.count_non_zero(plane) == np.count_nonzero(plane)


def test_statistics_into_an_array():
    src, out = picture(), np.empty(6)
    assert sylvite.mean_std_dev(src, out=out) is out
    assert_allclose(out, np.concatenate([src.mean((0, 1)), src.std((0, 1))]))


@pytest.mark.parametrize("axis, to", [(0, "row"), (1, "column")])
def test_reduce(axis, to):
    src = picture(np.int16)
    assert_array_equal(
        sylvite.reduce(src, "sum", to), src.sum(axis, float, keepdims=True), strict=True
    )
    assert_array_equal(sylvite.reduce(src, "max", to), src.max(axis, keepdims=True), strict=True)
    assert_allclose(
        sylvite.reduce(src, "avg", to, dtype="float32"), src.mean(axis, keepdims=True), 1e-6
    )


def test_normalize():
    src = picture(np.uint16)
    expected = cv2.normalize(src, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    assert_allclose(sylvite.normalize(src, "min_max", 0, 255, dtype=np.uint8), expected, atol=1)
    row = np.array([[3, 4, 12]], np.float32)
    assert_allclose(sylvite.normalize(row, mask=row < 5), [[0.6, 0.8, 0]], 1e-6)
    assert sylvite.normalize(row, "inf", 6, out=row) is row
    assert_array_equal(row, [[1.5, 2, 6]])


def test_integrals():
    src = picture(shape=(40, 70))
    sums, squares = cv2.integral2(src)
    assert_array_equal(sylvite.integral(src, dtype=np.int32), sums, strict=True)
    assert_array_equal(sylvite.sqr_integral(src), squares, strict=True)


def test_remap():
    src = picture()
    pairs = RANDOM.uniform(-3, 55, (20, 30, 2)).astype(np.float32)
    x, y = pairs[..., 0].copy(), pairs[..., 1].copy()
    result = sylvite.remap(src, x, y, border_value=(1, 2, 3))
    assert_allclose(result, cv2.remap(src, x, y, cv2.INTER_LINEAR, borderValue=(1, 2, 3)), atol=4)
    assert_array_equal(sylvite.remap(src, pairs, border_value=(1, 2, 3)), result)
    assert_array_equal(sylvite.Remap(src, x, y, border_value=(1, 2, 3)).run(src), result)
    assert_array_equal(
        sylvite.remap(src, x, y, interpolation="nearest"), cv2.remap(src, x, y, cv2.INTER_NEAREST)
    )


def test_convolve():
    src = picture()
    sobel = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]
    assert_array_equal(
        sylvite.convolve(src, sobel, dtype=np.int16), cv2.Sobel(src, cv2.CV_16S, 1, 0), strict=True
    )
    assert_array_equal(
        sylvite.convolve(src, np.ones((3, 3)), scale=9, rounding="nearest_even"),
        cv2.blur(src, (3, 3)),
    )
    real, taps = picture(np.float32), RANDOM.random((5, 3))
    assert_allclose(sylvite.convolve(real, taps), cv2.filter2D(real, -1, taps), atol=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8, np.uint16])
def test_pool_in_every_order(dtype):
    src = picture(dtype, (2, 5, 4, 6, 8))
    expected = src.reshape(2, 5, 2, 2, 3, 2, 4, 2).max((3, 5, 7))
    assert_array_equal(sylvite.pool(src, "max", 2), expected, strict=True)
    last = sylvite.pool(np.moveaxis(src, 1, -1), "max", 2, order="channels_last")
    assert_array_equal(np.moveaxis(last, -1, 1), expected)
    blocks = sylvite.pool(
        sylvite.reorder(src, "channels_first", "nc4hw4"), "max", 2, order="nc4hw4"
    )
    assert_array_equal(sylvite.reorder(blocks, "nc4hw4", "channels_first", channels=5), expected)


def test_pool_options():
    src = picture(np.float32, (1, 1, 7, 9))
    assert_allclose(sylvite.pool(src, "average", -1), src.mean((2, 3), keepdims=True), 1e-5)
    box = cv2.blur(src[0, 0], (3, 3), borderType=cv2.BORDER_CONSTANT)
    assert_allclose(sylvite.pool(src, "average", 3, stride=1, padding=1)[0, 0], box, atol=1e-4)
    assert sylvite.pool(src, "max", (3, 2), padding="same").shape == (1, 1, 3, 5)
