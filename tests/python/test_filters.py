"""The filters, morphology and histograms, against OpenCV and NumPy."""

import cv2
import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal

RGB = np.random.default_rng(1).integers(0, 256, (45, 70, 3), np.uint8)
GRAY = RGB[..., 0] // 2 + RGB[..., 1] // 3
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 7))


@pytest.mark.parametrize("size", range(1, 33, 2))
def test_gaussian_blur_of_bytes_has_opencvs_bits(size):
    for sigma in (0, 0.3, 1, 1.7, 4.25, 20):
        assert_array_equal(
            sylvite.gaussian_blur(RGB, size, sigma), cv2.GaussianBlur(RGB, (size, size), sigma)
        )


def test_a_size_and_a_sigma_are_rows_and_then_columns():
    assert_array_equal(
        sylvite.gaussian_blur(RGB, sigma=(0.8, 2.5)),
        cv2.GaussianBlur(RGB, (0, 0), sigmaX=2.5, sigmaY=0.8),
    )
    assert_array_equal(
        sylvite.box_blur(RGB, np.array([3, 21]), border="reflect"),
        cv2.blur(RGB, (21, 3), borderType=cv2.BORDER_REFLECT),
    )


def test_derivatives():
    assert_array_equal(sylvite.sobel(RGB, 2, 1, 5), cv2.Sobel(RGB, cv2.CV_16S, 2, 1, ksize=5))
    assert_array_equal(sylvite.scharr(RGB, 0, 1), cv2.Scharr(RGB, cv2.CV_16S, 0, 1))
    for size in (1, 3, 5, 7):
        assert_array_equal(
            sylvite.laplacian(GRAY, size, dtype=np.float32),
            cv2.Laplacian(GRAY, cv2.CV_32F, ksize=size),
        )
    assert sylvite.sobel(GRAY.astype(np.uint16), 1, 0).dtype == np.float32


def test_real_taps():
    row, column = [0.2, 0.5, 0.1, 0.2], [0.6, -0.1, 0.5]
    wanted = cv2.sepFilter2D(RGB, cv2.CV_32F, np.array(row), np.array(column))
    assert_allclose(
        sylvite.convolve_separable(RGB, row, column, dtype="float32"), wanted, atol=1e-3
    )
    assert_allclose(sylvite.convolve(RGB, np.outer(column, row)), wanted.clip(0, 255), atol=0.501)


def test_order_filters():
    assert_array_equal(sylvite.median_blur(RGB, 5), cv2.medianBlur(RGB, 5))
    assert_array_equal(sylvite.erode(RGB, (2, 11)), cv2.erode(RGB, np.ones((2, 11), np.uint8)))
    assert_array_equal(sylvite.dilate(RGB, element=DISC > 0), cv2.dilate(RGB, DISC))
    assert_array_equal(
        sylvite.morphology(RGB, "top_hat", element=DISC),
        cv2.morphologyEx(RGB, cv2.MORPH_TOPHAT, DISC),
    )


def test_histograms():
    assert_array_equal(sylvite.histogram(GRAY), np.bincount(GRAY.ravel(), minlength=256))
    counts = sylvite.histogram(RGB, 8, mask=GRAY > 99)
    assert counts.dtype == np.uint32
    assert_array_equal(counts.T, [np.bincount(RGB[GRAY > 99, c] // 32) for c in range(3)])
    assert sylvite.otsu_level(GRAY) == cv2.threshold(GRAY, 0, 255, cv2.THRESH_OTSU)[0]
    assert sylvite.otsu_level(GRAY, out=np.zeros(1))[0] == sylvite.otsu_level(GRAY)
    assert_allclose(sylvite.equalize(GRAY), cv2.equalizeHist(GRAY), atol=1)
    assert_array_equal(
        sylvite.adaptive_threshold(GRAY, 11, 2),
        cv2.adaptiveThreshold(GRAY, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 11, 2),
    )


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (ValueError, "must be odd", lambda: sylvite.gaussian_blur(RGB, 4)),
        (TypeError, "size is 2.5", lambda: sylvite.box_blur(RGB, 2.5)),
        (ValueError, r"\(rows, columns\)", lambda: sylvite.box_blur(RGB, (3, 3, 1))),
        (TypeError, "sigma is None", lambda: sylvite.gaussian_blur(RGB, 3, None)),
        (TypeError, "one of size and element", lambda: sylvite.erode(RGB)),
        (ValueError, "element is empty", lambda: sylvite.erode(RGB, element=[[0]])),
        (TypeError, "row_taps must be a list", lambda: sylvite.convolve_separable(RGB, DISC, [1])),
        (ValueError, "bins is 0", lambda: sylvite.histogram(RGB, 0)),
        (TypeError, "must have 1", lambda: sylvite.equalize(RGB)),
    ],
)
def test_mistakes_are_named(kind, words, call):
    with pytest.raises(kind, match=words):
        call()
