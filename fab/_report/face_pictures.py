"""The card of a checked die's real faces, drawn from its mesh, by which its owner can find the heavy one."""

import base64
import io
from collections.abc import Iterator, Sequence

import htpy as h
import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import ConvexHull, QhullError

from fab._base.arrays import Floats, Mesh
from fab._base.units import face_key, face_letter
from fab._report.camera import square_to
from fab._report.markup import card, note, package_code
from fab._report.paint import triangle_normals
from fab._report.raster import rasterise
from fab._report.view import DieView
from fab._shapes.frame import Frame

_LEAST_SHIFT_UM = 0.2
_LEAST_CHANGE = 0.00005
_TIED = 0.02  # of the spread of the scores: a face this near to the top one ties with it
_MOST_NAMED = 2
_KEY = (
    "Each face is seen from outside, with whatever is cut or raised in it dark. Each face has a letter, "
    "since only a job can say its value. More and less are against a fair die, on the worst simulated table."
)
_RESTING_KEY = " Where a face is marked down, the odds are of resting on it."

_PIXELS = 160
_SAMPLES = 2  # along each side of a pixel
_BORDER = 1.16  # the picture's width over the face's
_PARALLEL = 0.9995  # a cosine
# In shares of the face's distance from the centre.
_DEEPEST_MARK, _SHALLOWEST_MARK = 0.35, 0.004
_LOWEST_SHOWN = 0.6  # of the same, from the centre
_PAPER, _FACE, _INK, _OUTLINE = 255, 246, 25, 110


def faces_card(view: DieView) -> h.Element | None:
    """Return a card with a picture of each face and its odds, or None unless the die is a checked one."""
    if view.die or view.planes is None or view.bias is None:
        return None
    changes = np.array(view.bias.outcome_relative)
    planes = view.planes[: len(changes)]
    pictures = list(face_pictures(view.mesh, view.pose[:, 3], _picture_frames(view, planes)))
    lies_on = _is_rested_on(view, planes[:, :3])
    named = list(_notable_faces(view, planes[:, :3], changes))

    def figure(face: int, marks: Sequence[str] = ()) -> h.Element:
        name = f"face {face_letter(face)} down" if lies_on[face] else f"face {face_letter(face)}"
        name += f", value {face_key(view.values[face])}" if view.values else ""
        caption = _odds_lines(changes[face], changes), h.span[name], [h.em[mark] for mark in marks]
        return h.figure[_image(pictures[face], face), h.figcaption[caption]]

    def highlight(title: str, faces: list[int], sentence: str) -> h.Element:
        if len(faces) > 1:
            sentence += f" {len(faces)} faces tie for this."
        return h.div[h.h4[title], h.div[map(figure, faces[:_MOST_NAMED])], note(sentence.strip())]

    highlights = [highlight(*each) for each in named]
    every_face = (
        figure(face, [title.lower() for title, faces, _ in named if face in faces])
        for face in np.argsort(-changes, kind="stable").tolist()
    )
    parts = [
        h.style[package_code("faces_card.css")],
        h.div(class_="named")[highlights] if named else h.p["No side is heavy or favoured."],
        h.h4["Every face, the likeliest first"],
        h.div(class_="all")[every_face],
        note([_KEY, _RESTING_KEY if any(lies_on) else None]),
    ]
    return card("Its faces, as they are in the file", parts, "real-faces wide")


def _notable_faces(view: DieView, normals: Floats, changes: Floats) -> Iterator[tuple[str, list[int], str]]:
    """Yield the heavy, the most favoured and the least favoured side: a title, its faces and a sentence."""
    # A coin that is heavy towards its rim has no heavy face.
    mass = view.mass
    if mass and (normals @ mass.centroid_um).max() >= max(_LEAST_SHIFT_UM, 0.3 * mass.centroid_shift_um):
        distance = np.format_float_positional(mass.centroid_shift_um / 1000, 2, fractional=False, trim="-")
        sentence = f"Its weight lies {distance} mm off centre, towards this face."
        yield "Heavy side", _tied_for_top(normals @ mass.centroid_um), sentence
    if np.abs(changes).max() >= _LEAST_CHANGE:
        yield "Most favoured", _tied_for_top(changes), ""
        yield "Least favoured", _tied_for_top(-changes), ""


def _tied_for_top(scores: Floats) -> list[int]:
    """Return the indices of the highest score and of those next to equal, the highest first."""
    order = np.argsort(-scores, kind="stable")
    return list(order[scores[order] >= scores.max() - _TIED * np.ptp(scores)].tolist())


def _picture_frames(view: DieView, planes: Floats) -> list[Frame]:
    """Return a frame on each plane (n, 4), upright as the shape would have it or towards the file's top."""
    ups = view.shape.ups @ view.pose[:, :3].T if view.shape else np.tile([0.0, 0.0, 1.0], (len(planes), 1))
    rows = zip(planes[:, :3], planes[:, 3], ups, strict=False)
    return [Frame(normal * offset, square_to(normal, up), normal) for normal, offset, up in rows]


def _is_rested_on(view: DieView, normals: Floats) -> list[bool]:
    """Return whether each face's odds are those of lying on it, as on a d4, where no face comes up."""
    if view.shape:
        return [view.shape.lies_on_own_face(face) for face in range(len(normals))]
    return list(((normals @ normals.T).min(axis=1) >= -1 + 1e-4).tolist())


def _image(png: bytes, face: int) -> h.VoidElement:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return h.img(src=source, width=_PIXELS, height=_PIXELS, alt=f"Face {face_letter(face)}")


def _odds_lines(change: float, changes: Floats) -> h.Node:
    """Return one face's relative `change` and its chance, with the digits that all the `changes` call for."""
    digits = 2 if np.abs(changes).max() < 0.1 else 0
    way = "more" if change > 0 else "less"
    size = f"{abs(change) * 100:.{digits}f}"
    chance = f"{(1 + change) / len(changes) * 100:.{digits + 1}f} % of rolls"
    return [h.b(class_=way)[f"{size} % {way}"] if float(size) else h.b["even"], h.span[chance]]


def face_pictures(mesh: Mesh, centre: Floats, frames: list[Frame]) -> Iterator[bytes]:
    """Yield a grey PNG for each frame, which lies in a face's plane. Whatever is sunk or raised is dark."""
    corners = mesh.vertices[mesh.triangles]
    normals, areas = triangle_normals(corners)
    for frame in frames:
        facing = normals @ frame.normal
        distance = float((frame.origin - centre) @ frame.normal)
        is_high = (mesh.vertices - centre) @ frame.normal > _LOWEST_SHOWN * distance
        seen = np.flatnonzero((facing > 1e-6) & is_high[mesh.triangles].any(axis=1))
        yield _face_picture(frame.to_face(corners[seen]) / distance, facing[seen], areas[seen])


def _face_picture(corners: Floats, facing: Floats, areas: Floats) -> bytes:
    """Return the PNG of one face. `corners` (T, 3, 3) are in its frame, in units of its distance from the
    die's centre, and `facing` is the cosine between each triangle's normal and the face's.
    """
    heights = corners[..., 2].mean(axis=1)
    is_level = (facing > _PARALLEL) & (np.abs(heights) < _DEEPEST_MARK)
    ground = _commonest_height(heights[is_level], areas[is_level])
    off_ground = corners[..., 2] - ground
    # A face may be slightly bent, so a level triangle need only touch the ground.
    touches = (off_ground.min(axis=1) < _SHALLOWEST_MARK) & (off_ground.max(axis=1) > -_SHALLOWEST_MARK)
    is_ground = is_level & touches
    outline = _convex_outline(corners[is_ground if is_ground.any() else slice(None)][..., :2].reshape(-1, 2))
    low, high = outline.min(axis=0), outline.max(axis=0)
    side = _PIXELS * _SAMPLES

    def placed(points: Floats) -> Floats:
        return np.asarray(((points - (low + high) / 2) * [1, -1] / (high - low).max() / _BORDER + 0.5) * side)

    nearness = (corners[..., 2:] - corners[..., 2].min()) / (1.01 * np.ptp(corners[..., 2]) + 1e-9)
    shown = rasterise(np.concatenate([placed(corners[..., :2]), nearness], axis=2), side, side).triangles
    ring = list(map(tuple, placed(outline).tolist()))
    within = Image.new("1", (side, side))
    ImageDraw.Draw(within).polygon(ring, fill=1)
    is_mark = ~is_ground & (np.abs(off_ground).max(axis=1) > _SHALLOWEST_MARK)
    on_face = np.append(np.where(is_mark, _INK, _FACE), _INK)  # the last is for a hole right through
    around = np.append(185 + 45 * facing, _PAPER)
    picture = Image.fromarray(np.where(np.asarray(within), on_face[shown], around[shown]).astype(np.uint8))
    ImageDraw.Draw(picture).line([*ring, ring[0]], fill=_OUTLINE, width=2 * _SAMPLES - 1)
    file = io.BytesIO()
    picture.reduce(_SAMPLES).save(file, "PNG")
    return file.getvalue()


def _commonest_height(heights: Floats, areas: Floats) -> float:
    """Return the height at which most of the area lies: the face's level, which a rim may stand above."""
    if not len(heights):
        return 0.0
    steps = np.round((heights - heights.min()) / _SHALLOWEST_MARK).astype(np.int64)
    return float(np.median(heights[steps == np.bincount(steps, areas).argmax()]))


def _convex_outline(points: Floats) -> Floats:
    """Return the corners of the convex hull of points (n, 2), or the points if they lie in a line."""
    try:
        return np.asarray(points[ConvexHull(points).vertices])
    except QhullError:
        return points
