"""How wide a die's border and how coarse its pattern are: to suit its faces, and what it is made on."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fab._base.errors import about
from fab._base.findings import Finding
from fab._base.reading import read_bytes
from fab._die.blank import Blank
from fab._job.options import FINEST_IN_RESIN, Settings
from fab._marking.pictures import MAX_BITMAP_BYTES, read_picture
from fab._ornament.areas import LEAST_SHARE
from fab._ornament.borders import BORDERS, Border
from fab._ornament.patterns import PATTERNS, Pattern
from fab._shapes.convex_area import ConvexArea

if TYPE_CHECKING:
    from fab._marking.art import Art

# Shares of the radius of the circle that a face holds.
_LINE, _USUAL_BORDER, WIDEST_BORDER = 0.045, 0.26, 0.31
_FROM_EDGE = 1.25  # lines between a sharp edge and the ornament
_SPARE = 1.02  # a margin on a width, so that rounding cannot take it past its limit


class OrnamentSizes(NamedTuple):
    """The kinds of a die's ornament, and their sizes in mm.

    `radius` is that of the circle that its smallest face holds. `least` is the finest line that can be made,
    and `line` the pattern's. The ornament begins `edge` inside each face's level part.
    """

    radius: float
    least: float
    line: float
    edge: float
    border: Border | None
    border_width: float
    pattern: Pattern | None
    pitch: float

    @property
    def border_line(self) -> float:
        """The width of the border's strokes."""
        return self.border_width / self.border.lines if self.border else 0.0

    @property
    def inner_edge(self) -> float:
        """How far inside each face's level part the border ends; 0 without one."""
        return self.edge + self.border_width if self.border else 0.0


def ornament_sizes(blank: Blank, settings: Settings) -> OrnamentSizes:
    """Return the sizes of the ornament on a blank that has none yet. They may not have room."""
    radius = _inner_radius(blank)
    least = _finest_line(settings)
    line = max(least, _LINE * radius)
    if blank.rim:  # a gap beside the rim's wall
        edge = blank.rim_width + least
    elif blank.rounding or blank.chamfer:  # the finish already keeps it from the very edge
        edge = least
    else:
        edge = _FROM_EDGE * line
    if depth := settings.ornament_pocket_depth:
        edge = max(edge, _edge_for_pockets(blank, depth))

    border, width = _border(settings), 0.0
    if border:
        room = settings.border_width or _USUAL_BORDER * radius
        while border.narrower and border.lines * least > room * _SPARE:
            border = border.narrower
        width = settings.border_width or max(min(border.lines * line, room), border.lines * least)
    pattern = _pattern(settings)
    pitch = settings.pattern_size or (pattern.lines * line if pattern else 0.0)
    line = max(least, min(line, pitch / pattern.lines)) if pattern else line
    return OrnamentSizes(
        radius, least, line, round(edge, 6), border, round(width, 6), pattern, round(pitch, 6)
    )


def tile_findings(settings: Settings) -> list[Finding]:
    """Return the notes on how the pictures of the border and the pattern were read, if they are pictures."""
    tiles = (each for each in (settings.border, settings.pattern) if isinstance(each, Path))
    return [note for tile in dict.fromkeys(tiles) for note in _art(tile).notes if note.severity != "info"]


def _finest_line(settings: Settings) -> float:
    """Return the width in mm of the finest line that the die's printer or its cutter makes."""
    finest = max(FINEST_IN_RESIN, settings.finest)
    if (tool := settings.tool) and (settings.has_flat_tip or not settings.depth_follows_stroke):
        finest = max(finest, 2.25 * tool.radius(settings.ornament_depth))
    return finest / LEAST_SHARE * _SPARE


# Fitting the labels, balancing and decorating each ask for the sizes, so the faces are measured only once.
@lru_cache(maxsize=16)
def _inner_radius(blank: Blank) -> float:
    """Return the radius in mm of the largest circle that the level part of every face holds."""
    flats = (blank.flat_corners(face, blank.frame(face)) for face in _unlike_faces(blank))
    return round(min(ConvexArea.of_polygon(corners).inradius for corners in flats), 6)


@lru_cache(maxsize=16)
def _edge_for_pockets(blank: Blank, depth: float) -> float:
    """Return how far in mm from a face's edges a pocket `depth` mm deep is sure to meet no other face's."""

    def edge_on(face: int) -> float:
        frame = blank.frame(face)
        return -blank.room(face, frame, depth, 0).clearance(blank.flat_corners(face, frame))

    return max(map(edge_on, _unlike_faces(blank)))


def _unlike_faces(blank: Blank) -> range:
    """Return the faces that have to be measured: just one, if a symmetry makes them all alike."""
    return range(1 if blank.shape.is_symmetric else blank.shape.sides)


def _border(settings: Settings) -> Border | None:
    if not isinstance(settings.border, Path):
        return BORDERS[settings.border] if settings.border else None
    from fab._ornament.tiles import tile_border

    with about(f"<<border>> {settings.border.name}", option="border"):
        return tile_border(_art(settings.border).drawing)


def _pattern(settings: Settings) -> Pattern | None:
    if not isinstance(settings.pattern, Path):
        return PATTERNS[settings.pattern] if settings.pattern else None
    from fab._ornament.tiles import tile_pattern

    with about(f"<<pattern>> {settings.pattern.name}", option="pattern"):
        return tile_pattern(_art(settings.pattern).drawing)


def _art(path: Path) -> "Art":
    """Read a tile's picture, or recall it if the file has not changed. Every size that is tried needs it."""
    return _read_art(path, read_bytes(path, MAX_BITMAP_BYTES))


@lru_cache(maxsize=8)
def _read_art(path: Path, content: bytes) -> "Art":
    """Return the picture in a file. Its `content` is only a key for the cache."""
    return read_picture(path)
