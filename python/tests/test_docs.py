"""Every option has its help, and the manual's examples are true."""

import doctest
import inspect
import re

import pytest

import gridpaths as gp


@pytest.mark.parametrize("function", [gp.route, gp.field, gp.surface, gp.read, gp.Planner.__init__])
def test_a_function_explains_each_of_its_options(function):
    parameters = inspect.signature(function).parameters.values()
    keywords = [it.name for it in parameters if it.kind is it.KEYWORD_ONLY]
    assert "cell_size" in keywords
    assert [it for it in keywords if not re.search(f"\n{it} : .+\n    \\S", function.__doc__)] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/scale.md"])
def test_the_manuals_examples_are_true(page, maps, tmp_path, monkeypatch):
    (tmp_path / "maps").symlink_to(maps)
    monkeypatch.chdir(tmp_path)
    text = (maps.parent / page).read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed
