"""Figures with sliders: ipywidgets in a live kernel, pre-rendered frames on the site."""

import html
import itertools
import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from riskmin.notebook._images import Picture, building_site, require_alt
from riskmin.notebook._rounding import significant
from riskmin.notebook._summary import summarize
from riskmin.notebook.output import _display_picture

# The site stores every frame in the page, at 10 to 25 kB each.
_MAX_FRAMES = 100

# JupyterLab shows an error in place of a saved widget whose kernel is gone. This output
# follows the widget. It stays hidden until the widget has no image, then takes its place.
_STAND_IN = """<style>
.jp-OutputArea-child:not(:has(img)):has(+ * .riskmin-still) { display: none }
.jp-OutputArea-child:not(:has(img)) + * .riskmin-still { display: block !important }
</style><div class="riskmin-still" style="display:none">
<p>Run the notebook to get the sliders.</p>"""

_WIDGET = "application/vnd.jupyter.widget-view+json"

Position = tuple[int, ...]


@dataclass(frozen=True)
class Slider:
    """One slider of an explorer, with a plain-text ``label``.

    It steps through two or more ``values``, numbers or words, and first shows ``start``.
    By default that is the first value.
    """

    label: str
    values: Sequence[Any] | np.ndarray
    start: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.values, Sequence | np.ndarray):  # A Series has own labels.
            object.__setattr__(self, "values", list(self.values))
        if len(self.values) < 2:
            raise ValueError(f"values needs two or more entries, got {self.values!r}")


def explore(draw: Callable[..., Figure], *, alt: str, **sliders: Slider) -> None:
    """Display a figure that is redrawn as sliders move.

    In a live kernel the sliders are ipywidgets. On the site every combination of values
    is drawn in advance, so there may be at most 100. Where neither works, as in a
    notebook preview, the starting figure remains.

    Parameters
    ----------
    draw
        Takes one keyword per slider and returns a new figure. The same values must give
        the same figure, so draw random numbers beforehand.
    alt
        What the figure shows, for a reader who cannot see it.
    **sliders
        A `Slider` for each keyword of `draw`.
    """
    require_alt(alt)
    if not sliders or not all(isinstance(slider, Slider) for slider in sliders.values()):
        raise TypeError(f"explore needs a Slider for each keyword of draw, got {sliders}")
    sizes = [len(slider.values) for slider in sliders.values()]
    if math.prod(sizes) > _MAX_FRAMES:
        raise ValueError(
            f"sliders of sizes {sizes} make {math.prod(sizes)} frames, "
            f"but the limit is {_MAX_FRAMES}: use fewer values"
        )

    def figure_at(position: Position) -> Figure:
        chosen = zip(sliders.items(), position, strict=True)
        figure = draw(**{name: slider.values[i] for (name, slider), i in chosen})
        if not isinstance(figure, Figure):
            raise TypeError(f"draw must return a matplotlib Figure, got {figure!r}")
        plt.close(figure)
        return figure

    start = tuple(_start_index(slider) for slider in sliders.values())
    # The tests compare the starting figure, and the one at each end of each slider.
    ends = [
        (*start[:k], end, *start[k + 1 :])
        for k, size in enumerate(sizes)
        for end in (0, size - 1)
    ]
    grid = list(itertools.product(*map(range, sizes))) if building_site() else [start]
    summaries, frames, words = [], {}, {}
    for position in dict.fromkeys([start, *ends, *grid]):
        figure = figure_at(position)
        if position == start or position in ends:
            summaries.append(f"sliders at {position}\n{summarize(figure)}")
        if position in grid:
            frames[position] = Picture(figure)
            words[position] = _words(figure)

    text, still = {"text/plain": "\n".join(summaries)}, frames[start].html(alt)
    if building_site():
        fixed = set.intersection(*map(set, words.values()))
        readings = [". ".join(w for w in words[at] if w not in fixed) for at in grid]
        images = [frames[at].data_url() for at in grid]
        page = _page(sliders, start, still, images, readings)
        display({"text/html": page, **text}, raw=True)
        return
    box = _widget(sliders, start, still, lambda at: Picture(figure_at(at)).html(alt))
    # Written out, since Colab's ipywidgets 7 has no method that returns it.
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    _display_picture(frames[start], alt, {_WIDGET: view} | text)
    # Filled only once a browser shows the widget, so that stored outputs do not hold it.
    slot, stand_in = DisplayHandle(), {"text/html": f"{_STAND_IN}{still}</div>"}
    slot.display({}, raw=True)
    box.observe(lambda _: slot.update(stand_in, raw=True), names="_view_count")


def _words(figure: Figure) -> list[str]:
    """Return a figure's titles and legend entries, without the marks of TeX."""
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]
    texts = [ax.get_title() for ax in figure.axes]
    texts += [text.get_text() for legend in legends for text in legend.get_texts()]
    return [" ".join(re.sub(r"[${}\\]", " ", text).split()) for text in texts if text]


def _start_index(slider: Slider) -> int:
    if slider.start is None:
        return 0
    if slider.start in list(slider.values):
        return list(slider.values).index(slider.start)
    # np.linspace rarely hits a decimal exactly, so compare what the slider displays.
    if _caption(slider.start) in _captions(slider):
        return _captions(slider).index(_caption(slider.start))
    raise ValueError(f"start must be one of {_captions(slider)}, got {slider.start!r}")


def _caption(value: Any, scale: float = 0.0) -> str:
    if isinstance(value, float | np.floating):
        return "0" if abs(float(value)) < 1e-14 * scale else significant(float(value), 4)
    return str(value)


def _captions(slider: Slider) -> list[str]:
    floats = [v for v in slider.values if isinstance(v, float | np.floating)]
    scale = max((abs(float(v)) for v in floats if math.isfinite(v)), default=0.0)
    return [_caption(value, scale) for value in slider.values]


def _widget(
    sliders: dict[str, Slider], start: Position, still: str, draw: Callable[..., str]
) -> Any:
    """Return live sliders above an image, whose HTML is `still` and then `draw`'s."""
    import ipywidgets  # The site's build does without it.

    image = ipywidgets.HTML(still)  # ipywidgets.Image has no place for alt text.
    controls = [
        ipywidgets.SelectionSlider(
            # MathJax finds no formula across the edge of an element.
            description=html.escape(slider.label).replace("$", "<span>&#36;</span>"),
            options=[(caption, i) for i, caption in enumerate(_captions(slider))],
            value=index,
            # Redrawing at every step of a drag would queue up stale frames.
            continuous_update=False,
            style={"description_width": "12em"},
            layout={"width": "36em", "max_width": "95%"},
        )
        for slider, index in zip(sliders.values(), start, strict=True)
    ]

    def redraw(_change: object) -> None:
        try:
            image.value = draw(tuple(control.value for control in controls))
        except Exception as error:  # Jupyter would only log it, and keep the old picture.
            cause = html.escape(f"{type(error).__name__}: {error}")
            image.value = (
                f"<pre>The figure cannot be drawn for these values.\n{cause}</pre>"
            )

    for control in controls:
        control.description_allow_html = True  # ipywidgets 7 allows it anyway.
        control.observe(redraw, names="value")
    return ipywidgets.VBox([*controls, image], _view_count=0)


def _page(
    sliders: dict[str, Slider],
    start: Position,
    still: str,
    frames: list[str],
    readings: list[str],
) -> str:
    """Return HTML holding every frame, and for screen readers the words that change.

    The site's explorers.js enables the sliders. Stored course copies bring a script of
    their own, which reads this HTML, so add to it but do not reshape it.
    """
    controls = "".join(
        f'<label class="mathjax_ignore"><span>{html.escape(slider.label)}</span>'
        f'<input type="range" min="0" max="{len(slider.values) - 1}" value="{index}" '
        f'aria-label="{html.escape(slider.label)}" autocomplete="off" disabled '
        f'data-captions="{html.escape(json.dumps(_captions(slider)))}">'
        f"<output>{html.escape(_captions(slider)[index])}</output></label>"
        for slider, index in zip(sliders.values(), start, strict=True)
    )
    return (
        '<div class="riskmin-explorer" '
        f'data-readings="{html.escape(json.dumps(readings))}">{controls}{still}'
        f'<script type="application/json">{json.dumps(frames)}</script></div>'
    )
