import os
import pty
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from outside import program
from sweeps import one_in

import fab
from fab._base.json_form import to_json
from fab._cli.main import _COMMANDS
from fab._shapes.catalog import CATALOG

DICEFAB = [sys.executable, "-m", "fab"]


def dicefab(folder, *words, **how):
    return subprocess.run([*DICEFAB, *words], cwd=folder, capture_output=True, text=True, **how)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(tmp_path):
    """What an earlier run left in `out`."""
    (tmp_path / "out").mkdir()
    for name in ("d6.stl", "d20.stl"):
        (tmp_path / "out" / name).write_text("earlier")
    return contents(tmp_path / "out")


def test_json_is_the_apis_result_in_the_promised_form(cli):
    run = cli("build", "d12", "--size", "0.75in", "--json")
    assert run.status == 0 and run.json == to_json(fab.build("d12", size="0.75in"))
    (die,) = run.json["dice"]
    assert die["size_mm"] == 19.05
    assert (die["name"], die["files"]) == ("d12", {"stl": [str(Path("out/d12.stl"))]})
    assert set(die["outcomes"][0]) >= {"value", "label", "top", "text_up", "depth_mm"}
    assert set(die["mass"]) >= {"volume_mm3", "centroid_um", "centroid_shift_um"}
    assert set(die["bias"]) >= {"verdict", "worst_value_relative"}


def test_the_summary_has_a_row_for_each_die(cli):
    run = cli("build", "d6", "--depth", "0.5", "d8")
    assert run.out.startswith("Both dice should roll fairly.\n")
    assert [line.split()[0] for line in run.out.splitlines()[2:5]] == ["die", "d6", "d8"]
    assert "simulated" in run.out


def test_a_list_may_start_with_a_minus(cli):
    (die,) = cli("build", "d3", "--values", "-1,0,1", "--labels", "-,,+", "--json").json["dice"]
    assert {(outcome["value"], outcome["label"]) for outcome in die["outcomes"]} == {
        (-1, "-"),
        (0, ""),
        (1, "+"),
    }


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["biuld"], "Did you mean build"),
        (["build", "d6", "d1000"], "unknown die 'd1000'"),
        (
            ["layout", "solve", "d6", "--requir", "halves"],
            "--require? See `dicefab layout solve",
        ),
        (["build", "--sise", "3"], "Did you mean --size"),
        (["build", "--size", "-3"], "--size: -3 is out of range"),
        (["build", "--depth", "deep"], "--depth: 'deep' is not a length"),
        (["build", "--format", "stl,obj"], "unknown format 'obj'"),
        (["build", "d20", "--shape", "cube"], "too few"),
        (["build", "d6", "--values", "1,2"], "takes 6 values"),
        (["build", "d6", "--labels", "1,2"], "takes 6"),
        (["build", "d6", "--layout", "none.toml"], "does not exist"),
        (["build", "d6", "d20", "--text-height", "8"], "d20: face"),
        (["build", "d6", "-o", "out/d6.stl"], "cannot write"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(cli, tmp_path, earlier, words, said):
    run = cli(*words)
    assert (run.status, run.out) == (2, "") and said in run.err, run.err
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize(
    ("broken", "said"),
    one_in(
        3,
        [
            ("raise ModuleNotFoundError('OCP')", 'pip install ".[step]"'),
            ("raise ImportError('libGL.so.1: cannot open shared object file')", "apt install libgl1"),
            ("import os; os.abort()", "kernel crashed"),
        ],
    ),
)
@pytest.mark.workers
def test_a_missing_or_crashing_cad_kernel_gets_a_message(cli, tmp_path, earlier, monkeypatch, broken, said):
    (tmp_path / "stand-in/OCP").mkdir(parents=True)
    (tmp_path / "stand-in/OCP/__init__.py").write_text(broken)
    monkeypatch.syspath_prepend(tmp_path / "stand-in")
    run = cli("build", "d6", "d20", "--format", "stl,step")
    assert run.status == 2 and run.err.count(said) == 1
    assert contents(tmp_path / "out") == earlier


@pytest.mark.long
def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly(tmp_path, earlier):
    screen, terminal = pty.openpty()
    words = ["build", *["d120"] * 30]
    process = subprocess.Popen(
        [*DICEFAB, *words], cwd=tmp_path, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )

    def read_until(text):
        shown = b""
        while text not in shown:
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 4096)
        return shown

    read_until(b"Building")
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in read_until(b"Earlier files are unchanged")
    assert process.wait() == 130 and contents(tmp_path) == earlier


@pytest.mark.parametrize(("dice", "for_workers"), [(["d20"], set()), ([], {"loky"})])
def test_a_plain_build_imports_nothing_heavy(tmp_path, dice, for_workers):
    run = dicefab(tmp_path, "build", *dice, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "manifold3d" in imported
    heavy = "OCP PIL cadquery bidi chardet ezdxf fontTools loky numba ortools pathops pyvoronoi "
    heavy += "rich scipy sympy tomlkit trimesh"
    assert imported & set(heavy.split()) <= for_workers


def test_workers_give_the_bytes_that_one_process_gives(tmp_path):
    assert dicefab(tmp_path, "build", "--format", "stl,png", "-o", "workers").returncode == 0
    fab.build(format="stl,png", out=tmp_path / "alone")
    for file in (tmp_path / "alone").iterdir():
        assert file.read_bytes() == (tmp_path / "workers" / file.name).read_bytes()


@pytest.mark.long
@pytest.mark.workers
def test_a_job_shared_among_workers_gives_the_same_files(tmp_path):
    alone = fab.build("d60", out=tmp_path / "a").dice[0]
    for die in fab.build(*["d60"] * 5, out=tmp_path / "b").dice:
        assert die.files["stl"][0].read_bytes() == alone.files["stl"][0].read_bytes()


@pytest.mark.parametrize("command", [*_COMMANDS, "layout show", "layout solve", "layout list"])
def test_help_has_an_example(cli, command):
    run = cli(*command.split(), "--help")
    assert run.status == 0 and f"dicefab {command}" in run.out.split("examples:")[1]


def test_bash_completes_a_flag(cli):
    script = cli("completion", "bash").out
    ask = 'COMP_WORDS=(dicefab build --compe); COMP_CWORD=2; _shtab_dicefab; echo "${COMPREPLY[@]}"'
    said = subprocess.run([program("bash"), "-c", f"{script}\n{ask}"], capture_output=True, text=True)
    assert said.stdout.split() == ["--compensate"]


def test_a_listed_shape_can_be_named(cli):
    shapes = cli("shapes", "--json").json["shapes"]
    assert [shape["name"] for shape in shapes] == list(CATALOG)
    assert cli("build", "d4", "--shape", shapes[-1]["name"]).status == 0


@pytest.mark.parametrize(
    ("words", "status"),
    one_in(
        4,
        [
            ("check out/d6.stl --fail-above 0.1 --warn-above 0.1", 1),
            ("check out/d6.stl", 0),
            ("sicherman 2d6 --sides 5,5", 1),
            ("build d1", 2),
        ],
    ),
)
def test_a_closed_pipe_does_not_change_the_exit_status(tmp_path, words, status):
    fab.build("d6", out=tmp_path / "out")
    reader, writer = os.pipe()
    os.close(reader)
    assert (
        subprocess.run([*DICEFAB, *words.split()], cwd=tmp_path, stdout=writer, stderr=writer).returncode
        == status
    )


def test_a_stop_after_the_files_are_in_place_says_so(cli, monkeypatch):
    def interrupted(result):
        raise KeyboardInterrupt

    monkeypatch.setattr("fab._cli.build._print_summary", interrupted)
    run = cli("build", "d6")
    assert run.status == 130 and "had been written" in run.err and Path("out/d6.stl").exists()


@pytest.mark.long
@pytest.mark.workers
def test_dice_come_back_in_order_though_the_largest_is_begun_first(tmp_path):
    names = ["d4", "d60", "d6", "d120", "d8", "d48", "d10", "d12", "d60", "d20", "d6"]
    assert [die.name.partition("-")[0] for die in fab.build(*names, out=tmp_path).dice] == names


def test_a_repeated_flag_adds_to_its_list_or_is_refused(cli):
    assert (
        cli(
            "build", "d4", "d6", "d8", "--format", "stl", "--format", "3mf", "--only", "d4", "--only", "d6"
        ).status
        == 0
    )
    assert {path.name for path in Path("out").glob("d*")} == {"d4.stl", "d4.3mf", "d6.stl", "d6.3mf"}
    assert "--bubble is given twice" in cli("build", "d6", "--bubble", "1,0,0,1", "--bubble", "0,1,0,1").err


def test_init_refuses_the_name_of_a_sheet(cli):
    assert "Name it like dice.toml" in cli("init", "dice.csv").err and not Path("dice.csv").exists()
