"""What a release has pickled opens in every later one. The files in `stored/` never change."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import gridpaths as gp

STORED = Path(__file__).parent / "stored"


def stored(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


def geometries(collection, shift=0):
    shapes = [feature["geometry"] for feature in (collection or {"features": []})["features"]]
    return [it and (it["type"], np.add(it["coordinates"], shift).tolist()) for it in shapes]


def test_a_route_keeps_its_coordinates():
    answer = stored("answer-0.1")
    assert (answer.cost, answer.unit, answer.cells.tolist()) == (90, "m", [[0, 0], [0, 1], [0, 2]])
    line = answer.__geo_interface__["features"][0]["geometry"]["coordinates"]
    assert line[0] == pytest.approx([15.0002, 45.1535], abs=1e-4)


def test_a_no_route_and_a_route_of_a_front_open():
    error, route = stored("others-0.1")
    assert (error.reason, route.cost, route.cells.tolist()) == ("walled_off", 1, [[0, 0], [0, 1]])


@pytest.mark.filterwarnings("ignore:it holds .* not longitude")
def test_every_kind_of_answer_opens_whole():
    """Each sample has an answer, and the text of its JSON and its GeoJSON before it was pickled."""
    for answer, fields, lines in stored("questions-0.1"):
        assert answer.to_dict().items() >= json.loads(fields).items()
        now, then = getattr(answer, "__geo_interface__", None), json.loads(lines)
        # That release put the cells of a plain grid at their corners.
        assert geometries(now) in (geometries(then), geometries(then, 0.5))
        assert answer._repr_png_().startswith(b"\x89PNG")


def test_a_map_and_the_parts_of_answers_open(maps, monkeypatch):
    monkeypatch.chdir(maps)
    cave, edit, link, warning = stored("parts-0.1")
    assert gp.route(cave).length == 2 * gp.route("cave.txt").length
    assert (edit.cell, edit.old, edit.new) == ((0, 1), 2, 3)
    assert (link.from_id, link.to_id, link.cost) == ("west", 7, 2.5)
    assert isinstance(warning, gp.GridWarning)


def test_maps_and_planners_open():
    """Each planner has the text of its route's JSON before it was pickled."""
    (valley, live), planners = stored("maps-0.2")
    assert (valley.shape, valley.format, "32N" in valley.crs) == ((4, 5), "ascii-grid", True)
    assert gp.route(live).points.tolist() == [[10.25, 20.25], [10.75, 20.25]]
    for planner, fields in planners:
        assert planner.route().to_dict().items() >= json.loads(fields).items()


def test_a_map_pickles_with_its_cells_and_options_and_names_nothing_private(maps, tmp_path):
    valley = gp.read(path := shutil.copy(maps / "valley.asc", tmp_path), cell_size=2)
    data = pickle.dumps((valley, valley.transform, gp.Planner(valley, costs=valley)))
    Path(path).unlink()
    assert b"gridpaths._" not in data
    assert gp.cheapest(pickle.loads(data)[0]).length == gp.cheapest(valley).length


@pytest.mark.parametrize("pairs", ["all", "tree"])
def test_pairs_keep_their_routes(pairs, tmp_path):
    answer = gp.cheapest([[1, 2, 3, np.nan, 1]], [(0, 0), (0, 2), (0, 4)], pairs=pairs)
    answer.save(tmp_path / "before.csv")
    pickle.loads(pickle.dumps(answer)).save(tmp_path / "after.csv")
    assert (tmp_path / "after.csv").read_text() == (tmp_path / "before.csv").read_text()


def test_a_profile_is_of_the_heights_that_were_walked(tmp_path):
    heights = np.array([[0.0, 3, 1]])
    hike = gp.route(heights, slope_cost="length")
    hike.save(tmp_path / "before.svg")
    heights[:] = 0
    for answer in (hike, pickle.loads(pickle.dumps(hike))):
        answer.save(tmp_path / "after.svg")
        assert (tmp_path / "after.svg").read_text() == (tmp_path / "before.svg").read_text()


def test_an_answer_that_was_pickled_never_replaces_its_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("map.csv", "walls.csv"):
        Path(name).write_text("0,0\n0,0\n")
    answer = pickle.loads(pickle.dumps(gp.route("map.csv", walls="walls.csv")))
    monkeypatch.chdir(tmp_path.parent)
    for name in ("map.csv", "walls.csv"):
        with pytest.raises(ValueError, match="input"):
            answer.save(tmp_path / name)


def test_a_map_or_a_planner_that_was_pickled_never_replaces_its_input(tmp_path):
    (path := tmp_path / "map.csv").write_text("0,0\n")
    map, planner = pickle.loads(pickle.dumps((gp.read(path), gp.Planner(path))))
    for answer in (gp.route(map), planner.route()):
        with pytest.raises(ValueError, match="input"):
            answer.save(path)
