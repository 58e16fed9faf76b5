"""Labels in other scripts, and as phones type them, read back from the exported solid."""

import numpy as np
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from outside import installed_font
from reloading import closed_body, ink
from sweeps import long

import fab

SHALOM, OLAM = "\u05e9\u05dc\u05d5\u05dd", "\u05e2\u05d5\u05dc\u05dd"


@pytest.fixture
def dejavu():
    return installed_font("DejaVuSans-Bold.ttf", "fonts-dejavu-core")


def cut(tmp_path, label, **options):
    """The area of each piece of the engraving, from left to right, in squared label heights."""
    die = fab.build("d2", out=tmp_path, labels=[label, ""], size=80, text_height=6, **options).dice[0]
    outcome = next(outcome for outcome in die.outcomes if outcome.label)
    pieces = shapely.get_parts(ink(closed_body(die.files["stl"][0]), outcome.top, outcome.text_up, 39.99))
    return [piece.area / 36 for piece in sorted(pieces, key=lambda piece: piece.centroid.x)]


def side_by_side(tmp_path, labels, **options):
    return pytest.approx([area for label in labels for area in cut(tmp_path, label, **options)], rel=1e-3)


@pytest.mark.parametrize("zero", [0x30, 0x660, 0x6F0], ids=["Western", "Arabic", "Persian"])
def test_digits_run_left_to_right_in_every_script(tmp_path, dejavu, zero):
    one, two = chr(zero + 1), chr(zero + 2)
    assert cut(tmp_path, one + two, font=dejavu) == side_by_side(tmp_path, [one, two], font=dejavu)


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        (f"{SHALOM} {OLAM}", [*OLAM[::-1], *SHALOM[::-1]]),
        (f"{SHALOM} 12", ["1", "2", *SHALOM[::-1]]),
        (f"A {SHALOM} {OLAM} 7", ["A", "7", *OLAM[::-1], *SHALOM[::-1]]),
        (f"\u2067{SHALOM} L\u2069", ["L", *SHALOM[::-1]]),
    ],
)
@pytest.mark.parametrize("role", [long("font"), "fallback_font"])
def test_right_to_left_words_keep_their_order(tmp_path, dejavu, typed, seen, role):
    assert cut(tmp_path, typed, **{role: dejavu}) == side_by_side(tmp_path, seen, **{role: dejavu})


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("\xa9\ufe0f", "\xa9"), ("\u2665\ufe0e", "\u2665"), ("\u2640\u200d\u2665\ufe0f", "\u2640\u2665")],
)
def test_selectors_and_joiners_need_no_outline(tmp_path, dejavu, typed, plain):
    assert cut(tmp_path, typed, fallback_font=dejavu) == cut(tmp_path, plain, fallback_font=dejavu)


def test_a_symbol_that_every_font_lacks_is_still_named(tmp_path):
    with pytest.raises(fab.InputError, match=r"U\+1F700"):
        cut(tmp_path, "\U0001f700\ufe0f")


PEN_PATHS = {
    "1": [[(100, 550), (250, 700), (250, 0)]],
    "2": [[(50, 600), (250, 700), (450, 550), (50, 0), (450, 0)]],
    "3": [[(50, 700), (450, 700), (200, 400), (450, 200), (250, 0), (50, 80)]],
    "4": [[(350, 700), (30, 200), (480, 200)], [(350, 700), (350, 0)]],
    "5": [[(450, 700), (80, 700), (60, 400), (450, 350), (400, 0), (50, 30)]],
    "6": [[(400, 700), (80, 450), (80, 50), (430, 50), (430, 380), (80, 350)]],
}


@pytest.mark.parametrize("retraced", [False, True], ids=["left open", "there and back"])
def test_a_font_of_open_strokes_is_drawn_with_a_pen(tmp_path, retraced):
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    for digit, paths in PEN_PATHS.items():
        pen = TTGlyphPen(None)
        for first, *rest in paths:
            pen.moveTo(first)
            for point in rest + rest[-2::-1] * retraced:
                pen.lineTo(point)
            pen.endPath()
        glyphs[f"d{digit}"] = pen.glyph()
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(digit): f"d{digit}" for digit in PEN_PATHS})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (520, 30)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Plotter", "styleName": "Regular", "fullName": "Plotter"})
    font.save(tmp_path / "plotter.ttf")
    die = fab.build("d6", out=tmp_path, font=tmp_path / "plotter.ttf").dice[0]
    mesh, scale = closed_body(die.files["stl"][0]), 9.6 / 700
    for outcome in die.outcomes:
        drawn = shapely.MultiLineString(PEN_PATHS[outcome.label]).buffer(0.06 * 700)
        assert ink(mesh, outcome.top, outcome.text_up, 7.9).area == pytest.approx(
            drawn.area * scale**2, rel=0.01
        )


def test_an_arabic_twelve_has_its_one_on_the_left(tmp_path, dejavu):
    labels = [str(value).translate({0x30 + n: 0x660 + n for n in range(10)}) for value in range(1, 13)]
    die = fab.build("d12", out=tmp_path, font=dejavu, labels=labels).dice[0]
    twelve = next(outcome for outcome in die.outcomes if outcome.value == 12)
    pieces = shapely.get_parts(ink(closed_body(die.files["stl"][0]), twelve.top, twelve.text_up, 8.99))
    left, right = sorted(pieces, key=lambda piece: piece.centroid.x)
    assert np.ptp(left.bounds[::2]) < 0.7 * np.ptp(right.bounds[::2])  # the one is a plain stroke
