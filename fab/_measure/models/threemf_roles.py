"""Which of a 3MF's meshes are printed as the die. Slicers store their helpers as ordinary meshes."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.fill_rule import filled
from fab._measure.models.parts import Part, counted
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

_NEGATIVE = "negative volume"
TYPE_ROLES = {"support": "support", "solidsupport": "support", "surface": "surface", "other": "helper object"}
UNPRINTED = "unprintable object"
CURA_ROLES = {
    "cura:support_mesh": "support",
    "cura:anti_overhang_mesh": "support blocker",
    "cura:infill_mesh": "modifier",
    "cura:cutting_mesh": "modifier",
}
_SLICER_ROLES = {
    "NegativeVolume": _NEGATIVE, "negative_part": _NEGATIVE,
    "ParameterModifier": "modifier", "modifier_part": "modifier",
    "SupportBlocker": "support blocker", "support_blocker": "support blocker",
    "SupportEnforcer": "support enforcer", "support_enforcer": "support enforcer",
}  # fmt: skip
_EXPORT = "Export the plate from the slicer as an STL, and use that."


class Volume(NamedTuple):
    """`role` is empty for a part that is printed."""

    part: Part
    role: str


class Piece(NamedTuple):
    """What a slicer calls a part of an object. If it `is_span`, it is the triangles from `first` on."""

    mesh: Mesh
    role: str
    name: str = ""
    first: int = 0
    is_span: bool = False


@dataclass
class _Entry:
    """PrusaSlicer names a volume by its span of triangles; Bambu Studio and OrcaSlicer by its object."""

    part_id: str | None
    span: slice | None
    role: str
    name: str = ""


class SlicerSettings:
    def __init__(self) -> None:
        self._objects: dict[str, list[_Entry]] = {}
        self._names: dict[str, str] = {}
        self._entries: list[_Entry] = []
        self._object_id = ""

    def read_tag(self, tag: str, attributes: dict[str, str]) -> None:
        key, value = attributes.get("key"), attributes.get("value", "")
        if tag == "object":
            self._object_id = attributes.get("id", "?")
            self._entries = self._objects.setdefault(self._object_id, [])
        elif tag in ("volume", "part"):
            has_span = "firstid" in attributes
            span = slice(int(attributes["firstid"]), int(attributes["lastid"]) + 1) if has_span else None
            role = _SLICER_ROLES.get(attributes.get("subtype", ""), "")
            self._entries.append(_Entry(attributes.get("id"), span, role))
        elif key in ("volume_type", "part_type") and value in _SLICER_ROLES:
            if not self._entries:
                raise InputError(f"it marks a {_SLICER_ROLES[value]}, but not which mesh that is. {_EXPORT}")
            self._entries[-1].role = _SLICER_ROLES[value]
        elif key == "name" and self._entries and attributes.get("type") != "object":
            self._entries[-1].name = value
        elif key == "name":
            self._names[self._object_id] = value
        elif key == "modifier" and value == "1" and self._entries:
            self._entries[-1].role = self._entries[-1].role or "modifier"

    def object_name(self, object_id: str) -> str:
        return self._names.get(object_id, "")

    def part_role(self, object_id: str, index: int, part_id: str) -> str:
        """Parts may share a mesh and differ in role, so their order counts first."""
        entries = self._objects.get(object_id, [])
        return next((e.role for e in (*entries[index : index + 1], *entries) if e.part_id == part_id), "")

    def pieces(self, object_id: str, mesh: Mesh) -> list[Piece]:
        rest = np.ones(len(mesh.triangles), dtype=bool)
        found = []
        for entry in self._objects.get(object_id, []):
            if entry.span:
                found.append((np.arange(len(rest))[entry.span][rest[entry.span]], entry.role, entry.name))
                rest[entry.span] = False
        if not found:
            return [Piece(mesh, self.part_role(object_id, 0, object_id))]
        pieces = []
        for places, role, name in (*found, (np.flatnonzero(rest), "", "")):
            used, index = np.unique(mesh.triangles[places], return_inverse=True)
            if len(used):
                pieces.append(
                    Piece(Mesh(mesh.vertices[used], index.reshape(-1, 3)), role, name, places[0], True)
                )
        return pieces


def printed_parts(items: list[list[Volume]], unplaced: int) -> tuple[list[Part], list[Finding]]:
    """A negative volume is cut from the parts of its own item, as the slicer cuts it.

    `unplaced` counts the objects that no item uses.
    """
    parts, findings = [], []
    for volumes in items:
        printed = []
        for part in (part for part, role in volumes if not role):
            meshes, has_changed = filled(part.mesh)
            printed += [replace(part, mesh=mesh) for mesh in meshes]
            if has_changed:
                message = "some of its shells overlap a void. They were filled as the 3MF standard says."
                findings.append(Finding("fill-rule", "info", message))
        negatives = [part.mesh for part, role in volumes if role == _NEGATIVE]
        parts += _cut(printed, negatives) if negatives else printed
    roles = Counter(role for volumes in items for _, role in volumes if role)
    roles += Counter({"unplaced object": unplaced})
    if count := roles.pop(_NEGATIVE, 0):
        message = f"cut out of the die, as a slicer would: {counted(count, _NEGATIVE)}."
        findings.append(Finding("negative-volume", "info", message))
    if roles:
        listed = ", ".join(counted(count, role) for role, count in roles.items())
        if not parts:
            raise InputError(f"it holds no model, only {listed}. Export the die as a model, or as an STL.")
        findings.append(Finding("left-out", "info", f"left out, as no part of a printed die: {listed}."))
    return parts, list(dict.fromkeys(findings))


def _cut(parts: list[Part], negatives: list[Mesh]) -> list[Part]:
    solids, cutters = (
        [to_solid_or_empty(part.mesh) for part in parts],
        list(map(to_solid_or_empty, negatives)),
    )
    if any(solid.volume() <= 0 for solid in (*solids, *cutters)):
        raise InputError(f"its negative volume cannot be cut out, because a mesh leaks. {_EXPORT}")
    cutter = union(cutters)
    return [replace(part, mesh=to_mesh(solid - cutter)) for part, solid in zip(parts, solids, strict=True)]
