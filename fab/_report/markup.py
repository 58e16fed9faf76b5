"""The parts that the report, the casting sheet and the page of layouts share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import resources

import htpy as h
from markupsafe import Markup

from fab._base.wording import as_flag, capitalised, spelt
from fab._export.markup import encoded, file_link

# The page may load nothing, whatever a label or a file name holds.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


def package_code(name: str) -> Markup:
    """Return a style sheet or a script of this package, marked so that it is not escaped."""
    return Markup("\n" + resources.files("fab._report").joinpath(name).read_text(encoding="utf-8"))


def document(title: str, content: h.Node, scripts: Sequence[str] = ()) -> Iterator[bytes]:
    """Return a self-contained page as UTF-8, in pieces. `scripts` names files of this package."""
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.link(rel="icon", href="data:,"),
        h.title[title],
        h.style[package_code("page.css")],
    ]
    script = h.script[map(package_code, scripts)] if scripts else None
    return encoded(h.html(lang="en")[head, h.body[h.main[content], script]])


def note(text: h.Node) -> h.Element:
    """Return a paragraph in small print."""
    return h.p(class_="note")[text]


def with_options(wording: str, titles: Mapping[str, str] | None = None) -> list[h.Node]:
    """Return a message that starts with a capital, with its options and any `commands` set as code. An
    option that is among the `titles` is followed by that name of its field in the studio.
    """

    def as_code(key: str, value: str) -> str:
        field = f" (\u201c{titles[key]}\u201d in the studio)" if titles and key in titles else ""
        return f"`{as_flag(key, value).strip('`')}`{field}"

    text = spelt(capitalised(wording), as_code)
    return [h.code[piece] if place % 2 else piece for place, piece in enumerate(text.split("`"))]


def badge(kind: str, text: str) -> h.Element:
    """Return a few words on a coloured ground. Their `kind`, a verdict or a severity, picks the colour."""
    return h.span(class_=["badge", kind])[text]


def file_list(paths: Sequence[str]) -> h.Element | None:
    """Return a list of links to files beside the page, or None if there are none."""
    return bullets([file_link(path) for path in paths])


def bullets(items: Sequence[h.Node]) -> h.Element | None:
    """Return a list, or None if there are no items."""
    return h.ul[(h.li[item] for item in items)] if items else None


def card(heading: str, content: h.Node, css_class: str = "") -> h.Element | None:
    """Return a box with a heading, or None if there is no content."""
    return h.div(class_=["card", css_class])[h.h3[heading], content] if content else None


def table(headings: Sequence[str], rows: Iterable[Sequence[h.Node]], css_class: str = "") -> h.Element:
    """Return a table of these rows of cells. With no headings, it has no head."""
    head = h.thead[h.tr[(h.th[heading] for heading in headings)]] if headings else None
    return h.table(class_=css_class)[head, h.tbody[(h.tr[(h.td[cell] for cell in row)] for row in rows)]]


def inline_svg(width: float, height: float, description: str, content: h.Node) -> h.Element:
    """Return a picture for within a page. A screen reader says `description` in its place."""
    return h.svg(viewBox=f"0 0 {width:g} {height:g}", role="img", aria_label=description)[content]
