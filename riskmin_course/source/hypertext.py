"""Ordinary Markdown as HTML, with formulas as Sphinx writes them. Text stays text."""

import html
import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Closing marks, and the endings of "k-NN" and "kth", which stay on a formula's line.
FORMULA_ENDING = re.compile(r"[,.;:!?)”]+|-|th\b")


def html_blocks(text: str) -> str:
    return _bind_punctuation(_renderer().render(text))


@cache
def html_inline(text: str) -> str:
    return _bind_punctuation(_renderer().renderInline(text))


def _bind_punctuation(markup: str) -> str:
    formula = rf'<span class="math">[^<]*</span>(?:{FORMULA_ENDING.pattern})'
    return re.sub(formula, r'<span class="bound">\g<0></span>', markup)


class _Renderer(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.startswith("data:image/") or super().validateLink(url)


@cache
def _renderer() -> MarkdownIt:
    parser = _Renderer("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True)
    for kind, form in {
        "math_inline": r'<span class="math">\({}\)</span>',
        "math_inline_double": r'<span class="math">\(\displaystyle {}\)</span>',
        "math_block": r'<div class="math">\[{}\]</div>',
        "table_open": '<div class="practice-table"><table class="table">',
        "table_close": "</table></div>",
    }.items():
        parser.add_render_rule(
            kind,
            lambda _, tokens, at, *__, form=form: form.format(
                html.escape(tokens[at].content)
            ),
        )
    return parser
