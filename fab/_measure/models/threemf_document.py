"""Reads the elements of one model document in a 3MF."""

import re
from array import array
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._mass.materials import Material, find_material
from fab._measure.models.limits import check_part_count, check_triangle_count
from fab._measure.models.parts import printable_names
from fab._measure.models.threemf_roles import CURA_ROLES, TYPE_ROLES, UNPRINTED

_MILLIMETRES = {"micron": 1e-3, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1e3}
# Extensions, by the last word of their namespace, that are read here or that change no geometry.
_UNDERSTOOD = {"core", "production", "material", "trianglesets"}


@dataclass
class Use:
    """A build item or a component. `transform` is 4 x 4, for row vectors."""

    path: str | None
    object_id: str
    transform: Floats
    role: str = ""


@dataclass
class Resource:
    """An object. `paints` has the material's place from each triangle on at which that changes."""

    name: str = ""
    kind: str = ""  # its role by the 3MF standard
    role: str = ""  # and by Cura's settings
    base: tuple[str, str] = ("", "")  # the place of its material: a group, and an index in that
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    corners: "array[int]" = field(default_factory=lambda: array("q"))
    paints: dict[int, tuple[str, str]] = field(default_factory=dict)
    uses: list[Use] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)  # the extensions that add to its geometry


class Document:
    """Give it each tag and text in turn. `scale` is the millimetres to its unit."""

    def __init__(self) -> None:
        self.objects: dict[str, Resource] = {}
        self.items: list[Use] = []
        self.materials: dict[tuple[str, str], Material | None] = {}
        self.scale = 1.0
        self.tags = self.uses = 0
        self._extensions: dict[str, str] = {}  # by prefix
        self._object = Resource()
        self._described: Resource | Use = self._object  # what any metadata is about
        self._paint = ("", "")
        self._setting, self._group, self._bases, self._is_in_object = "", "", 0, False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.tags += 1
        check_triangle_count(self.tags // 2)
        if tag == "vertex":
            self._object.numbers.extend(
                (float(attributes["x"]), float(attributes["y"]), float(attributes["z"]))
            )
        elif tag == "triangle":
            corners, base = self._object.corners, self._object.base
            paint = (attributes.get("pid", base[0]), attributes["p1"]) if "p1" in attributes else base
            if paint != self._paint:
                self._paint = self._object.paints[len(corners) // 3] = paint
            corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
        else:
            self._other(tag, attributes)

    def end(self, tag: str) -> None:
        self._is_in_object &= not tag.endswith("object")

    def text(self, content: str) -> None:
        if self._setting in CURA_ROLES and content.strip().lower() in ("true", "1"):
            self._described.role = CURA_ROLES[self._setting]

    def _other(self, tag: str, attributes: dict[str, str]) -> None:
        self._extensions |= {
            name.removeprefix("xmlns:"): _extension(address)
            for name, address in attributes.items()
            if name.startswith("xmlns:")
        }
        prefix, _, name = tag.rpartition(":")
        self._setting = attributes.get("name", "") if name == "metadata" else ""
        if prefix:
            extension = self._extensions.get(prefix, prefix)
            if extension == "core":
                self.start(name, attributes)
            elif self._is_in_object and extension not in _UNDERSTOOD:
                self._object.unread.add(extension)
        elif name == "model":
            self.scale = _MILLIMETRES[attributes.get("unit", "millimeter").strip()]
            self._refuse_unknown(attributes.get("requiredextensions", "").split())
        elif name == "object":
            self._begin_object(attributes)
        elif name == "component":
            self._object.uses.append(self._use(attributes))
        elif name == "item":
            self._described = self._use(attributes)
            self.items.append(self._described)
        elif name == "basematerials":
            self._group, self._bases = attributes["id"], 0
        elif name == "base":
            self.materials[self._group, str(self._bases)] = _material(attributes.get("name", ""))
            self._bases += 1

    def _refuse_unknown(self, required: list[str]) -> None:
        extensions = printable_names(*(self._extensions.get(prefix, prefix) for prefix in required))
        if unknown := [name for name in extensions if name not in _UNDERSTOOD]:
            raise InputError(
                f"it requires the 3MF extension '{unknown[0]}', which dicefab cannot read, so part of the "
                "model would be missed. Export it as a plain mesh, or as an STL."
            )

    def _begin_object(self, attributes: dict[str, str]) -> None:
        if (number := attributes["id"].strip()) in self.objects:
            raise InputError("two of its objects have the same id, so it is damaged. Export it again.")
        self._paint = (attributes.get("pid", ""), attributes.get("pindex", ""))
        kind = TYPE_ROLES.get(attributes.get("type", "").strip(), "")
        self._described = self._object = Resource(attributes.get("name", ""), kind, base=self._paint)
        self.objects[number], self._is_in_object = self._object, True

    def _use(self, attributes: dict[str, str]) -> Use:
        self.uses += 1
        check_part_count(self.uses)
        transform = np.eye(4)
        if "transform" in attributes:
            transform[:, :3] = np.array(attributes["transform"].split(maxsplit=12), dtype=float).reshape(4, 3)
        path = next((value for name, value in attributes.items() if name.endswith(":path")), None)
        role = UNPRINTED if attributes.get("printable") in ("0", "false") else ""
        return Use(path, attributes["objectid"].strip(), transform, role)


def _extension(address: str) -> str:
    """Such as `beamlattice`, from a namespace that ends `/beamlattice/2017/02`."""
    words = [word for word in address.split("/") if word and not word.isdigit()]
    return words[-1] if words else address


def _material(name: str) -> Material | None:
    """Of a base material that is named as dicefab names one, or by a density in g/cm3."""
    density = re.search(r"(\d+\.?\d*(?:e-\d+)?) ?g/cm[3³]", name)
    with suppress(InputError):
        return find_material(density[1] if density else name) if density or name[:1].isalpha() else None
    return None
