"""The mark goes on the labels that could be misread, in any script or font."""

import pytest
import shapely
from reloading import closed_body, ink
from sweeps import long_unless

import fab
from fab._marking.fonts.names import BUNDLED, DEFAULT, find_font
from fab._marking.lookalikes import misread_labels
from fab._marking.text import Typeface

ARABIC = str.maketrans("0123456789", "".join(map(chr, range(0x660, 0x66A))))
CIRCLED = list(map(chr, range(0x2460, 0x246A)))
TEXT_FONTS = [font.name for font in BUNDLED if font.look != "symbols"]
BLACK_CIRCLED = list(map(chr, range(0x2776, 0x2780)))


@pytest.fixture(scope="module")
def dejavu():
    try:
        return find_font("DejaVu Sans Bold").name
    except fab.InputError:
        pytest.skip("DejaVu Sans is not installed")


def marked(texts, font, face_turns=1):
    typeface = Typeface(find_font(font))
    return {text for text, _ in misread_labels([(text, typeface) for text in texts], face_turns)}


def arabic(numbers):
    return [str(number).translate(ARABIC) for number in numbers]


def test_other_digits(dejavu):
    assert marked(arabic(range(1, 21)), dejavu, 3) == set(arabic([7, 8]))
    assert marked(arabic(range(1, 8)), dejavu) == set()
    assert marked(arabic([17, 81, 78, 27, 82]), dejavu) == set(arabic([17, 81]))
    for digits in (CIRCLED, BLACK_CIRCLED):
        assert marked(digits, dejavu, 5) == {digits[5], digits[8]}


def test_a_square_face_shows_a_label_on_its_side_too(dejavu):
    assert marked("←↑+", dejavu, face_turns=4) == {"←", "↑"}
    assert marked("←↑+", dejavu, face_turns=3) == set()
    assert marked("←→+", dejavu, face_turns=3) == {"←", "→"}


@pytest.mark.parametrize(
    "font", long_unless(lambda name: name.startswith(("Barlow", "Uncial", "Lobster")), TEXT_FONTS)
)
def test_a_d20_has_two_marks_in_every_bundled_font(font):
    assert marked(["?", *map(str, range(1, 21))], font, 3) == {"6", "9"}  # the ? makes it compare outlines


def test_unlike_symbols_get_no_mark():
    assert marked("😀🙂🙁😐😡💀", DEFAULT.name, 4) == set()


def test_an_arabic_d10_has_its_marks_and_no_warning_of_small_labels(dejavu, tmp_path):
    def pieces(**options):
        die = fab.build(
            "d10", labels=arabic(range(10)), font=dejavu, format="stl", out=tmp_path, **options
        ).dice[0]
        assert "small-labels" not in [finding.code for finding in die.findings]
        mesh, depth = closed_body(die.files["stl"][0]), die.size_mm / 2 - 0.01
        return {
            each.label: len(shapely.get_parts(ink(mesh, each.top, each.text_up, depth)))
            for each in die.outcomes
        }

    with_marks, without = pieces(), pieces(mark="none")
    assert {label for label in without if with_marks[label] > without[label]} == set(arabic([7, 8]))


def test_arabic_labels_that_are_small_are_still_warned_of(dejavu):
    (die,) = fab.preview("d10", labels=arabic(range(10)), font=dejavu, size=6, depth=0.2).dice
    assert "small-labels" in [finding.code for finding in die.findings]
