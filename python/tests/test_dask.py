"""Every question on ragged chunks, against the same question in memory."""

import os
import pickle
import subprocess
import sys
import threading
import time
import warnings
import weakref

import dask
import dask.array as da
import numpy as np
import psutil
import pytest
import rioxarray
import shapely
import xarray as xr
from affine import Affine
from dask.callbacks import Callback
from distributed import Client, LocalCluster
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from strategies import rngs

import gridpaths as gp

pytestmark = pytest.mark.filterwarnings("ignore::gridpaths.GridWarning")
sides = st.sampled_from([1, 2, 5, 12, 23, 40])
shapes = st.tuples(sides, sides)


def examples(test):
    return settings(max_examples=40, phases=[Phase.generate])(given(rngs, shapes)(test))


@pytest.fixture(autouse=True, scope="module")
def unjoined_chunks():
    with dask.config.set({"gridpaths.chunk-side": 1, "scheduler": "sync"}):
        yield


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def some(rng, **options):
    return {name: value for name, value in options.items() if rng.random() < 0.4}


def marks(rng, shape, *shares):
    return rng.random(shape) < pick(rng, *shares)


def cell(rng, shape):
    return tuple(rng.integers(shape).tolist())


def ragged(rng, values):
    """Some chunks are one cell wide, and some are empty."""
    cuts = [np.sort([0, side, *rng.integers(0, side, pick(rng, 0, 2, 4))]) for side in values.shape]
    return da.from_array(values, tuple(tuple(np.diff(cut).tolist()) for cut in cuts), asarray=False)


def outcome(call, *args, **options):
    try:
        return call(*args, **options)
    except gp.NoRoute as error:
        return error.answer


def both_ways(rng, call, map, *ends, **options):
    """The outcome on Dask, and then in memory."""
    layers = {name: ragged(rng, it) for name, it in options.items() if isinstance(it, np.ndarray)}
    return outcome(call, ragged(rng, map), *ends, **options | layers), outcome(
        call, map, *ends, **options
    )


def assert_same_answer(got, want, *optima):
    assert got.to_dict().keys() == want.to_dict().keys()
    # A chunk that is all walls has no rate, so it does not say that every rate is 0.
    assert got.warnings == want.warnings or "every rate is 0" in want.warnings[0]
    for name in ("status", "reason", "metric", "moves", "unit", *optima):
        value = getattr(want, name)
        assert getattr(got, name) == (pytest.approx(value, 1e-9) if type(value) is float else value)


def assert_is_route(answer, walls, size=(1, 1), cut_corners=False):
    cells = answer.cells
    steps = np.abs(np.diff(cells, axis=0))
    assert (steps.max(axis=1) == 1).all()
    assert answer.moves == 8 or (steps.sum(axis=1) == 1).all()
    assert len(np.unique(cells, axis=0)) == len(cells) == answer.steps + 1
    assert not walls[tuple(cells.T)].any()
    assert (
        cut_corners
        or not (walls[cells[1:, 0], cells[:-1, 1]] | walls[cells[:-1, 0], cells[1:, 1]]).any()
    )
    assert answer.length == pytest.approx(np.hypot(*(steps * size[::-1]).T).sum())


def rates_of(rng, shape):
    return pick(
        rng,
        rng.uniform(1, 9, shape).astype("f4"),
        rng.integers(0, 2, shape).astype("u1"),
        np.zeros(shape),
        np.where(np.add(*np.indices(shape)) % 5 == 0, 1000, 1),
        np.ma.masked_less(10 ** rng.uniform(-3, 9, shape), 0.01),
    )


def steps_of(rng):
    return {
        "moves": pick(rng, 4, 8),
        "cut_corners": pick(rng, False, True),
        "cell_size": pick(rng, (1, 1), (3, 2)),
    }


@examples
def test_a_field_is_that_of_the_whole(rng, shape):
    values = np.where(marks(rng, shape, 0, 0.1), np.nan, marks(rng, shape, 0, 0.01, 0.1, 0.95))
    options = {"metric": pick(rng, "manhattan", "chessboard", "euclidean")}
    options |= some(rng, cell_size=(3, 2), border="hazard", hazards=marks(rng, shape, 0.02))
    more = some(rng, signed=True, dtype="f8", squared=options["metric"] == "euclidean")
    got, want = both_ways(rng, gp.field, values, **options, **more)
    np.testing.assert_allclose(got.compute(), want, rtol=1e-12, strict=True)

    got, want = (np.asarray(it) for it in both_ways(rng, gp.nearest, values, **options))
    np.testing.assert_array_equal(got < 0, want < 0)
    assert np.isin(got, want).all()
    order = {"manhattan": 1, "euclidean": 2, "chessboard": np.inf}[options["metric"]]
    size = np.reshape(options.get("cell_size", (1, 1))[::-1], (2, 1, 1))
    lengths = [
        np.linalg.norm((np.divmod(it, shape[1]) - np.indices(shape)) * size, order, 0)
        for it in (got, want)
    ]
    np.testing.assert_allclose(*lengths)


@examples
def test_surfaces_and_allocations_are_those_of_the_whole(rng, shape):
    rates, starts = rates_of(rng, shape), [cell(rng, shape) for _ in range(3)]
    options = steps_of(rng) | {"walls": marks(rng, shape, 0, 0.1, 0.3)}
    options |= some(rng, max_cost=30) | {"charge": pick(rng, "mean", "enter")}
    if rng.random() < 0.3:
        options |= {"hazards": marks(rng, shape, 0.02), "min_clearance": 2, "metric": "euclidean"}
    got, want = both_ways(rng, gp.surface, rates, starts, **options)
    if isinstance(want, gp.Answer):
        return assert_same_answer(got, want)
    np.testing.assert_allclose(got.compute(), want, rtol=1e-11)

    owners = both_ways(rng, gp.allocation, rates, starts, **options)[0].compute()
    np.testing.assert_array_equal(owners < 0, np.isinf(want))
    for owner in np.unique(owners[owners >= 0]):
        alone = gp.surface(rates, starts[owner], **options)
        np.testing.assert_allclose(alone[owners == owner], want[owners == owner], rtol=1e-11)


@examples
def test_the_cheapest_route_is_as_cheap_as_the_wholes(rng, shape):
    rates, steps, walls = rates_of(rng, shape), steps_of(rng), marks(rng, shape, 0, 0.1, 0.3)
    ends = [[cell(rng, shape) for _ in range(pick(rng, 1, 3))] for _ in range(2)]
    options = some(rng, max_cost=40, hazards=marks(rng, shape, 0.02), min_clearance=2)
    options |= {"value_only": rng.random() < 0.1, "walls": walls}
    got, want = both_ways(rng, gp.cheapest, rates, *ends, **steps, **options)
    assert_same_answer(got, want, "cost", "best_clearance")
    if got.cells is not None:
        assert_is_route(got, walls, steps["cell_size"], steps["cut_corners"])
        assert (tuple(got.cells[0]) in ends[0], tuple(got.cells[-1]) in ends[1]) == (True, True)
        lengths = np.hypot(*(np.diff(got.cells, axis=0) * steps["cell_size"][::-1]).T)
        assert got.cost == pytest.approx(
            np.sum(lengths * np.asarray(rates)[tuple(got.cells[1:].T)])
        )


@examples
def test_the_safest_route_is_as_safe_and_as_cheap_as_the_wholes(rng, shape):
    hazards, walls = marks(rng, shape, 0, 0.01, 0.05, 0.5), marks(rng, shape, 0, 0.1, 0.3)
    steps, measure = steps_of(rng), some(rng, metric="euclidean", border="hazard")
    options = some(rng, min_clearance=2, costs=rates_of(rng, shape)) | {"walls": walls}
    call, ends = pick(rng, gp.safest, gp.safest, gp.route), (cell(rng, shape), cell(rng, shape))
    got, want = both_ways(rng, call, hazards, *ends, **steps, **measure, **options)
    assert_same_answer(got, want, "best_clearance", "limited_by", "cost")
    if got.cells is not None:
        assert_is_route(got, walls, steps["cell_size"], steps["cut_corners"])
    if got.pinch:
        field = gp.field(hazards, cell_size=steps["cell_size"], dtype="f8", **measure)
        assert field[got.pinch] == pytest.approx(got.clearance or got.best_clearance)


@examples
def test_walks_arrows_and_bottlenecks_have_the_wholes_optima(rng, shape):
    walls, ends = marks(rng, shape, 0, 0.1, 0.3), (cell(rng, shape), cell(rng, shape))
    values, steps = rng.integers(0, pick(rng, 2, 9), shape), steps_of(rng)

    got, want = both_ways(rng, gp.walk, values, *ends, walls=walls, **steps, **some(rng, health=9))
    assert_same_answer(got, want, "damage", "survives", "health_left")
    if got.cells is not None:
        assert_is_route(got, walls, steps["cell_size"], steps["cut_corners"])
        assert values[tuple(got.cells.T)].sum() == got.damage

    options = steps | some(rng, minimax=True)
    got, want = both_ways(rng, gp.bottleneck, values - 0.5, *ends, walls=walls, **options)
    assert_same_answer(got, want, "bottleneck", "length")
    assert got.pinch is None or values[got.pinch] - 0.5 == got.bottleneck

    codes = pick(rng, "puzzle", "esri")
    arrows = values % 4 + 1 if codes == "puzzle" else 2 ** (values % 8)
    arrows[ends[1]] = 0
    got, want = both_ways(rng, gp.arrows, arrows, *ends, walls=walls, codes=codes)
    assert_same_answer(got, want, "changes")
    if got.cells is not None:
        assert len(got.edits) == got.changes
        for edit in got.edits:
            assert arrows[edit.cell] == edit.old
            arrows[edit.cell] = edit.new
        assert gp.arrows(arrows, *ends, walls=walls, codes=codes).changes == 0


@examples
def test_slopes_and_places_give_the_wholes_answers(rng, shape):
    rates, ids = rng.integers(1, 5, shape), rng.integers(1, 4, shape) * marks(rng, shape, 0.02)
    ids[cell(rng, shape)] = 7
    options = {"dem": rng.uniform(0, 1, shape), "slope_cost": pick(rng, "tobler", "length")}
    options |= steps_of(rng) | some(rng, height_scale=0.5, max_grade=20, max_cost=50)
    options |= pick(
        rng,
        {"start_places": ids},
        {"start_values": [rates[0, 0]]},
        {"start": (cell(rng, shape), cell(rng, shape)), "start_costs": [-3, 2]},
    )
    inbound = some(rng, inbound=True)
    got, want = both_ways(rng, gp.surface, rates, **options, **inbound)
    np.testing.assert_allclose(got, want, rtol=1e-11, atol=1e-12)
    np.testing.assert_array_equal(*both_ways(rng, gp.allocation, rates, **options, **inbound))
    options |= some(rng, value_only=True)
    got, want = both_ways(rng, gp.cheapest, rates, goal=cell(rng, shape), **options)
    assert_same_answer(got, want, "cost", "from_id", "length", "climb", "descent", "steepest")


@pytest.mark.parametrize("slopes", [{"max_grade": 1}, {"slope_cost": "tobler"}])
def test_the_maps_own_heights_are_no_hazards_when_a_pinch_is_sought(slopes):
    heights, floor = np.arange(1, 26).reshape(5, 5), {"border": "hazard", "min_clearance": 2}
    got, want = (outcome(gp.route, it, **floor, **slopes) for it in (da.asarray(heights), heights))
    assert got.reason == "too_narrow"
    assert_same_answer(got, want, "best_clearance")


def test_starts_are_counted_in_the_order_of_their_keywords(maps):
    rates = rioxarray.open_rasterio(maps / "valley.asc")
    starts = {"start_lonlat": (9.02, 46.96), "start_xy": (float(rates.x[0]), float(rates.y[0]))}
    assert gp.allocation(rates.chunk(), **starts)[0, 0] == gp.allocation(rates, **starts)[0, 0] == 1


def test_a_layer_that_falls_short_is_warned_of_once_and_in_the_answer(maps):
    rates = rioxarray.open_rasterio(maps / "valley.asc")[:, :6, :6]
    with pytest.warns(gp.GridWarning, match="covers 1 of") as caught:
        answer = gp.cheapest(rates, start_places=rates[:, :1, :1].chunk())
    assert [str(it.message) for it in caught if it.category is gp.GridWarning] == answer.warnings
    assert len(answer.warnings) == 1
    moved = rates.rio.write_crs(32633)
    assert gp.cheapest(rates.chunk(), crs=32633, dem=moved).warnings == []


def test_costs_on_the_ground_are_those_of_the_whole(tmp_path):
    coords = {"lat": np.linspace(70, 12, 30), "lon": np.linspace(5, 43, 20)}
    rates = np.random.default_rng(1).uniform(1, 9, (30, 20))
    whole = xr.DataArray(rates, coords, ("lat", "lon")).rio.write_crs(4326)
    (tmp_path / "ports.csv").write_text("name,lon,lat\nnorth,9,66\nsouth,41,14\n")
    ends = {"start_places": tmp_path / "ports.csv", "goal_lonlat": (30.3, 30.3)}
    for part, options in ((whole, ends), (whole[-1:], {}), (whole, ends | {"cell_size": 2})):
        got, want = (gp.cheapest(it, **options) for it in (part.chunk(7), part))
        assert_same_answer(got, want, "cost", "length", "ground", "from_id", "to_id")


def on_the_ground(rng, values):
    """All round the Earth either way up, with or without a meridian twice, or in a projection."""
    rows, cols = values.shape
    width = 360 / max(cols - pick(rng, 0, 0, 1), 1)
    crs, transform = pick(
        rng,
        (4326, Affine(width, 0, -180, 0, -170 / rows, 80)),
        (4326, Affine(0, 360 / rows, 0, 170 / cols, 0, -80)),
        ("ESRI:54009", Affine(3.7e7 / cols, 0, -1.85e7, 0, -1.9e7 / rows, 9.5e6)),
        ("+proj=sinu +R=6371007.181", Affine(500, 0, 4e6, 0, -500, 6e6)),
    )
    whole = xr.DataArray(values, dims=("y", "x")).rio.write_crs(crs).rio.write_transform(transform)
    return whole.copy(data=ragged(rng, values)), whole


@examples
def test_fields_on_the_ground_are_those_of_the_whole(rng, shape):
    maps = on_the_ground(rng, marks(rng, shape, 0.01, 0.1, 0.9).astype("u1"))
    options = some(rng, signed=True, border="hazard")
    got, want = (gp.field(it, dtype="f8", **options).values for it in maps)
    np.testing.assert_allclose(got, want, 1e-9, 1e-6)
    got, want = (gp.nearest(it).values for it in maps)
    np.testing.assert_array_equal(got < 0, want < 0)
    assert maps[1].values.flat[got[got >= 0]].all()


@examples
def test_routes_on_the_ground_are_those_of_the_whole(rng, shape):
    ends, steps = (cell(rng, shape), cell(rng, shape)), some(rng, cut_corners=True)
    rates = on_the_ground(rng, rng.choice([1, 1, 2, 9], shape).astype("u1"))
    assert_same_answer(*(outcome(gp.cheapest, it, *ends, **steps) for it in rates), "cost")
    assert_same_answer(*(outcome(gp.walk, it, *ends) for it in rates), "damage")
    assert_same_answer(*(outcome(gp.bottleneck, it, *ends) for it in rates), "bottleneck", "length")
    hazards = on_the_ground(rng, marks(rng, shape, 0.02, 0.1).astype("u1"))
    got, want = (outcome(gp.safest, it, *ends, **steps) for it in hazards)
    assert_same_answer(got, want, "best_clearance", "cost")


def spiral(side):
    walls = np.zeros((side, side), bool)
    for ring in range(1, side // 2, 2):
        walls[ring, ring - 1 : side - ring] = walls[ring : side - ring, side - ring - 1] = True
        walls[side - ring - 1, ring : side - ring] = walls[ring + 2 : side - ring, ring] = True
    return walls


def maze(side):
    """A binary tree: each room opens to the north or to the west."""
    walls, north = np.ones((side, side), bool), np.random.default_rng(1).random((side, side)) < 0.5
    walls[::2, ::2] = walls[0] = walls[:, 0] = False
    walls[1::2, ::2] &= ~north[2::2, ::2]
    walls[::2, 1::2] &= north[::2, 2::2]
    return walls


@pytest.mark.parametrize("walls", [spiral(33), maze(33)])
@pytest.mark.parametrize("rate", [0, 1])
def test_routes_that_cross_every_seam_many_times_are_exact(walls, rate):
    rates, lazy = np.full(walls.shape, rate), da.from_array(walls, 7)
    want = gp.surface(rates, (16, 16), walls=walls)
    assert np.isfinite(want[~walls]).all()
    np.testing.assert_array_equal(gp.surface(rates, (16, 16), walls=lazy), want)
    got, want = (gp.cheapest(rates, (16, 16), walls=it) for it in (lazy, walls))
    np.testing.assert_array_equal(got.cells, want.cells)


def test_a_field_is_lazy_reads_twice_and_keeps_the_chunks():
    reads = []
    hazards = da.eye(60, chunks=10).map_blocks(lambda it: reads.append(1) or it, meta=np.eye(0))
    with dask.config.set({"gridpaths.chunk-side": 20}):
        field = gp.field(hazards)
    assert (reads, field.chunks) == ([], hazards.chunks)
    assert field.max().compute() == 59
    assert len(reads) == 2 * hazards.npartitions


def test_tasks_written_as_tuples_are_read_twice_too():
    reads = []
    graph = {"raw": (lambda: reads.append(1) or np.eye(4),), "same": "raw"}
    graph |= {("map", 0, at): (np.add, "same", (np.negative, "zero")) for at in (0, 1)}
    graph["zero"] = np.zeros((4, 4))
    field = gp.field(da.Array(graph, "map", (4, 4), shape=(4, 8), dtype=float))
    np.testing.assert_array_equal(field.compute(), gp.field(np.tile(np.eye(4), 2)))
    assert len(reads) == 2


def test_a_geotiff_goes_in_and_zarr_comes_out_with_its_coordinates(maps, tmp_path):
    rioxarray.open_rasterio(maps / "valley.asc").rio.to_raster(tmp_path / "valley.tif")
    lazy = rioxarray.open_rasterio(tmp_path / "valley.tif", chunks={"x": 25, "y": 20})
    whole, ends = lazy.compute(), {"start_xy": (float(lazy.x[3]), float(lazy.y[50]))}
    with warnings.catch_warnings(action="ignore"):
        gp.surface(lazy, **ends).to_zarr(tmp_path / "costs.zarr")
        costs = xr.open_zarr(tmp_path / "costs.zarr", decode_coords="all")["surface"]
    xr.testing.assert_allclose(costs.compute(), gp.surface(whole, **ends))
    assert costs.rio.crs == lazy.rio.crs
    xr.testing.assert_equal(gp.field(costs > 900).compute(), gp.field(costs.compute() > 900))

    got, want = (gp.cheapest(it, **ends) for it in (lazy, whole))
    assert (got.cost, got.unit) == (pytest.approx(want.cost), "m")
    np.testing.assert_allclose(got.points[[0, -1]], want.points[[0, -1]])
    assert pickle.loads(pickle.dumps(got)).__geo_interface__["features"]
    assert got._repr_png_().startswith(b"\x89PNG")

    walls = (lazy == lazy[0, 30, 30])[:, 5:, :-9]
    xr.testing.assert_allclose(
        gp.surface(lazy, walls=walls, **ends).compute(),
        gp.surface(whole, walls=walls.compute().reindex_like(whole, fill_value=False), **ends),
    )


def test_a_raster_past_32_bits_has_its_ends_checked_and_its_picture_drawn():
    hazards = da.zeros((2**17, 2**17), dtype="u1", chunks=(2**17, 2**17))
    with pytest.raises(ValueError, match="131072"):
        gp.safest(hazards, (2**17, 0))
    state = gp.safest(np.eye(3)[::-1]).__getstate__().replace("[3,3]", "[131072,131072]")
    answer = gp.Answer.__new__(gp.Answer)
    answer.__setstate__(state)
    assert answer._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "options", "words"),
    [
        (gp.field, {"metric": "walking"}, "walking"),
        (gp.field, {"out": np.empty((4, 4))}, "`out`"),
        (gp.field, {"walls": np.eye(3)}, "3×3"),
        (gp.field, {"squared": True}, "`squared`"),
        (gp.route, {"moves": 16}, "moves=16"),
        (gp.route, {"radius": 1}, "`radius`"),
        (gp.route, {"snap": 1}, "`snap`"),
        (gp.route, {"start": (-1, 0)}, "-1"),
        (gp.walk, {"health": 3, "shortest": True}, "`shortest`"),
        (gp.tradeoff, {}, "`tradeoff`"),
        (gp.corridor, {}, "`corridor`"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_work(call, options, words):
    def never(*_, **__):
        raise AssertionError("something was computed")

    with dask.config.set(scheduler=never), pytest.raises(ValueError, match=words):
        call(da.ones((4, 4), chunks=2), **options)


@pytest.mark.parametrize("call", [gp.cheapest, gp.walk, gp.arrows])
def test_a_bad_value_anywhere_is_named_as_in_the_whole(call):
    rates = np.ones((4, 4))
    rates[3, 2] = -9999
    with pytest.raises(ValueError, match=r"\(3, 2\).*nodata=-9999"):
        call(da.from_array(rates, 2), goal=(0, 0))


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_task_that_fails_leaves_nothing_running(error):
    reads = []

    def read(block):
        reads.append(1)
        if len(reads) == 30:
            raise error
        return block

    rates = da.ones((50, 50), chunks=10).map_blocks(read, meta=np.eye(0))
    with dask.config.set(scheduler="threads", num_workers=2), pytest.raises(error):
        gp.surface(rates)
    time.sleep(0.3)
    assert len(reads) <= 31


def test_dasks_callbacks_see_the_work():
    seen = set()
    with Callback(pretask=lambda key, *_: seen.add(dask.utils.key_split(key))):
        gp.safest(da.eye(9, chunks=3)[::-1])
    assert {f"gridpaths-{it}" for it in ("survey", "forest", "visit", "trace")} <= seen


def test_a_cluster_that_loses_a_worker_gives_the_same_answers():
    rates = np.random.default_rng(1).uniform(1, 9, (90, 90))
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        dask.config.set(scheduler=None),
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        lazy = da.from_array(rates, 30).persist()
        np.testing.assert_array_equal(gp.field(lazy > 8.9).compute(), gp.field(rates > 8.9))
        moved = (lazy > 8.9).rechunk((45, 20), method="p2p")
        np.testing.assert_array_equal(gp.field(moved).compute(), gp.field(rates > 8.9))
        assert gp.safest(lazy > 8.9).cost == gp.safest(rates > 8.9).cost

        rounds, victim = [], psutil.Process(min(client.run(os.getpid).values()))
        killer = threading.Timer(0.01, victim.kill)

        def get(graph, keys, **options):
            rounds.append(keys)
            if len(rounds) == 3:
                killer.start()
            return client.get(graph, keys, **options)

        with dask.config.set(scheduler=get):
            surface = gp.surface(da.from_array(rates, 30), moves=8).compute()
        killer.join()
        np.testing.assert_allclose(surface, gp.surface(rates, moves=8), rtol=1e-11)


def test_what_is_likely_a_mistake_is_said_as_in_memory():
    rates = da.ones((4, 4), chunks=2)
    assert "dies" in repr(gp.walk(rates, health=2))
    with pytest.warns(gp.GridWarning, match=r"\(0, 1\) is too near"):
        gp.surface(rates, (0, 1), hazards=np.eye(4), min_clearance=2)
    with pytest.raises(ValueError, match="inbound"):
        gp.surface(rates, inbound="no")
    assert gp.allocation(rates).compute().dtype == gp.allocation(np.ones((4, 4))).dtype


def placed(values, x=5e5, y=5e6, size=30, crs=32633):
    rows, cols = np.indices(values.shape, sparse=True)
    coords = {"y": y - size * (rows.ravel() + 0.5), "x": x + size * (cols.ravel() + 0.5)}
    return xr.DataArray(values, coords, ("y", "x")).rio.write_crs(crs)


def test_layers_of_every_kind_are_laid_as_in_memory(tmp_path):
    rng = np.random.default_rng(1)
    rates = placed(rng.uniform(1, 9, (30, 40)))
    dem = placed(rng.uniform(0, 50, (60, 90)), 14.99, 45.16, 0.0004, 4326)
    placed((rng.random((20, 20)) < 0.05).astype("u1"), size=70).rio.to_raster(tmp_path / "w.tif")
    road = shapely.LineString([(5e5, 5e6 - 100), (5e5 + 1200, 5e6 - 800)])
    options = {"walls": tmp_path / "w.tif", "burn": [(road, 0.1)], "start_places": road.centroid}
    np.testing.assert_allclose(
        gp.surface(rates.chunk(9), dem=dem.chunk(17), **options),
        gp.surface(rates, dem=dem, **options),
        rtol=1e-8,
    )


def test_a_place_that_holds_no_centre_has_one_cell_whatever_the_chunks():
    rates, ids = placed(np.ones((12, 12))), np.zeros((60, 60), "u1")
    # One line runs between the centres, and the other meets one only at its end.
    ids[10, 3:50], ids[40, 3:50], ids[40:43, 47] = 1, 2, 2
    options = {"start_places": placed(ids, size=6)}
    want = gp.surface(rates, **options)
    assert (want == 0).sum() == 2
    np.testing.assert_allclose(gp.surface(rates.chunk(4), **options), want)


@pytest.mark.parametrize("lazy", [False, True])
def test_hazards_outside_the_map_count(lazy):
    hazards = np.zeros((30, 30), bool)
    hazards[9, 15] = hazards[25, 2] = True
    whole = placed(hazards)
    part, layer = whole[10:20, 8:22], whole.chunk(4) if lazy else whole
    want = gp.field(whole)[10:20, 8:22]
    xr.testing.assert_equal(gp.field(part.chunk(3), hazards=layer).compute(), want)
    assert gp.safest(part.chunk(3), (0, 7), hazards=layer).clearance == 30


def test_a_lazy_result_keeps_its_arguments_as_they_were():
    table, walls = {1: 2.0}, np.zeros((1, 4), bool)
    surface = gp.surface(da.ones((1, 4), chunks=2), cost_table=table, walls=walls)
    table[1], walls[:] = 50.0, True
    assert surface.compute().tolist() == [[0, 2, 4, 6]]


def test_a_map_that_changes_between_readings_is_an_error():
    reads = []

    def read(block):
        reads.append(1)
        return block * (np.nan if len(reads) > 4 else 1)

    with pytest.raises(ValueError, match="changed"):
        gp.cheapest(da.ones((1, 8), chunks=4).map_blocks(read, meta=np.eye(0)))


def test_query_planning_is_refused_in_clear_words():
    code = "import dask.array as da, gridpaths as gp; gp.field(da.ones((4, 4), chunks=2))"
    env = os.environ | {"DASK_ARRAY__QUERY_PLANNING": "True"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "turn off Dask's setting `array.query-planning`" in done.stderr


def test_a_table_counts_rows_and_columns_from_the_whole_rasters_corner(tmp_path):
    (tmp_path / "ends.csv").write_text("row,col\n0,1\n5,6\n")
    rates, options = np.ones((8, 8)), {"start_places": tmp_path / "ends.csv"}
    got, want = (gp.surface(it, **options) for it in (da.from_array(rates, 4), rates))
    np.testing.assert_array_equal(got, want)


def test_a_lazy_result_does_not_read_a_file_that_has_changed(tmp_path):
    np.save(path := tmp_path / "walls.npy", np.zeros((1, 4), bool))
    surface = gp.surface(da.ones((1, 4), chunks=2), walls=path)
    np.save(path, np.ones((1, 4)))
    with pytest.raises(ValueError, match=r"walls\.npy has changed"):
        surface.compute()


def test_an_answer_never_replaces_a_table_that_it_read(tmp_path):
    (path := tmp_path / "costs.csv").write_text("1,2\n")
    with pytest.raises(ValueError, match="input"):
        gp.cheapest(da.ones((1, 4), chunks=2), cost_table=path).save(path)


def test_a_map_that_was_read_keeps_the_unit_of_its_heights(tmp_path):
    placed(np.array([[0.0, 10]])).assign_attrs(units="ft").rio.to_raster(path := tmp_path / "z.tif")
    walls, want = np.zeros((1, 2)), gp.route(path, slope_cost="length").climb
    assert gp.route(gp.read(path), slope_cost="length", walls=da.asarray(walls)).climb == want


def test_walls_that_miss_the_map_are_warned_of_and_hazards_outside_it_are_not():
    rates, far = placed(np.ones((4, 4))).chunk(2), shapely.box(0, 0, 9, 9)
    assert "no feature is on the map" in gp.cheapest(rates, walls=far).warnings[0]
    assert gp.cheapest(rates, hazards=far, min_clearance=1).warnings == []


@pytest.mark.parametrize("blocked", [[0], [0, 3]])
def test_blocked_places_are_told_of_as_in_memory(blocked):
    rates, ids = np.ones((1, 6)), np.array([[1, 0, 0, 2, 0, 0]])
    rates[0, blocked] = np.nan
    got, want = (outcome(gp.cheapest, it, start_places=ids) for it in (da.asarray(rates), rates))
    assert_same_answer(got, want, "cost")


@pytest.mark.parametrize("crs", [None, 32633, 4326])
def test_the_limit_on_cells_is_not_that_of_a_raster_in_chunks(crs):
    # No machine could hold this one.
    side = 1_000_000
    marks = da.zeros((side, side), dtype="u1", chunks=250_000)
    if crs:
        steps = np.arange(side) * (1e-5 if crs == 4326 else 0.1)
        x, y = (8 + steps, 50 - steps) if crs == 4326 else (5e5 + steps, 5e6 - steps)
        marks = xr.DataArray(marks, {"y": y, "x": x}, ("y", "x")).rio.write_crs(crs)
    assert gp.field(marks, hazards=marks).shape == (side, side)
    assert gp.nearest(marks).dtype == np.int64


def test_the_chunks_of_a_field_do_not_wait_in_memory():
    alive, counts = weakref.WeakValueDictionary(), []

    def read():
        alive[len(counts)] = block = np.eye(4, dtype="u1")
        counts.append(len(alive))
        return block

    marks = da.map_blocks(read, chunks=((4,) * 12,) * 2, meta=np.empty((0, 0), "u1"))
    assert gp.field(marks).max().compute() == 3
    assert len(counts) == 2 * 144
    assert max(counts) < 20
