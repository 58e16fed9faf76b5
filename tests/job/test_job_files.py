import codecs
import html
import re
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reloading import check_against_report, closed_body
from sweeps import one_in

import fab
from fab._job.job import Job
from fab._job.options import OPTIONS
from fab._job.resolving import resolve
from fab._job.sources import job_of_file
from fab._job.unused_options import unused_options

ROOT = Path(__file__).parents[2]
VERSION_1 = ROOT / "tests/fixtures/job-v1.toml"
seeded = settings(derandomize=True, deadline=None, database=None)


def save(folder, text):
    (folder / "job.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "job.toml"


def meaning(path):
    return [(die.name, die.die, die.settings, die.face_entries) for die in resolve(job_of_file(path)).dice]


def test_a_version_1_job_opens_whole(tmp_path):
    d4, d6, d00 = fab.build(save(tmp_path, VERSION_1.read_bytes())).dice
    assert d4.files == {
        kind: [tmp_path / "made" / f"d4.{kind.replace('_', '.')}"] for kind in ("stl", "3mf", "cura_3mf")
    }
    assert {outcome.depth_mm for outcome in d4.outcomes} == {0.762}
    assert (d6.name, sorted(outcome.value for outcome in d6.outcomes)) == (
        "Sicherman high",
        [1, 3, 4, 5, 6, 8],
    )
    assert (d6.mass.material, d6.compensation.goal) == ("brass", "centroid")
    assert (d00.size_mm, d00.layout) == (20, "classic")
    assert [(o.label, o.depth_mm) for o in d00.outcomes if o.value == 100] == [("MAX\n100", 0.5)]


def test_flags_win_over_the_set_the_die_and_the_face(tmp_path):
    path = save(
        tmp_path,
        'depth = 0.5\nemboss = true\n[[dice]]\ndie = "d6"\ndepth = 0.6\n'
        'face.1.depth = 0.7\n[[dice]]\ndie = "d8"',
    )
    for options, depths in (({}, [{0.6, 0.7}, {0.5}]), ({"depth": 1}, [{1}, {1}])):
        dice = fab.build(path, out=tmp_path, emboss=False, **options).dice
        assert [{outcome.depth_mm for outcome in die.outcomes} for die in dice] == depths


def test_paths_are_relative_to_the_job_file(cli, tmp_path):
    folder = tmp_path / "Würfel 骰子"
    (folder / "art").mkdir(parents=True)
    (folder / "art/étoile.svg").write_bytes((ROOT / "examples/art/star.svg").read_bytes())
    (folder / "art/own.ttf").write_bytes((ROOT / "fonts/Barlow-Bold.ttf").read_bytes())
    save(
        folder,
        "font = 'art\\own.ttf'\n[[dice]]\ndie = 'd2'\nname = 'Münze'\nlabels = ['ß', 'art/étoile.svg']",
    )
    assert cli("build", folder / "job.toml", "--json").json["dice"][0]["files"] == {
        "stl": [str(Path("out/Münze.stl"))]
    }


def test_all_mistakes_are_told_together_with_their_lines(cli, tmp_path):
    text = 'dept = 1\nmark = "dott"\n[[dice]]\ndie = "d6"\nsize = "big"\n'
    text += '[dice.face.6]\nscael = 2\n[[dice]]\ndie = "d1"'
    run = cli("build", save(tmp_path, text))
    assert run.status == 2
    for said in (
        "1: dept.*mean depth",
        "2: mark.*mean dot",
        "5: size.*'big'",
        "7: scael.*mean scale",
        "9: die.*'d1'",
    ):
        assert re.search(f"job.toml, line {said}", run.err), run.err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("depth = 0,8", "line 1.*with a point"),
        ("My dice\nsize = 20", "line 1.*with #"),
        ("font = \u201cBarlow\u201d", "straight quotes"),
        ("values = [1;2]", "commas"),
        ('size = "1,250"', "could mean 1250 or 1.250"),
        ("size = 20\nSize = 30", "given twice"),
        ("size = 0x" + "f" * 5000, "far too long"),
        ("a." * 400_000 + "a = 1", "nested"),
        ("size = nan", "not a length"),
        ("size = true", "not a length"),
        ("version = 3", "Upgrade dicefab"),
        ('[dice]\ndie = "d6"', "double brackets"),
        ("dice = []", "no dice"),
        ('[[dice]]\ndie = "d6"\n[dice.face.7]\nscale = 1', "face 7.*no such value"),
        ('[[dice]]\ndie = "d6"\n[dice.face.6]\nsize = 20', "line 4: size.*Move it up"),
        ('labels = ["é", "b"]'.encode("cp1252"), "UTF-8"),
        ("", "no settings"),
        ("x = " + "[" * 5000, "nested"),
        ("#" * 1_100_000, "limit of 1 MB"),
        ("dice = [" + '"d6",' * 501 + "]", "may hold 500"),
        (f'labels = ["a", "{"b" * 101}"]', "100 characters"),
        ('dice = ["d121"]', "unknown die"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_doubtful_job_is_refused_with_its_cause(cli, tmp_path, text, said):
    run = cli("build", save(tmp_path, text))
    assert run.status == 2 and re.search(said, run.err), run.err


def test_a_job_means_the_same_however_it_was_saved(tmp_path):
    clean = VERSION_1.read_text()
    expected = meaning(save(tmp_path, clean))
    for variant in (
        codecs.BOM_UTF8 + clean.encode(),
        clean.encode("utf-16"),
        clean.replace("\n", "\r\n"),
        clean.replace("\n", "  \n\n \t").replace(" = ", "\N{NO-BREAK SPACE}= "),
        re.sub(r"(?m)^[\w\[.]+", lambda key: key[0].upper(), clean),
        clean.replace('"brass"', '" Brass "').replace('"d4"', '"D4"').replace("colour", "color"),
        clean.replace("clip = 1.5", 'clip = "1,5 mm"').replace("[1, 3, 4, 5, 6, 8]", '"1; 3; 4; 5; 6; 8"'),
    ):
        assert meaning(save(tmp_path, variant)) == expected


@pytest.mark.parametrize(
    "name", ["../up", "/abs", "a/b", "a\\b", "..", "d8.stl", "C:x", "CON", "set", "Report", "D8", ""]
)
def test_a_name_cannot_escape_or_collide(cli, tmp_path, name):
    run = cli(
        "build", save(tmp_path, f"[[dice]]\ndie = 'd8'\nname = 'd8'\n[[dice]]\ndie = 'd6'\nname = '{name}'")
    )
    assert run.status == 2 and "line 6: name" in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["job.toml"]


def test_repeated_dice_get_their_own_files(cli):
    assert [die["name"] for die in cli("build", "d6", "D6", "d%", "--json").json["dice"]] == [
        "d6",
        "d6-2",
        "d00",
    ]


def test_init_writes_a_job_that_works_and_never_overwrites(cli, tmp_path):
    assert cli("init").status == 0
    text = (tmp_path / "dice.toml").read_text()
    assert [die[0] for die in meaning(tmp_path / "dice.toml")] == [
        "d4",
        "d6",
        "d8",
        "d10",
        "d00",
        "d12",
        "d20",
    ]
    uncommented = re.sub(r"(?m)^# (\w+ = |\[dice|\[routes)", r"\1", text)
    assert meaning(save(tmp_path, uncommented))[-1][3]["20"]["scale"] == 0.9
    assert cli("init").status == 2 and (tmp_path / "dice.toml").read_text() == text


@pytest.mark.long
@pytest.mark.parametrize(
    "flags", [{}, {"size": 22, "depth": 0.6, "plate": "200x120", "slicer": "cura", "ink": "red"}]
)
def test_the_reports_settings_rebuild_the_same_bytes(tmp_path, monkeypatch, flags):
    shutil.copytree(ROOT / "examples/art", tmp_path / "job/art")
    shutil.copy(ROOT / "fonts/Barlow-Bold.ttf", tmp_path / "job/own.ttf")
    shutil.copy(VERSION_1.with_name("layout-version-1.toml"), tmp_path / "job/mine.toml")
    more = """
[[dice]]
die = "d5"
shape = "dodecahedron"
layout = "mine.toml"
font = "own.ttf"
spacing = "3.3%"
face.5 = {label = 'A"\\nB', art = "art/star.svg"}
"""
    save(tmp_path / "job", 'plate = "150x150"\n' + VERSION_1.read_text() + more)
    monkeypatch.chdir(tmp_path)
    first = fab.build("job/job.toml", out="a", format="stl,3mf,html", **flags)
    page = html.unescape(first.set_files["html"][0].read_text(encoding="utf-8"))
    assert tmp_path.name not in page and ROOT.as_posix() not in page
    moved = (tmp_path / "job").rename(tmp_path / "elsewhere")
    fab.build(save(moved, re.search(r"version = 2\n.*?(?=</)", page, re.DOTALL)[0]), out="b")
    # A filled die's 3MF has its form for Cura beside it, unless that form was asked for.
    assert len(list(Path("a").iterdir())) == (10 if flags else 15)
    for path in Path("a").iterdir():
        assert path.read_bytes() == Path("b", path.name).read_bytes() or path.suffix == ".html"


@pytest.mark.parametrize("line", one_in(3, ["key{} = 1", "[[dice]]\nkey{} = 1", "[dice.face.{}]"]))
def test_a_job_of_countless_unknown_keys_is_refused_at_once(tmp_path, line):
    count = 400 if "[[" in line else 45_000
    start = time.process_time()
    with pytest.raises(fab.InputError) as refused:
        fab.build(save(tmp_path, '[[dice]]\ndie = "d6"\n' + "\n".join(map(line.format, range(count)))))
    assert time.process_time() - start < 5 and len(str(refused.value).splitlines()) < 45


def test_a_names_limit_counts_characters(tmp_path):
    def build(name):
        return fab.build({"dice": [{"die": "d6", "name": name}]}, out=tmp_path).dice[0].files["stl"][0]

    assert build("\xe9" * 100).stem == "\xe9" * 100
    with pytest.raises(fab.InputError, match="up to 100 letters"):
        build("e" * 101)
    with pytest.raises(fab.InputError, match="first 83 characters"):
        build("\u9ab0" * 100)
    assert build("\u9ab0" * 83).exists()


@pytest.mark.parametrize(
    "example", one_in(4, sorted((ROOT / "examples").glob("*.toml"))), ids=lambda path: path.stem
)
def test_an_example_builds_with_nothing_to_warn_of(tmp_path, example):
    for die in fab.build(example, out=tmp_path, format="stl,3mf").dice:
        closed_body(die.files["stl"][0])
        warnings = {finding.code for finding in die.findings if finding.severity != "info"}
        # The first says so in a comment. The second writes no STL, unless it is asked for one as here.
        expected = {"resin-masters": {"label-islands"}, "two-colour-fdm": {"fill-not-in-stl"}}
        assert warnings <= expected.get(example.stem, set()) and die.bias.verdict == "pass"


KEYS = st.sampled_from([*OPTIONS, "die", "name", "face", "dice", "out", "version"])
SCALARS = st.sampled_from(
    [
        "1",
        "-1",
        "0",
        "1e999",
        "inf",
        "true",
        "2020-01-01",
        '""',
        '"d6"',
        '"1,2"',
        '"round:x"',
        '"\\u0000"',
        '"~x/a.svg"',
        '"1/0"',
    ]
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{{} = {}}}".format, KEYS, inner)
    ),
    max_leaves=4,
)
LINES = (
    st.builds("{} = {}".format, KEYS, VALUES)
    | st.sampled_from(['[[dice]]\ndie = "d6"', "[dice.face.1]", "[[dice.face]]", "[dice]"])
    | st.text(max_size=8)
)


@settings(seeded, max_examples=400)
@given(st.lists(LINES, max_size=5))
def test_any_text_is_a_job_or_a_clear_error(tmp_path_factory, lines):
    path = save(tmp_path_factory.getbasetemp(), "\n".join(lines))
    try:
        assert resolve(job_of_file(path)).dice
    except fab.InputError as error:
        assert "job.toml" in str(error)


@pytest.mark.long
@pytest.mark.unjudged
@settings(seeded, max_examples=60)
@given(
    st.sampled_from(["d2", "d4", "d6", "d7", "d8", "d10", "d12", "d20"]),
    st.fixed_dictionaries(
        {},
        optional={
            "size": st.floats(6, 60),
            "depth": st.floats(0.1, 3),
            "edge": st.builds("{}:{:.2f}".format, st.sampled_from(["round", "chamfer"]), st.floats(0.05, 3)),
            "bumpers": st.floats(0, 1.5),
            "spacing": st.integers(-30, 30),
            "margin": st.floats(0.1, 2),
            "mark": st.sampled_from(["dot", "bar"]),
            "emboss": st.booleans(),
            "pips": st.booleans(),
            "fins": st.booleans(),
            "compensate": st.sampled_from(["centroid", "inertia"]),
        },
    ),
)
def test_any_valid_job_is_a_sound_die_or_a_clear_error(tmp_path_factory, name, options):
    folder = tmp_path_factory.mktemp("job")
    try:
        die = fab.build(name, out=folder, **options).dice[0]
    except fab.InputError as error:
        assert not list(folder.iterdir())
        assert "disagrees" not in str(error) and "leak" not in str(error)
    else:
        check_against_report(closed_body(die.files["stl"][0]), die, options)


def test_an_option_that_one_face_uses_is_not_called_unused():
    faces = {"1": {"art": "star.svg"}, "2": {"art": "none"}}
    job = resolve(Job({"dice": [{"die": "d6", "pips": True, "weight": 0.1, "face": faces}]}))
    assert unused_options(job.dice) == [[]]


def test_a_mistake_in_a_die_that_is_left_out_turns_off_no_check_of_the_others(tmp_path):
    dice = ["d6", {"die": "d4", "pips": True, "braille": True}]
    assert len(fab.build({"dice": dice, "only": "d6"}, out=tmp_path).dice) == 1
    with pytest.raises(fab.InputError, match="no die has a face '7'"):
        fab.build({"dice": dice, "only": "d6", "face": {"7": {"label": "X"}}}, out=tmp_path)


def test_a_job_to_share_tells_apart_two_files_of_one_name(tmp_path):
    (file := tmp_path / "a.toml").write_text(
        'dice = ["d6"]\nface.1.art = "../logo.svg"\nface.6.art = "logo.svg"\n'
    )
    faces = resolve(job_of_file(file)).as_standalone_job().table(0)["face"]
    assert (str(faces["1"]["art"]), str(faces["6"]["art"])) == ("logo-2.svg", "logo.svg")


def test_a_face_table_may_be_for_a_mistaken_die_that_is_left_out(tmp_path):
    job = {"face": {"20": {"label": "X"}}, "dice": ["d6", {"die": "d20", "face": {"21": {"label": "Y"}}}]}
    assert len(fab.build(job, only="d6", out=tmp_path).dice) == 1


def test_a_long_line_of_decimals_is_no_dotted_key():
    values = [number + 0.5 for number in range(60)]
    assert Job.of_text(f"values = [\n{str(values)[1:-1]}\n]").table()["values"] == values
