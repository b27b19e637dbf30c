"""A planner that is kept through edits answers as the functions do on the map as it is now."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridpaths as gp


def outcome(call, *args, **options):
    try:
        answer = call(*args, **options)
    except gp.NoRoute as no_route:
        return no_route.reason, no_route.best_clearance
    return answer.status, answer.best_clearance, answer.metric, pytest.approx(answer.cost)


@pytest.mark.parametrize("keep", [{}, {"comfort": 4}, {"radius": 0.5, "comfort": 3}])
def test_answers_follow_the_edits(keep):
    rng, shape, goal = np.random.default_rng(1), (40, 70), (30, 60)
    hazards, walls = rng.random(shape) < 0.004, rng.random(shape) < 0.004
    hazards[goal] = walls[goal] = False
    rates = rng.uniform(1, 3, shape)
    options = dict(keep, walls=walls, costs=rates, moves=8, charge="mean")
    planner = gp.Planner(hazards, **options)
    flow = planner.flow_to(goal)
    for _ in range(12):
        for layer, edit, values in [
            (walls, planner.set_walls, rng.random(3) < 0.5),
            (hazards, planner.set_hazards, rng.random(3) < 0.5),
            (rates, planner.set_rates, rng.uniform(0, 9, 3)),
        ]:
            cells = rng.integers(0, (25, 55), (3, 2))
            layer[tuple(cells.T)] = values
            edit(cells, values)
        start = tuple(rng.integers(0, shape))
        expected = outcome(gp.route, hazards, start, goal, **options)
        assert outcome(planner.route, start, goal) == expected == outcome(flow.route, start)
        assert planner.connected(start, goal) == (expected[0] == "found")
        safest = outcome(gp.safest, hazards, start, goal, **options)
        assert outcome(planner.safest, start, goal) == safest
        np.testing.assert_allclose(flow.costs(), planner.surface(goal))
        radius = "radius" in keep
        field = gp.field(hazards | walls & radius, metric="euclidean" if radius else "manhattan")
        np.testing.assert_allclose(planner.field(), field)


def test_the_planner_neither_changes_nor_follows_the_callers_arrays():
    rates = np.full((1, 3), [1.0, 2.0, 3.0])
    planner = gp.Planner(np.zeros((1, 3)), costs=rates)
    rates[0, 1] = -5
    assert planner.route().cost == 5
    planner.set_rates((0, 2), 7)
    assert (planner.route().cost, rates[0, 2]) == (9, 3)


@pytest.mark.parametrize(
    ("edit", "error", "naming"),
    [
        (lambda p: p.set_walls([(0, 1), (5, 5)], True), ValueError, "5, 5"),
        (lambda p: p.set_hazards([(0, 1), (0, -1)], True), ValueError, "0, -1"),
        (lambda p: p.set_rates([(0, 1), (0, 2)], [4, -1]), ValueError, "-1"),
        (lambda p: p.set_rates([(0, 1), (0, 2)], [4, 5, 6]), ValueError, "one for each"),
        (lambda p: p.set_walls(np.ones((1, 3), bool)), TypeError, "argwhere"),
        (lambda p: p.sample([(0, 2.5)]), ValueError, "2.5"),
        (lambda p: p.within((0, 0), -1), ValueError, "budget"),
        (lambda p: p.flow_to([]), ValueError, "goals"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(edit, error, naming):
    planner = gp.Planner([[0, 0, 0]])
    with pytest.raises(error, match=naming):
        edit(planner)
    assert planner.route().cost == 2


def test_no_cells_are_no_error():
    planner = gp.Planner([[0, 0]])
    planner.set_walls([], True)
    assert planner.flow_to((0, 0)).next([]).shape == planner.sample([])[1].shape == (0, 2)
    assert planner.routes([]) == []


def test_routes_has_a_no_route_where_there_is_none():
    found, missing = gp.Planner([[0, 0, 1, 0]]).routes([[(0, 0), (0, 1)], [(0, 1), (0, 3)]])
    assert (found.cost, type(missing), missing.reason) == (1, gp.NoRoute, "walled_off")


def test_a_blocked_goal_is_left_out_until_it_is_open():
    planner = gp.Planner([[0, 0, 0]])
    flow = planner.flow_to([(0, 2)], goal_costs=-4)
    planner.set_hazards((0, 2), True)
    assert np.isinf(flow.costs()).all()
    assert outcome(flow.route, (0, 0))[0] == "goal_blocked"
    assert outcome(planner.within, (0, 2), 1)[0] == "start_blocked"
    planner.set_hazards((0, 2), False)
    assert not flow.advance(0)
    assert flow.route((0, 0)).cost == -2


def test_grace_is_refused_where_there_is_no_pair_of_ends():
    planner = gp.Planner([[1, 0, 0]], grace=1)
    for call in (lambda: planner.within((0, 1), 1), lambda: planner.flow_to((0, 1))):
        with pytest.raises(ValueError, match="grace"):
            call()


def test_or_nearest_stops_short():
    answer = gp.Planner([[0, 0, 1, 0]], or_nearest=True).route((0, 0), (0, 3))
    assert (answer.short_by, answer.steps) == (2, 1)


def test_ends_in_coordinates_are_taken_as_the_functions_take_them(maps):
    valley, options = gp.read(maps / "valley.asc"), {"cost_table": maps / "valley-costs.csv"}
    planner, start = gp.Planner(valley, **options), {"start_lonlat": (9.02, 46.96)}
    assert planner.route(**start).to_dict() == gp.route(valley, **start, **options).to_dict()
    assert planner.route().from_id is None
    np.testing.assert_array_equal(planner.surface(**start), gp.surface(valley, **start, **options))


def test_an_answer_has_a_picture_and_threads_take_turns():
    planner = gp.Planner(np.zeros((200, 200), bool), moves=16)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda col: planner.route((0, 0), (199, col)), range(8)))
        picture = pool.submit(answers[0]._repr_png_)
        while not picture.done():
            planner.set_walls((5, 5))
    assert answers[0].cost == 199
    assert picture.result().startswith(b"\x89PNG")


def test_cells_and_points_may_spell_out_their_byte_order():
    planner, cells = gp.Planner([[1, 0, 0]]), np.array([[0, 2]])
    spelled = cells.astype(cells.dtype.newbyteorder("<"))
    assert planner.route((0, 1), (0, 2)).status == "found"
    points = spelled.astype(np.dtype(float).newbyteorder("<"))
    np.testing.assert_array_equal(planner.sample(points)[0], planner.sample(cells)[0])
    planner.set_walls(spelled)
    assert not planner.connected((0, 1), (0, 2))


def test_set_walls_alone_opens_and_shuts_a_door(tmp_path):
    (tmp_path / "rooms.txt").write_text("S#.\n.#G\n")
    planner = gp.Planner(tmp_path / "rooms.txt")
    planner.set_walls((0, 1), False)
    assert planner.route().cost == 3
    planner.set_walls((0, 1), True)
    assert planner.hazards[0, 1]


def test_a_door_that_has_no_rate_cannot_be_opened():
    planner = gp.Planner([[1, 2, 1]], cost_table={1: 3, 2: "wall"})
    with pytest.raises(ValueError, match="rate"):
        planner.set_walls((0, 1), False)
    planner.set_rates((0, 1), 5)
    planner.set_walls((0, 1), False)
    assert planner.route().cost == 8


def test_moving_hazards_never_erase_the_maps_own():
    planner = gp.Planner(gp.Map([[1, 0, 0]], origin=(10, 20), cell_size=0.5))
    planner.set_moving(xy=[(10.2, 20.2), (10.7, 20.2)])
    assert planner.hazards.tolist() == [[True, True, False]]
    planner.set_moving([])
    assert planner.sample(xy=[(11.25, 20.25)])[0].tolist() == [1]


def test_a_map_that_is_its_own_costs_has_no_hazards():
    rates = np.array([[1, 2, 3]])
    assert gp.Planner(rates, costs=rates).route().cost == 5


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_the_edits_and_goes_its_own_way(maps, clone):
    dem = np.random.default_rng(1).random(gp.read(maps / "cave.txt").shape)
    planner = gp.Planner(maps / "cave.txt", dem=dem, moves=8, comfort=2, cell_size=2)
    cells = planner.route().cells
    planner.set_rates(cells[2], 9)
    planner.set_moving(cells[-3])
    other = clone(planner)
    assert other.route().to_dict() == planner.route().to_dict()
    other.set_moving([])
    assert (planner.hazards != other.hazards).sum() == 1


def test_routes_that_are_read_after_an_edit_are_as_they_were():
    planner = gp.Planner([[0, 0]])
    (answer,) = planner.routes([(0, 0, 0, 1)])
    planner.set_rates((0, 1), 5)
    assert repr(answer).startswith("<Shortest route: 1 cell")
