import inspect

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage import graph
from strategies import dtypes, layouts, rngs, scatter, shapes, sides

from gridpaths import compat

any_shapes = shapes | st.tuples(sides) | st.tuples(st.integers(1, 6), st.integers(1, 9), sides)
ORIGINALS = [
    ndimage.distance_transform_edt,
    ndimage.distance_transform_cdt,
    graph.route_through_array,
]


@pytest.mark.parametrize("original", ORIGINALS)
def test_the_signatures_are_the_originals(original):
    def parameters(function):
        return [(it.name, it.default) for it in inspect.signature(function).parameters.values()]

    assert parameters(getattr(compat, original.__name__)) == parameters(original)


@given(rngs, any_shapes, dtypes, layouts, st.sampled_from([None, 0.3, -2, (2, 0.7, 3)]))
def test_edt_is_scipys(rng, shape, dtype, layout, sampling):
    sampling = sampling[: len(shape)] if isinstance(sampling, tuple) else sampling
    image = ~scatter(rng, shape)
    got, indices = compat.distance_transform_edt(layout(image.astype(dtype)), sampling, True, True)
    want = ndimage.distance_transform_edt(image, np.abs(sampling or 1).tolist())
    np.testing.assert_allclose(got, want, rtol=1e-12, strict=True)
    assert indices.dtype == np.int32
    assert not image[tuple(indices)].any()
    offsets = (indices - np.indices(shape)).T * np.array(sampling or 1)
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=-1).T, want)


@given(rngs, any_shapes, dtypes, layouts, st.sampled_from(["chessboard", "taxicab", 1, 3]))
def test_cdt_is_scipys(rng, shape, dtype, layout, metric):
    if isinstance(metric, int):
        metric = ndimage.generate_binary_structure(len(shape), metric)
    image = ~scatter(rng, shape)
    got = compat.distance_transform_cdt(layout(image.astype(dtype)), metric)
    np.testing.assert_array_equal(got, ndimage.distance_transform_cdt(image, metric), strict=True)


@pytest.mark.parametrize("name", ["distance_transform_edt", "distance_transform_cdt"])
@pytest.mark.parametrize("image", [[np.nan, 0, 1], ["a", "", "b"], [1j, 0], [], np.ones((0, 3))])
def test_odd_images_are_taken_as_scipy_takes_them(name, image):
    got, want = (getattr(it, name)(image, return_indices=True) for it in (compat, ndimage))
    for ours, theirs in zip(got, want, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_with_no_zero_edt_is_infinite_and_cdt_is_scipys():
    assert compat.distance_transform_edt([[1, 1]]).tolist() == [[np.inf, np.inf]]
    got, want = (
        it.distance_transform_cdt([[1, 1]], return_indices=True) for it in (compat, ndimage)
    )
    np.testing.assert_equal(got, want)


def test_arrays_that_are_given_are_filled_and_not_returned():
    image, distances = [[0, 1, 1], [1, 1, 1]], np.empty((2, 3), order="F")
    indices = np.full((2, 2, 3), 9, np.int32)
    assert compat.distance_transform_edt(image, None, True, True, distances, indices) is None
    np.testing.assert_array_equal(distances, ndimage.distance_transform_edt(image))
    assert not indices.any()


@pytest.mark.parametrize("name", ["distance_transform_edt", "distance_transform_cdt"])
@pytest.mark.parametrize(
    "options",
    [
        {"return_distances": False},
        {"indices": np.empty((2, 1, 2), "i4")},
        {"return_distances": False, "return_indices": True, "distances": np.empty((1, 2))},
        {"distances": np.empty((1, 2), "f4")},
        {"distances": np.empty((2, 2))},
        {"return_indices": True, "indices": np.empty((2, 1, 2), "i8")},
        {"return_indices": True, "indices": np.empty((1, 2), "i4")},
        {"sampling": (1, 2, 3)},
        {"metric": "crow"},
        {"metric": np.ones((2, 2))},
    ],
)
def test_errors_are_of_scipys_types(name, options):
    with pytest.raises((RuntimeError, TypeError, ValueError)) as theirs:
        getattr(ndimage, name)([[0, 1]], **options)
    with pytest.raises(theirs.type):
        getattr(compat, name)([[0, 1]], **options)


def test_what_is_not_supported_is_refused():
    with pytest.raises(ValueError, match="4 dimensions"):
        compat.distance_transform_edt(np.ones((2, 2, 2, 2)))
    with pytest.raises(ValueError, match="structuring element"):
        compat.distance_transform_cdt([[0, 1]], np.eye(3))
    with pytest.raises(ValueError, match="start is closed"):
        compat.route_through_array([[-1, 1]], (0, 0), (0, 1))
    with pytest.raises(ValueError, match="end points must all be within"):
        compat.route_through_array([[1, 1]], (0, 0), (0, 2))


@given(rngs, any_shapes, layouts, st.booleans(), st.booleans())
def test_routes_cost_what_scikit_images_do(rng, shape, layout, diagonal, geometric):
    costs = rng.uniform(0, 9, shape)
    costs[rng.random(shape) < rng.choice([0, 0.2])] = rng.choice([-1, np.inf, -np.inf])
    start, end = (tuple(int(rng.integers(-side, side)) for side in shape) for _ in range(2))
    costs[start] = 1
    try:
        want_path, want = graph.route_through_array(costs, start, end, diagonal, geometric)
    except ValueError:
        with pytest.raises(ValueError, match="no minimum-cost path"):
            compat.route_through_array(layout(costs), start, end, diagonal, geometric)
    else:
        path, cost = compat.route_through_array(layout(costs), start, end, diagonal, geometric)
        assert (path, cost) == (want_path, pytest.approx(want, rel=1e-9))
