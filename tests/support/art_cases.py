"""Small SVG files of each kind that makers bring, and a second opinion on what they show."""

import io
import subprocess

import numpy as np
import outside
import shapely
from PIL import Image

PAGE = 'viewBox="0 0 100 100"'
FLAG = "M20 10H80L60 30L80 50H30V90H20Z"  # alike in no mirror and no turn
CLIP = '<clipPath id="c"><circle cx="30" cy="30" r="20"/></clipPath>'


def svg(body, page=PAGE):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {page}>\n{body}\n</svg>\n"


def flag(attributes=""):
    return f'<path d="{FLAG}" {attributes}/>'


def stroked(shapes, attributes=""):
    return svg(f'<g fill="none" stroke="#111" stroke-width="8" {attributes}>{shapes}</g>')


def clipped(shapes, attributes=""):
    return svg(f'<clipPath id="c" {attributes}>{shapes}</clipPath>' + flag('clip-path="url(#c)"'))


def masked(shapes, attributes=""):
    return svg(f'<mask id="m" {attributes}>{shapes}</mask>' + flag('mask="url(#m)"'))


def in_units(unit):
    box = '<rect x="{0}{u}" y="{0}{u}" width="{1}{u}" height="{2}{u}"/>'
    line = f'<line x1="40" y1="40" x2="300" y2="250" stroke="black" stroke-width="9{unit}"/>'
    return svg(box.format(5, 70, 20, u=unit) + line, f'width="400{unit}" height="300{unit}"')


ZIGZAG = '<polyline points="15,80 35,20 55,70 85,45"/>'
STAR = "M50 5L77 92L6 38H94L23 92Z"

# The rows of the table of cases, which are also built into dice.
HEADLINE = {
    "strokes-only": stroked(ZIGZAG + '<circle cx="72" cy="18" r="10"/>', 'stroke-linejoin="round"'),
    "transforms": svg(
        f'<g transform="translate(50,5) rotate(25)"><g transform="scale(.7 .8) skewX(-12)">{flag()}</g></g>'
        '<rect width="9" height="22" transform="matrix(1 .2 -.3 1 16 8) rotate(10 4 4)"/>'
    ),
    "css-class": svg(
        "<defs><style>.line{fill:none;stroke:#231f20;stroke-width:9px}.off{display:none}</style></defs>"
        '<path class="line" d="M15 15H80V50H40V90"/><rect class="off" width="90" height="90"/>'
    ),
    "px": in_units("px"),
    "pt": in_units("pt"),
    "mm": in_units("mm"),
}

DRAWN = HEADLINE | {
    "nonzero": svg(f'<path d="{STAR}"/>'),
    "even-odd": svg(f'<g fill-rule="evenodd"><path d="{STAR}"/></g>'),
    "curves": svg(
        '<path d="M10 50C10 10 40 5 50 30S90 20 90 50Q90 70 70 70T40 90q-10-20-20-10s-9-9-10-30z"/>'
    ),
    "smooth-after-unlike": svg('<path d="M10 50Q30 0 50 40S90 10 90 60T30 90z"/>'),
    "arcs": svg(
        '<path d="M20 50a20 12 30 1135-20A9 9 0 0 0 85 60 25 25 0 0 1 50 85a0 0 0 0 0-9-9 14 9 0 1 0-9-9z"/>'
    ),
    "terse-numbers": svg('<path d="m1e1 10 60.5.5-5e0 3E1H40v40h-30zl5-8 20 0z"/>'),
    "shapes": svg(
        '<rect x="5" y="5" width="50" height="30" rx="12"/><ellipse cx="70%" cy="60" rx="20" ry="9"/>'
        '<polygon points="5,95 30,50 45,90"/><rect x="65" y="5" width="30" height="30" rx="40" ry="6"/>'
    ),
    "square-bevel": stroked(ZIGZAG, 'stroke-linecap="square" stroke-linejoin="bevel"'),
    "mitre": stroked(ZIGZAG),
    "mitre-limit": stroked(ZIGZAG, 'stroke-miterlimit="1.5"'),
    "round-dot": stroked(ZIGZAG + '<path d="M80 85h0M80 15h.01"/>', 'stroke-linecap="round"'),
    "dashes": stroked('<circle cx="50" cy="50" r="35"/>', 'stroke-dasharray="30 8 12" stroke-dashoffset="7"'),
    "dotted": stroked(ZIGZAG, 'stroke-dasharray="0,14" stroke-linecap="round"'),
    "stretched-stroke": stroked('<circle cx="18" cy="50" r="10" transform="scale(3 1)"/>'),
    "tiny-units": svg(
        '<path d="M.02 .08C0 0 .1 0 .07 .06" fill="none" stroke="red" stroke-width=".01"/>',
        'viewBox="0 0 .1 .1"',
    ),
    "far-from-origin": svg(
        '<path d="M1000020 80c0-90 90-70 50-10" fill="none" stroke="red" stroke-width="9"/>',
        'viewBox="1000000 0 100 100"',
    ),
    "stretched-page": svg(flag(), f'{PAGE} width="300" height="100" preserveAspectRatio="none"'),
    "clones": svg(
        '<defs><path id="p" d="M0 0H30L0 20Z"/><symbol id="s" viewBox="0 0 10 10">'
        '<circle cx="5" cy="5" r="5"/></symbol></defs><use xlink:href="#p" x="5" y="5"/>'
        '<use href="#p" x="9" transform="rotate(40)" y="9"/>'
        '<use href="#s" x="50" y="50" width="40" height="30" fill="navy"/>'
    ),
    "inner-svg": svg(
        f'<svg x="40" width="60" height="40" {PAGE}>{flag()}</svg><circle cx="20" cy="70" r="15"/>'
    ),
    "cascade": svg(
        "<style><![CDATA[/* } */ @font-face{font-family:x} path{fill:none} g>.a,#b{fill:#000}"
        " g .a.c{fill:none!important} a:hover{fill:red}"
        " @media (prefers-color-scheme:dark){*{fill:#fff}}]]></style>"
        '<g><path class="a" d="M5 5h40v20z"/><path class="c a" style="fill:red" d="M5 35h40v20z"/></g>'
        '<path class="a" fill="red" d="M55 5h40v20z"/><path id="b" d="M55 65h40v30z"/>'
        '<path style="fill:currentColor;color:rgb(0 0 40%)" d="M5 65h30v20z"/>'
    ),
    "hidden": svg(
        flag() + '<g display="none"><text>x</text><image/></g><circle r="60" opacity="0"/><text> </text>'
        '<g visibility="hidden"><circle r="50"/><circle cx="70" cy="80" r="9" visibility="visible"/></g>'
        f'<circle r="40" fill="transparent"/><circle r="40" fill-opacity="0"/><defs>{CLIP}</defs>'
    ),
    "crescent": svg('<circle cx="50" cy="50" r="40"/><circle cx="68" cy="42" r="34" fill="#FFF"/>'),
    "ink-on-white-on-ink": svg(
        '<rect x="5" y="5" width="90" height="70"/><circle cx="40" cy="40" r="28" fill="white"/>'
        '<circle cx="45" cy="45" r="12" fill="red"/>'
    ),
    "white-fill-dark-stroke": svg(flag('fill="white" stroke="black" stroke-width="6"')),
    "stroke-under-fill": svg(flag('fill="white" stroke="black" stroke-width="12" paint-order="stroke"')),
    "two-colours": svg(flag('fill="crimson" stroke="black" stroke-width="4"')),
    "white-backdrop": svg('<rect width="100%" height="100%" fill="#fefefe"/>' + flag()),
    "over-the-edge": svg('<circle cx="80" cy="30" r="45"/><circle cx="-50" cy="30" r="20"/>'),
    "dark-gradient": svg(
        '<linearGradient id="a"><stop stop-color="navy"/><stop offset="1"/></linearGradient>'
        '<radialGradient id="b" href="#a"/>' + flag('fill="url(#b)"')
    ),
    "page-sized-clip": svg(
        f'<g clip-path="url(#f)">{flag()}</g><clipPath id="f"><rect width="100" height="100"/></clipPath>'
    ),
    "clip": clipped(
        '<circle cx="30" cy="30" r="25" fill="none" opacity="0"/><rect y="70" width="99" height="9"/>'
    ),
    "clip-of-the-box": clipped('<circle cx=".3" cy=".3" r=".4"/>', 'clipPathUnits="objectBoundingBox"'),
    "clip-turned": clipped('<rect width="40" height="60" transform="skewX(9)"/>', 'transform="rotate(-20)"'),
    "clip-rule": clipped(f'<path d="{STAR}"/>', 'clip-rule="evenodd"'),
    "clip-of-a-clone": clipped('<use href="#d" x="20"/></clipPath><clipPath><circle id="d" cy="30" r="30"/>'),
    "clips-within-clips": svg(
        f'{CLIP}<clipPath id="d"><rect width="99" height="40"/></clipPath>'
        '<clipPath id="e"><rect x="23" width="70" height="99"/></clipPath>'
        f"""<g clip-path="url(#e)" transform="rotate(9)"><g clip-path="url(#c)">"""
        f"""{flag('clip-path="url(#d)"')}</g></g>"""
    ),
    "clipped-clone": svg(
        f'<defs>{CLIP}<g id="f">{flag()}</g></defs><use href="#f" x="9" clip-path="url(#c)"/>'
    ),
    "clipped-white": svg(CLIP + flag() + '<rect width="99" height="30" fill="#fff" clip-path="url(#c)"/>'),
    "box-of-a-group": svg(
        '<clipPath id="c" clipPathUnits="objectBoundingBox"><path d="M0 0H1L0 1z"/></clipPath>'
        f'<g clip-path="url(#c)" transform="scale(.9 .6)">{flag()}<circle cx="9" cy="9" r="9"/></g>'
    ),
    "inner-frame": svg(f'<svg width="50" height="60">{flag()}</svg>'),
    "mask": masked(
        '<rect width="99" height="70" fill="#fff"/><circle cx="45" cy="30" r="14"/>'
        '<path d="M0 30H99" stroke="#fff" stroke-width="6"/>'
    ),
    "mask-region": masked(
        '<rect width="1" height=".7" fill="white"/>', 'maskContentUnits="objectBoundingBox" width="70%"'
    ),
    "illustrator": '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" '
    '"svg11.dtd">\n'
    + svg(
        f'<switch><foreignObject requiredExtensions="urn:x" width="1" height="1"/><g>{flag()}</g></switch>'
    ),
    "inkscape": svg(
        '<e:namedview xmlns:e="urn:editor"><e:grid/></e:namedview><metadata><title>x</title></metadata>'
        + flag('style="fill:#000000;marker:none;filter:none;mix-blend-mode:normal;stroke:none"')
    ),
}


def rendered_ink(path, pixels=1600):
    """The inked pixels of rsvg-convert's rendering on white, cut down to their bounds."""
    command = [outside.program("rsvg-convert"), "--background-color=white", f"--width={pixels}", "-a", path]
    picture = Image.open(io.BytesIO(subprocess.run(command, check=True, capture_output=True).stdout))
    ink = np.asarray(picture.convert("RGB")).min(axis=2) < 135
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def overlap(figure, ink):
    """Intersection over union of a figure (Y up) and pixels, scaled alike on both axes and centred."""
    left, bottom, right, top = figure.bounds
    pixel = max(right - left, top - bottom) / max(ink.shape)
    padded = np.pad(ink, 40)
    rows, columns = (np.arange(size)[::3] - (size - 1) / 2 for size in padded.shape)
    x, y = np.meshgrid((left + right) / 2 + columns * pixel, (bottom + top) / 2 - rows * pixel)
    shapely.prepare(figure)
    inside, shown = shapely.contains_xy(figure, x, y), padded[::3, ::3]
    return (inside & shown).sum() / (inside | shown).sum()
