"""The solids on a 3MF's build plate, in millimetres. Nothing outside the archive is ever opened."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._mass.materials import Material, find_material
from fab._measure.models.formats.polygon_files import polygon_mesh
from fab._measure.models.formats.threemf_volumes import (
    TYPE_ROLES,
    SlicerObject,
    Volume,
    marked_role,
    printed_parts,
    read_slicer_settings,
)
from fab._measure.models.formats.threemf_xml import MaterialKey, XmlFile, XmlObject
from fab._measure.models.parts import (
    ModelPart,
    check_coordinates,
    check_part_count,
    check_triangle_count,
    printable_names,
)
from fab._measure.models.shells import without_unused_vertices

MAX_UNPACKED_BYTES = 400_000_000

_MILLIMETRES = {"micron": 1e-3, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1e3}


class _Instance(NamedTuple):
    """An object of the file at `path`, where a build item puts it. `transform` is 4 x 4, for row vectors.

    `role` is empty unless it, or what holds it, is marked as no part of the print. `group` names the item.
    """

    item: int
    path: str
    object_id: str
    transform: Floats
    role: str
    group: str


def read_3mf(data: bytes) -> tuple[list[ModelPart], list[Finding]]:
    """Return the parts that would be printed, and findings about whatever else the file holds."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Package(archive).parts()
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, expat.ExpatError) as error:
        raise InputError(f"it is damaged or no 3MF ({error}). Download or export it again.") from None
    except (LookupError, ValueError, OverflowError) as error:
        raise InputError(f"part of its model is missing or malformed ({error}). Export it again.") from None


class _Package:
    """A 3MF's archive. Each of its files is parsed when first needed."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        entries = archive.infolist()  # zipfile never unpacks more of a deflated entry than it declares
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / 1e6:g} MB"
            raise InputError(f"it unpacks to more than the limit of {limit}. Export fewer dice to a file.")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError("it is packed in a way that 3MF does not allow. Export it again.")
        self._archive = archive
        self._entries = {_entry_name(entry.filename): entry for entry in entries}
        self._files: dict[str, XmlFile] = {}
        self._materials: dict[str, dict[MaterialKey, Material]] = {}  # by the path of each model
        links = self._file("_rels/.rels").root if "_rels/.rels" in self._entries else Element("none")
        models = (link.attrib["Target"] for link in links if link.get("Type", "").endswith("/3dmodel"))
        self._main = _entry_name(next(models, "3d/3dmodel.model"))
        self._in_slicer: dict[tuple[str, str], SlicerObject] = {
            (self._main, object_id): settings
            for name in self._entries
            if name.endswith(("slic3r_pe_model.config", "model_settings.config"))
            for object_id, settings in read_slicer_settings(self._file(name)).items()
        }

    def parts(self) -> tuple[list[ModelPart], list[Finding]]:
        """Return the parts that would be printed, in mm, and findings about the rest."""
        instances, scale = list(self._instances()), self._scale(self._main)
        volumes: list[Volume] = []
        for instance in instances:
            for volume in self._volumes(instance, scale):
                volumes.append(volume)
                check_part_count(len(volumes))
        models = {self._main, *(instance.path for instance in instances)}
        objects = {(path, key): each for path in models for key, each in self._file(path).objects.items()}
        used = {(instance.path, instance.object_id) for instance in instances}
        unplaced = sum(bool(each.corners) for key, each in objects.items() if key not in used)
        parts, findings = printed_parts(volumes, unplaced)
        if any(self._scale(path) != scale for path in models):
            message = "its documents state different units, and the first was used for all. Check the sizes."
            findings.append(Finding("units", "warning", message))
        extensions = {name for key in used for name in objects[key].unread_extensions}
        for name in printable_names(*sorted(extensions)):
            message = (
                f"it uses the 3MF extension '{name}', which dicefab cannot read, so the figures are of its "
                "plain meshes alone. If that adds to a die or cuts it, export the die as an STL."
            )
            findings.append(Finding("unread", "warning", message))
        return parts, findings

    def _instances(self) -> Iterator[_Instance]:
        """Yield each build item, followed by its components and by theirs, within the limits of size."""
        waiting = [
            _instance_of(element, _Instance(item, self._main, "", np.eye(4), marked_role(element), ""))
            for item, element in enumerate(self._file(self._main).root.iter("item"))
        ][::-1]
        count, corners = len(waiting), 0
        while waiting:
            instance = waiting.pop()
            target = self._file(instance.path).objects[instance.object_id]
            settings = self._in_slicer.get((instance.path, instance.object_id), SlicerObject())
            components = target.element.findall("component")
            count += len(components)
            corners += max(len(target.corners), len(target.coordinates) // 3)
            check_part_count(count)
            check_triangle_count(corners // 3)
            instance = instance._replace(
                group=instance.group or settings.name or target.element.get("name", "")
            )
            yield instance
            for index, element in reversed(list(enumerate(components))):
                role = (
                    instance.role
                    or marked_role(target.element)
                    or settings.role_of(element.attrib["objectid"].strip(), index)
                )
                waiting.append(_instance_of(element, instance._replace(role=role)))

    def _volumes(self, instance: _Instance, scale: float) -> Iterator[Volume]:
        """Yield an instance's mesh in mm: whole, or in the runs of triangles that a slicer has named."""
        target = self._file(instance.path).objects[instance.object_id]
        if not target.corners:
            return
        if instance.path not in self._materials:
            self._materials[instance.path] = _materials_in(self._file(instance.path))
        vertices, triangles = _placed_mesh(target, instance.transform * scale)
        role = (
            instance.role
            or marked_role(target.element)
            or TYPE_ROLES.get(target.element.get("type", "").strip())
        )
        settings = self._in_slicer.get((instance.path, instance.object_id), SlicerObject())
        for part, places in settings.split(instance.object_id, len(triangles)):
            key = target.material
            if part.span:
                key = target.paints[max(first for first in target.paints if first <= places[0])]
            names = printable_names(instance.group, part.name or target.element.get("name", ""))
            mesh = without_unused_vertices(vertices, triangles[places])
            material = self._materials[instance.path].get(key)
            yield Volume(instance.item, ModelPart(mesh, names, material), part.role or role or "")

    def _scale(self, path: str) -> float:
        """Return the millimetres to the unit of the model at `path`."""
        units = (model.get("unit", "millimeter").strip() for model in self._file(path).root.iter("model"))
        return _MILLIMETRES[next(units, "millimeter")]

    def _file(self, path: str) -> XmlFile:
        """Return the parsed XML file at `path` in the archive."""
        if path not in self._entries:
            raise InputError(f"it names a model, {path[:80]}, that is not inside it. Export it again.")
        if path not in self._files:
            with self._archive.open(self._entries[path]) as stream:
                self._files[path] = XmlFile(stream, next(reversed(self._files.values()), None))
        return self._files[path]


def _instance_of(element: Element, holder: _Instance) -> _Instance:
    """Return the instance that an `item` or `component` element makes within its `holder`."""
    transform = np.eye(4)
    if "transform" in element.attrib:
        transform[:, :3] = np.array(element.attrib["transform"].split(maxsplit=12), dtype=float).reshape(4, 3)
    path = next((value for name, value in element.items() if name.endswith(":path")), None)
    return holder._replace(
        path=_entry_name(path) if path else holder.path,
        object_id=element.attrib["objectid"].strip(),
        transform=transform @ holder.transform,
    )


def _placed_mesh(target: XmlObject, transform: Floats) -> Mesh:
    """Return an object's mesh under a transform for row vectors. It faces outwards even if mirrored."""
    sizes = np.full(len(target.corners) // 3, 3)
    vertices, triangles = polygon_mesh(np.array(target.coordinates).reshape(-1, 3), target.corners, sizes)
    hand = -1 if np.linalg.det(transform[:3, :3]) < 0 else 1
    mesh = Mesh(vertices @ transform[:3, :3] + transform[3, :3], triangles[:, ::hand])
    check_coordinates(mesh)
    return mesh


def _materials_in(file: XmlFile) -> dict[MaterialKey, Material]:
    """Return the base materials that are named as dicefab names one, or by a density in g/cm3."""
    materials: dict[MaterialKey, Material] = {}
    for group in file.root.iter("basematerials"):
        for index, name in enumerate(base.get("name", "") for base in group.iter("base")):
            density = re.search(r"(\d+\.?\d*(?:e-\d+)?) ?g/cm[3³]", name)
            if density or name[:1].isalpha():
                with suppress(InputError):
                    materials[group.attrib["id"], str(index)] = find_material(density[1] if density else name)
    return materials


def _entry_name(name: str) -> str:
    """Return one spelling for a path within the archive."""
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
