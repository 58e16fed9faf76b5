"""SVG artwork is read as rsvg-convert draws it, or refused with the way to convert it."""

import gzip

import numpy as np
import pytest
import shapely
import trimesh
from art_cases import DRAWN, FLAG, HEADLINE, clipped, flag, masked, overlap, rendered_ink, stroked, svg
from sweeps import long_unless, one_in

from fab._base.errors import InputError
from fab._marking.svg.svg_art import read_svg
from fab._outline.contours import straight
from fab._outline.outline import Outline

FLAG_CORNERS = [(20, -10), (80, -10), (60, -30), (80, -50), (30, -50), (30, -90), (20, -90)]
FADE = '<linearGradient id="g"><stop/><stop offset="1" stop-color="white"/></linearGradient>'

HEADLINE_REFUSED = {
    "text": (svg(flag() + '<text x="5" y="50"><tspan>Hi</tspan></text>'), "Object to Path"),
    "soft-mask": (masked('<rect width="90" height="90" fill="grey"/>'), "soft mask"),
    "bitmap": (svg(flag() + '<image width="9" height="9" href="photo.png"/>'), "Trace Bitmap"),
}
REFUSED = HEADLINE_REFUSED | {
    "flowed-text": (svg("<flowRoot><flowPara>Hi</flowPara></flowRoot>"), "Object to Path"),
    "html": (svg('<foreignObject width="9" height="9"/>'), "Object to Path"),
    "cloned-text": (svg('<defs><text id="t">Hi</text></defs><use href="#t"/>'), "Object to Path"),
    "fading-mask": (masked(FADE + '<rect width="90" height="90" fill="url(#g)"/>'), "soft mask"),
    "see-through-mask": (masked('<rect width="90" height="90" fill="#fff" opacity=".5"/>'), "soft mask"),
    "empty-mask": (masked(""), "nothing to engrave"),
    "clip-beside-the-art": (clipped('<circle cx="80" cy="80" r="9"/>'), "nothing to engrave"),
    "clip-of-text": (clipped("<text>Hi</text>"), "Object to Path"),
    "clip-of-a-group": (clipped('<g><circle r="50"/></g>'), "Ungroup"),
    "clip-on-itself": (clipped('<circle r="50" clip-path="url(#c)"/>'), "used on itself"),
    "clip-as-a-style": (svg(flag('style="clip-path:circle(40%)"')), "circle(40%)"),
    "filter": (svg(flag('filter="blur(2px)"')), "Remove Filters"),
    "blend": (svg(flag('style="mix-blend-mode:difference"')), "blend mode"),
    "marker": (stroked(flag('marker-end="url(#m)"')), "Stroke to Path"),
    "pattern": (svg('<pattern id="p"/>' + flag('fill="url(#p)"')), "<pattern>"),
    "fade": (svg(FADE + flag('fill="url(#g)"')), "fades"),
    "animation": (svg(f'<g>{flag()}<set attributeName="fill" to="red"/></g>'), "animated"),
    "unknown-element": (svg(flag() + "<star/>"), "<star>"),
    "other-file": (svg('<use href="other.svg#a"/>'), "never fetched"),
    "other-sheet": (svg("<style>@import 'other.css';</style>" + flag()), "never fetched"),
    "linked-sheet": ('<?xml-stylesheet href="other.css"?>' + svg(flag()), "never fetched"),
    "entity": ('<!DOCTYPE svg [<!ENTITY a "b"><!ENTITY c "&a;">]>' + svg(flag()), "never expanded"),
    "file-entity": ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]>' + svg("<g>&a;</g>"), "never expanded"),
    "undeclared-entity": ('<!DOCTYPE svg SYSTEM "svg.dtd">' + svg(flag('style="&st0;"')), "never expanded"),
    "missing-clone": (svg('<use href="#gone"/>'), "'#gone'"),
    "selector": (svg("<style>path:first-child{fill:none}</style>" + flag()), "first-child"),
    "media": (svg("<style>@media (min-width:9px){path{fill:none}}</style>" + flag()), "@media"),
    "path-data": (svg('<path d="M0 0H50V50 oops L0 90z"/>'), "line 2, <path>: 'oops"),
    "short-path-data": (svg('<path d="M0 0H50V50L9"/>'), "path data"),
    "odd-points": (svg('<polygon points="0,0 50,0 50"/>'), "pairs"),
    "decimal-comma": (svg('<circle cx="50" cy="50" r="4,5"/>'), "'4,5'"),
    "colour": (svg(flag('fill="whiet"')), "'whiet'"),
    "transform": (svg(flag('transform="rotate(1 2)"')), "rotate(1 2)"),
    "huge-number": (svg('<circle r="1e999"/>'), "sensible size"),
    "view-box": (svg(flag(), 'viewBox="0 0 0 9"'), "viewBox"),
    "empty": (svg(""), "nothing to engrave"),
    "unstroked-line": (svg('<line x2="50" y2="50"/>'), "nothing to engrave"),
    "all-erased": (svg(flag() + '<circle r="500" fill="white"/>'), "nothing to engrave"),
    "off-the-page": (svg('<circle cx="500" r="9"/>'), "Resize Page"),
    "cut-short": (svg(flag())[:-9], "not sound SVG"),
    "no-bytes": ("", "is empty"),
    "web-page": ("<html><body/></html>", "not an SVG"),
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="art.svg"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def figure(path):
    return Outline.of_drawing(read_svg(path).drawing).polygon


def assert_is_flag(found):
    expected = shapely.Polygon((np.array(FLAG_CORNERS) - (50, -50)) * (found.bounds[3] / 40))
    assert found.symmetric_difference(expected).area < 1e-6 * expected.area


@pytest.mark.parametrize("name", one_in(2, DRAWN))
def test_art_is_read_as_it_is_rendered(name, save):
    path = save(DRAWN[name])
    has_thin_lines = name in ("px", "pt", "even-odd")
    assert overlap(figure(path), rendered_ink(path, 1600 if has_thin_lines else 800)) > 0.985


def test_the_comparison_tells_a_mirror_image(save):
    path = save(svg(flag()))
    assert overlap(figure(path), rendered_ink(path)[::-1]) < 0.5


@pytest.mark.parametrize("name", long_unless(lambda name: name == "transforms", HEADLINE))
def test_art_is_engraved_as_drawn(name, save, cli):
    path = save(HEADLINE[name])
    run = cli("build", "d6", "--labels", "1,2,3,4,5,art.svg", "--json")
    assert run.status == 0, run.err
    die = run.json["dice"][0]
    six = next(outcome for outcome in die["outcomes"] if outcome["value"] == 6)
    mesh = trimesh.load(die["files"]["stl"][0])
    assert mesh.is_watertight
    top, up = np.array(six["top"]), np.array(six["text_up"])
    corners = mesh.triangles @ np.array([np.cross(up, top), up, top]).T
    floor = corners[np.abs(corners[..., 2] - (8 - six["depth_mm"])).max(axis=1) < 1e-4]
    engraved = shapely.union_all(shapely.polygons(floor[..., :2]))
    assert overlap(engraved, rendered_ink(path)) > 0.975


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_engraved_is_refused(name, save):
    text, advice = REFUSED[name]
    with pytest.raises(InputError) as caught:
        read_svg(save(text))
    assert "art.svg" in str(caught.value)
    assert advice in str(caught.value)


@pytest.mark.parametrize("name", HEADLINE_REFUSED)
def test_the_command_says_how_to_convert(name, save, cli, tmp_path):
    text, advice = REFUSED[name]
    save(text)
    run = cli("build", "d6", "--labels", "1,2,3,4,5,art.svg")
    assert run.status == 2
    assert advice in " ".join(run.err.split())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("data", "cause"), [(gzip.compress(b"<svg/>", mtime=0), "compressed"), (b"%PDF-1.5", "PDF")]
)
def test_other_formats_are_named(data, cause, save):
    with pytest.raises(InputError, match=cause):
        read_svg(save(data))


PLAIN = '<?xml version="1.0" encoding="UTF-8"?>\n' + svg("<title>Würfel</title>\n" + flag())
SAME_FLAG = {
    "plain": PLAIN,
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16-be-without-bom": PLAIN.encode("utf-16-be"),
    "latin-1": PLAIN.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "blank-lines-first": "\n\n " + PLAIN,
    "capitals-without-namespace": f'<SVG VIEWBOX="0 0 100 100"><PATH FILL=" BLACK " D="{FLAG}"/></SVG>',
    "named-namespace": '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st "fill:#000">]>'
    + f'<svg xmlns="&ns;"><path style="&st;" d="{FLAG}"/></svg>',
    "no-page": svg(flag(), ""),
    "sized-in-ems": svg(flag(), 'width="1em" height="1em" viewBox="0,0,100,100"'),
    "all-white": svg(flag('fill="#fff"')),
    "white-on-white": svg('<rect width="100" height="100" fill="white"/>' + flag('fill="white"')),
    "highlight": svg(flag() + '<circle cx="40" cy="30" r="9" fill="white" opacity=".3"/>'),
    "root-size-from-css": svg(
        flag(), 'viewBox="0 0 100 100" style="width:max-content;height:calc(1em + 2px)"'
    ),
}


@pytest.mark.parametrize("name", SAME_FLAG)
def test_every_way_to_save_it_gives_the_same_figure(name, save):
    assert_is_flag(figure(save(SAME_FLAG[name], "drapeau é 旗.svg")))


def test_a_non_scaling_stroke_keeps_its_width(save):
    line = '<path d="M2 2H18" transform="scale(5)" vector-effect="non-scaling-stroke"/>'
    left, bottom, right, top = figure(save(stroked(line))).bounds
    assert (right - left) / (top - bottom) == pytest.approx(80 / 8, rel=1e-4)


def test_curves_stay_curves_and_bounds_leave_out_what_is_erased(save):
    drawing = read_svg(
        save(svg('<circle cx="50" cy="50" r="40"/><path d="M50 0h50v100H50z" fill="#fff"/>'))
    ).drawing
    (contour,) = drawing.layers[0].contours
    assert len(contour) < 10
    assert (~straight(contour)).sum() >= 4
    left, bottom, right, top = drawing.bounds
    assert (right - left) / (top - bottom) == pytest.approx(0.5, rel=1e-3)


BROWN = '<polygon fill="#640" points="58,64 15,39 23,46 81,32"/>'
RED = '<polygon fill="#c00" points="49,78 90,33 37,76 38,43"/>'
LINE = '<polyline fill="none" stroke="#111" stroke-width="8" points="61,26 90,38 77,73 15,45"/>'
SHARED_EDGES = {
    "copies on copies": BROWN + LINE + LINE + RED + BROWN + LINE,
    "slivers of colour": '<polygon fill="#111" points="22,32 34,16 23,86 79,55"/>'
    '<circle cx="52" cy="68" r="20" fill="#111"/><polygon fill="#111" points="56,51 63,84 18,30 48,83"/>'
    '<polygon fill="#c00" points="73,66 30,60 20,60 34,57"/>',
}


@pytest.mark.parametrize("name", SHARED_EDGES)
def test_shapes_whose_edges_all_but_coincide_are_read(name, save):
    path = save(svg(SHARED_EDGES[name]))
    assert overlap(figure(path), rendered_ink(path, 800)) > 0.85  # the rest is left standing between colours
