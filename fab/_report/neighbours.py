"""Which faces lie opposite one another, and which side by side."""

import htpy as h

from fab._base.units import face_key
from fab._report.markup import bullets, card, note
from fab._report.view import Numbering

_MOST_LISTED_OPENLY = 30


def neighbours_card(numbering: Numbering) -> h.Element | None:
    """Each value, from the lowest up, with the values opposite and beside it."""
    graph, values = numbering.shape.graph, numbering.values
    names = list(map(face_key, values))

    def rank(face: int) -> tuple[bool, object]:
        return values[face] is None, values[face] or 0

    items = []
    for face in sorted(range(graph.sides), key=rank):
        facts = [f"opposite {names[graph.opposites[face]]}"] if graph.opposites else []
        if near := sorted(graph.neighbours[face], key=rank):
            facts.append(f"beside {', '.join(names[other] for other in near)}")
        items.append([h.strong[names[face]], h.span["; ".join(facts)]])
    listed = bullets(items)
    if graph.sides > _MOST_LISTED_OPENLY:
        listed = h.details[h.summary[f"All {graph.sides} faces"], listed]
    no_opposites = None if graph.opposites else note("No face of this shape has another straight opposite.")
    return card("Opposites and neighbours", [listed, no_opposites], "neighbours")
