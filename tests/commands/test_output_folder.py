"""A build's folder holds one whole build, whatever goes wrong, and nothing of the user's is lost."""

import os
import resource
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from sweeps import long_unless, one_in

import fab
from fab._base.checksums import is_ours
from fab._base.locking import locked_folder
from fab._base.writing import replace_files
from fab._job.routes import ROUTES

DICEFAB = [sys.executable, "-m", "fab"]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def stale(built):
    return [finding for finding in built.dice[0].findings if finding.code == "stale-files"]


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("d6.stl", "d20.stl"):
        (tmp_path / "out" / name).write_text("earlier")
    return contents(tmp_path)


@pytest.mark.long
@pytest.mark.parametrize("how", ["threads", "processes"])
def test_builds_at_once_leave_one_whole_build(tmp_path, how):
    def build(size, out="shared"):
        if how == "threads":
            fab.build("d6", "d8", "d20", size=size, format="stl,svg", out=tmp_path / out)
        else:
            words = f"build d6 d8 d20 --size {size} --format stl,svg -o {out}".split()
            subprocess.run([*DICEFAB, *words], cwd=tmp_path, check=True, capture_output=True)

    sizes = [20, 21, 22]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(build, sizes))
    last = next(size for size in sizes if f"{size}.00 mm" in (tmp_path / "shared/d6/setup.html").read_text())
    build(last, "alone")
    assert contents(tmp_path / "shared") == contents(tmp_path / "alone")


def test_a_build_waits_for_the_folder_and_hears_ctrl_c(tmp_path):
    with locked_folder(tmp_path / "out"):
        waiting = subprocess.Popen([*DICEFAB, "build", "d6"], cwd=tmp_path, stderr=subprocess.DEVNULL)
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(2.5)
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait(30) == 130
    assert not list(tmp_path.iterdir())


def still_runs(process):
    """A container may never reap an orphan, so a zombie counts as ended."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.long
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_build_that_is_ended_leaves_no_workers_and_no_files(tmp_path, earlier, ending):
    words = ["build", "d4", *["d120"] * 8, "--format", "stl,step"]  # or the d4 would be begun last
    build = subprocess.Popen([*DICEFAB, *words], cwd=tmp_path, stderr=subprocess.DEVNULL)
    while not list((tmp_path / "out").glob(".*.new")):
        assert build.poll() is None
        time.sleep(0.02)
    workers = psutil.Process(build.pid).children(recursive=True)
    build.send_signal(ending)
    assert build.wait(30) == -ending and workers
    deadline = time.monotonic() + 20
    while any(map(still_runs, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    if ending == signal.SIGKILL:  # nothing can run then, so the next build clears up
        fab.build("d8", out=tmp_path / "out")
        (tmp_path / "out/d8.stl").unlink()
    assert contents(tmp_path) == earlier


@pytest.mark.long
def test_what_an_earlier_build_left_is_named_and_kept(tmp_path):
    everything = {"format": "stl,3mf,svg,dxf,gcode,png,html", "tool": "endmill:0.5", "depth": 0.1}
    assert not stale(fab.build("d6", "d2", out=tmp_path, **everything))
    for name in ("mine.stl", "logo.svg", "photo.png", "index.html", "bought.3mf"):
        (tmp_path / name).write_text("the user's")
    before = contents(tmp_path)
    (finding,) = stale(fab.build("d6", out=tmp_path))
    named = finding.message.split(": ", 1)[1].split(". They were left")[0]
    assert named == (
        "d6.3mf, d6.png, report.html, set.3mf, set.png, d2/, d2/dxf/, d2/gcode/, d2/passes/, d2/svg/, "
        "d6/, d6/dxf/ and 6 more"
    )
    assert finding.severity == "warning" and contents(tmp_path).keys() == before.keys()


@pytest.mark.unjudged
@pytest.mark.parametrize("route", long_unless(lambda route: route == "laser", ROUTES))
def test_every_file_of_every_route_is_known_as_an_earlier_builds(tmp_path, route):
    fab.build("d6", out=tmp_path, route=route, labels=["1", "", "", "", "", ""])
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and not is_ours(path)]


def test_no_folder_is_named_for_deletion_that_holds_anything_else(tmp_path):
    fab.build("d6", "d8", out=tmp_path, format="stl,svg")
    (tmp_path / "d8/svg/mine.txt").write_text("the user's")
    (finding,) = stale(fab.build("d6", out=tmp_path, format="svg"))
    named = finding.message.split(": ", 1)[1].split(", ")
    assert "d6.stl" in named and [name for name in named if name.endswith("/")] == ["d8/passes/"]


def test_another_dies_solid_is_only_worth_a_note(tmp_path):
    fab.build("d6", out=tmp_path, format="stl,step")
    (finding,) = stale(fab.build("d8", out=tmp_path))
    assert finding.severity == "info" and "d6.step, d6.stl" in finding.message


@pytest.mark.parametrize("kind", one_in(3, ["svg", "dxf", "gcode"]))
def test_a_per_face_folder_is_replaced_whole_but_for_the_users_files(tmp_path, kind):
    def build(labels):
        return fab.build("d3", out=tmp_path, format=kind, labels=labels, tool="endmill:0.5", depth=0.1)

    build("A,B,C")
    first = build("D,E,F")
    old = first.dice[0].files[kind]
    assert set(old[0].parent.iterdir()) == set(old) and not stale(first)
    edited, copy, notes = old[0], old[1].with_stem("keep"), old[0].with_name("notes.txt")
    edited.write_bytes(edited.read_bytes() + b"\n")
    copy.write_bytes(old[1].read_bytes())
    notes.write_text("the user's")
    second = build("G,H,J")
    assert set(notes.parent.iterdir()) == {*second.dice[0].files[kind], edited, copy, notes}
    assert edited.name in stale(second)[0].message and "notes" not in stale(second)[0].message


def test_a_full_disk_leaves_earlier_files_whole(tmp_path, earlier):
    def room_for_the_d6_alone():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    words = [*DICEFAB, "build", "d6", "d20"]
    run = subprocess.run(
        words, cwd=tmp_path, capture_output=True, text=True, preexec_fn=room_for_the_d6_alone
    )
    assert run.returncode == 2 and "cannot write out/d20.stl" in run.stderr
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("renames_before", range(5))
@pytest.mark.parametrize(("fault", "lasts"), [(KeyboardInterrupt, 1), (PermissionError, 1), (OSError, 99)])
def test_a_fault_while_files_are_moved_in_puts_them_back(
    tmp_path, earlier, monkeypatch, renames_before, fault, lasts
):
    rename, calls = Path.replace, iter(range(99))

    def failing(source, target):
        if 0 <= next(calls) - renames_before < lasts:
            raise fault
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((KeyboardInterrupt, fab.InputError)):
        replace_files({tmp_path / name: b"new" for name in ("out/new/d4.stl", *earlier)})
    assert contents(tmp_path) == earlier and not (tmp_path / "out/new").exists()


@pytest.mark.long
def test_memory_does_not_grow_with_the_number_of_dice(tmp_path):
    def peak_mb(count):
        script = (
            f"import fab, resource; fab.build(*['d20'] * {count}, edge='round:1', "
            "format='stl,3mf,html', plate='70x70');"
            "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
        )
        run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
        return int(run.stdout) / 1024

    few, many = peak_mb(15), peak_mb(45)
    written = sum(path.stat().st_size for path in (tmp_path / "out").iterdir()) / 1e6
    assert written > 40 and many - few < 12


def test_a_name_that_the_system_cannot_spell_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "job.toml").write_text('[[dice]]\ndie = "d6"\nname = "würfel"', encoding="utf-8")
    only_ascii = os.environ | {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    run = subprocess.run([*DICEFAB, "build", "job.toml"], cwd=tmp_path, env=only_ascii, capture_output=True)
    assert run.returncode == 2 and b"UTF-8 locale" in run.stderr
    assert contents(tmp_path).keys() == {"job.toml"}


def test_workers_end_with_a_killed_build_before_it_is_reaped(tmp_path):
    words = ["build", "d4", *["d120"] * 8]
    build = subprocess.Popen([*DICEFAB, *words], cwd=tmp_path, stdout=subprocess.PIPE)
    while not list((tmp_path / "out").glob(".*.new")):
        assert build.poll() is None
        time.sleep(0.02)
    build.kill()
    assert select.select([build.stdout], [], [], 20)[0] and build.stdout.read() == b""
    build.wait()


@pytest.mark.workers
def test_a_worker_that_dies_is_not_blamed_on_step_unless_that_was_asked_for(tmp_path, monkeypatch):
    def crashing(*given, crash_message, **options):
        raise fab.InputError(crash_message)

    monkeypatch.setattr("fab._build.whole_set.in_workers", crashing)
    for formats in ("stl", "step"):
        with pytest.raises(fab.InputError) as stopped:
            fab.build(*["d120"] * 3, format=formats, out=tmp_path)
        assert ("STEP" in str(stopped.value)) == (formats == "step")
