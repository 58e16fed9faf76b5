"""Parses one XML file of a 3MF into a small tree of its structure, and arrays of its meshes."""

from array import array
from dataclasses import dataclass, field
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from fab._base.errors import InputError
from fab._measure.models.parts import check_part_count, check_triangle_count, printable_names

_DEEPEST = 100
_ELEMENTS_A_PART = 20  # a slicer gives each part some metadata
_STRUCTURE = {"model", "object", "component", "item", "basematerials", "base", "metadata", "volume", "part"}
# Extensions, by the last word of their namespace, that are read here or that change no geometry.
_UNDERSTOOD = {"core", "production", "material", "trianglesets"}

MaterialKey = tuple[str, str]  # the id of a group of materials, and an index in that


@dataclass
class XmlObject:
    """An `object` element with its mesh. `paints` has the material from each triangle at which it changes."""

    element: Element
    material: MaterialKey
    paints: dict[int, MaterialKey]
    coordinates: "array[float]" = field(default_factory=lambda: array("d"))
    corners: "array[int]" = field(default_factory=lambda: array("q"))
    unread_extensions: set[str] = field(default_factory=set)


class XmlFile:
    """`root` holds only the elements of `_STRUCTURE` and relationships, as all would make it huge.

    The limits are for a whole archive, so the counts go on from those of the `previous` file.
    """

    def __init__(self, stream: IO[bytes], previous: "XmlFile | None") -> None:
        self.root = Element("file")
        self.objects: dict[str, XmlObject] = {}
        self.tag_count: int = previous.tag_count if previous else 0
        self.element_count: int = previous.element_count if previous else 0
        self._extensions: dict[str, str] = {}  # by prefix
        self._parents = [self.root]  # for each open tag, the nearest element that is kept
        self._object, self._paint = XmlObject(Element("none"), ("", ""), {}), ("", "")
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype  # the only place where entities can be declared
        parser.StartElementHandler, parser.EndElementHandler = self._start, lambda tag: self._parents.pop()
        parser.buffer_text, parser.CharacterDataHandler = True, self._text
        while block := stream.read(1 << 24):
            parser.Parse(block, False)
        parser.Parse(b"", True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        """Add a vertex or a triangle to the current object, or any other element to the tree."""
        self.tag_count += 1
        check_triangle_count(self.tag_count // 2)
        if len(self._parents) > _DEEPEST:
            raise InputError(f"its XML is nested more than {_DEEPEST} deep. Export it again.")
        self._parents.append(self._parents[-1])
        current = self._object
        name = tag if tag in ("vertex", "triangle") else self._core_name(tag, attributes)
        if name == "vertex":
            current.coordinates.extend(
                (float(attributes["x"]), float(attributes["y"]), float(attributes["z"]))
            )
        elif name == "triangle":
            group = attributes.get("pid", current.material[0])
            paint = (group, attributes["p1"]) if "p1" in attributes else current.material
            if paint != self._paint:
                self._paint = current.paints[len(current.corners) // 3] = paint
            current.corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
        elif name in _STRUCTURE or name == "Relationship":
            self._keep(name, attributes)

    def _core_name(self, tag: str, attributes: dict[str, str]) -> str:
        """Return a tag's name in the core standard, or "" for an extension's. Notes any that is unread."""
        for key, address in attributes.items():
            if key.startswith("xmlns:"):  # one that ends `/beamlattice/2017/02` is called `beamlattice`
                words = [word for word in address.split("/") if word and not word.isdigit()]
                self._extensions[key.removeprefix("xmlns:")] = words[-1] if words else address
        prefix, _, name = tag.rpartition(":")
        extension = self._extensions.get(prefix, prefix or "core")
        if extension not in _UNDERSTOOD and self._object.element in self._parents:
            self._object.unread_extensions.add(extension)
        return name if extension == "core" else ""

    def _keep(self, name: str, attributes: dict[str, str]) -> None:
        """Add an element to the tree. Refuses a model that requires an extension which is not read."""
        self.element_count += 1
        check_part_count(self.element_count // _ELEMENTS_A_PART)
        element = self._parents[-1] = SubElement(self._parents[-1], name, attributes)
        if name == "object":
            if (number := attributes["id"].strip()) in self.objects:
                raise InputError("two of its objects have the same id, so it is damaged. Export it again.")
            self._paint = (attributes.get("pid", ""), attributes.get("pindex", ""))
            self._object = self.objects[number] = XmlObject(element, self._paint, {0: self._paint})
        required = (
            self._extensions.get(each, each) for each in attributes.get("requiredextensions", "").split()
        )
        if unknown := [each for each in printable_names(*required) if each not in _UNDERSTOOD]:
            raise InputError(
                f"it requires the 3MF extension '{unknown[0]}', which dicefab cannot read, so part of the "
                "model would be missed. Export it as a plain mesh, or as an STL."
            )

    def _text(self, content: str) -> None:
        """Keep the first text within the current element, which is all that a setting has."""
        self._parents[-1].text = self._parents[-1].text or content.strip()


def _refuse_doctype(*declaration: object) -> NoReturn:
    raise InputError("it has a DOCTYPE with entities, which 3MF forbids. Export it again.")
