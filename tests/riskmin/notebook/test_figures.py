import html
import json
import re
from unittest.mock import Mock, patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from ipywidgets import widget_serialization
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

import riskmin
from riskmin.notebook import Slider, color, explore, show, show_table, style, use_book_style
from riskmin.notebook._summary import summarize

X = np.linspace(-2, 2, 41)
BOWL = X**2 + 2 * X[:, None] ** 2 + 0.013
PLOTS = {
    "line": lambda ax, k: ax.plot(X, k * X**3),
    "tiny line": lambda ax, k: ax.plot(X, 1e-7 * k * X**3),
    "small line beside a large one": lambda ax, k: ax.plot(X, k * X, X, 1000 * X),
    "log axis": lambda ax, k: ax.semilogy(X, k * 10 ** (5 * X)),
    "points": lambda ax, k: ax.scatter(X, k * X),
    "point colors": lambda ax, k: ax.scatter(X, X, c=k * X),
    "bars": lambda ax, k: ax.bar([1, 2], [k, 2]),
    "histogram": lambda ax, k: ax.hist(X, [-3, 0.05, 3], weights=k + 0 * X),
    "stairs": lambda ax, k: ax.stairs([k, 2], [0, 1, 2]),
    "fill": lambda ax, k: ax.fill_between(X, 0, k * X**2),
    "span": lambda ax, k: ax.axvspan(0, k),
    "segments": lambda ax, k: ax.vlines(X, 0, k * X),
    "error bars": lambda ax, k: ax.errorbar([0, 1], [0, 1], yerr=k),
    "contours": lambda ax, k: ax.contour(X, X, k * BOWL, levels=[1, 2, 3]),
    "filled contours": lambda ax, k: ax.contourf(X, X, k * BOWL, levels=[0, 1, 2]),
    "mesh": lambda ax, k: ax.pcolormesh(X, X, k * BOWL),
    "image": lambda ax, k: ax.imshow(k * BOWL),
    "quiver": lambda ax, k: ax.quiver([0], [0], [k], [1]),
    "arrow": lambda ax, k: ax.annotate("", (k, 1), (0, 0), arrowprops={}),
    "circle": lambda ax, k: ax.add_patch(Circle((0, 0), k)),
    "twin axes": lambda ax, k: ax.twinx().plot(X, k * X),
    "inset": lambda ax, k: ax.inset_axes((0, 0, 0.5, 0.5)).plot(X, k * X),
}


def figure_of(plot, k):
    figure = Figure(figsize=(2, 1))
    plot(figure.subplots(), k)
    return figure


def parabola(a, b=0):
    return figure_of(lambda ax, k: ax.plot(X, k * X**2 + b * X), a)


@pytest.fixture
def displayed(monkeypatch):
    """Collect the display data that a notebook would receive."""
    bundles = []
    for module in ("output", "explorers"):
        monkeypatch.setattr(
            f"riskmin.notebook.{module}.display", lambda data, **_: bundles.append(data)
        )
    monkeypatch.delenv("RISKMIN_STATIC", raising=False)
    return bundles


@pytest.mark.parametrize("kind", PLOTS)
def test_summary_sees_one_percent_but_not_solver_noise(kind):
    exact, noisy, wrong = (
        summarize(figure_of(PLOTS[kind], k)) for k in (1, 1 - 1e-9, 1.01)
    )
    assert exact == noisy != wrong


def test_summary_sees_a_mirrored_curve():
    assert summarize(figure_of(PLOTS["line"], 1)) != summarize(figure_of(PLOTS["line"], -1))


def test_summary_reads_a_curve_of_rounding_noise_as_zero():
    def plot(ax, k):
        ax.plot(X, X, X, k * np.cos(X))

    assert summarize(figure_of(plot, 1e-16)) == summarize(figure_of(plot, -3e-13))


def test_show_attaches_the_summary_and_closes_the_figure(displayed):
    figure, ax = plt.subplots()
    ax.plot([0, 1], [2, 5])
    show(figure, alt="A rising line")
    assert displayed[0]["text/plain"] == "ax0 line n=2 x[0 1 0.5 0.667] y[2 5 3.5 4]"
    assert displayed[0]["image/png"].startswith("iVBOR")
    assert not plt.fignum_exists(figure.number)


def test_show_needs_alt_text():
    with pytest.raises(ValueError, match="alt"):
        show(parabola(1), alt=" ")


def test_live_slider_redraws(displayed):
    explore(parabola, alt="A parabola", a=Slider("a", np.linspace(-0.3, 0.3, 7), start=0.1))
    model = displayed[0]["application/vnd.jupyter.widget-view+json"]["model_id"]
    slider, image = widget_serialization["from_json"](f"IPY_MODEL_{model}", None).children
    assert slider.label == "0.1"
    before = image.value
    slider.label = "0"
    assert image.value != before
    assert 'alt="A parabola"' in before and 'alt="A parabola"' in image.value
    assert re.findall(r"sliders at \((\d)", displayed[0]["text/plain"]) == ["4", "0", "6"]


def test_live_slider_says_why_it_cannot_redraw(displayed):
    explore(lambda a: parabola(1 // a), alt="A parabola", a=Slider("a", [-1, 0, 1]))
    model = displayed[0]["application/vnd.jupyter.widget-view+json"]["model_id"]
    slider, image = widget_serialization["from_json"](f"IPY_MODEL_{model}", None).children
    slider.label = "0"
    assert "ZeroDivisionError" in image.value and "<img" not in image.value


def test_site_explorer_tells_the_words_that_change(displayed, monkeypatch):
    def draw(a):
        figure = figure_of(lambda ax, k: ax.plot(X, k * X, label=f"$a$ < {k}"), a)
        figure.axes[0].set_title("A line")
        figure.legend()
        return figure

    monkeypatch.setenv("RISKMIN_STATIC", "1")
    explore(draw, alt="A line", a=Slider("a", [1, 2]))
    readings = re.search('data-readings="(.*?)"', displayed[0]["text/html"])[1]
    assert json.loads(html.unescape(readings)) == ["a < 1", "a < 2"]


def test_site_explorer_holds_every_frame_in_order(displayed, monkeypatch):
    monkeypatch.setenv("RISKMIN_STATIC", "1")
    sliders = {"a": Slider("a < 3", [1, 2], start=2), "b": Slider("b", [1, 3, 5])}
    explore(parabola, alt='A "parabola"', **sliders)
    page = displayed[0]["text/html"]
    frames = json.loads(re.search('json">(.*)</script', page)[1])
    assert len(frames) == 6
    assert frames.index(re.search('src="(.*?)"', page)[1]) == 3
    assert "a &lt; 3" in page and "&quot;parabola&quot;" in page


@pytest.mark.parametrize(("static", "drawn", "encoded"), [("0", 3, 1), ("1", 4, 4)])
def test_no_frame_is_drawn_or_encoded_twice(displayed, monkeypatch, static, drawn, encoded):
    monkeypatch.setenv("RISKMIN_STATIC", static)
    draw = Mock(side_effect=parabola)
    with patch.object(Image.Image, "save", autospec=True, wraps=Image.Image.save) as save:
        explore(draw, alt="A parabola", a=Slider("a", [1, 2, 3, 4], start=2))
    assert (draw.call_count, save.call_count) == (drawn, encoded)


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([9, 1, 9, 2, 3]).loc[lambda values: values < 9],
        pd.Series([3, 2, 1]).sort_values(),
        pd.Series([1, 2, 3], index=list("xyz")),
        pd.Index([1, 2, 3]),
        dict.fromkeys([1, 2, 3]).keys(),
        (value for value in [1, 2, 3]),
    ],
)
def test_slider_takes_its_values_by_position(displayed, values):
    for given in (values, [1, 2, 3]):
        explore(parabola, alt="A parabola", a=Slider("a", given, start=2))
    assert displayed[0]["text/plain"] == displayed[1]["text/plain"]


@pytest.mark.parametrize("earlier", ["dark_background", "ggplot", "seaborn-v0_8-paper"])
def test_book_style_does_not_depend_on_an_earlier_one(displayed, earlier):
    for name in ("default", earlier):
        with plt.style.context(name):
            use_book_style()
            show(parabola(1), alt="A parabola")
    assert displayed[0] == displayed[1]


def test_a_huge_grid_is_refused_before_anything_is_drawn():
    with pytest.raises(ValueError, match="1000000000000 frames, but the limit is 100"):
        explore(
            None, alt="Too many", a=Slider("a", range(10**6)), b=Slider("b", range(10**6))
        )


def test_explorer_names_its_mistakes(displayed):
    with pytest.raises(ValueError, match="start must be one of"):
        explore(parabola, alt="A parabola", a=Slider("a", [1, 2], start=3))
    with pytest.raises(TypeError, match="must return a matplotlib Figure"):
        explore(lambda a: None, alt="Nothing", a=Slider("a", [1, 2]))
    with pytest.raises(TypeError, match="needs a Slider"):
        explore(parabola, alt="A parabola", a=[1, 2])
    with pytest.raises(ValueError, match="two or more"):
        Slider("a", [1])


def test_table_rounds_and_escapes(displayed):
    show_table([["r < 1", -1e-17, 3]], ["name", "value", "count"])
    assert displayed[0]["text/plain"].split()[-2:] == ["0.000", "3"]
    assert "r &lt; 1" in displayed[0]["text/html"]
    with pytest.raises(ValueError, match="needs 2 entries"):
        show_table([[1]], ["a", "b"])


FRAME = pd.DataFrame({"id": [1, 2], "xy": [0.5, 0.25]}, index=[7, 3])


@pytest.mark.parametrize(
    ("rows", "headers", "decimals"),
    [
        (FRAME, FRAME.columns, 2),
        (FRAME[["xy", "id"]].assign(more=0), ["id", "xy"], 2),
        (FRAME.set_axis(["a", "b"], axis=1), np.array(["id", "xy"]), 2),
        (FRAME[["xy", "id"]].to_dict("records"), ["id", "xy"], 2),
        (FRAME, ["id", "xy"], np.int64(2)),
        (FRAME, ["id", "xy"], np.array([0, 2])),
    ],
)
def test_table_takes_pandas_and_numpy_objects(displayed, rows, headers, decimals):
    show_table(rows, headers, decimals=decimals)
    show_table([[1, 0.5], [2, 0.25]], ["id", "xy"], decimals=2)
    assert displayed[0] == displayed[1]


@pytest.mark.parametrize("rows", [FRAME.to_dict("list"), ["ab", "cd"], FRAME["xy"]])
def test_table_refuses_what_is_not_rows(rows):
    with pytest.raises(ValueError, match="list of rows or a DataFrame"):
        show_table(rows, ["id", "xy"])


@pytest.mark.parametrize("text", ["$5 to $10", r"\(x\)", r"\begin{a}x\end{a}"])
def test_table_keeps_mathjax_out(displayed, text):
    show_table([[text]], ["price"])
    show_table([["price"]], [text])
    assert all("mathjax_ignore" in bundle["text/html"] for bundle in displayed)


def test_each_loss_has_its_own_color():
    families = (riskmin.ResidualLoss, riskmin.MarginLoss, riskmin.GeneralLoss)
    names = [
        name
        for name in riskmin.__all__
        if isinstance(kind := getattr(riskmin, name), type)
        and issubclass(kind, families)
        and kind not in families
    ]
    assert len({color(name) for name in [*names, "Brier"]}) == len(names) + 1 == 18
    assert style(riskmin.Huber(1)) == style("Huber")
    with pytest.raises(ValueError, match="Hubert"):
        style("Hubert")
