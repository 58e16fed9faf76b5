"""How styles, tiles and refusals of ornament meet a maker."""

import pytest
import shapely
from ornate_dice import built_or_mended, check_ornate_die
from sweeps import one_in
from variety import die_job

import fab
from fab._base.resources import bundled
from fab._build.die_models import design_of
from fab._job.styles import STYLES, style_table

ZIGZAG = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0L10 7L20 0V5L10 12L0 5Z"/></svg>'
TRIANGLE = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 10L7 0L14 10Z"/></svg>'
HAIRS = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H99V1H0ZM0 98H99V99H0Z"/></svg>'


def ornament(*dice, **options):
    """The last region of the first face, as its pieces."""
    return shapely.get_parts(
        design_of(fab.preview(*dice, **options).dice[0]).die.faces[0].regions[-1].outline.polygon
    )


@pytest.mark.parametrize("style", one_in(5, STYLES))
def test_a_style_is_a_job_file_that_gives_the_same_die_and_has_a_picture(style):
    as_job = fab.preview(bundled("styles") / f"{style}.toml", only="d6").dice[0]
    assert as_job.mass == fab.preview("d6", style=style).dice[0].mass
    assert (bundled("styles") / f"{style}.webp").is_file()


def test_any_setting_overrules_a_style():
    settings = die_job("d6", style="dragon", pattern="none", colour="#010203", emboss=False).settings
    assert (settings.pattern, settings.colour, settings.emboss, settings.depth) == (
        None,
        "#010203",
        False,
        0.8,
    )
    assert settings.panel == style_table("dragon")["panel"]


def test_a_route_names_what_it_sets_aside_of_a_style():
    (die,) = fab.preview("d6", style="enamel", route="laser").dice
    (finding,) = [each for each in die.findings if each.code == "set-aside"]
    assert (
        finding.severity == "warning" and "--emboss, --panel and --panel-ink are set aside" in finding.message
    )


def test_a_tile_that_joins_up_makes_one_ring_and_another_stands_apart(tmp_path):
    (tmp_path / "zigzag.svg").write_text(ZIGZAG)
    (tmp_path / "triangle.svg").write_text(TRIANGLE)
    (ring,) = ornament("d6", border=tmp_path / "zigzag.svg")
    assert len(ring.interiors) == 1
    triangles = ornament("d6", border=tmp_path / "triangle.svg", border_width=1.5)
    assert len(triangles) % 4 == 0 and shapely.area(triangles) == pytest.approx(1.5 * 2.1 / 2, rel=0.05)
    for each in triangles:  # the top points outward
        assert max(map(abs, each.centroid.coords[0])) < max(map(abs, each.envelope.centroid.coords[0]))


def test_a_patterns_tiles_are_left_out_rather_than_cut_to_scraps(tmp_path):
    (tmp_path / "triangle.svg").write_text(TRIANGLE)
    areas = shapely.area(ornament("d6", pattern=tmp_path / "triangle.svg", pattern_size=1.3))
    assert len(areas) >= 16 and areas.min() > 0.7 * areas.max()


@pytest.mark.parametrize(
    ("content", "cause"), [(HAIRS, "too fine to repeat"), ("<svg", "tile.svg"), (None, "tile.svg")]
)
def test_a_tile_that_will_not_do_is_refused_by_name(tmp_path, content, cause):
    if content:
        (tmp_path / "tile.svg").write_text(content)
    with pytest.raises(fab.InputError, match=cause) as caught:
        fab.preview("d6", pattern=tmp_path / "tile.svg")
    assert caught.value.problems[0].option == "pattern"


@pytest.mark.parametrize(
    ("die", "options", "option"),
    one_in(
        3,
        [
            ("d20", {"border": "key", "route": "filament"}, "border"),
            ("d6", {"border": "key", "border_width": 0.4}, "border_width"),
            ("d6", {"border": "line", "border_width": 5.5}, "border_width"),
            ("d6", {"pattern": "scales", "pattern_size": 0.5}, "pattern_size"),
            ("d12", {"pattern": "lattice", "border": "rope", "size": 12}, "pattern"),
            ("d6", {"panel": 0.4, "emboss": True, "depth": 0.8}, "depth"),
            ("d6", {"panel": 0.4, "bumpers": 1}, "bumpers"),
            ("d6", {"panel": 0.4, "sanding": 0.1}, "sanding"),
            ("d6", {"panel": 0.4, "braille": True}, "panel"),
            ("d6", {"style": "pearl", "ornament_depth": 1}, "ornament_depth"),
            ("d6", {"border": "line", "border_relief": "raised", "bumpers": 0}, "bumpers"),
            ("d6", {"border": "line", "ornament_depth": 1.5, "hollow": 1.5}, "hollow"),
            ("d6", {"style": "enamel", "format": "stl,svg"}, "emboss"),
        ],
    ),
    ids=str,
)
def test_what_cannot_be_made_is_refused_with_a_value_that_works(tmp_path, die, options, option):
    options = {"format": "stl"} | options
    with pytest.raises(fab.InputError) as caught:
        fab.preview(die, **options)
    assert caught.value.problems[0].option == option
    check_ornate_die(*built_or_mended(die, options, tmp_path)[:2])


def test_a_colour_that_hides_the_styles_numerals_gets_an_ink_that_shows():
    (finding,) = fab.preview("d6", style="amphora", colour="black").dice[0].findings
    assert finding.code == "faint-ink" and finding.message.startswith("Use --ink white.")


@pytest.mark.parametrize(
    ("options", "codes"),
    [
        ({"colour": "white"}, ["faint-ink"]),
        ({"colour": "white", "ink": "black"}, []),
        ({"colour": "white", "ink": "white"}, []),
        ({"colour": "red"}, []),
        ({"colour": "white", "format": "stl"}, []),
    ],
)
def test_a_pale_die_with_no_ink_chosen_is_offered_a_dark_one(options, codes):
    assert [
        finding.code for finding in fab.preview("d6", **{"format": "png", **options}).dice[0].findings
    ] == codes


def test_a_light_tile_on_a_dark_ground_gives_what_a_dark_one_does(tmp_path):
    (tmp_path / "dark.svg").write_text(TRIANGLE)
    ground = '<rect x="-5" y="-5" width="24" height="20"/><path fill="white"'
    (tmp_path / "light.svg").write_text(
        TRIANGLE.replace("<path", ground).replace("<svg", '<svg viewBox="-5 -5 24 20"')
    )
    dark, light = (
        shapely.area(ornament("d6", border=tmp_path / f"{name}.svg")) for name in ("dark", "light")
    )
    assert light == pytest.approx(dark, rel=0.01)
