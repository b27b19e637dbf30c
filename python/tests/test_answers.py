import json
import math
import pickle
import shutil
import weakref

import numpy as np
import pytest
from hypothesis import given
from strategies import dtypes, layouts, rngs, shapes

import gridpaths as gp

OFFICE_ENDS = {"start_xy": (-6, -3), "goal_xy": (6.5, 3.5)}
GAP = [[0, 0, 1, 0, 0], [0, 0, 0, 0, 0], [0, 0, 1, 0, 0]]


def test_attributes_are_the_json_with_infinity_and_none():
    answer = gp.safest([[0, 0]])
    assert (answer.clearance, answer.limited_by, answer.damage) == (math.inf, None, None)
    assert answer.cells.tolist() == answer.to_dict()["cells"] == [[0, 0], [0, 1]]
    assert answer.to_dict()["clearance"] is None
    assert "timings" not in answer.to_dict()


def test_every_field_of_every_answer_is_an_attribute(maps):
    office = gp.read(maps / "office.yaml")
    answers = [
        gp.safest(office, waypoints=True, **OFFICE_ENDS),
        gp.tradeoff(GAP),
        gp.walk(GAP, health=1),
        gp.arrows([[2, 1]]),
        gp.bottleneck(GAP),
    ]
    for answer in answers:
        assert [name for name in answer.to_dict() if getattr(answer, name) is None] == []


@given(rngs, shapes, dtypes, layouts)
def test_rates_of_any_type_and_layout_give_one_answer(rng, shape, dtype, layout):
    rates = rng.integers(1, 9, shape).astype(dtype)
    want = gp.cheapest(rates.astype(float), moves=8).cost
    assert gp.cheapest(layout(rates), moves=8).cost == pytest.approx(want)
    assert gp.surface(layout(rates), moves=8)[-1, -1] == pytest.approx(want)


def test_no_route_has_the_answers_fields_and_pickles():
    with pytest.raises(gp.NoRoute, match="best clearance is 1 cell") as caught:
        gp.route(GAP, (1, 0), (1, 4), min_clearance=2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.reason, error.best_clearance, error.pinch) == ("too_narrow", 1, (1, 2))
    assert not hasattr(error.answer, "__geo_interface__")
    with pytest.raises(gp.NoRoute, match="start is blocked"):
        gp.surface([[np.nan, 1]])


def test_layers_tables_and_lists_take_pythons_forms(maps):
    classes, wall = [[1, 2, 1], [1, 3, 1], [1, 1, 1]], np.zeros((3, 3), bool)
    wall[1, 1] = True
    assert gp.cheapest(classes, goal=(0, 2), cost_table={1: 1, 2: "wall", 3: 2}).cost == 5
    assert gp.cheapest(classes, goal=(0, 2), walls=[wall, np.roll(wall, -1, 0)]).cost == 6
    for values in ([2, 3], range(2, 4), np.array([2, 3]), "2..3"):
        assert gp.route(classes, goal=np.array([0, 2]), hazard_values=values).cost == 6
    assert gp.cheapest(maps / "valley.asc", cost_table=maps / "valley-costs.csv").unit == "m"
    assert gp.walk([[1]], health=2**63 + 1).health_left == 2**63


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": (-1, 0)}, "-1"),
        ({"start": (93, 0)}, "93"),
        ({"start": (0.5, 0)}, "whole numbers"),
        ({"start": []}, "start"),
        ({"goal": np.eye(3, dtype=bool)}, "goal_places"),
        ({"start_xy": (0, 0)}, "plain grid"),
        ({"costs": [[1, -9999]]}, "costs_nodata=-9999"),
        ({"cost_table": {0: -1}}, "-1"),
    ],
)
def test_bad_options_are_named_in_pythons_words(options, words):
    with pytest.raises(ValueError, match=words) as caught:
        gp.route([[0, 0]], **options)
    assert "--" not in str(caught.value)


def test_geojson_in_memory_is_told_to_be_a_file():
    with pytest.raises(TypeError, match="path"):
        gp.route([[0, 0]], start_places={"type": "Point", "coordinates": [0, 0]})


def test_a_file_keeps_its_walls_coordinates_and_defaults(maps):
    office = gp.read(maps / "office.yaml")
    answer = gp.safest(office, **OFFICE_ENDS)
    assert (answer.unit, answer.moves, answer.metric) == ("m", 8, "euclidean")
    assert answer.points[0] == pytest.approx((-6, -3), abs=0.1)
    np.testing.assert_array_equal(gp.field(office) == 0, office.walls)
    assert not office.values.flags.writeable
    assert gp.route(gp.read(maps / "cave.txt", cell_size=2)).length % 2 == 0


def test_an_answer_is_saved_by_extension_and_never_over_its_map(maps, tmp_path):
    for name in ("valley.asc", "valley.prj", "valley-costs.csv"):
        shutil.copy(maps / name, tmp_path)
    answer = gp.cheapest(gp.read(tmp_path / "valley.asc"), cost_table=tmp_path / "valley-costs.csv")
    for suffix in ("json", "geojson", "png"):
        answer.save(tmp_path / f"route.{suffix}")
    assert json.loads((tmp_path / "route.json").read_text()) == answer.to_dict()
    assert json.loads((tmp_path / "route.geojson").read_text()) == answer.__geo_interface__
    assert (tmp_path / "route.png").read_bytes() == answer._repr_png_()
    assert pickle.loads(pickle.dumps(answer)).__geo_interface__ == answer.__geo_interface__
    with pytest.raises(ValueError, match="same file"):
        answer.save(tmp_path / "valley-costs.csv")
    with pytest.raises(ValueError, match="png"):
        answer.save(tmp_path / "route.doc")


def test_a_picture_shows_the_map_as_it_is_now_and_a_pickle_has_no_map():
    hazards = np.zeros((40, 40), bool)
    hazards[20, 20] = True
    answer = gp.safest(hazards)
    before, restored = answer._repr_png_(), pickle.loads(pickle.dumps(answer))
    hazards[10, 10] = True
    assert len({before, answer._repr_png_(), restored._repr_png_()}) == 3
    assert restored.to_dict() == answer.to_dict()
    held = weakref.ref(hazards)
    del hazards, answer
    assert held() is None


def test_a_bottleneck_of_minus_infinity_keeps_its_sign():
    assert pickle.loads(pickle.dumps(gp.bottleneck([[1, -np.inf, 1]]))).bottleneck == -np.inf


@pytest.mark.filterwarnings("ignore:it holds columns and rows")
def test_places_have_ids_costs_and_pairs(tmp_path):
    rates, ids = np.ones((1, 7)), [[4, 0, 0, 0, 9, 0, 2]]
    assert gp.allocation(rates, start_places=ids)[0, [1, 3, 6]].tolist() == [4, 9, 2]
    assert gp.surface(rates, [(0, 0), (0, 6)], start_costs=[-1, 3]).tolist() == [
        [-1, 0, 1, 2, 3, 4, 3]
    ]
    answer = gp.route(ids, start_values=[4], goal_values="5..")
    assert (answer.from_id, answer.to_id, answer.cost) == (4, 9, 4)

    matrix = gp.cheapest(rates, start_places=ids, pairs="all", max_cost=5)
    assert matrix.from_ids == matrix.to_ids == [2, 4, 9]
    assert matrix.costs.tolist() == [[0, np.inf, 2], [np.inf, 0, 4], [2, 4, 0]]
    tree = gp.cheapest(rates, start_places=ids, pairs="tree")
    assert [link.cost for link in tree.links] == [2, 4]
    assert len(tree.__geo_interface__["features"]) == 2

    (tmp_path / "inns.csv").write_text("name,row,col\nwest,0,0\neast,0,6\n")
    assert gp.cheapest(rates, (0, 4), goal_places=tmp_path / "inns.csv").to_id == "east"


def test_slopes_take_a_rule_a_table_or_a_path(tmp_path):
    heights, table = [[0, 3, 3]], [(-100, 1), (0, 1), (100, 5)]
    hike = gp.route(heights, slope_cost="length", cell_size=4)
    assert (hike.cost, hike.climb, hike.descent, hike.steepest) == (9, 3, 0, 75)
    hike.save(tmp_path / "profile.svg")
    assert "<svg" in (tmp_path / "profile.svg").read_text()

    (tmp_path / "grades.csv").write_text("grade,factor\n-100,1\n0,1\n100,5\n")
    for rule in (table, tmp_path / "grades.csv"):
        options = {"dem": heights, "slope_cost": rule, "cell_size": 4}
        assert gp.surface([[1, 1, 1]], **options)[0, 2] == pytest.approx(20)
        assert gp.surface([[1, 1, 1]], inbound=True, **options)[0, 2] == pytest.approx(8)
    with pytest.raises(gp.NoRoute) as caught:
        gp.route(heights, max_grade=10)
    assert caught.value.reason == "too_steep"


def test_many_pairs_find_their_routes_when_they_are_saved(tmp_path):
    rates = np.random.default_rng(5).uniform(1, 9, (20, 20))
    places = np.argwhere(np.ones((6, 6))) * 3
    answer = gp.cheapest(rates, places, pairs="all")
    assert len(pickle.dumps(answer)) < 40 * len(places) ** 2

    answer.save(table := tmp_path / "pairs.csv")
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    assert np.allclose(rows[:, 2], answer.costs.ravel())
    assert rows[35, [0, 1, 3]].tolist() == [0, 35, gp.cheapest(rates, (0, 0), (15, 15)).length]
    with pytest.warns(gp.GridWarning):
        answer.save(lines := tmp_path / "pairs.geojson")
    assert lines.read_text().count("LineString") == 36 * 35

    rates[0, 1] = rates[1, 0] = 50
    with pytest.raises(ValueError, match="has changed"):
        answer.save(table)
