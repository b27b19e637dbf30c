import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from strategies import DTYPES, LAYOUTS, dtypes, layouts, rngs, scatter, shapes

import gridpaths as gp

THIEVES = [[0, 0, 1], [0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type_and_layout_gives_scipys_field(dtype, layout):
    hazards = scatter(np.random.default_rng(1), (33, 70))
    given = LAYOUTS[layout](hazards.astype(dtype))
    got = gp.field(given, metric="euclidean", dtype="f8")
    np.testing.assert_array_equal(got, ndimage.distance_transform_edt(~hazards))
    np.testing.assert_array_equal(given, hazards)


@given(rngs, shapes, dtypes, layouts, st.sampled_from([(1, 1), (30, 20), (0.05, 0.05)]))
def test_the_field_and_the_nearest_hazards_agree_with_scipy(rng, shape, dtype, layout, size):
    hazards = scatter(rng, shape)
    given, options = layout(hazards.astype(dtype)), {"metric": "euclidean", "cell_size": size}
    want = ndimage.distance_transform_edt(~hazards, size[::-1])
    got = gp.field(given, **options)
    assert got.dtype == np.float32
    np.testing.assert_allclose(got, want, rtol=1e-6)

    nearest = np.unravel_index(gp.nearest(given, **options), shape)
    assert hazards[nearest].all()
    rows, cols = nearest - np.indices(shape)
    np.testing.assert_allclose(np.hypot(rows * size[1], cols * size[0]), want)


@pytest.mark.parametrize(
    "layout", ["plain", "fortran", "cropped", "swapped", "explicit order", "unaligned"]
)
def test_out_is_filled_in_any_layout(layout):
    out = LAYOUTS[layout](np.zeros((3, 3), "i2"))
    assert gp.field(THIEVES, out=out) is out
    assert out.tolist() == [[2, 1, 0], [3, 2, 1], [4, 3, 2]]


def test_out_may_be_the_map_and_nothing_around_it_is_written():
    whole = np.pad(np.float32(THIEVES), 1, constant_values=9)
    gp.field(whole[1:-1, 1:-1], out=whole[1:-1, 1:-1])
    np.testing.assert_array_equal(whole, np.pad(gp.field(THIEVES), 1, constant_values=9))


def test_any_byte_but_zero_is_true():
    marks = np.uint8([[0, 255, 0]]).view(bool)
    assert gp.field(marks, hazard_values=[1]).tolist() == [[1, 0, 1]]
    assert gp.walk(marks).damage == 1


def test_no_data_is_no_hazard():
    assert gp.field([[np.nan, 0, 1]]).tolist() == [[2, 1, 0]]
    assert gp.field(np.ma.masked_equal([[5, 0, 1]], 5)).tolist() == [[2, 1, 0]]


def test_with_no_hazard_the_users_line_gets_a_warning():
    with pytest.warns(gp.GridWarning, match="no hazard") as caught:
        assert np.isinf(gp.field([[0, 0]])).all()
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("map", "options", "error", "words"),
    [
        (np.zeros((2, 2, 3, 47)), {}, ValueError, r"\(2, 2, 3, 47\)"),
        (np.zeros((0, 3)), {}, ValueError, "at least one cell"),
        ([[1, 0], [1]], {}, ValueError, "rectangle"),
        ([[1j]], {}, TypeError, "complex"),
        ("missing.tif", {}, FileNotFoundError, "missing.tif"),
        (THIEVES, {"metrc": "euclidean"}, TypeError, "did you mean `metric`"),
        (THIEVES, {"metric": "crow"}, ValueError, "crow.*euclidean"),
        (THIEVES, {"metric": object()}, TypeError, "metric"),
        (THIEVES, {"squared": True}, ValueError, "`squared` needs"),
        (THIEVES, {"walls": [[1]]}, ValueError, "`walls`.*1×1"),
        (THIEVES, {"metric": "euclidean", "dtype": "i4"}, ValueError, "dtype"),
        (THIEVES, {"dtype": "f2"}, TypeError, "float16"),
        (THIEVES, {"out": np.empty((2, 2))}, ValueError, r"\(2, 2\)"),
        (THIEVES, {"out": np.broadcast_to(0.0, (3, 3))}, ValueError, "read-only"),
        (THIEVES, {"out": np.empty((3, 3)), "dtype": "f4"}, TypeError, "float64"),
    ],
)
def test_bad_input_is_named_in_pythons_words(map, options, error, words):
    with pytest.raises(error, match=words) as caught:
        gp.field(map, **options)
    assert "--" not in str(caught.value)
