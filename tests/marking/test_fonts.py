import math
import re

import pytest
import shapely
from outside import installed_font, web_font
from reloading import admesh_repairs, check_against_report, closed_body, ink, step_solid

import fab
from fab._base.resources import bundled
from fab._outline.contours import circle, flatten, polyline
from fab._outline.drawing import Drawing, FillLayer, filled
from fab._outline.outline import Outline

HARD = [
    "nunito-latin-wght-normal.woff2",
    "inter-latin-wght-normal.woff2",
    "gugi-latin-400-normal.woff",
    "press-start-2p-latin-400-normal.woff2",
]


def ink_area(tmp_path, **options):
    return 16**3 - fab.build("d6", out=tmp_path, text_height=6, **options).dice[0].mass.volume_mm3


@pytest.mark.long
@pytest.mark.parametrize("file", HARD)
def test_the_set_is_sound_in_fonts_that_break_other_tools(tmp_path, file):
    for die in fab.build(out=tmp_path, font=web_font(file)).dice:
        check_against_report(closed_body(die.files["stl"][0]), die, {})
        assert admesh_repairs(die.files["stl"][0]) == {}
    for die in fab.build("d4", "d12", out=tmp_path, font=web_font(file), format="step").dice:  # every digit
        solid = step_solid(die.files["step"][0])
        assert solid.Volume() == pytest.approx(die.mass.volume_mm3, rel=1e-4)
        assert math.dist((solid.Center() * 1000).toTuple(), die.mass.centroid_um) < 0.2


def test_a_variable_axis_changes_the_weight(tmp_path, cli):
    font = web_font(HARD[0])
    assert ink_area(tmp_path, font=font, font_axes="wght=900") > 2 * ink_area(
        tmp_path, font=font, font_axes={"wght": 200}
    )
    assert "200 to 1000" in cli("build", "d6", "--font", font, "--font-axes", "wght=5").err
    assert "Did you mean wght" in cli("build", "d6", "--font", font, "--font-axes", "weight=500").err


def test_installed_fonts_go_by_name(tmp_path, cli):
    bold = installed_font("DejaVuSans-Bold.ttf", "fonts-dejavu-core")
    assert ink_area(tmp_path, font="dejavu sans bold") == ink_area(tmp_path, font=bold)
    assert ink_area(tmp_path, font="DejaVu Sans") == ink_area(tmp_path, font=bold.with_name("DejaVuSans.ttf"))
    assert "DejaVu Sans Bold" in [font["name"] for font in cli("fonts", "dejavu", "--json").json["fonts"]]


def test_collections_and_postscript_outlines_work(tmp_path):
    collection = installed_font("wqy-microhei.ttc", "fonts-wqy-microhei")
    assert ink_area(tmp_path, font=f"{collection}#0") != ink_area(tmp_path, font=f"{collection}#1")
    for options in (
        {"font": installed_font("Cantarell-Bold.otf", "fonts-cantarell")},
        {"font": collection, "labels": list("一二三四五六")},
    ):
        die = fab.build("d6", out=tmp_path, **options).dice[0]
        check_against_report(closed_body(die.files["stl"][0]), die, {})


@pytest.mark.parametrize(
    ("font", "said"), [("NoSuchFont", "unknown font 'NoSuchFont'"), ("Barlwo", "Did you mean Barlow")]
)
def test_an_unknown_font_is_never_substituted(cli, font, said):
    run = cli("build", "--font", font)
    assert run.status == 2 and run.err.count(said) == 1


@pytest.mark.parametrize(
    "content",
    [b"", b"not a font", b"wOF2" + bytes(100), (bundled("fonts") / "Barlow-Bold.ttf").read_bytes()[:900]],
    ids=len,
)
def test_a_damaged_font_is_named(cli, tmp_path, content):
    (tmp_path / "bad.ttf").write_bytes(content)
    run = cli("build", "d6", "--font", "bad.ttf")
    assert run.status == 2 and "bad.ttf is not a font" in run.err


def test_a_missing_character_is_named_unless_a_fallback_has_it(cli):
    words = ["build", "d6", "--labels", "1,2,3,4,5,6★", "--json"]
    run = cli(*words)
    assert run.status == 2 and re.search("face 6.*Barlow Bold.*★", run.err)
    run = cli(*words, "--fallback-font", installed_font("DejaVuSans.ttf", "fonts-dejavu-core"))
    six = next(outcome for outcome in run.json["dice"][0]["outcomes"] if outcome["value"] == 6)
    assert len(shapely.get_parts(ink(closed_body("out/d6.stl"), six["top"], six["text_up"], 7.9))) == 2


def test_overlaps_fill_by_nonzero_winding_and_touching_rings_are_joined():
    squares = [polyline([(x, x), (x + 2, x), (x + 2, x + 2), (x, x + 2)]) for x in (0, 1, 3)]
    assert Outline.of_drawing(filled(squares[:2])).polygon.area == pytest.approx(7)
    assert Outline.of_drawing(
        Drawing((FillLayer(tuple(squares[:2]), even_odd=True),))
    ).polygon.area == pytest.approx(6, abs=0.05)
    assert len(Outline.of_drawing(filled(squares[1:])).rings) == 1


def test_flattening_keeps_the_area():
    assert shapely.Polygon(flatten(circle((3, 1), 0.7))).area == pytest.approx(math.pi * 0.49, rel=5e-5)


def test_a_missing_letter_is_offered_a_bundled_font_that_has_it():
    labels = ["Меч", "Щит", 3, 4, 5, 6]
    with pytest.raises(fab.InputError, match=r'no outline for .* Use --font "Alegreya Bold"') as refusal:
        fab.preview("d6", labels=labels)
    (remedy,) = refusal.value.problems[0].remedies
    assert fab.preview("d6", labels=labels, **remedy).dice
    with pytest.raises(fab.InputError, match="Name a font that has one") as refusal:
        fab.preview("d6", labels=["剣", *labels[1:]])
    assert refusal.value.problems[0].remedies == ()
