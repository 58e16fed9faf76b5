"""Shadows, gradients and lines round the page are not cut, and white parts on a clear ground are."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from shapely import affinity
from sweeps import long

from fab._marking.pictures import read_picture
from fab._outline.outline import Outline

CASES = Path(__file__).parent / "cases"
TURNS = np.arange(10) * np.pi / 5
STAR = shapely.Polygon(50 + np.c_[np.sin(TURNS), -np.cos(TURNS)] * np.tile([36, 16], 5)[:, None])
RING = shapely.Point(50, 50).buffer(34) - shapely.Point(50, 50).buffer(20)
LEFT, RIGHT = shapely.box(8, 30, 44, 70), shapely.Point(72, 50).buffer(20)
CLEAR = (0, 0, 0, 0)


def mask(shape, side):
    large = Image.new("L", (4 * side, 4 * side))
    for ring, level in [(shape.exterior, 255), *((hole, 0) for hole in shape.interiors)]:
        ImageDraw.Draw(large).polygon((np.array(ring.coords) * side / 25).ravel().tolist(), level)
    return large.reduce(4)


def fill(paint, side):
    """A colour, or a list of colours that blend from the top left to the bottom right."""
    if not isinstance(paint, list):
        return Image.new("RGBA", (side, side), paint)
    stops = np.array([Image.new("RGBA", (1, 1), colour).getpixel((0, 0)) for colour in paint])
    along = np.indices((side, side)).sum(axis=0) / (2 * side)
    channels = [np.interp(along, np.linspace(0.25, 0.75, len(stops)), channel) for channel in stops.T]
    return Image.fromarray(np.dstack(channels).round().astype(np.uint8))


def picture(side, ground, *layers):
    """Each layer is a paint and a shape or a mask."""
    page = fill(ground, side)
    for paint, shape in layers:
        layer = fill(paint, side)
        cover = shape if isinstance(shape, Image.Image) else mask(shape, side)
        layer.putalpha(ImageChops.multiply(cover, layer.getchannel("A")))
        page.alpha_composite(layer)
    return page


def shadowed(side, ground, paint, shape=STAR, blur=0.02, shift=6, shade=(0, 0, 0, 170)):
    shadow = mask(affinity.translate(shape, shift, shift), side).filter(ImageFilter.GaussianBlur(blur * side))
    return picture(side, ground, (shade, shadow), (paint, shape))


def lined(side, ground, paint, line, width, inset=0, radius=0):
    page = picture(side, ground, (paint, STAR))
    box = (inset, inset, side - 1 - inset, side - 1 - inset)
    ImageDraw.Draw(page).rounded_rectangle(box, radius, outline=line, width=width)
    return page


PICTURES = {
    "soft shadow": (lambda side: shadowed(side, CLEAR, "gold"), STAR),
    "soft shadow of black": (lambda side: shadowed(side, CLEAR, "black"), STAR),
    "soft shadow of white": (lambda side: shadowed(side, CLEAR, "white"), STAR),
    "soft shadow on white": (lambda side: shadowed(side, "white", "red"), STAR),
    "soft shadow of black on white": (lambda side: shadowed(side, "white", "black"), STAR),
    "soft shadow on blue": (lambda side: shadowed(side, "skyblue", "maroon"), STAR),
    "shadow in a hole": (lambda side: shadowed(side, CLEAR, "red", RING), RING),
    "shadow in a hole on white": (lambda side: shadowed(side, "white", "red", RING), RING),
    "sharp shadow": (lambda side: shadowed(side, CLEAR, "black", blur=0), STAR),
    "nearly sharp shadow": (lambda side: shadowed(side, CLEAR, "teal", blur=0.004, shift=3), STAR),
    "glow": (lambda side: shadowed(side, CLEAR, "navy", RING, 0.04, 0, "red"), RING),
    "gradient": (lambda side: picture(side, CLEAR, (["blue", "red", "orange"], RING)), RING),
    "rainbow on white": (lambda side: picture(side, "white", (["red", "gold", "green", "blue"], STAR)), STAR),
    "black to pale": (lambda side: picture(side, "white", (["black", "#ccc"], RING)), RING),
    "navy to white": (lambda side: picture(side, CLEAR, (["navy", "white"], RING)), RING),
    "gradient and shadow": (lambda side: shadowed(side, CLEAR, ["blue", "orange"]), STAR),
    "gradient ground": (lambda side: picture(side, ["navy", "crimson"], ("white", STAR)), STAR),
    "pale gradient ground": (lambda side: picture(side, ["white", "#888"], ("black", RING)), RING),
    "grey line": (lambda side: lined(side, "white", "black", "#999", 2), STAR),
    "see-through line": (lambda side: lined(side, CLEAR, "red", (0, 0, 0, 110), 2), STAR),
    "line round white art": (lambda side: lined(side, CLEAR, "white", (0, 0, 0, 110), 2), STAR),
    "black hairline": (lambda side: lined(side, "white", "green", "black", 1), STAR),
    "rounded line": (lambda side: lined(side, "white", "black", "#89a", 2, 3, side // 20), STAR),
    "line on a dark page": (lambda side: lined(side, "#222", "white", "#888", 2), STAR),
    "white beside red": (lambda side: picture(side, CLEAR, ("white", LEFT), ("red", RIGHT)), LEFT | RIGHT),
    "ivory beside black": (
        lambda side: picture(side, CLEAR, ("black", LEFT), ("ivory", RIGHT)),
        LEFT | RIGHT,
    ),
    "white outline": (lambda side: picture(side, CLEAR, ("white", STAR.buffer(5)), ("red", STAR)), STAR),
    "white badge": (
        lambda side: picture(side, CLEAR, ("white", RING.convex_hull.buffer(12)), ("red", STAR)),
        STAR,
    ),
}


def traced(path):
    drawing, notes = read_picture(path)
    return Outline.of_drawing(drawing), [note.code for note in notes]


def saved(page, kind, folder):
    """As a JPEG, a picture loses its clear ground."""
    flat = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page).convert("RGB")
    (flat if kind == "jpeg" else page).save(path := folder / f"art.{kind}", quality=88)
    return path


def mismatch(found, drawn):
    """The share of `drawn` by which `found` differs from it, once it has the same size and place."""
    scale = np.sqrt(drawn.envelope.area / found.envelope.area)
    found = affinity.scale(found, scale, -scale)
    found = affinity.translate(
        found, *np.subtract(drawn.envelope.centroid.coords[0], found.envelope.centroid.coords[0])
    )
    return found.symmetric_difference(drawn).area / drawn.area


@pytest.mark.parametrize("name", PICTURES)
@pytest.mark.parametrize(("side", "kind"), [(160, "png"), long(300, "webp"), long(300, "jpeg")])
def test_only_the_art_is_cut(tmp_path, name, side, kind):
    draw, shape = PICTURES[name]
    page = draw(side)
    if kind == "jpeg" and page.getpixel((side // 2, 4))[3] < 255:
        kind = "png"
    outline, _ = traced(saved(page, kind, tmp_path))
    assert len(shapely.get_parts(outline.polygon)) == len(shapely.get_parts(shape))
    assert mismatch(outline.polygon, shape) < 0.07


@pytest.mark.parametrize("name", ["soft shadow on white", "rainbow on white", "grey line"])
def test_only_the_art_is_cut_of_a_jpeg(tmp_path, name):
    draw, shape = PICTURES[name]
    assert mismatch(traced(saved(draw(300), "jpeg", tmp_path))[0].polygon, shape) < 0.07


@pytest.mark.parametrize(
    ("name", "form", "corners", "note"),
    [
        ("faint-border-star.png", (1, 0), 10, "art-page-line"),
        ("drop-shadow-star.png", (1, 0), 10, "art-shading-dropped"),
        ("gradient-hexagon.png", (1, 0), 6, "art-shading-dropped"),
        ("white-beside-colour.png", (2, 1), None, "art-white-cut"),
    ],
)
def test_pictures_as_people_find_them(name, form, corners, note):
    outline, notes = traced(CASES / name)
    assert (outline.topology, note in notes) == (form, True)
    if corners:
        assert len(outline.polygon.simplify(0.3).convex_hull.exterior.coords) - 1 == {10: 5, 6: 6}[corners]


def test_a_bold_frame_and_a_see_through_part_are_art(tmp_path):
    assert traced(saved(lined(200, "white", "black", "black", 4), "png", tmp_path))[0].topology == (2, 1)
    two_tone = picture(200, CLEAR, ("black", LEFT), ((0, 0, 0, 150), RIGHT))
    assert traced(saved(two_tone, "png", tmp_path))[0].topology == (2, 0)


def test_details_on_a_gradient_still_stand(tmp_path):
    page = picture(300, CLEAR, (["blue", "red"], RING.convex_hull.buffer(10)), ("gold", STAR))
    assert traced(saved(page, "png", tmp_path))[0].topology == (1, 1)
