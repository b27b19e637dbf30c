import numpy as np
import pytest
import rioxarray
import xarray as xr
from affine import Affine

import gridpaths as gp


def raster(values, x=30.0, y=-20.0):
    rows, cols = np.shape(values)
    coords = {"y": 5_000_000 + y * np.arange(rows), "x": 500_000 + x * np.arange(cols)}
    return xr.DataArray(values, coords, ("y", "x")).rio.write_crs(32633)


def test_a_data_array_is_the_file_that_it_came_from(maps):
    path = maps / "valley.asc"
    given = rioxarray.open_rasterio(path)
    surface = gp.surface(given, (3, 4))
    np.testing.assert_allclose(surface, gp.surface(gp.read(path), (3, 4)))
    assert (surface.dims, surface.rio.crs) == (("y", "x"), given.rio.crs)
    assert surface.rio.transform() == given.rio.transform()
    assert gp.cheapest(given).__geo_interface__ == gp.cheapest(path).__geo_interface__


def test_the_cell_size_comes_from_the_coordinates_in_any_order():
    given = raster([[1, 0], [0, 0]])
    want = np.float32([[0, 30], [20, np.hypot(30, 20)]])
    np.testing.assert_array_equal(gp.field(given), want)
    np.testing.assert_array_equal(gp.field(given.T), want.T)
    np.testing.assert_array_equal(gp.field(given[::-1]), want[::-1])
    np.testing.assert_array_equal(gp.field(given[:1]), want[:1])
    for layout in (given, given.T, given[::-1]):
        answer = gp.cheapest(
            layout + 1, start_xy=(500_030, 5_000_000), goal_xy=(500_000, 4_999_980)
        )
        assert answer.points.tolist() == [[500_030, 5_000_000], [500_000, 4_999_980]]


def test_rounding_in_the_coordinates_leaves_cells_square():
    given = raster(np.eye(7, 9), 0.1, -0.1)
    assert gp.field(given, metric="walking", dtype="f8")[1, 0] == 0.1


def test_no_data_is_a_wall_and_results_declare_their_own():
    surface = gp.surface(raster([[1, -9, 1]]).rio.write_nodata(-9))
    assert surface.values.tolist() == [[0, np.inf, np.inf]]
    assert (surface.rio.nodata, gp.allocation(raster([[1, 1]])).rio.nodata) == (np.inf, -1)


def test_with_no_coordinates_it_is_a_plain_grid():
    field = gp.field(xr.DataArray([[1, 0], [0, 0]], dims=("a", "b")))
    assert (field.dims, field.values.tolist()) == (("a", "b"), [[0, 1], [1, 2]])


def test_coordinates_that_place_no_grid_are_refused():
    given = raster(np.eye(3))
    with pytest.raises(ValueError, match="uneven coordinates of 'x'"):
        gp.field(given.assign_coords(x=[0, 1, 5]))
    with pytest.raises(ValueError, match="no numbers as coordinates of 'x'"):
        gp.field(given.drop_vars("x"))
    with pytest.raises(ValueError, match="`costs`"):
        gp.cheapest(given, costs=given.assign_coords(x=given.x + 1500))
    with pytest.raises(ValueError, match=r"\(2, 3, 3\)"):
        gp.field(xr.concat([given, given], "band"))


def test_bounds_give_a_result_on_that_part_of_the_coordinates():
    given = raster(np.eye(5))
    field = gp.field(given, bounds=(500_030, 4_999_940, 500_090, 4_999_980), border="open")
    xr.testing.assert_equal(field, gp.field(given[1:4, 1:4]))


def test_degrees_are_measured_on_the_ground():
    coords = {"lat": [60.0, 30.0, 0.0], "lon": [0.0, 1.0]}
    given = xr.DataArray(np.ones((3, 2)), coords, ("lat", "lon")).rio.write_crs(4326)
    answer = gp.cheapest(given, start_lonlat=(0, 0), goal_lonlat=(1, 0))
    assert (answer.ground, answer.length) == (True, pytest.approx(111_319.49))


def test_a_layer_is_laid_on_the_map_by_the_names_of_its_dimensions():
    given = xr.DataArray([[0, 1], [0, 0]], dims=("y", "x"))
    xr.testing.assert_equal(gp.field(given, hazards=given.T), gp.field(given))


def test_a_crs_may_be_an_attribute_or_an_option_and_the_result_has_it():
    given = xr.DataArray([[1, 0]], {"y": [0.0], "x": [0.0, 0.1]}, attrs={"crs": "EPSG:4326"})
    field = gp.field(given)
    assert (field.values[0, 1], field.rio.crs) == (pytest.approx(11_132, abs=1), "EPSG:4326")
    for map in (raster([[1, 0]]), raster([[1, 0]]).chunk()):
        assert gp.field(map, crs=32634).rio.crs == "EPSG:32634"
        assert gp.field(map, crs=map.rio.crs).rio.crs == "EPSG:32633"
    flow = gp.Planner(raster([[1, 0]]), crs=32634).flow_to([(0, 1)])
    assert flow.costs().rio.crs == "EPSG:32634"


def test_a_file_takes_the_crs_of_another_raster(maps):
    other = xr.DataArray([[0]]).rio.write_crs(32633).rio.crs
    assert "zone 33N" in gp.read(maps / "valley.asc", crs=other).crs
    assert "32N" in gp.read(maps / "valley.asc", crs=None).crs


@pytest.mark.parametrize(
    "declare",
    [
        lambda it: it.assign_attrs(nodatavals=(7,)),
        lambda it: it.assign_attrs(_FillValue=-1, missing_value=7),
        lambda it: it.rio.set_nodata(7),
    ],
)
def test_every_way_to_declare_no_data_is_heeded(declare):
    assert gp.surface(declare(raster([[1, 7, 1]]))).values.tolist() == [[0, np.inf, np.inf]]


def test_a_comparison_has_no_no_data():
    marks = (raster([[80, 1, 1]]) == 80).assign_attrs(_FillValue=0)
    assert gp.route(marks, (0, 1)).length == 30


def test_packed_values_are_unpacked():
    packed = raster([[10, 10, -1]]).assign_attrs(scale_factor=0.5, add_offset=1, _FillValue=-1)
    assert gp.surface(packed).values.tolist() == [[0, 180, np.inf]]


def test_heights_have_their_declared_unit():
    hike = gp.route(raster([[0, 100]]).assign_attrs(units="ft"), slope_cost="length")
    assert hike.climb == pytest.approx(30.48)


def test_coordinates_say_their_unit_and_their_axis():
    x, y = ("x", [0, 2], {"units": "km"}), ("y", [0], {"units": "km"})
    assert gp.field(xr.DataArray([[1, 0]], {"y": y, "x": x}, ("y", "x")))[0, 1] == 2000
    coords = {"lat": [60.0, 30.0, 0.0], "lon": [0.0, 1.0]}
    answer = gp.cheapest(xr.DataArray(np.ones((3, 2)), coords), (2, 0), (2, 1))
    assert (answer.length, answer.points[-1].tolist()) == (pytest.approx(111_319.49), [1, 0])


@pytest.mark.parametrize("parse_coordinates", [True, False])
def test_a_rotated_raster_is_its_file(tmp_path, parse_coordinates):
    turned = Affine(24, 12, 5e5, 18, -16, 5e6)
    given = xr.DataArray(np.ones((3, 4)), dims=("y", "x")).rio.write_crs(32633)
    given.rio.write_transform(turned).rio.to_raster(path := tmp_path / "turned.tif")
    opened = rioxarray.open_rasterio(path, parse_coordinates=parse_coordinates)
    np.testing.assert_allclose(gp.cheapest(opened).points, gp.cheapest(path).points)


def test_a_layer_in_another_crs_is_converted():
    hazards = np.zeros((9, 9), "u1")
    hazards[4, 4] = 1
    given = raster(hazards)
    field = gp.field(given * 0, hazards=given.rio.reproject(32634, resolution=2, nodata=0))
    assert (field[4, 4], field[4, 0] >= 90) == (0, True)


def test_one_band_of_several_has_its_own_unit():
    bands = xr.concat([raster([[0, 100]])] * 2, "band").assign_coords(band=[1, 2])
    hike = gp.route(bands.assign_attrs(units=("m", "ft")).sel(band=2), slope_cost="length")
    assert hike.climb == pytest.approx(30.48)


def test_bytes_that_say_so_are_unsigned():
    rates = raster(np.int8([[-56, -56, -1]])).assign_attrs(_Unsigned="true", _FillValue=-1)
    assert gp.surface(rates).values.tolist() == [[0, 6000, np.inf]]


def test_either_axis_may_say_which_it_is():
    coords = {"a": [0.0, 10.0], "b": [0.0, 1.0]}
    given = xr.DataArray(np.ones((2, 2)), coords)
    for map in (given.rename(b="y"), given.copy().rio.set_spatial_dims("a", "b")):
        assert gp.cheapest(map).points[-1].tolist() == [10, 1]


def test_coordinates_in_feet_are_brought_to_the_unit_of_the_crs():
    given = raster([[1, 0]], 100)
    given.x.attrs["units"] = "ft"
    assert gp.field(given, dtype="f8")[0, 1] == pytest.approx(30.48)


def test_a_variable_that_is_its_own_costs_has_no_hazards():
    data = raster([[1, 3]]).to_dataset(name="rate")
    assert gp.Planner(data.rate, costs=data.rate).route().cost == 60
    assert gp.route((lazy := data.chunk()).rate, costs=lazy.rate).cost == 60
