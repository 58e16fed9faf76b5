"""The nets of several layouts side by side, with charts of their protection."""

import math
import textwrap
from collections.abc import Sequence

import htpy as h

from fab._base.charts import CHART_WIDTH, bar_chart, chart_height
from fab._base.checksums import NO_CHECKSUM
from fab._base.units import face_key
from fab._export.markup import svg_file
from fab._mass.bias.protection import Defects, protection_of
from fab._numbering.die_kind import DieKind
from fab._numbering.layout_files import Layout
from fab._numbering.scores import score_layout
from fab._report.charts import sums_table, two_decimals
from fab._report.layout_scores import NamedScores, protection_basis, protection_charts, score_rows
from fab._report.markup import card, document, inline_svg, note, table
from fab._report.net_drawing import WIDTH, NetDrawing, by_value, legend

_COLUMNS = 3
_GAP = 50
_CAPTION = 120
_CAPTIONED = ("vertices", "faces", "halves")  # the families under each net, where the shape has them


def layout_nets(kind: DieKind, layouts: Sequence[Layout], defects: Defects, suffix: str) -> bytes:
    """Return the bytes of a file that shows the layouts. `suffix` is `.svg` or `.html`."""
    scored = [
        NamedScores(
            each.name, score_layout(kind.graph, each.values), protection_of(kind.shape, each.values, defects)
        )
        for each in layouts
    ]
    title = f"{kind.name} on the {kind.shape.name}"
    key = ["Seen from outside. #N is the face's place in a layout file's list."]
    if kind.shape.lies_on_own_face(0):
        key.append("A face carries the value that is read when the die rests on it.")
    write = _as_svg if suffix == ".svg" else _as_page
    return write(kind, layouts, scored, title, key)


def _net(kind: DieKind, layout: Layout, drawing: NetDrawing) -> h.Node:
    """Draw one layout: each face with its value, and its place in a layout file's list."""
    written = dict(zip(kind.values, kind.labels, strict=True))
    texts = [face_key(value) if value is None else written[value] for value in layout.values]
    titles = [
        f"face {face + 1}: {text}; next to faces {', '.join(str(other + 1) for other in near)}"
        for face, (text, near) in enumerate(zip(texts, kind.graph.neighbours, strict=True))
    ]
    notes = [f"#{face + 1}" for face in range(len(texts))]
    return [drawing.faces([by_value(layout.values)], titles), drawing.labels(texts, notes)]


def _as_page(
    kind: DieKind, layouts: Sequence[Layout], scored: list[NamedScores], title: str, key: list[str]
) -> bytes:
    """Return an HTML page with a card for each layout: its net and its sums. `key` explains the nets."""
    drawing = NetDrawing(kind.shape)
    all_scores = [each.scores for each in scored]
    cards = []
    for layout, scores in zip(layouts, all_scores, strict=True):
        net = inline_svg(WIDTH, drawing.height, f"The net of {layout.name}", _net(kind, layout, drawing))
        below = legend(by_value(layout.values)), sums_table(scores, all_scores), note(layout.found)
        cards.append(card(layout.name, [net, below]))
    charts = h.div(class_="cards chart")[map(bar_chart, protection_charts(scored))]
    basis = note(f"Shorter is better. {protection_basis(scored[0].protection)}")
    side_by_side = table(("Lower is better", *(each.name for each in scored)), score_rows(scored))
    content: list[h.Node] = [
        h.h1[title],
        card("What a flaw does to the rolls", [charts, basis]),
        card("Scores", side_by_side),
        h.p[" ".join(key)],
        h.div(class_="cards")[cards],
    ]
    return b"".join(document(title, content))


def _as_svg(
    kind: DieKind, layouts: Sequence[Layout], scored: list[NamedScores], title: str, key: list[str]
) -> bytes:
    """Return an SVG file with the nets in rows, each under its scores, and then the charts.

    `key` explains the nets.
    """
    drawing = NetDrawing(kind.shape)
    top, step = 90 + 36 * len(key), drawing.height + _CAPTION + _GAP
    width = min(len(layouts), _COLUMNS) * (WIDTH + _GAP) + _GAP
    height = top + math.ceil(len(layouts) / _COLUMNS) * step
    nets = []
    for index, layout in enumerate(layouts):
        row, column = divmod(index, _COLUMNS)
        scores = scored[index].scores
        shown = [name for name in _CAPTIONED if name in scores.families]
        misses = (f"{name} {two_decimals(scores.families[name].deviation)}" for name in shown)
        heading = h.text(y=-60, font_size=36, font_weight=700)[layout.name]
        caption = h.text(y=-22)[f"Deviation: {', '.join(misses)}. Dipole {scores.dipole:.2f}."]
        move = f"translate({_GAP + column * (WIDTH + _GAP)} {top + row * step + _CAPTION})"
        nets.append(h.g(transform=move)[heading, caption, _net(kind, layout, drawing)])
    chart_width = (WIDTH + _GAP) if len(layouts) > 1 else WIDTH // 2
    for index, chart in enumerate(protection_charts(scored)):
        chart_step = round(chart_height(chart) * chart_width / CHART_WIDTH) + _GAP
        if index % 2 == 0:  # there are two charts to a row
            height += chart_step
        place = {"x": _GAP + index % 2 * chart_width, "y": height - chart_step}
        nets.append(bar_chart(chart, width=chart_width, height=chart_step - _GAP, **place))
    basis = textwrap.wrap(protection_basis(scored[0].protection), width // 15)
    nets += [h.text(x=_GAP, y=height + 36 * row)[line] for row, line in enumerate(basis)]
    height += 36 * len(basis)
    root = h.svg(
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width * 0.6:g}",
        height=f"{height * 0.6:g}",
        viewBox=f"0 0 {width} {height}",
        font_family="sans-serif",
        font_size=26,
    )
    return svg_file(
        root[
            h.title[title],
            h.desc[NO_CHECKSUM],
            h.rect(width=width, height=height, fill="#fff"),
            h.text(x=_GAP, y=66, font_size=40, font_weight=700)[title],
            [h.text(x=_GAP, y=106 + 36 * row)[line] for row, line in enumerate(key)],
            nets,
        ]
    )
