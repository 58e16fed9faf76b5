"""Bar charts, and results in a notebook. They carry their own styles, since a notebook has none of ours."""

from base64 import b64encode

import htpy as h

from fab._base.results import Bars, Display

CHART_WIDTH = 420
_TITLE_HEIGHT, _ROW_HEIGHT = 28, 22
_NAMES_WIDTH, _FIGURES_WIDTH = 112, 76  # the columns to the left and the right of the bars
_LONGEST_NAME = 15


def chart_height(chart: Bars) -> int:
    return _TITLE_HEIGHT + _ROW_HEIGHT * len(chart.bars) + 4


def bar_chart(chart: Bars, **attributes: str | int) -> h.Element:
    """Return an `svg` element with a horizontal bar for each entry, all on one scale from 0."""
    longest = max((length for _, length, _ in chart.bars), default=0) or 1
    rows = []
    for row, (name, length, words) in enumerate(chart.bars):
        top = _TITLE_HEIGHT + _ROW_HEIGHT * row
        width = max((CHART_WIDTH - _NAMES_WIDTH - _FIGURES_WIDTH) * length / longest, 1)
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "\N{HORIZONTAL ELLIPSIS}"
        parts = [
            h.title[f"{name}: {words}"],
            h.text(x=_NAMES_WIDTH - 8, y=top + 14, text_anchor="end")[short],
            h.rect(x=_NAMES_WIDTH, y=top + 2, width=f"{width:.1f}", height=_ROW_HEIGHT - 6, fill="#4a8cca"),
            h.text(x=f"{_NAMES_WIDTH + width + 6:.1f}", y=top + 14)[words],
        ]
        rows.append(h.g[parts])
    picture = h.svg(
        viewBox=f"0 0 {CHART_WIDTH} {chart_height(chart)}",
        role="img",
        aria_label=chart.title,
        font_family="sans-serif",
        font_size=13,
        fill="currentColor",
        **attributes,
    )
    return picture[h.text(y=16, font_weight=700)[chart.title], rows]


def notebook_html(display: Display) -> str:
    """Return a result's pictures and charts side by side, above its table and its findings."""
    sources = (f"data:image/png;base64,{b64encode(picture).decode()}" for picture in display.pictures)
    pictures = [
        h.img(src=source, alt="The dice", style="max-width:100%;max-height:320px") for source in sources
    ]
    charts = [bar_chart(chart, width=CHART_WIDTH) for chart in display.charts]
    table = h.table[
        h.thead[h.tr[(h.th[heading] for heading in display.headings)]],
        h.tbody[(h.tr[(h.td[cell] for cell in row)] for row in display.rows)],
    ]
    notes = dict.fromkeys(f"{finding.severity}: {finding.message}" for finding in display.findings)
    beside = h.div(style="display:flex;flex-wrap:wrap;gap:12px;align-items:start")[pictures, charts]
    return str(h.div[beside, table, (h.p[note] for note in notes)])
