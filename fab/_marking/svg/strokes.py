"""The area that a stroke paints, with its caps, joins and dashes, from skia-pathops."""

import numpy as np
import pathops

from fab._base.errors import InputError
from fab._marking.svg.path_data import MAX_POINTS, Subpath, too_many_points
from fab._marking.svg.style import Style
from fab._marking.svg.values import length, unreadable, words
from fab._outline.contours import Contour, straight
from fab._outline.curve_booleans import skia_contours

_EXTENT = 2000.0  # Skia's tolerances are a fixed fraction of a unit, so each stroke is drawn this large
_CAPS = {
    "butt": pathops.LineCap.BUTT_CAP,
    "round": pathops.LineCap.ROUND_CAP,
    "square": pathops.LineCap.SQUARE_CAP,
}
_JOINS = {
    "miter": pathops.LineJoin.MITER_JOIN,
    "round": pathops.LineJoin.ROUND_JOIN,
    "bevel": pathops.LineJoin.BEVEL_JOIN,
}


def stroke_contours(subpaths: list[Subpath], style: Style, whole: float) -> list[Contour]:
    """Return the contours of a stroke, to be filled by nonzero winding. A percentage is of `whole`."""
    width = length(style["stroke-width"], whole)
    if width < 0:
        raise unreadable(style["stroke-width"], "a stroke-width, which must not be negative")
    if width < 1e-12:
        return []
    for name, choices in (("stroke-linecap", _CAPS), ("stroke-linejoin", _JOINS)):
        if style[name] not in choices:
            raise unreadable(style[name], f"a {name} ({', '.join(choices)})")
    segments = np.concatenate([subpath.segments for subpath in subpaths])
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    middle, scale = (low + high) / 2, _EXTENT / (float((high - low).max()) + width)
    dashes = _dashes(style["stroke-dasharray"], whole)
    longest = float(np.linalg.norm(np.diff(segments, axis=1), axis=2).sum())
    if dashes and 2 * len(dashes) * (longest / sum(dashes)) > MAX_POINTS:
        raise too_many_points()

    path = pathops.Path()
    for subpath in subpaths:
        placed = (subpath.segments - middle) * scale
        path.moveTo(*placed[0, 0])
        for segment, is_line in zip(placed, straight(placed), strict=True):
            # A straight curve whose handles overshoot paints beyond its ends.
            if is_line and np.allclose(segment[1] + segment[2], segment[0] + segment[3], atol=1e-3):
                path.lineTo(*segment[3])
            else:
                path.cubicTo(*segment[1:].ravel())
        if subpath.closed:
            path.close()
    try:
        path.stroke(
            width * scale,
            _CAPS[style["stroke-linecap"]],
            _JOINS[style["stroke-linejoin"]],
            max(length(style["stroke-miterlimit"], 1), 1),
            [dash * scale for dash in dashes] or None,
            length(style["stroke-dashoffset"], whole) * scale,
        )
        return [contour / scale + middle for contour in skia_contours(path)]
    except pathops.PathOpsError:
        raise InputError("its stroke cannot be outlined. In Inkscape, use Path > Stroke to Path.") from None


def _dashes(text: str, whole: float) -> list[float]:
    """Read a `stroke-dasharray` as an even number of lengths, or none for a solid line."""
    dashes = [] if text == "none" else [length(word, whole) for word in words(text)]
    if min(dashes, default=0) < 0 or len(dashes) > 100:
        raise unreadable(text, "a stroke-dasharray")
    return dashes * (1 + len(dashes) % 2) if sum(dashes) else []
