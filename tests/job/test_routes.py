"""A route reads the design, and its settings reach no other route."""

import re
import shutil
import zipfile
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from option_samples import SAMPLES, STAR
from sweeps import long_unless

import fab
from fab._base.wording import as_flag
from fab._job.clashes import refuse_clashes
from fab._job.job import Job
from fab._job.options import OPTIONS
from fab._job.resolving import resolve
from fab._job.routes import ROUTES

QUICK = {"dice": ["d6"], "labels": ",,,,1,7", "size": 12}
TABLES = st.lists(
    st.sampled_from(
        [
            (key, given)
            for key, (choices, _) in SAMPLES.items()
            for given in choices
            if "set" in OPTIONS[key].scopes and not callable(given)
        ]
        + [("format", "stl,png"), ("only", "d6"), ("out", "elsewhere"), ("face", {"6": {"depth": 0.5}})]
    ),
    max_size=12,
).map(dict)
OTHERS = st.fixed_dictionaries(dict.fromkeys(ROUTES, TABLES))


def each_route(*quick):
    return pytest.mark.parametrize("route", long_unless(lambda route: route in quick, list(ROUTES)))


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def settings_of(job, **flags):
    return resolve(Job(job), flags).dice[0].settings


def codes(die):
    return [finding.code for finding in die.findings]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(route=st.sampled_from(list(ROUTES)), tables=OTHERS)
def test_no_other_routes_table_reaches_a_routes_dice(route, tables):
    alone, among = (
        resolve(Job({"routes": each}), {"route": route}) for each in ({route: tables[route]}, tables)
    )
    assert (alone.dice, alone.out) == (among.dice, among.out)


@each_route("resin")
def test_no_other_routes_table_changes_a_byte_of_a_routes_files(tmp_path_factory, route):
    def built(tables):
        folder = tmp_path_factory.mktemp(route)
        fab.build(QUICK | {"routes": tables}, route=route, out=folder)
        return files_in(folder)

    plain = built({})

    @settings(derandomize=True, deadline=None, database=None, max_examples=4)
    @given(tables=OTHERS)
    def check(tables):
        assert built(tables | {route: {}}) == plain

    check()
    assert built({route: {"size": 14}}) != plain


@pytest.mark.parametrize(
    ("route", "suffixes", "material"),
    [
        ("resin", {".stl"}, "resin"),
        ("filament", {".3mf"}, "pla"),
        ("casting", {".stl"}, "resin"),
        ("mill", {".nc"}, "brass"),
        ("laser", {".dxf", ".svg"}, "wood"),
        ("cad", {".step", ".pdf"}, "resin"),
    ],
)
def test_a_route_alone_gives_its_files_and_a_page_that_leads_to_them(tmp_path, route, suffixes, material):
    art = shutil.copy(STAR, tmp_path / "my star.svg")
    out = tmp_path / "made"
    built = fab.build(QUICK | {"face": {"1": {"art": art}}}, route=route, out=out)
    (die,), (page,) = built.dice, built.set_files["start"]
    assert {path.suffix for paths in die.files.values() for path in paths} == suffixes
    assert (die.mass.material, bool(built.moulds)) == (material, route == "casting")
    links = [out / unquote(link) for link in re.findall(r'<a href="([^"]+)"', page.read_text())]
    assert page == out / "start.html" and links and all(path.is_file() for path in links)
    assert links[0] in (*die.files.get(next(iter(die.files))), *built.set_files.get("setup", ()))
    assert not [name for name, content in files_in(out).items() if bytes(tmp_path) in content]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"route": "casting", "shrinkage": 2, "sanding": 0.1}, ["under \u201cSanded master", "16.33 mm"]),
        ({"route": "laser", "blank_size": 15.9}, ["<td>15.9 mm"]),
        ({"route": "mill", "blank_size": 15.3}, ["<td>30.0 g"]),
        ({"route": "laser", "shape": "barrel", "blank_size": 13.1}, ["<td>18 mm"]),
        ({"route": "filament", "fill": "pla", "slicer": "cura"}, ["for the inlay", "plate in Cura"]),
        ({"route": "casting", "format": "stl,blank"}, ["each master before you pour", "d6-blank.stl"]),
        ({"route": "resin", "fins": True, "bumpers": 0.3}, ["Sand off the rim", "on the 3"]),
    ],
)
def test_the_start_page_agrees_with_the_files(tmp_path, options, words):
    page = fab.build("d6", out=tmp_path, **options).set_files["start"][0].read_text(encoding="utf-8")
    assert [each for each in words if each not in page] == []


def test_the_start_page_lists_the_filaments_that_the_plate_asks_for(tmp_path):
    dice = [{"die": "d6", "name": name, "colour": name} for name in ("red", "green")]
    built = fab.build({"dice": dice}, route="filament", fill="pla", ink="gold", out=tmp_path)
    with zipfile.ZipFile(tmp_path / "set.3mf") as plate:
        settings = plate.read("Metadata/Slic3r_PE_model.config").decode()
    assert re.findall(r'key="extruder" value="(\d)"', settings) == ["1", "2", "3", "2"]
    assert (
        "Filament 1 is red, for the body of red. Filament 2 is gold, for the inlay. "
        "Filament 3 is green, for the body of green."
    ) in built.set_files["start"][0].read_text(encoding="utf-8")


def test_the_start_page_gives_the_depths_that_were_cut(tmp_path):
    labels = [":sword:", ":sword:", ":sword: :sword:", ":sword: :sword:", ":skull:", ""]
    built = fab.build("d6", route="resin", labels=labels, out=tmp_path)
    page = built.set_files["start"][0].read_text(encoding="utf-8")
    shallowest = min(outcome.depth_mm for outcome in built.dice[0].outcomes if outcome.depth_mm)
    assert shallowest < 0.8 and f"<td>{shallowest:.2f} " in page and "of the usual size" in page


@pytest.mark.parametrize(
    ("options", "wrong"), [({"probe": 1}, "no blank in place"), ({"program": "indexed"}, "fixture")]
)
def test_a_mills_start_page_gives_no_step_that_its_programs_rule_out(tmp_path, options, wrong):
    files = fab.build("d6", route="mill", labels=[], out=tmp_path, **options).set_files
    assert wrong not in files["start"][0].read_text(encoding="utf-8")


def test_no_page_holds_a_path_of_this_computer(tmp_path):
    (tmp_path / "job/art").mkdir(parents=True)
    shutil.copy(STAR, tmp_path / "job/art/near.svg")
    shutil.copy(STAR, tmp_path / "far.svg")
    job = tmp_path / "job/set.toml"
    job.write_text(f'version = 2\ndice = ["d6"]\nlabels = "art/near.svg,{tmp_path}/far.svg,3,4,5,6"\n')
    fab.build(job, route="resin", format="stl,html", out=tmp_path / "out")
    pages = {name: content.decode() for name, content in files_in(tmp_path / "out").items() if "html" in name}
    assert pages.keys() == {"start.html", "report.html"}
    assert tmp_path.name not in "".join(pages.values()) and "art/near.svg" in pages["report.html"]


def test_the_more_particular_setting_wins():
    die = {"die": "d6"}
    job = {"route": "mill", "dice": [die]}
    assert settings_of(job).depth == 0.3
    job["depth"] = 0.4
    assert settings_of(job).depth == 0.4
    job["routes"] = {"mill": {"depth": 0.5}}
    assert (settings_of(job).depth, settings_of(job, route="cad").depth) == (0.5, 0.4)
    die["depth"] = 0.6
    assert settings_of(job).depth == 0.6
    die["routes"] = {"Mill": {"depth": 0.7}}
    assert (settings_of(job).depth, settings_of(job, route="none").depth) == (0.7, 0.6)
    assert settings_of(job, depth=0.9).depth == 0.9


def test_a_routes_table_may_have_faces_and_a_folder():
    job = Job({"dice": ["d6"], "routes": {"laser": {"out": "burnt", "face": {"highest": {"turn": 90}}}}})
    on, off = (resolve(job, {"route": route}) for route in ("laser", "cad"))
    assert [(each.out.name, each.dice[0].faces[6].turn) for each in (on, off)] == [("burnt", 90), ("out", 0)]


@pytest.mark.parametrize(
    ("job", "flags", "formats"),
    [
        ({"format": "stl,png"}, {}, ("stl", "gcode", "png")),
        ({"format": "gcode,png"}, {}, ("gcode", "png")),
        ({"routes": {"mill": {"format": "svg"}}}, {}, ("svg",)),
        ({}, {"format": "png"}, ("png",)),
        ({}, {"format": "blank"}, ("gcode",)),
    ],
)
def test_the_designs_formats_never_leave_a_route_without_its_own(job, flags, formats):
    assert settings_of(job, route="mill", **flags).format == formats


EVERYTHING = {
    "emboss": True, "hollow": 2, "fins": True, "draft": 3, "shrinkage": 1, "mould": "sprue",
    "tool": "vbit:60", "hatch": 0.3, "process": "resin", "format": "stl,step,gcode,svg,blank",
}  # fmt: skip


@pytest.mark.parametrize("route", ROUTES)
def test_settings_for_every_other_way_never_clash_on_a_route(route):
    job = resolve(Job({"dice": ["d20"]} | EVERYTHING), {"route": route})
    refuse_clashes(job)
    (die,) = job.dice
    assert die.set_aside and die.entries.keys() | die.set_aside.keys() == {"route", *EVERYTHING}
    assert die.settings.process.kind == {"resin": "resin", "casting": "resin", "filament": "fdm"}.get(
        route, "none"
    )


def test_what_is_set_aside_is_named_and_is_not_in_the_die():
    wishes = {"emboss": True, "fins": True, "hollow": 2}
    plain, asked = (fab.preview(QUICK | each, route="laser").dice[0] for each in ({}, wishes))
    assert asked.mass == plain.mass and "set-aside" not in codes(plain)
    (finding,) = (finding for finding in asked.findings if finding.code == "set-aside")
    assert finding.severity == "warning" and all(as_flag(key) in finding.message for key in wishes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[routes.mil]\ndepth = 1", "line 2: mil: unknown route 'mil'. Did you mean mill?"),
        ("[routes.mill]\ndept = 1", "line 3: dept: is not a setting here. Did you mean depth"),
        ('[routes.mill]\nroute = "cad"', "line 3: route: is not a setting here. Move it to the top"),
        ("routes = 3", "line 2: routes: a table of settings is expected"),
        ('route = "lathe"', "line 2: route: unknown choice 'lathe'"),
    ],
)
def test_a_mistake_in_any_routes_table_is_named_with_its_line(cli, tmp_path, text, said):
    (tmp_path / "job.toml").write_text(f"version = 2\n{text}\n")
    run = cli("build", "job.toml")
    assert run.status == 2 and said in run.err


def test_the_help_is_short_and_a_routes_has_only_its_own_settings(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def flags(*words):
        return set(re.findall(r"(?m)^  (--[a-z-]+)", cli("build", *words).out))

    assert len(cli("build", "--help").out.splitlines()) <= 80 and "--route" in flags("-h")
    assert flags("--help-all") >= {as_flag(key) for key, row in OPTIONS.items() if "set" in row.scopes}
    mill, resin = flags("--route", "mill", "--help"), flags("--help", "--route", "resin")
    assert {"--tool", "--feed", "--depth"} <= mill - resin and {"--fins", "--hollow"} <= resin - mill
    assert not {"--font", "--kerf", "--mould"} & (mill | resin)
    assert "(brass)" in cli("build", "--route", "mill", "--help").out
