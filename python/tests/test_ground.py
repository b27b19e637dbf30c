import pickle

import numpy as np
import pytest
import rioxarray  # noqa: F401
import xarray as xr

import gridpaths as gp

TOKYO, SAN_FRANCISCO = (141, 35), (-123, 37)
ENDS = {"start_lonlat": TOKYO, "goal_lonlat": SAN_FRANCISCO}


def world(values):
    coords = {"lat": 89.0 - 2 * np.arange(90), "lon": -179.0 + 2 * np.arange(180)}
    return xr.DataArray(values, coords, ("lat", "lon")).rio.write_crs(4326)


@pytest.fixture
def rates():
    return world(np.random.default_rng(1).uniform(1, 2, (90, 180)))


@pytest.mark.parametrize("chunks", [None, 50])
def test_a_world_has_the_same_answers_whichever_way_it_lies(rates, chunks):
    hazards = rates > 1.995
    ends = {"start_lonlat": (141.5, 35.5), "goal_lonlat": (-123.5, 37.5)}
    cost, field = gp.cheapest(rates, **ends).cost, gp.field(hazards, dtype="float64")
    assert cost < 2 * 9e6
    for turn in (lambda it: it[::-1], lambda it: it.T, lambda it: it[::-1, ::-1].T):
        given = [turn(it).chunk(chunks) if chunks else turn(it) for it in (rates, hazards)]
        assert gp.cheapest(given[0], **ends).cost == pytest.approx(cost, 1e-9)
        np.testing.assert_allclose(gp.field(given[1], dtype="float64"), turn(field), 1e-9)


@pytest.mark.parametrize("off", [{"ground": False}, {"no_ground": True}])
def test_the_ground_can_be_turned_off(rates, off):
    for given in (rates, rates.chunk(50)):
        with pytest.warns(gp.GridWarning, match="degrees"):
            answer = gp.cheapest(given, **ENDS, **off)
        assert not answer.ground
        assert answer.length > 25e6


@pytest.mark.filterwarnings("ignore::gridpaths.GridWarning")
@pytest.mark.parametrize("options", [{}, {"ground": False}, {"no_ground": True}, {"radius": 1e5}])
def test_a_pickled_planner_measures_as_it_did(options):
    planner = gp.Planner(world(np.zeros((90, 180), "u1")), **options)
    planner.set_hazards([(row, 0) for row in range(20, 40)], True)
    want, got = planner.route(**ENDS), pickle.loads(pickle.dumps(planner)).route(**ENDS)
    assert (got.ground, got.length) == (want.ground, want.length)


def test_an_edit_is_felt_across_the_edge_of_the_world():
    planner = gp.Planner(world(np.zeros((90, 180), "u1")), radius=1e5)
    before = planner.route(**ENDS).length
    wall = [(row, 0) for row in range(10, 50)]
    planner.set_hazards(wall, True)
    assert planner.route(**ENDS).length > 1.1 * before
    assert planner.field()[44, -1] == pytest.approx(222_605, 1e-4)
    planner.set_hazards(wall, False)
    assert planner.route(**ENDS).length == before


def test_a_planner_snaps_its_ends_on_the_map_as_it_is_now():
    planner = gp.Planner(np.zeros((3, 9)), snap=2)
    planner.set_walls([(row, col) for row in range(3) for col in range(2)], True)
    for answer in (planner.route((1, 0), (1, 8)), planner.routes([(1, 0, 1, 8)])[0]):
        assert (answer.start_moved, answer.goal_moved, answer.length) == (2, 0, 6)
    assert pickle.loads(pickle.dumps(planner)).route((1, 0), (1, 9)).goal_moved == 1


@pytest.mark.parametrize("waypoints", [False, True])
def test_a_line_is_cut_at_the_edge_of_the_world(waypoints):
    answer = gp.route(world(np.zeros((90, 180), "u1")), **ENDS, waypoints=waypoints)
    for given in (answer, pickle.loads(pickle.dumps(answer))):
        west, east = given.to_geopandas().geometry[0].geoms
        assert (west.coords[-1][0], east.coords[0][0]) == (180, -180)
        assert west.length + east.length < 120
