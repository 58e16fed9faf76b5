"""A maker's own picture, as the repeat of a border or of a pattern."""

from functools import lru_cache, partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from fab._base.errors import InputError
from fab._base.remedies import from_first_passing
from fab._ornament.areas import mapped, moved, without_slivers
from fab._ornament.borders import Border
from fab._ornament.patterns import Field, Pattern
from fab._outline.drawing import Drawing
from fab._outline.outline import Outline

_HEIGHTS = np.arange(2, 40.1, 0.5).tolist()  # in lines
_USUAL_HEIGHT = 4.5  # lines; a figure that could be made smaller would not be recognised
_LEAST_KEPT = 0.8  # of a figure that stands alone; less is no longer that figure
_MOST_CHANGE = 0.12  # of a tile's area, once its finest details are gone
_WHOLE = 0.99  # of its bounding box; a tile that fills so much is a plain bar
_MOST_ASPECT = 12
_WORKING_HEIGHT = 10.0  # mm
_AT_EDGE = 0.004  # of the height; ink so near to an edge touches it


@lru_cache(maxsize=16)
def tile_border(drawing: Drawing) -> Border:
    """Return the border that repeats a picture, with its top outward."""
    tile, lines = _tile(drawing, keeps_corners=True)
    gap = 0.0 if _joins(tile, 0) else 1.2
    draw, wide = partial(_border_repeat, tile, gap), max(lines, _USUAL_HEIGHT)
    narrowest = Border(draw, lines, tile.bounds[2] * lines + gap)
    return Border(draw, wide, tile.bounds[2] * wide + gap, narrower=narrowest)


@lru_cache(maxsize=16)
def tile_pattern(drawing: Drawing) -> Pattern:
    """Return the pattern that repeats a picture in rows, with its top towards each corner of the face."""
    tile, lines = _tile(drawing, keeps_corners=False)
    least_kept = 0.0 if _joins(tile, 0) or _joins(tile, 1) else _LEAST_KEPT
    return Pattern(partial(_tiled_field, tile), max(lines, _USUAL_HEIGHT), lines, least_kept)


def _tile(drawing: Drawing, *, keeps_corners: bool) -> tuple[BaseGeometry, float]:
    """Return a picture's area from the origin up to a height of 1, and the fewest lines that this height can
    be without losing its details.
    """
    left, bottom, right, top = drawing.bounds
    if not 1 / _MOST_ASPECT <= (right - left) / (top - bottom) <= _MOST_ASPECT:
        raise InputError(f"it is over {_MOST_ASPECT} times as long as it is wide. Draw just one repeat.")
    scale = _WORKING_HEIGHT / (top - bottom)
    area = Outline.of_drawing(drawing.placed(scale, at=(-left * scale, -bottom * scale))).polygon
    tile = mapped(area, np.eye(2) / _WORKING_HEIGHT).simplify(_AT_EDGE / 2)

    def keeps_details(lines: float) -> bool:
        cleaned = without_slivers(tile, 1 / lines, keeps_corners=keeps_corners)
        return bool(cleaned.symmetric_difference(tile).area < _MOST_CHANGE * tile.area)

    if not (enough := from_first_passing(_HEIGHTS, keeps_details)):
        raise InputError("its details are too fine to repeat on a die. Use a simpler or bolder picture.")
    return tile, enough[0]


def _joins(tile: BaseGeometry, axis: int) -> bool:
    """Return whether a tile's ink runs on into the next along X (0) or Y (1): if both ends cut it alike."""
    if tile.area > _WHOLE * tile.envelope.area:  # it would join up into nothing
        return False
    turned = mapped(tile, np.eye(2)[::-1]) if axis else tile
    _, _, length, height = turned.bounds
    first, last = (
        moved(turned & shapely.LineString([(x, 0), (x, height)]), -x).buffer(_AT_EDGE, cap_style="flat")
        for x in (_AT_EDGE, length - _AT_EDGE)
    )
    is_stroke = first.area / (2 * _AT_EDGE) > 0.06 * height and _is_square_cut(turned)
    return bool(is_stroke and (first & last).area > 0.8 * (first | last).area)


def _is_square_cut(tile: BaseGeometry) -> bool:
    """Return whether the tile's left edge cuts through its ink, and does not just touch a curve."""
    near, far = (
        (tile & shapely.LineString([(x, 0), (x, tile.bounds[3])])).length for x in (_AT_EDGE, 4 * _AT_EDGE)
    )
    return bool(near > 0.75 * far)


def _border_repeat(tile: BaseGeometry, gap: float, length: float, width: float, line: float) -> BaseGeometry:
    """Return one repeat. A tile that joins up is stretched to the `length`, and any other is centred."""
    own = min(tile.bounds[2] * width, length - gap * line) if gap else length
    return mapped(tile, np.diag([own / tile.bounds[2], width]), ((length - own) / 2, 0))


def _tiled_field(tile: BaseGeometry, field: Field) -> BaseGeometry:
    """Return rows of the tile, each a pitch high. Tiles that do not join up are parted, and staggered."""
    length = tile.bounds[2] * field.pitch
    one = mapped(tile, np.eye(2) * field.pitch, (-length / 2, 0))
    gaps = [0.0 if _joins(tile, axis) else 1.2 * field.line for axis in (0, 1)]
    step, count = length + gaps[0], int(field.reach / length) + 2
    rise, rows = field.pitch + gaps[1], int(2 * field.reach / field.pitch) + 1
    copies = [
        moved(one, (place + (row % 2 / 2 if all(gaps) else 0)) * step, field.hub + row * rise)
        for row in range(-rows, rows + 1)
        for place in range(-count, count + 1)
    ]
    if all(gaps):  # none may be cut where the sectors meet
        inside = field.sector.buffer(-field.line / 2)
        copies = [each for each in copies if inside.contains(each)]
    return shapely.union_all(copies)
