"""Turn a figure into a small image, for a notebook or for the site."""

import base64
import html
import io
import os

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

_DOTS_PER_INCH = 150
_SCREEN_PIXELS_PER_INCH = 100


def building_site() -> bool:
    """Tell whether this kernel runs for the static site, whose build sets the variable.

    The variable keeps its name, since stored course copies set it and read it.
    """
    return os.environ.get("RISKMIN_STATIC") == "1"


def require_alt(alt: str) -> None:
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError(f"alt must describe the figure in words, got {alt!r}")


class Picture:
    """A figure, rendered and encoded. It is closed, or the notebook would show it twice."""

    def __init__(self, figure: Figure) -> None:
        plt.close(figure)
        figure.set_dpi(_DOTS_PER_INCH)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        shrink = _SCREEN_PIXELS_PER_INCH / _DOTS_PER_INCH
        self.width, self.height = (round(side * shrink) for side in pixels.size)
        # WebP keeps the site's pages small. PNG lets a live slider redraw sooner.
        self.kind = "webp" if building_site() else "png"
        self.base64 = _encode(pixels, self.kind)

    def data_url(self) -> str:
        return f"data:image/{self.kind};base64,{self.base64}"

    def html(self, alt: str) -> str:
        return (
            f'<img class="riskmin-figure" width="{self.width}" height="{self.height}" '
            f'style="max-width:100%;height:auto" alt="{html.escape(alt)}" '
            f'src="{self.data_url()}">'
        )


def _encode(pixels: Image.Image, kind: str) -> str:
    # A palette makes the file a third of the size.
    image = pixels.quantize(256, Image.Quantize.FASTOCTREE)
    # Quantizing averages white with near-white, which would tint the background.
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) >= 252] = 255
    image.putpalette(palette.ravel().tolist())
    buffer = io.BytesIO()
    image.save(buffer, kind, lossless=True, quality=25, method=2)  # PNG ignores these.
    return base64.b64encode(buffer.getvalue()).decode()
