"""Which of a 3MF's meshes are printed as the die. Slicers store their helpers as ordinary meshes."""

from collections import Counter
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from fab._base.arrays import Ints, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._base.wording import count_with_noun
from fab._measure.models.formats.threemf_xml import XmlFile
from fab._measure.models.parts import ModelPart
from fab._measure.models.shells import ClosedShell, find_shells
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

TYPE_ROLES = {"support": "support", "solidsupport": "support", "surface": "surface", "other": "helper object"}
_NEGATIVE = "negative volume"
_CURA_ROLES = {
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
_ROUNDING = 1e-6  # of the volume


class Volume(NamedTuple):
    """A mesh of build item number `item`. `role` is empty if it is printed."""

    item: int
    part: ModelPart
    role: str


class SlicerPart(NamedTuple):
    """PrusaSlicer names a part by its `span` of triangles; Bambu Studio and OrcaSlicer by its object."""

    object_id: str | None = None
    span: slice | None = None
    role: str = ""
    name: str = ""


class SlicerObject(NamedTuple):
    """What a slicer's settings say of one object."""

    name: str = ""
    parts: tuple[SlicerPart, ...] = ()

    def role_of(self, object_id: str, index: int) -> str:
        """Return the role of component `index`. Parts may share a mesh, so their order counts first."""
        parts = (*self.parts[index : index + 1], *self.parts)
        return next((part.role for part in parts if part.object_id == object_id), "")

    def split(self, object_id: str, triangles: int) -> list[tuple[SlicerPart, Ints]]:
        """Return each part of the object's own mesh, with the indices of its triangles."""
        if not (spans := [part for part in self.parts if part.span]):
            return [(SlicerPart(role=self.role_of(object_id, 0)), np.arange(triangles))]
        found, is_left = [], np.ones(triangles, dtype=bool)
        for part in (*spans, SlicerPart(span=slice(None))):
            places = np.arange(triangles)[part.span][is_left[part.span]]
            is_left[places] = False
            found.append((part, places))
        return [(part, places) for part, places in found if len(places)]


def read_slicer_settings(file: XmlFile) -> dict[str, SlicerObject]:
    """Read the settings of PrusaSlicer, Bambu Studio or OrcaSlicer for each object, by its id."""
    for holder in (file.root, *file.root.iter("object")):
        if role := _slicer_part(holder).role:
            raise InputError(f"it marks a {role}, but not which mesh that is. {_EXPORT}")
    return {
        object_id: SlicerObject(
            _slicer_part(each.element).name,
            tuple(_slicer_part(part) for part in each.element if part.tag in ("volume", "part")),
        )
        for object_id, each in file.objects.items()
    }


def _slicer_part(element: Element) -> SlicerPart:
    """Read the attributes and the metadata of one element of a slicer's settings."""
    settings = {each.get("key"): each.get("value", "") for each in (element, *element.findall("metadata"))}
    types = (settings.get("volume_type"), settings.get("part_type"), element.get("subtype"))
    roles = [_SLICER_ROLES[each] for each in types if each in _SLICER_ROLES]
    role = next(iter(roles), "modifier" if settings.get("modifier") == "1" else "")
    span = None
    if "firstid" in element.attrib:
        span = slice(int(element.attrib["firstid"]), int(element.attrib["lastid"]) + 1)
    return SlicerPart(element.get("id"), span, role, settings.get("name", ""))


def marked_role(element: Element) -> str:
    """Return the role that Cura's metadata or `printable` gives an item or an object, or "" for none."""
    for setting in element.findall("metadata"):
        if setting.get("name") in _CURA_ROLES and (setting.text or "").lower() in ("true", "1"):
            return _CURA_ROLES[setting.attrib["name"]]
    return "unprintable object" if element.get("printable") in ("0", "false") else ""


def printed_parts(volumes: list[Volume], unplaced: int) -> tuple[list[ModelPart], list[Finding]]:
    """Return the parts as a slicer would print them. `unplaced` counts the objects that no item uses."""
    parts, findings = [], []
    for of_item in (list(group) for _, group in groupby(volumes, lambda volume: volume.item)):
        printed = []
        for part in (volume.part for volume in of_item if not volume.role):
            meshes, has_changed = _fill_by_positive_rule(part.mesh)
            printed += [replace(part, mesh=mesh) for mesh in meshes]
            if has_changed:
                message = "some of its shells overlap a void. They were filled as the 3MF standard says."
                findings.append(Finding("fill-rule", "info", message))
        negatives = [volume.part.mesh for volume in of_item if volume.role == _NEGATIVE]
        parts += _subtract(printed, negatives) if negatives else printed
    roles = Counter(volume.role for volume in volumes if volume.role) + Counter({"unplaced object": unplaced})
    if count := roles.pop(_NEGATIVE, 0):
        message = f"cut out of the die, as a slicer would: {count_with_noun(count, _NEGATIVE)}."
        findings.append(Finding("negative-volume", "info", message))
    if roles:
        listed = ", ".join(count_with_noun(count, role) for role, count in roles.items())
        if not parts:
            raise InputError(f"it holds no model, only {listed}. Export the die as a model, or as an STL.")
        findings.append(Finding("left-out", "info", f"left out, as no part of a printed die: {listed}."))
    return parts, list(dict.fromkeys(findings))


def _subtract(parts: list[ModelPart], negatives: list[Mesh]) -> list[ModelPart]:
    """Cut the `negatives` out of each part. Refuses if any mesh leaks."""
    solids = [to_solid_or_empty(part.mesh) for part in parts]
    cutters = [to_solid_or_empty(mesh) for mesh in negatives]
    if any(solid.volume() <= 0 for solid in (*solids, *cutters)):
        raise InputError(f"its negative volume cannot be cut out, because a mesh leaks. {_EXPORT}")
    cutter = union(cutters)
    return [replace(part, mesh=to_mesh(solid - cutter)) for part, solid in zip(parts, solids, strict=True)]


def _fill_by_positive_rule(mesh: Mesh) -> tuple[list[Mesh], bool]:
    """Return meshes whose union is what `mesh` fills, and whether a void was changed by that.

    By the 3MF standard, a point is solid if more shells face out round it than in. A mesh that leaks or is
    inside out is passed on as it is, to be mended later.
    """
    shells = find_shells([ModelPart(mesh)])
    if len(shells) < 2 or any(shell.open_edges for shell in shells) or _signed_volume(shells) <= 0:
        return [mesh], False
    voids = [shell for shell in shells if shell.moments.total < 0]
    outward = [shell for shell in shells if shell.moments.total >= 0]
    hosts = [shell for shell in outward if any(_boxes_overlap(shell, void) for void in voids)]
    others = [shell.mesh for shell in outward if shell not in hosts]
    if not voids:
        return others, False
    # `layers[n]` is the space that more than n shells enclose.
    nothing = union([])
    layers = [nothing] * min(len(hosts), len(voids) + 1)
    for solid in (to_solid_or_empty(shell.outward) for shell in hosts):
        layers = [layer + (solid ^ layers[n - 1] if n else solid) for n, layer in enumerate(layers)]
    for solid in (to_solid_or_empty(shell.outward) for shell in voids):
        layers = [layer - solid + inner for layer, inner in zip(layers, [*layers[1:], nothing], strict=False)]
    solid, expected = (layers or [nothing])[0], _signed_volume([*hosts, *voids])
    if hosts and solid.is_empty():  # too damaged for booleans
        return [mesh], False
    return [to_mesh(solid), *others], bool(abs(solid.volume() - expected) > _ROUNDING * abs(expected))


def _signed_volume(shells: list[ClosedShell]) -> float:
    return sum(shell.moments.total for shell in shells)


def _boxes_overlap(one: ClosedShell, other: ClosedShell) -> bool:
    return bool((one.box[0] < other.box[1]).all() and (other.box[0] < one.box[1]).all())
