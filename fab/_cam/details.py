"""What a cutter that is too wide loses of a label, and how much of that may be lost."""

from shapely import Polygon

from fab._base.findings import Finding, sharing
from fab._cam.tools.tool import Tool
from fab._die.die import Die, Face

DETAIL = 0.01  # of a label's area; a smaller piece or counter is reported when lost, but not refused

_MOST_MISSED = 0.12  # of a label's area; beyond that a tool has lost strokes, not only corners
_WORTH_A_WARNING = 0.04  # of a face's artwork
_WORTH_A_WORD = 0.001  # of a label's area


def counters(part: Polygon, least_area: float) -> int:
    return sum(Polygon(hole).area > least_area for hole in part.interiors)


def too_wide(tool: Tool, face: Face) -> str | None:
    for region in face.regions:
        drawn, cut = region.outline.polygon, tool.leaves(region).outline.polygon
        missed, least = 1 - cut.area / max(drawn.area, 1e-12), DETAIL * drawn.area
        if missed > _MOST_MISSED and not drawn.is_empty:
            return f"is too wide for the strokes and would miss {missed:.0%} of the label"
        pieces = [piece for piece in cut.geoms if piece.area > least / 2]
        for part in (part for part in drawn.geoms if part.area > least):
            inside = [piece for piece in pieces if part.contains(piece.representative_point())]
            if not inside:
                return "is too wide to enter one part of the label"
            if len(inside) > 1 or counters(inside[0], least) < counters(part, least):
                return "is too wide for the thinnest stroke and would leave the label broken"
    return None


def misses(tool: Tool, drawn: Die, cut: Die) -> list[Finding]:
    shares = {
        index: face.artwork.difference(cut.faces[index].artwork).area / area
        for index, face in enumerate(drawn.faces)
        if (area := face.artwork.area)
    }
    worst = max(shares, key=shares.__getitem__)
    if shares[worst] < _WORTH_A_WORD:
        return []
    is_much = shares[worst] > _WORTH_A_WARNING
    advice = "Use a finer tool. " if is_much else ""
    share = f"up to {shares[worst]:.1%} of face {drawn.face_name(worst)}"
    finding = Finding(
        "tool-misses",
        "warning" if is_much else "info",
        f"{advice}The {tool.description} leaves {share} uncut. The model and the odds show what it cuts.",
    )
    return [sharing(finding, f"{advice}The {tool.description} leaves some of the labels uncut.", share)]
