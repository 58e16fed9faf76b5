"""A die as named and coloured solids: its body, and any inlay. Import only after `require_cad`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_Copy
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.TopAbs import TopAbs_EDGE

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._die.die import Die, fill_names
from fab._mass.closed_form import die_moments
from fab._solids.brep.dice import DieBrep, Mark, die_brep, nested
from fab._solids.brep.topology import children, compound_of, moved_copy, plane_face, solid_of


class BrepPart(NamedTuple):
    """A solid, or several as one compound. Colours are #rrggbb, and `inked` has its faces of other ones."""

    name: str
    shape: Any
    colour: str | None = None
    inked: Mapping[str, Sequence[Any]] = {}

    def moved(self, rotation: Floats, shift: Floats) -> "BrepPart":
        """Return a copy, turned by `rotation` (3, 3) and then moved by `shift` (3,) mm."""
        copy = moved_copy(self.shape, rotation, shift)
        inked = {ink: list(map(copy.ModifiedShape, faces)) for ink, faces in self.inked.items()}
        return self._replace(shape=copy.Shape(), inked=inked)


def die_brep_parts(die: Die, scale: float, colour: str, *, has_fill: bool) -> list[BrepPart]:
    """Return the die, enlarged by `scale`, with its body first.

    If it `has_fill`, its labels and coloured ornament are one more part for each ink. Otherwise their faces
    have the ink's colour.
    """
    whole = _enlarged(die, scale)
    if not has_fill:
        inked = dict(whole.panels)
        for mark in whole.marks:
            inked.setdefault(str(mark.region.ink), []).extend(mark.faces)
        return [BrepPart(die.name, whole.solid, colour, inked)]
    body = whole
    if die.has_raised_regions:  # or the body would hold the labels a second time
        kept = (
            tuple(each for each in face.regions if not (each.raised and each.takes_fill))
            for face in die.faces
        )
        faces = tuple(replace(face, regions=regions) for face, regions in zip(die.faces, kept, strict=True))
        body = _enlarged(replace(die, faces=faces), scale)
    by_ink: dict[str, list[Any]] = {}
    for mark in whole.marks:
        by_ink.setdefault(str(mark.region.ink), []).extend(_solids_of(mark))
    names = fill_names(die)
    fills = (BrepPart(f"{die.name} {names[ink]}", compound_of(solids), ink) for ink, solids in by_ink.items())
    return [BrepPart(die.name, body.solid, colour, body.panels), *fills]


def _enlarged(die: Die, scale: float) -> DieBrep:
    return die_brep(die, scale, die_moments(die).moved(np.eye(3, 4) * scale))


def _solids_of(mark: Mark) -> list[Any]:
    """Return a solid for each piece of a raised region, or for what fills each piece of a pocket."""
    lids = [
        plane_face(mark.origin, mark.normal, [wire.Reversed() for wire in wires])
        for wires in nested(mark.openings, mark.counters)[0]
    ]
    outward, inward = (mark.faces, lids) if mark.region.raised else (lids, mark.faces)
    pieces = _joined_by_edges([*outward, *(face.Reversed() for face in inward)])
    # They are copied, so that they share nothing with the body.
    solids = [BRepBuilderAPI_Copy(solid_of(faces)).Shape() for faces in pieces]
    if not all(BRepCheck_Analyzer(solid).IsValid() for solid in solids):
        raise InputError(
            "the CAD kernel finds this inlay invalid. Use 3MF or another font, or leave out <<fill>>.",
            option="fill",
        )
    return solids


def _joined_by_edges(faces: list[Any]) -> list[list[Any]]:
    """Return the faces in groups, each of those that hang together by shared edges."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(range(len(faces)))
    first_with: dict[int, int] = {}
    for place, face in enumerate(faces):
        for edge in children(face, TopAbs_EDGE):
            groups.merge(place, first_with.setdefault(hash(edge), place))
    return [[faces[place] for place in sorted(group)] for group in groups.subsets()]
