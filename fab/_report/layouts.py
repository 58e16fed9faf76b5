"""The nets of several layouts side by side, with each face's number as layout files count them."""

from collections.abc import Sequence

import htpy as h

from fab._base.checksums import NO_CHECKSUM
from fab._base.units import face_key
from fab._export.markup import svg_file
from fab._numbering.die_kind import DieKind
from fab._numbering.layout_files import Layout
from fab._numbering.scores import score_layout
from fab._report.charts import figure, sums_table
from fab._report.colouring import by_value
from fab._report.markup import card, document, inline_svg, legend, note
from fab._report.net_drawing import WIDTH, NetDrawing

_COLUMNS = 3
_GAP = 50
_CAPTION = 120


def layout_nets(kind: DieKind, layouts: Sequence[Layout], suffix: str) -> bytes:
    """The file that shows the layouts' nets. `suffix` is `.svg` or `.html`."""
    drawing = NetDrawing(kind.shape)
    title = f"{kind.name} on the {kind.shape.name}"
    key = ["Seen from outside. #N is the face's place in a layout file's list."]
    if kind.shape.lies_on_own_face(0):
        key.append("A face carries the value that is read when the die rests on it.")
    return (_as_svg if suffix == ".svg" else _as_page)(kind, layouts, drawing, title, key)


def _net(kind: DieKind, layout: Layout, drawing: NetDrawing) -> h.Node:
    written = dict(zip(kind.values, kind.labels, strict=True))
    texts = [face_key(value) if value is None else written[value] for value in layout.values]
    titles = [
        f"face {face + 1}: {text}; next to faces {', '.join(str(other + 1) for other in near)}"
        for face, (text, near) in enumerate(zip(texts, kind.graph.neighbours, strict=True))
    ]
    notes = [f"#{face + 1}" for face in range(len(texts))]
    return [drawing.faces([by_value(layout.values)], titles), drawing.labels(texts, notes)]


def _as_page(
    kind: DieKind, layouts: Sequence[Layout], drawing: NetDrawing, title: str, key: list[str]
) -> bytes:
    all_scores = [score_layout(kind.graph, layout.values) for layout in layouts]
    cards = (
        card(
            layout.name,
            [
                inline_svg(WIDTH, drawing.height, f"The net of {layout.name}", _net(kind, layout, drawing)),
                legend(by_value(layout.values)),
                sums_table(scores, all_scores),
                note(layout.found),
            ],
        )
        for layout, scores in zip(layouts, all_scores, strict=True)
    )
    return b"".join(document(title, [h.h1[title], h.p[" ".join(key)], h.div(class_="cards")[cards]]))


def _as_svg(
    kind: DieKind, layouts: Sequence[Layout], drawing: NetDrawing, title: str, key: list[str]
) -> bytes:
    top, step = 90 + 36 * len(key), drawing.height + _CAPTION + _GAP
    width = min(len(layouts), _COLUMNS) * (WIDTH + _GAP) + _GAP
    height = top + -(-len(layouts) // _COLUMNS) * step
    nets = []
    for index, layout in enumerate(layouts):
        row, column = divmod(index, _COLUMNS)
        scores = score_layout(kind.graph, layout.values)
        misses = ", ".join(
            f"{name} {figure(scores.families[name].deviation)}" for name in ("vertices", "faces", "halves")
        )
        place = f"translate({_GAP + column * (WIDTH + _GAP)} {top + row * step + _CAPTION})"
        nets.append(
            h.g(transform=place)[
                h.text(y=-60, font_size=36, font_weight=700)[layout.name],
                h.text(y=-22)[f"Deviation: {misses}. Dipole {scores.dipole:.2f}."],
                _net(kind, layout, drawing),
            ]
        )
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
