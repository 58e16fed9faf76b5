"""An SVG file as a tree of elements. Nothing is fetched, and only entities of plain text are expanded."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from fab._base.errors import InputError, about
from fab._base.reading import read_bytes, read_text

MAX_BYTES = 5_000_000
MAX_NESTING = 64
MAX_ELEMENTS = 20_000
MAX_POINTS = 20_000

EMBED_STYLES = "it uses a style sheet from another file, which is never fetched. Save it again as Plain SVG."

_SVG = "http://www.w3.org/2000/svg"
_XLINK_HREF = "http://www.w3.org/1999/xlink href"
_OTHER_FORMATS = (
    (rb"GIF8|BM|RIFF|II\*|MM\0\*", "a bitmap of a kind that is not read. Save it as a PNG."),
    (rb"%PDF|%!PS|\xc5\xd0\xd3", "a PDF, AI or EPS file. Open it in Inkscape and save it as Plain SVG."),
    (rb"\x1f\x8b|PK\x03", "compressed. Unpack it, or open it in Inkscape and save it as Plain SVG."),
)


@dataclass(eq=False)
class Element:
    """One XML element, with names in lower case. A tag from outside SVG keeps its namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    children: list["Element"] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        """Where the element stands, as a message gives it."""
        return f"line {self.line}, <{self.tag}>"

    @property
    def foreign(self) -> bool:
        """Whether it belongs to another namespace than SVG's, as an editor's private data does."""
        return " " in self.tag

    def descendants(self) -> list["Element"]:
        """Return this element and all below it, in the file's order."""
        return [self, *(element for child in self.children for element in child.descendants())]


class Document:
    """A file's `elements` in order, the root first. It also counts the points that are drawn from them."""

    def __init__(self, root: Element) -> None:
        self.elements = root.descendants()
        self.by_id = {e.attributes["id"]: e for e in reversed(self.elements) if "id" in e.attributes}
        self._points = 0

    def target(self, link: str) -> Element:
        """Return the element that a link such as `#id` names, or refuse one that is not in this file."""
        shown = link[:40]
        if not link.startswith("#"):
            raise InputError(f"it refers to another file ('{shown}'), which is never fetched. Paste that in.")
        if link[1:] not in self.by_id:
            raise InputError(f"it refers to '{shown}', which the file does not hold. Delete the reference.")
        return self.by_id[link[1:]]

    def count_points(self, points: int) -> None:
        """Add to the count of points, and refuse the file once that passes the limit."""
        self._points += points
        if self._points > MAX_POINTS:
            raise too_many_points()


def read_document(path: Path) -> Document:
    """Read and parse an SVG file. A file of another format is refused with advice."""
    data = read_bytes(path, MAX_BYTES)
    for signature, advice in _OTHER_FORMATS:
        if re.match(signature, data):
            raise InputError(f"{path} is {advice}")
    text = read_text(path, MAX_BYTES)
    if not text.strip():
        raise InputError(f"{path} is empty. Save the artwork again as Plain SVG.")
    with about(str(path)):
        root = _parse(text)
        if root.tag != "svg":
            raise InputError("this is not an SVG drawing. Save the artwork as Plain SVG.")
    return Document(root)


def _parse(text: str) -> Element:
    """Parse XML to its root element, within the limits on depth, elements and expanded entities."""
    top = Element("", {}, 0, None)
    open_elements, count = [top], 0
    entities = {"amp", "lt", "gt", "quot", "apos"}
    uses = Counter(re.findall(r"&([^\s&;#<>\"']++);", text))
    expanded = len(text)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = parser.specified_attributes = True

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if len(open_elements) > MAX_NESTING:
            raise too_deep()
        if count > MAX_ELEMENTS:
            raise too_much(f"{MAX_ELEMENTS:,} elements")
        plain = {"href" if key == _XLINK_HREF else key.lower(): v.strip() for key, v in attributes.items()}
        parent = open_elements[-1]
        tag = name.removeprefix(f"{_SVG} ").lower()
        open_elements.append(Element(tag, plain, parser.CurrentLineNumber, None if parent is top else parent))
        parent.children.append(open_elements[-1])

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        """Accept an entity of plain text, as Illustrator uses for its namespaces and styles."""
        nonlocal expanded
        if is_parameter or value is None or re.search("[&<]", value):
            _refuse_entity()
        expanded += len(value) * uses[name]
        if expanded > MAX_BYTES:
            raise too_much(f"{MAX_BYTES // 10**6} MB, with its entities written out")
        entities.add(name)

    def end_doctype() -> None:
        """Refuse an undeclared entity in an attribute. After a DOCTYPE, expat drops it without a word."""
        if uses.keys() <= entities:
            return
        for value in re.findall(r"""=\s*+("[^"<]*+"|'[^'<]*+')""", text):
            if set(re.findall(r"&([^\s&;#]++);", value)) - entities:
                _refuse_entity()

    def instruction(target: str, _: str) -> None:
        if target == "xml-stylesheet":
            raise InputError(EMBED_STYLES)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].texts.append(data)
    parser.EntityDeclHandler = declare
    parser.SkippedEntityHandler = _refuse_entity
    parser.EndDoctypeDeclHandler = end_doctype
    parser.ProcessingInstructionHandler = instruction
    try:
        # The text is decoded already, so its declaration no longer holds.
        parser.Parse(re.sub(r"\A(\s*)<\?xml\s[^>]*>", r"\1", text), True)
    except expat.ExpatError as error:
        raise InputError(
            f"line {error.lineno}: this is not sound SVG ({expat.ErrorString(error.code)}). "
            "Open it in a drawing program and save it as Plain SVG."
        ) from None
    return top.children[0]


def _refuse_entity(*_: object) -> NoReturn:
    raise InputError(
        "it uses XML entities that are more than plain text, which are never expanded. Save it as Plain SVG "
        "(in Illustrator: File > Export > Export As > SVG)."
    )


def too_much(limit: str) -> InputError:
    """Return the error for artwork that is past a limit, which `limit` states with its unit."""
    return InputError(
        f"the artwork has more than the limit of {limit}, far more than a die's face can show. "
        "Simplify it (in Inkscape: Path > Union, then Path > Simplify)."
    )


def too_many_points() -> InputError:
    return too_much(f"{MAX_POINTS:,} points, counting those of clones, strokes and dashes")


def too_deep() -> InputError:
    """Return the error for groups or clones that are nested past the limit."""
    return InputError(
        f"groups or clones are nested more than {MAX_NESTING} deep, or a clone contains itself. "
        "Ungroup the artwork and unlink its clones."
    )
