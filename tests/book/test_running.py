"""Run each notebook as a reader does: all of it, and then any cell or slider again.

On the way, each check must notice a false theorem. The table `falsehoods` of
`checks/<notebook>.toml` has an edit for each label: text in the check's cell, and what
replaces it to make the claim false.
"""

import ast
import io
import re
from contextlib import redirect_stdout

import matplotlib.pyplot as plt
import pytest
from threadpoolctl import threadpool_limits

from riskmin import notebook
from riskmin.notebook._summary import summarize

from .notebooks import cells, checked_labels, checks_file, every_notebook, text
from .shared_names import shared_names, uses


class Kernel:
    """Runs cells in this process. A figure is described in numbers, and not drawn."""

    def __init__(self, monkeypatch):
        self.names, self.explorers = {"__name__": "__main__"}, []
        monkeypatch.setattr(notebook, "show", lambda figure, alt: print(describe(figure)))
        monkeypatch.setattr(notebook, "explore", self.explore)
        for module in ("riskmin.notebook.output", "riskmin.notebook.checks"):
            monkeypatch.setattr(f"{module}.display", self.display)
        monkeypatch.setattr("IPython.display.display", self.display)

    def display(self, data, **_):
        print(data["text/plain"] if isinstance(data, dict) else data)

    def explore(self, draw, alt, **sliders):
        def at_both_ends():
            ends = [{n: s.values[end] for n, s in sliders.items()} for end in (0, -1)]
            return [describe(draw(**values)) for values in ends]

        self.explorers.append(at_both_ends)

    def run(self, source):
        with redirect_stdout(io.StringIO()) as printed:
            exec(source, self.names)
        return printed.getvalue()

    def assert_fails(self, source, label):
        with pytest.raises(AssertionError), redirect_stdout(io.StringIO()):
            exec(source, dict(self.names))
            pytest.fail(f"the check of {label} passes a false claim")


def describe(figure):
    plt.close(figure)
    return summarize(figure)


@pytest.fixture
def kernel(monkeypatch):
    plt.switch_backend("agg")
    with plt.rc_context(), threadpool_limits(1):
        yield Kernel(monkeypatch)
    plt.close("all")


def invited_names(path):
    """The names that a reader may well set, to try her solution of an exercise."""
    stubs = [ast.parse(cell.source) for cell in cells(path, "code", "stub")]
    tasks = [cell.source for cell in cells(path, "markdown") if "{exercise}" in cell.source]
    return {n.arg for stub in stubs for n in ast.walk(stub) if isinstance(n, ast.arg)} | {
        name for task in tasks for name in re.findall(r"(?<![}`])`(\w+)`", task)
    } - {stub.body[0].name for stub in stubs}


@every_notebook
def test_a_name_that_outlasts_its_cell_is_set_in_no_other(path):
    shared = shared_names(cells(path, "code"))
    shared.pop("rng", None)  # The next test is about it.
    assert {name: ids for name, ids in shared.items() if len(ids) > 1} == {}
    assert invited_names(path) & set(shared) == set(), "a reader may overwrite these"


@every_notebook
def test_each_cell_that_draws_starts_with_a_seed_of_its_own(path):
    for cell in cells(path, "code"):
        hows = [how for _, name, how in uses(ast.parse(cell.source)) if name == "rng"]
        assert [how for how in hows if how != "later"][:1] in ([], ["set"]), cell.id
    seeds = re.findall(r"default_rng\((\d*)\)", text(path, "code"))
    assert all(seeds) and len(set(seeds)) == len(seeds)


@every_notebook
@pytest.mark.filterwarnings("default::RuntimeWarning")
def test_checks_can_fail_and_any_cell_or_slider_can_run_again(path, kernel):
    falsehoods = checks_file(path).get("falsehoods", {})
    first, pictures = {}, []
    for cell in cells(path, "code"):
        for label in checked_labels(cell):
            true, false = falsehoods.pop(label)
            assert cell.source.count(true) == 1, f"{label}: {true!r} must occur once"
            kernel.assert_fails(cell.source.replace(true, false), label)
        first[cell.id] = kernel.run(cell.source)
        pictures += [draw() for draw in kernel.explorers[len(pictures) :]]
    assert falsehoods == {}, "no cell checks these"

    sliders = list(kernel.explorers)
    assert [draw() for draw in sliders] == pictures, (
        "after Run All, a slider draws otherwise"
    )
    # Backward, every cell meets what the later ones have left behind.
    for cell in reversed(cells(path, "code")):
        kernel.names |= dict.fromkeys(invited_names(path), "the reader's own")
        assert kernel.run(cell.source) == first[cell.id], f"cell {cell.id}, run again"
