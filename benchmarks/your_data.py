"""Run the closing notebook on simulated tables whose truth is known.

``python -m benchmarks.your_data`` counts, for each kind of table, how often the risk that
the notebook reports is within its margin of the same model's risk on fresh rows. The fresh
rows stand in the file with an empty target, so they are predicted but never learned from.
"""

import contextlib
import io
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
from numpy.random import Generator
from threadpoolctl import threadpool_limits

NOTEBOOK = Path(__file__).parents[1] / "chapters" / "your-data.ipynb"
DEMONSTRATION = "## Why a ranking cannot answer them"
FRESH = 3000
Tables = tuple[pd.DataFrame, pd.DataFrame]  # The reader's rows, and fresh ones.


@cache
def code_cells() -> list[tuple[CodeType, bool]]:
    """Each cell's code and whether it holds the settings, without the demonstration."""
    found, heading = [], None
    for cell in nbformat.read(NOTEBOOK, as_version=4).cells:
        if cell.cell_type == "markdown":
            headings = [line for line in cell.source.splitlines() if line[:3] == "## "]
            heading = headings[-1] if headings else heading
        elif heading != DEMONSTRATION:
            is_settings = "parameters" in cell.metadata.get("tags", [])
            found.append((compile(cell.source, cell.id, "exec"), is_settings))
    return found


def execute(until: str = "", **settings: Any) -> SimpleNamespace:
    """Run the cells, to the end or until a name is set. ``text`` is what they printed."""
    names: dict[str, Any] = {}
    quiet: dict[str, Callable[..., None]] = {
        "show": lambda figure, alt: plt.close(figure),
        "show_table": lambda rows, headers, decimals=3: print(*headers, "\n", rows),
    }
    plt.switch_backend("agg")
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        plt.rc_context(),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("error", UserWarning)
        # Old matplotlib triggers pyparsing deprecations, which are UserWarnings too.
        warnings.simplefilter("ignore", DeprecationWarning)
        for code, is_settings in code_cells():
            exec(code, names)
            if is_settings:
                if unknown := settings.keys() - names.keys():
                    raise TypeError(f"the notebook has no settings {unknown}")
                names |= settings | quiet
            if until in names:
                break
    return SimpleNamespace(**names | {"text": " ".join(printed.getvalue().split())})


def plain(rng: Generator, n: int, columns: int = 3) -> pd.DataFrame:
    X = rng.normal(size=(n, columns))
    y = 2 * X[:, 0] + np.sin(2 * X[:, 1]) + rng.normal(size=n)
    return pd.DataFrame(X).add_prefix("x").assign(y=y).round(3)


def independent(rng: Generator) -> Tables:
    return plain(rng, 400), plain(rng, FRESH)


def drift(rng: Generator) -> Tables:
    """A level that rises and wanders. Fresh rows come from the last 30% of the days."""
    level = np.arange(500) / 100 + rng.normal(0, 0.15, 500).cumsum()

    def rows(days: np.ndarray) -> pd.DataFrame:
        table = plain(rng, len(days))
        dates = (np.datetime64("2022-01-01") + days).astype(str)
        return table.assign(c=dates, y=(table.y + level[days]).round(3))

    return rows(rng.permutation(500)), rows(np.resize(np.arange(350, 500), FRESH))


def subjects(rng: Generator) -> Tables:
    """Sixty people with a level of their own, two traits, and about six visits each."""

    def rows(count: int, first: int) -> pd.DataFrame:
        who = rng.permutation(np.repeat(np.arange(count), rng.integers(3, 10, count)))
        table = plain(rng, len(who))
        level, *traits = rng.normal(size=(3, count)).round(2)[:, who]
        names = [f"p{first + k}" for k in who]
        y = (table.y + 2 * level).round(3)
        return table.assign(c=names, t0=traits[0], t1=traits[1], y=y)

    return rows(60, 0), rows(FRESH // 3, 100)


def copies(rng: Generator) -> Tables:
    """A fifth of the rows repeat others in twelve measurements and the target."""
    table = plain(rng, 400, 12)
    table = pd.concat([table, table.sample(100, random_state=rng)])
    return table.sample(frac=1, random_state=rng), plain(rng, FRESH, 12)


def leaks(rng: Generator) -> Tables:
    """The target is the sum of two columns, which fresh rows do not have yet."""
    table, part = plain(rng, 400), rng.normal(size=400).round(3)
    return table.assign(c0=part, c1=(table.y - part).round(3)), plain(rng, FRESH)


def categories(rng: Generator) -> Tables:
    """Twenty-five districts with a level of their own, which fresh rows share."""
    level = rng.normal(0, 2, 25)

    def rows(n: int) -> pd.DataFrame:
        table, district = plain(rng, n), rng.integers(25, size=n)
        y = (table.y + level[district]).round(3)
        return table.assign(c=[f"d{k}" for k in district], y=y)

    return rows(600), rows(FRESH)


# Each kind, with the rows that a careful analyst would test on.
KINDS: dict[Callable[[Generator], Tables], str] = {
    independent: "new rows like these",
    drift: "later rows",
    subjects: "rows with a new 'c'",
    copies: "new rows like these",
    leaks: "new rows like these",
    categories: "new rows like these",
}


def trial(kind: Callable[[Generator], Tables], seed: int) -> SimpleNamespace:
    """The notebook's question and reported risk, and the risk on fresh rows."""
    own, fresh = kind(np.random.default_rng([seed, list(KINDS).index(kind)]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pd.concat([own, fresh.assign(y=np.nan)]).to_csv(path, index=False)
        run = execute(until="verdict", PATH=path, TARGET="y")
    f = run.fitted[run.chosen]
    reported = run.compare(f, f, run.split, run.metric)[0]
    truth = np.mean((fresh.y.to_numpy() - f[len(own) :]) ** 2)
    return SimpleNamespace(question=run.split.question, reported=reported, truth=truth)


def table(seeds: int) -> Iterator[str]:
    yield "| Kind of table | Right split | Within the margin | Reported / fresh risk |"
    yield "| --- | --- | --- | --- |"
    for kind, question in KINDS.items():
        trials = [trial(kind, seed) for seed in range(seeds)]
        right = sum(t.question == question for t in trials)
        within = sum(abs(t.reported.mean - t.truth) <= t.reported.margin for t in trials)
        ratio = np.mean([t.reported.mean / t.truth for t in trials])
        counts = f"{right} of {seeds} | {within} of {seeds}"
        yield f"| {kind.__name__} | {counts} | {ratio:.2f} |"


if __name__ == "__main__":
    with threadpool_limits(1):
        for line in table(int(sys.argv[1]) if len(sys.argv) > 1 else 100):
            print(line, flush=True)
