"""The CSS cascade, as far as drawing programs use it: attributes, style sheets and `style`."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from fab._base.errors import InputError
from fab._marking.svg.document import EMBED_STYLES, Element, too_much

Style: TypeAlias = dict[str, str]

MAX_RULES = 5_000
_MAX_COMPARISONS = 1_000_000

INHERITED: Style = {
    "clip-rule": "nonzero",
    "color": "black",
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "marker-end": "none",
    "marker-mid": "none",
    "marker-start": "none",
    "paint-order": "normal",
    "stroke": "none",
    "stroke-dasharray": "none",
    "stroke-dashoffset": "0",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-miterlimit": "4",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "visibility": "visible",
}
_NOT_INHERITED: Style = {
    "clip-path": "none",
    "display": "inline",
    "filter": "none",
    "mask": "none",
    "mask-mode": "match-source",
    "mask-type": "luminance",
    "mix-blend-mode": "normal",
    "opacity": "1",
    "overflow": "hidden",
    "stop-color": "black",
    "stop-opacity": "1",
    "transform": "none",
    "transform-box": "view-box",
    "transform-origin": "0 0",
    "vector-effect": "none",
}
GEOMETRY = ("cx", "cy", "d", "height", "r", "rx", "ry", "width", "x", "y")
_INITIAL: Style = INHERITED | _NOT_INHERITED | dict.fromkeys(GEOMETRY, "")
_SHORTHANDS = {"marker": ("marker-start", "marker-mid", "marker-end"), "mask-image": ("mask",)}

_COMPOUND = r"(?>(?:[\w-]++|\*)?)(?>(?:[.#][\w-]++|:root)*)"
# Rules that do not apply to a still picture on a light page.
_IDLE_SELECTOR = re.compile(r":(hover|active|focus|visited|target)")
_IDLE_AT_RULE = re.compile(
    r"@(font-face|page|(-\w+-)?keyframes|media\s+print|media.*scheme\s*:\s*dark)", re.S
)
_REMEDY = "Save the file with its styles as attributes (in Inkscape: Optimized SVG)."


@dataclass(frozen=True)
class _Rule:
    """One selector of a CSS rule, with the rule's declarations. Of two that clash, the higher `rank` wins.

    `steps` run from the element out to its ancestors. Each has the simple selectors that must match, and
    whether the next step must match the parent rather than any ancestor.
    """

    steps: tuple[tuple[frozenset[str], bool], ...]
    rank: tuple[int, ...]
    normal: Style
    important: Style


class Cascade:
    """A document's style sheets, and the style that they give each element."""

    def __init__(self, elements: list[Element]) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        self._names = {element: _names(element) for element in elements}
        self._declared: dict[Element, Style] = {}
        self._comparisons = self._count = 0
        for element in elements:
            if element.tag == "style":
                self._read_sheet("".join(element.texts))

    def style(self, element: Element, parent: Style) -> Style:
        """Return every property's value for an element, given the style of the one it is drawn in."""
        if element not in self._declared:
            self._declared[element] = self._cascade(element)
        style = _INITIAL | {name: parent[name] for name in INHERITED}
        for name, value in self._declared[element].items():
            keyword = value.lower() if len(value) < 20 else ""
            if keyword == "inherit" or (name, keyword) == ("color", "currentcolor"):
                style[name] = parent.get(name, _INITIAL[name])
            elif keyword == "initial":
                style[name] = _INITIAL[name]
            elif value and keyword != "unset":
                style[name] = keyword if keyword.isalpha() and name != "d" else value
        return style

    def style_in_place(self, element: Element) -> Style:
        """Return an element's style as it stands in the file, from where a clip or a mask inherits."""
        return self.style(element, self.style_in_place(element.parent) if element.parent else INHERITED)

    def _cascade(self, element: Element) -> Style:
        """Return the properties declared for an element, with each conflict settled by CSS's order."""
        candidates = (rule for name in self._names[element] for rule in self._rules.get(name, ()))
        rules = sorted((rule for rule in candidates if self._matches(rule, element)), key=lambda r: r.rank)
        normal, important = _declarations(_without_comments(element.attributes.get("style", "")))
        declared = {name: value for name, value in element.attributes.items() if name in _INITIAL}
        for style in (*(r.normal for r in rules), normal, *(r.important for r in rules), important):
            declared |= style
        return declared

    def _matches(self, rule: _Rule, element: Element) -> bool:
        """Return whether a rule's selector matches the element, within the limit on comparisons."""
        candidates = {element}
        for names, direct in rule.steps:
            self._comparisons += len(candidates)
            if self._comparisons > _MAX_COMPARISONS:
                raise too_much(f"{_MAX_COMPARISONS:,} pairs of a style rule and an element")
            matched = [candidate for candidate in candidates if names <= self._names[candidate]]
            if not matched:
                return False
            candidates = set()
            for inner in matched:
                outer = inner.parent
                while outer is not None and outer not in candidates:
                    candidates.add(outer)
                    outer = None if direct else outer.parent
        return True

    def _read_sheet(self, sheet: str) -> None:
        """Split a style sheet into its outermost rules, and add each."""
        sheet = _without_comments(sheet).replace("<!--", " ").replace("-->", " ")
        if "@import" in sheet.lower():
            raise InputError(EMBED_STYLES)
        depth, start, head = 0, 0, ""
        for brace in re.finditer("[{}]", sheet + "}"):
            opens = brace[0] == "{"
            if opens and depth == 0:
                head, start = sheet[start : brace.start()].rpartition(";")[2].strip(), brace.end()
            elif not opens and depth == 1:
                self._add(head, sheet[start : brace.start()])
                start = brace.end()
            depth = depth + 1 if opens else max(depth - 1, 0)

    def _add(self, head: str, body: str) -> None:
        """Index a rule under each of its selectors. Rules that cannot affect a still picture are skipped."""
        if _IDLE_AT_RULE.match(head[:200].lower()):
            return
        if head.startswith("@") or "{" in body:
            raise InputError(f"the style rule '{head[:40]}' is not supported. {_REMEDY}")
        normal, important = _declarations(body)
        if not (normal or important):
            return
        for selector in head.split(","):
            self._count += 1
            if self._count > MAX_RULES:
                raise too_much(f"{MAX_RULES:,} style rules")
            if not _IDLE_SELECTOR.search(selector):
                steps = _steps(selector)
                kinds = [name[0] for names, _ in steps for name in names - {"*"}]
                rank = kinds.count("#"), kinds.count(".") + kinds.count(":"), len(kinds), self._count
                rarest = min(steps[0][0], key=lambda name: (name == "*", name))
                self._rules.setdefault(rarest, []).append(_Rule(steps, rank, normal, important))


def _names(element: Element) -> set[str]:
    """Return the simple selectors that match an element: its tag, id, classes and so on."""
    classes = (f".{name}" for name in element.attributes.get("class", "").split())
    root = [":root"] if element.parent is None else []
    return {"*", element.tag, f"#{element.attributes.get('id', '')}", *classes, *root}


def _steps(selector: str) -> tuple[tuple[frozenset[str], bool], ...]:
    """Parse a selector into the steps of a `_Rule`, or refuse one that is not supported."""
    steps, direct = [], False
    parts = selector.replace(">", " > ").split()
    understood = len(selector) < 1000 and all(part == ">" or re.fullmatch(_COMPOUND, part) for part in parts)
    if not understood or not set(parts) - {">"}:
        raise InputError(f"the style selector '{selector.strip()[:40]}' is not supported. {_REMEDY}")
    for part in parts:
        if part != ">":
            names = (name if name[0] in ".#" else name.lower() for name in re.findall(r"[.#:]?[\w-]+", part))
            steps.append((frozenset({"*", *names}), direct))
        direct = part == ">"
    return tuple(reversed(steps))


def _without_comments(text: str) -> str:
    return re.sub(r"/\*.*?(\*/|\Z)", " ", text, flags=re.S)


def _declarations(body: str) -> tuple[Style, Style]:
    """Return a rule's normal and its important declarations, of properties that change the picture."""
    normal: Style = {}
    important: Style = {}
    for declaration in body.split(";"):
        name, _, rest = declaration.partition(":")
        value, marked, _ = rest.partition("!")
        name = name.strip().lower()
        if name in ("rotate", "scale", "translate"):
            raise InputError(f"the style property '{name}' is not supported. Write it as a transform.")
        for longhand in _SHORTHANDS.get(name, (name,)):
            if longhand in _INITIAL:
                (important if marked else normal)[longhand] = value.strip()
    return normal, important
