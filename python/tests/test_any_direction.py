"""Lines in any direction, from the functions and from a planner."""

import pickle

import dask.array
import numpy as np
import pytest

import gridpaths as gp


def test_a_surface_has_circles():
    rows, cols = np.indices((90, 120))
    costs = gp.surface(np.full((90, 120), 2), (30, 40), moves="any")
    assert costs == pytest.approx(2 * np.hypot(rows - 30, cols - 40), rel=1e-3)


def test_a_line_is_kept_with_its_answer(tmp_path):
    answer = gp.cheapest(np.random.default_rng(1).uniform(1, 2, (40, 50)), moves="any")
    assert (answer.line % 1).any()
    again = pickle.loads(pickle.dumps(answer))
    assert (again.moves, again.line.tolist()) == ("any", answer.to_dict()["line"])
    again.save(tmp_path / "line.png")
    again.save(tmp_path / "line.csv")
    assert np.loadtxt(tmp_path / "line.csv", delimiter=",", skiprows=1) == pytest.approx(again.line)
    assert gp.route(np.zeros((2, 2)), moves=8).line is None


def test_a_planners_line_follows_its_edits():
    planner = pickle.loads(pickle.dumps(gp.Planner(np.zeros((31, 41)), moves="any")))
    assert planner.route((0, 0), (0, 40)).line.tolist() == [[0, 0], [0, 40]]
    planner.set_walls([(row, 20) for row in range(25)], True)
    taut = [[0, 0], [25, 19], [25, 21], [0, 40]]
    assert planner.route((0, 0), (0, 40)).line.tolist() == taut
    assert planner.routes([((0, 0), (0, 40))])[0].line.tolist() == taut
    assert planner.surface((0, 0))[0, 40] == planner.route((0, 0), (0, 40)).cost


def test_what_needs_steps_is_refused():
    planner = gp.Planner(np.zeros((4, 4)), moves="any")
    for call in [
        lambda: planner.within((0, 0), 2),
        lambda: planner.flow_to((0, 0)),
        lambda: gp.walk(np.zeros((4, 4), int), moves="any"),
        lambda: gp.cheapest(dask.array.ones((4, 4), chunks=2), moves="any"),
        lambda: gp.cheapest(np.ones((2, 2, 2)), moves="any"),
    ]:
        with pytest.raises(ValueError, match=r"any|volume"):
            call()
