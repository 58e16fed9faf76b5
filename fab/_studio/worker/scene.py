"""A die as plain data, for a page that draws it and lets its labels be moved. Lengths are millimetres."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from fab._base.arrays import Floats, Mesh
from fab._base.units import face_key
from fab._die.blank import Blank
from fab._die.die import Die
from fab._die.inscriptions import LabelSite, label_sites, whole_face_site
from fab._job.options import Settings
from fab._outline.outline import rings_of
from fab._report.nets import unfold
from fab._report.paint import Paint, paint, with_dark_hollow
from fab._report.view import DieView
from fab._studio.wire.common import PackedMesh
from fab._studio.wire.previews import Face, GroupSum, Outcome, Scene, Site
from fab._studio.worker.evenness import group_sums

# The page gets a triangle's paint as one number: its coat, plus _LEVEL if it is parallel to its face, plus
# _INK times the number of its ink.
_LEVEL, _INK = 8, 16
_OUTLINE_TOLERANCE = 0.02  # mm
_label_sites = lru_cache(maxsize=16)(label_sites)


class _Artwork(NamedTuple):
    """What is drawn on a face, and which way is up in it. It compares by content, so a cache can go by it."""

    up: tuple[float, ...]
    figures: tuple[shapely.MultiPolygon, ...]


def packed_mesh(mesh: Mesh, painted: Paint) -> PackedMesh:
    """Pack a mesh and its paint as the studio's page reads them."""
    vertices, triangles = mesh
    marks = np.column_stack([painted.faces, painted.coats + _LEVEL * painted.level + _INK * painted.inks])
    arrays = vertices.astype("<f4"), triangles.astype("<u4"), marks.astype("<u2")
    return PackedMesh(
        len(vertices), len(triangles), b"".join(array.tobytes() for array in arrays), painted.other_inks
    )


def packed_view(view: DieView) -> PackedMesh:
    """Paint a view's mesh, and pack it as the studio's page reads it."""
    return packed_mesh(view.mesh, with_dark_hollow(view, paint(view)))


def die_scene(
    die: Die, settings: Mapping[Fraction | None, Settings], read_bottom: bool, unread_faces: Sequence[int]
) -> Scene:
    """Return a die's faces, outcomes, label sites and sums, in the die's frame.

    `settings` are those of each value's faces. `unread_faces` are those that the
    die can stop on with nothing to read.
    """
    blank = die.blank
    artwork = [
        _Artwork(
            tuple(face.frame.up.tolist()), tuple(region.outline.polygon for region in face.labels.regions)
        )
        for face in die.faces
    ]
    covered = [index for index, face in enumerate(die.faces) if face.is_covered]
    numerals = [site for site in _label_sites(blank) if site.face not in covered]
    sites = []
    for site in (*numerals, *(whole_face_site(blank, face) for face in covered)):
        is_across = site.face in covered
        # What is set for a value goes to its label across a face, and leaves its numerals alone.
        turn = settings[die.faces[site.outcome].value].turn if is_across == (site.outcome in covered) else 0
        sites.append(_site(blank, site, artwork[site.face], turn, read_bottom, is_across))
    outcomes = [
        Outcome(
            face_key(face.value),
            face.label,
            _rounded(top, 7),
            face.labels.depth,
            settings[face.value].ink,
            face.panel_ink,
        )
        for face, top in zip(die.faces, die.shape.tops, strict=True)
    ]
    return Scene(
        faces=_faces(blank, tuple(unread_faces)),
        outcomes=outcomes,
        sites=sites,
        shares_faces=any(site.sector for site in die.shape.sites),
        sums=_sums(blank, tuple(face.value for face in die.faces)),
    )


@lru_cache(maxsize=16)
def _faces(blank: Blank, unread_faces: tuple[int, ...]) -> list[Face]:
    """Return each face's plane and corners, and where it lies on the net."""
    solid, net = blank.shape.solid, unfold(blank.shape)
    return [
        Face(
            normal=_rounded(solid.normals[index], 7),
            height=float(blank.heights[index]) + blank.stock,
            corners=_rounded(solid.vertices[list(ring)] * blank.scale),
            net=_rounded(net.place(index, solid.vertices[list(ring)]) * blank.scale),
            net_axes=_rounded(net.place(index, np.eye(3)) - net.place(index, np.zeros((1, 3))), 7),
            net_origin=_rounded(net.place(index, np.zeros((1, 3)))[0] * blank.scale),
            is_stray=index in unread_faces,
        )
        for index, ring in enumerate(solid.faces)
    ]


@lru_cache(maxsize=256)
def _site(
    blank: Blank, site: LabelSite, artwork: _Artwork, degrees: float, read_bottom: bool, is_across: bool
) -> Site:
    """Return where one label stands, which the maker turned by `degrees`. `right` and `up` are the axes of
    its offset, and the rings of its `parts` lie about its `centre`, along those.
    """
    drawn_in, turn = replace(site.frame, up=np.array(artwork.up)), math.radians(degrees)
    frame = site.frame if site.sector else drawn_in.turned(-turn)
    sharing = [other for other in _label_sites(blank) if other.face == site.face]

    def is_of_this_site(figure: shapely.MultiPolygon) -> bool:
        towards = drawn_in.to_die(shapely.get_coordinates(figure).mean(axis=0)) * (-1 if read_bottom else 1)
        return max(sharing, key=lambda other: float(other.frame.up @ towards)) is site

    def in_frame(ring: Floats) -> Floats:
        return frame.to_face(drawn_in.to_die(ring))[:, :2]

    figures = [figure for figure in artwork.figures if not site.sector or is_of_this_site(figure)]
    polygons = (part for figure in figures for part in shapely.get_parts(figure.simplify(_OUTLINE_TOLERANCE)))
    parts = [list(map(in_frame, rings_of(polygon))) for polygon in polygons]
    upright = frame.turned(turn)
    outer_points = np.concatenate([part[0] for part in parts] or [np.zeros((1, 2))])
    points = upright.to_face(frame.to_die(outer_points))[:, :2]
    centre = upright.to_die((points.min(axis=0) + points.max(axis=0)) / 2)
    return Site(
        face=site.face,
        outcome=site.outcome,
        centre=_rounded(centre + frame.normal * blank.stock),
        right=_rounded(frame.rotation[:, 0], 7),
        up=_rounded(frame.up, 7),
        size=_rounded(np.ptp(points, axis=0)),
        parts=[[_rounded(ring - frame.to_face(centre)[:2]) for ring in part] for part in parts],
        is_across=is_across,
    )


@lru_cache(maxsize=16)
def _sums(blank: Blank, values: tuple[Fraction | None, ...]) -> dict[str, list[GroupSum]]:
    """Return, for each family of groups with places on the die, each group's sum and place."""
    graph, found = blank.shape.graph, {}
    middles = graph.directions * blank.heights[: graph.sides, None]
    places_by_family = {"vertices": graph.poles * blank.scale, "faces": middles, "halves": middles}
    for family, places in places_by_family.items():
        groups = group_sums(graph, values, family)
        if len(groups.sums) == len(places):
            found[family] = [
                GroupSum(groups.sums[i], groups.ideals[i], groups.sizes[i], groups.nearness(i), _rounded(at))
                for i, at in enumerate(places)
            ]
    return found


def _rounded(array: Floats, digits: int = 3) -> Any:
    """Return an array as nested lists for JSON, rounded and without negative zeros."""
    return (np.round(array, digits) + 0.0).tolist()
