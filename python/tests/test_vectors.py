"""GeoPandas' and shapely's shapes, and pandas' tables."""

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
import xarray as xr

import gridpaths as gp

X, Y = 500_000, 5_000_000


@pytest.fixture
def rates():
    coords = {"y": Y - 5 - 10 * np.arange(5), "x": X + 5 + 10 * np.arange(9)}
    return xr.DataArray(np.ones((5, 9)), coords, ("y", "x")).rio.write_crs(32633)


def frame(geometries, **columns):
    return geopandas.GeoDataFrame(columns, geometry=geometries, crs=32633)


def test_a_frame_is_converted_from_its_own_crs(rates):
    fence = frame([shapely.box(X + 44, Y - 38, X + 45, Y + 9), None])
    want = np.zeros((5, 9), bool)
    want[:4, 4] = True
    for walls in (fence.to_crs(4326), fence.geometry.to_crs("ESRI:54009"), fence.geometry[0]):
        np.testing.assert_array_equal(gp.Planner(rates * 0, walls=walls).walls, want)


def test_places_keep_their_ids(rates):
    points = shapely.points([[X + 5, Y - 5], [X + 85, Y - 5]])
    table = pd.DataFrame({"site_id": [7, 3], "x": [X + 5, X + 85], "y": [Y - 5] * 2})
    for places in (frame(points, site_id=[7, 3]).to_crs(4326), table):
        answer = gp.cheapest(rates, start_places=places, pairs="all")
        assert (answer.from_ids, answer.costs[0, 1]) == ([7, 3], 80)


def test_roads_are_burnt_by_a_rate_a_field_or_a_table(rates):
    roads = frame([shapely.LineString([(X, Y - 5), (X + 90, Y - 5)])], pace=[0.5], kind=["lane"])
    for burn in ((roads, 0.5), (roads, "pace"), (roads, "kind", {"lane": 0.5})):
        assert gp.cheapest(rates, (0, 0), (0, 8), burn=[burn]).cost == 40


def test_a_route_comes_out_in_the_maps_crs(rates):
    answer = gp.cheapest(rates)
    route = answer.to_geopandas()
    assert (route.crs.to_epsg(), route.cost[0]) == (32633, answer.cost)
    np.testing.assert_array_equal(route.geometry[0].coords, answer.points)
