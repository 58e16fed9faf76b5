"""PNG and JPEG pictures are traced to the figure that they show, however they were saved."""

import io
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from shapely import affinity

import fab
from fab._marking.pictures import read_picture
from fab._outline.contours import straight
from fab._outline.outline import Outline

RING = Path(__file__).parent / "cases/ring.png"
CORNERS = np.array([(20, 10), (80, 10), (60, 30), (80, 50), (30, 50), (30, 90), (20, 90)])
CHANCE = np.random.default_rng(0)


def many_scans():
    data = saved(FLAG, "JPEG", progressive=True)
    return data[:-2] + data[data.rfind(b"\xff\xda") : -2] * 100 + data[-2:]


def flag(side=200):
    large = Image.new("L", (1600, 1600), 255)
    ImageDraw.Draw(large).polygon((16 * CORNERS).ravel().tolist(), 0)
    return large.resize((side, side), Image.Resampling.BOX)


def saved(picture, kind="PNG", **how):
    picture.save(file := io.BytesIO(), kind, **how)
    return file.getvalue()


def on_clear(colour):
    picture = Image.new("RGBA", FLAG.size, colour)
    picture.putalpha(ImageOps.invert(FLAG))
    return picture


def greys(levels):
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(FLAG.rotate(90), "JPEG", exif=exif)


FLAG = flag()
LEVELS = np.asarray(FLAG, dtype=float)
SQUARES = np.indices(LEVELS.shape) // 10
SAME_FLAG = {
    "grey": lambda: saved(FLAG),
    "one-bit": lambda: saved(FLAG.convert("1", dither=Image.Dither.NONE)),
    "palette-with-clear": lambda: saved(on_clear("navy").quantize(8)),
    "sixteen-bit": lambda: saved(Image.fromarray((LEVELS * 200 + 5000).astype(np.uint16))),
    "black-on-clear": lambda: saved(on_clear("black")),
    "white-on-clear": lambda: saved(on_clear("white")),
    "yellow": lambda: saved(ImageOps.colorize(FLAG, "yellow", "white")),
    "light-on-dark": lambda: saved(ImageOps.invert(FLAG)),
    "on-a-chequerboard": lambda: saved(greys(LEVELS * np.where(SQUARES.sum(axis=0) % 2, 0.8, 1))),
    "rough-jpeg": lambda: saved(FLAG, "JPEG", quality=25),
    "cmyk": lambda: saved(FLAG.convert("CMYK"), "JPEG"),
    "turned-by-the-camera": turned,
    "grainy": lambda: saved(greys(LEVELS * 0.7 + 40 + CHANCE.normal(0, 20, LEVELS.shape))),
    "blurred": lambda: saved(flag(400).filter(ImageFilter.GaussianBlur(2))),
    "small": lambda: saved(flag(70)),
    "on-a-large-page": lambda: saved(ImageOps.expand(FLAG, 700, 255)),
}
REFUSED = {
    "blank": (lambda: saved(Image.new("L", (50, 50), 255)), "nothing to engrave"),
    "clear": (lambda: saved(Image.new("RGBA", (50, 50))), "nothing to engrave"),
    "one-pixel": (lambda: saved(Image.new("L", (1, 1))), "only 1 by 1 pixels"),
    "too-many-pixels": (lambda: saved(Image.new("1", (8000, 7000))), "50 million pixels"),
    "too-many-scans": (many_scans, "100 scans"),
    "texture": (lambda: saved(greys((np.indices((600, 600)) // 4).sum(axis=0) % 2 * 255)), "far more"),
    "cut-short": (lambda: saved(FLAG, "JPEG")[:900], "damaged or cut short"),
    "another-format": (lambda: saved(FLAG, "GIF"), "not a PNG, JPEG or WebP"),
    "animated": (lambda: saved(FLAG, save_all=True, append_images=[FLAG.rotate(9)]), "animated"),
}


@pytest.fixture
def traced(tmp_path):
    def trace(data, invert=None, name="art.png"):
        (tmp_path / name).write_bytes(data)
        drawing, notes = read_picture(tmp_path / name, invert)
        return Outline.of_drawing(drawing), [note.code for note in notes]

    return trace


@pytest.mark.parametrize("name", SAME_FLAG)
def test_every_way_to_save_it_gives_the_same_figure(name, traced):
    outline, notes = traced(SAME_FLAG[name]())
    found, drawn = outline.polygon, shapely.Polygon((CORNERS - 50) * [30 / 80, -30 / 80])
    drawn = affinity.translate(
        drawn, found.centroid.x - drawn.centroid.x, found.centroid.y - drawn.centroid.y
    )
    assert found.symmetric_difference(drawn).area < 0.04 * drawn.area
    assert notes == ["art-inverted"] * (name == "light-on-dark")


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_traced_is_refused(name, traced):
    make, cause = REFUSED[name]
    with pytest.raises(fab.InputError, match=rf"art\.png.*{cause}"):
        traced(make())


def test_a_disc_is_smooth_and_its_square_hole_is_sharp():
    drawing = read_picture(RING).drawing
    disc, hole = drawing.layers[0].contours
    assert len(disc) < 20 and not straight(disc).any()
    assert np.hypot(*drawing.hull.T) == pytest.approx(15, abs=0.04)
    assert len(hole) == 4 and straight(hole).all()
    sides = (hole[:, 3] - hole[:, 0]) @ [1, 1j]
    assert np.abs(np.angle(sides / np.roll(sides, 1))) == pytest.approx(math.pi / 2, abs=0.005)


def test_a_png_is_traced_whatever_its_name(traced):
    assert traced(saved(FLAG), name="art.svg")[0].topology == (1, 0)


def test_invert_overrules(traced):
    assert traced(saved(FLAG), True)[0].topology == (1, 1)
    assert traced(saved(ImageOps.invert(FLAG)), False)[0].topology == (1, 1)


def test_pixel_art_keeps_its_squares(traced):
    steps = np.pad(np.tri(6), 2)
    outline, _ = traced(saved(greys(255 - 255 * steps)))
    assert outline.polygon.area == pytest.approx(21 * 5**2)


def test_coloured_details_are_left_standing(traced):
    face = Image.new("RGBA", (200, 200))
    pen = ImageDraw.Draw(face)
    pen.ellipse((8, 8, 192, 192), "#fc4")
    for box in ((54, 62, 82, 90), (118, 62, 146, 90), (60, 120, 140, 160)):
        pen.ellipse(box, "#640")
    outline, notes = traced(saved(face))
    assert (outline.topology, notes) == ((1, 3), ["art-colours"])


def test_colours_that_fill_the_picture_are_parted_by_a_line(traced):
    halves = Image.new("RGB", (120, 120), "red")
    halves.paste("blue", (0, 0, 50, 120))
    assert traced(saved(halves))[0].topology == (2, 0)


def test_shading_and_few_pixels_draw_warnings(traced):
    assert "art-shaded" in traced(saved(Image.radial_gradient("L")))[1]
    assert traced(saved(flag(32)))[1] == ["art-few-pixels"]


def test_a_bitmap_builds_in_labels_as_a_label_and_as_art(tmp_path):
    (photo := tmp_path / "FLAG.JPG").write_bytes(saved(FLAG, "JPEG"))
    faces = {"1": {"label": photo}, "2": {"art": RING}}
    job = {"dice": [{"die": "d6", "labels": ["", "", "", "", "", RING], "face": faces}]}
    die = fab.build(job, out=tmp_path, format="stl").dice[0]
    labels = {outcome.value: outcome.label for outcome in die.outcomes if outcome.label}
    assert labels == {1: "FLAG.JPG", 2: "ring.png", 6: "ring.png"}


def test_a_plain_build_and_its_report_load_no_tracer(tmp_path):
    script = "import sys, fab; fab.build('d6', format='stl,html'); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert not {b"contourpy", b"scipy", b"PIL", b"fab._marking.svg"} & set(run.stdout.split())


def test_a_numeral_height_leaves_a_lone_picture_as_it_is(tmp_path):
    job = {"dice": ["d6"], "labels": ["", "", "", "", "", str(RING)]}
    plain, sized = (fab.build(job | more, out=tmp_path).dice[0] for more in ({}, {"text_height": 5}))
    assert sized.mass.volume_mm3 == plain.mass.volume_mm3 < 16**3 - 1
