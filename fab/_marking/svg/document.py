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

TRACE_BITMAP = "Use the PNG or JPEG itself, or trace it (in Inkscape: Path > Trace Bitmap) and delete it."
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
    """One XML element, with names in lower case. The tag of an editor's own keeps its namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    children: list["Element"] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"line {self.line}, <{self.tag}>"

    @property
    def foreign(self) -> bool:
        return " " in self.tag

    def descendants(self) -> list["Element"]:
        """Return this element and all below it, in the file's order."""
        return [self, *(element for child in self.children for element in child.descendants())]


def read_document(path: Path) -> Element:
    """Read an SVG file and return its root element. A file of another format is refused with advice."""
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
    return root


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
        """Illustrator names its namespaces and styles this way."""
        nonlocal expanded
        if is_parameter or value is None or re.search("[&<]", value):
            _refuse_entity()
        expanded += len(value) * uses[name]
        if expanded > MAX_BYTES:
            raise too_much(f"{MAX_BYTES // 10**6} MB, with its entities written out")
        entities.add(name)

    def end_doctype() -> None:
        # After a DOCTYPE, expat drops an undeclared entity in an attribute without a word.
        for value in re.findall(r"""=\s*+("[^"<]*+"|'[^'<]*+')""", text) if uses.keys() - entities else ():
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
    return InputError(
        f"the artwork has more than the limit of {limit}, far more than a die's face can show. "
        "Simplify it (in Inkscape: Path > Union, then Path > Simplify)."
    )


def too_deep() -> InputError:
    return InputError(
        f"groups or clones are nested more than {MAX_NESTING} deep, or a clone contains itself. "
        "Ungroup the artwork and unlink its clones."
    )
