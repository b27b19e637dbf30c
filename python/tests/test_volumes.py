import pickle

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from strategies import rngs

import gridpaths as gp
from gridpaths import compat

boxes = st.tuples(st.integers(1, 20), st.integers(1, 20), st.integers(5, 70))
SAMPLING = (2, 0.5, 0.3)


def by_label(labels, sampling):
    each = (ndimage.distance_transform_edt(labels == it, sampling) for it in range(1, 4))
    return sum(each)


@given(rngs, boxes)
def test_labels_are_measured_one_by_one(rng, shape):
    labels = ndimage.maximum_filter(rng.integers(0, 4, shape) * (rng.random(shape) < 0.05), 3)
    labels[0, 0, 0] = 0
    want = by_label(labels, SAMPLING)
    got = gp.field(labels, labels=True, metric="euclidean", sampling=SAMPLING)
    np.testing.assert_allclose(got, want, rtol=1e-6)
    np.testing.assert_allclose(compat.edt(np.asfortranarray(labels), SAMPLING), want, rtol=1e-6)
    np.testing.assert_allclose(compat.edtsq(labels, SAMPLING), want**2, rtol=1e-6)


def test_a_line_has_a_border_only_at_its_ends():
    assert compat.sdf([0, 0, 0, 1, 1, 1, 1, 1], black_border=True).tolist() == [
        -1,
        -2,
        -1,
        1,
        2,
        3,
        2,
        1,
    ]


@settings(max_examples=40)
@given(rngs, boxes, st.sampled_from([{}, {"signed": True}, {"labels": True}, {"border": "hazard"}]))
def test_a_field_on_dask_is_that_of_the_whole(rng, shape, options):
    values = ndimage.maximum_filter(rng.integers(1, 4, shape) * (rng.random(shape) < 0.01), 3)
    values[0, 0, :2] = 0, 1
    options = options | {"metric": "euclidean", "sampling": SAMPLING}
    chunked = da.from_array(values, chunks=tuple(rng.integers(3, 20, 3)))
    with dask.config.set({"gridpaths.slab-cells": 1}):
        lazy = gp.field(chunked, **options)
    np.testing.assert_array_equal(lazy.compute(), gp.field(values, **options), strict=True)


def test_only_a_field_works_on_dask():
    for call in (gp.route, gp.nearest, lambda it: gp.field(it, metric="walking")):
        with pytest.raises(ValueError, match="volume"):
            call(da.zeros((6, 6, 6), chunks=3))


def test_a_planner_takes_cells_with_slices():
    coords = {"z": [0, 2.0], "y": [0, 0.5], "x": np.arange(5) / 2}
    planner = gp.Planner(xr.DataArray(np.zeros((2, 2, 5)), coords), moves=6)
    planner.set_walls([(0, 0, 1), (0, 1, 1)], True)
    planner = pickle.loads(pickle.dumps(planner))
    answer = pickle.loads(pickle.dumps(planner.route((0, 0, 0), (0, 0, 2))))
    assert (answer.cost, answer.cells[1].tolist()) == (5, [1, 0, 0])
    assert answer._repr_png_().startswith(b"\x89PNG")
    assert planner.routes([((0, 0, 0), (1, 0, 0))])[0].cost == 2
    assert planner.within((0, 0, 0), 0.5)[0].tolist() == [[0, 0, 0], [0, 1, 0]]
    steps = planner.flow_to((1, 0, 0)).next([(0, 0, 0), (0, 0, 1), (-1, -1, -1)])
    assert steps.tolist() == [[1, 0, 0], [-1] * 3, [-1] * 3]
    assert planner.walls.dims == ("z", "y", "x")
    with pytest.raises(ValueError, match="volume"):
        planner.set_walls((0, 0), True)


def test_sizes_are_in_the_order_of_the_array():
    assert gp.field([[1, 0], [0, 0]], sampling=(3, 1)).tolist() == [[0, 1], [3, 4]]
    with pytest.raises(ValueError, match="sampling"):
        gp.field(np.ones((5, 5, 5)), cell_size=(1, 1))
    with pytest.raises(ValueError, match="band"):
        gp.field(xr.DataArray(np.ones((2, 5, 5)), dims=("band", "y", "x")))


@given(rngs, st.integers(0, 1), st.sampled_from([(4, 6), (8, 18), (8, 26)]))
@pytest.mark.filterwarnings("ignore")
def test_a_flat_map_stood_up_in_a_volume_has_its_own_answers(rng, axis, moves):
    rates, hazards = rng.uniform(1, 5, (14, 70)), rng.random((14, 70)) < 0.01
    places = rng.permutation(np.argwhere(gp.field(hazards) > 2))[:5]

    def answers(stand, cells, moves):
        def cost(call, *ends, **options):
            try:
                return call(stand(hazards), *ends, costs=stand(rates), moves=moves, **options)
            except gp.NoRoute as error:
                return error

        ends = cells[0], cells[1]
        for pairs in ("tree", "adjacent"):
            yield [link.cost for link in cost(gp.route, cells, pairs=pairs).links]
        yield cost(gp.route, cells, pairs="all").costs
        yield cost(gp.route, *ends, comfort=3).cost
        yield cost(gp.safest, *ends, grace=2, slack=1).cost
        yield [route.cost for route in cost(gp.tradeoff, *ends).front or ()]
        yield gp.corridor(stand(rates), *ends, moves=moves).ravel()
        planner = gp.Planner(stand(hazards), moves=moves, comfort=3, min_clearance=2)
        flow = planner.flow_to(cells[0])
        for edit in (planner.set_moving, planner.set_walls, planner.set_hazards):
            yield flow.costs().ravel()
            yield planner.within(cells[0], 30)[1]
            edit([it for it in cells[1:] if abs(it - cells[0]).sum() > 3])
            yield planner.surface(cells[0]).ravel()
            planner.set_moving([])

    flat = answers(np.asarray, places, moves[0])
    volume = answers(lambda it: np.expand_dims(it, axis), np.insert(places, axis, 0, 1), moves[1])
    for want, got in zip(flat, volume, strict=True):
        np.testing.assert_allclose(np.asarray(got, float), np.asarray(want, float), rtol=1e-9)
