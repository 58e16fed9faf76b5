"""Times every command, route and kind of refusal, on a usual input and on one about ten times its size.

It needs Linux: python benchmarks/waits.py [WORD ...], where the words choose the cases that mention them.

Each command runs cold, on a terminal. Its silence is the longest spell in which nothing was drawn or printed.
It then runs again within one Python process, as a script's second call would. Last, the studio's server is
timed on the same work, without a browser.
"""

import contextlib
import io
import os
import pty
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from game_dice import write_sheet

from fab._cli.main import run
from fab._job.routes import ROUTES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from studio_answers import built, ended, exported
from studio_driver import Server

SEVENTY = " ".join(["d4 d6 d8 d10 d00 d12 d20"] * 10)
FONT = "--font Oxanium --size 19"  # so that no die is one that the code was tuned to

BUILDS = {
    **{f"route {route}": f"--route {route} {FONT}" for route in ROUTES},
    "pictures": f"--format png,html {FONT}",
    "style": "--style harbour --route resin",
    "refuse a size": "--text-height 14",
    "refuse a depth": "--depth 5",
    "refuse a draft": "--draft 30 --font Cinzel",
    "refuse a hollow": "--hollow 1",
    "refuse fins": "--fins --fin-contact 2 --fin-body 3",
    "refuse a tool": "--route mill --tool endmill:1",
    "refuse ornament": "--route filament --border knot",
    "refuse milled ornament": "--route mill --tool endmill:0.5 --border knot",
}
# Each case has its usual command and its large one.
CASES = {
    **{name: (f"build {flags}", f"build {SEVENTY} {flags}") for name, flags in BUILDS.items()},
    "refuse a job": ("build 7.toml", "build 70.toml"),
    "sheet": ("build 4.csv --route filament", "build 40.csv --route filament"),
    "thrown die": ("build d12 --emboss --bumpers 0", "build d120 --emboss --bumpers 0"),
    "new layout": ("build d8 --values 1,1,2,3,5,8,13,21", "build d40 --shape disdyakis-triacontahedron"),
    "check": ("check one/d12.stl", "check many/set.3mf"),
    "check, with its job": ("check one/d12.stl --job d12.toml", "check one/d120.stl --job d120.toml"),
    "check, as a page": ("check one/d12.stl --format html", "check one/d120.stl --format html"),
    "check STEP": ("check one/d12.step", "check one/d120.step"),
    "measure": ("measure d12 12.csv", "measure d120 120.csv"),
    "simulate": ("simulate d12", "simulate d12 --throws 200000"),
    "rolls": ("rolls 2000.txt --die d12 --layout balanced", "rolls 200000.txt --die d12 --layout balanced"),
    "layout show": ("layout show d12 -o d12.html", "layout show d120 -o d120.html"),
    "layout solve": ("layout solve d12 --minimise vertices", "layout solve d120 --require vertices"),
    "sicherman": ("sicherman 2d8", "sicherman 2d60"),
    "compare": ("compare 4.csv", "compare 40.csv"),
    "go-first": ("go-first --players 3", "go-first --players 4"),
    "lists": ("shapes", "fonts"),
}


def write_inputs():
    """Write the files that the cases read, into the current folder."""
    choose = random.Random(1)
    for kinds in (4, 40):
        rows = write_sheet(Path(f"{kinds}.csv"), copies=5).read_text(encoding="utf-8").splitlines()
        Path(f"{kinds}.csv").write_text("\n".join(rows[: kinds + 1]), encoding="utf-8")
    for count in (2000, 200_000):
        Path(f"{count}.txt").write_text("\n".join(str(choose.randint(1, 12)) for _ in range(count)))
    for sides, size in ((12, 18), (120, 50)):
        readings = (f"{face},{size + choose.gauss(0, 0.02):.2f}" for face in range(1, sides // 2 + 1))
        Path(f"{sides}.csv").write_text("\n".join(readings))
        Path(f"d{sides}.toml").write_text(f'version = 2\ndice = ["d{sides}"]\n')
    for dice in (7, 70):
        Path(f"{dice}.toml").write_text("version = 2\n" + '[[dice]]\ndie = "d6"\nsise = 20\n' * dice)
    for words in ("d12 d120 --format stl,step -o one", "d12 --copies 10 -o many"):
        subprocess.run(
            [sys.executable, "-m", "fab", "build", *words.split()], capture_output=True, check=True
        )


def on_a_terminal(command):
    """Return the command's exit status, its seconds, and its longest silence."""
    ours, theirs = pty.openpty()
    times = [time.perf_counter()]
    process = subprocess.Popen(
        [sys.executable, "-m", "fab", *shlex.split(command)],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(theirs)
    with contextlib.suppress(OSError):  # which is how a terminal ends
        while os.read(ours, 65536):
            times.append(time.perf_counter())
    status = process.wait()
    times.append(time.perf_counter())
    os.close(ours)
    return status, times[-1] - times[0], max(map(float.__sub__, times[1:], times))


def in_this_process(command):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return seconds_of(run, shlex.split(command))


def seconds_of(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def previews(studio):
    for die in studio.design["dice"]:
        built(studio, die["id"])


def checked(studio, model):
    task = studio.upload("check", "die" + model.suffix, model.read_bytes()).raise_for_status().json()
    assert ended(studio, task)["status"] == "done"


def read_rolls(studio, log):
    studio.upload("rolls", "rolls.txt", log.read_bytes()).raise_for_status()


def time_the_studio():
    print(f"{'in the studio':28} previews, s  export, s  the same of 70 dice")
    for route in ROUTES:
        times = []
        for count in (1, 10):
            folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
            dice = SEVENTY.split()[: 7 * count]
            (folder / "job.toml").write_text(
                f'version = 2\nroute = "{route}"\nfont = "Oxanium"\nsize = 19\ndice = {dice}'
            )
            with Server(folder, "job.toml") as studio:
                times += [seconds_of(previews, studio), seconds_of(exported, studio)]
        print(f"route {route:22}", *(f"{each:10.1f}" for each in times), flush=True)
    with Server(Path(tempfile.mkdtemp(dir=Path.cwd()))) as studio:
        for work, files in (
            (checked, ("one/d12.stl", "one/d120.stl")),
            (read_rolls, ("2000.txt", "200000.txt")),
        ):
            print(f"{work.__name__:28}", *(f"{seconds_of(work, studio, Path(file)):10.1f}" for file in files))


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["DICEFAB_CACHE"] = str(Path(folder, "cache"))
        write_inputs()
        print(f"{'':28}   usual, s  in Python   large, s    silence  exits")
        for name, (usual, large) in CASES.items():
            if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
                exits, seconds, silences = zip(*map(on_a_terminal, (usual, large)), strict=True)
                figures = seconds[0], in_this_process(usual), seconds[1], max(silences)
                print(f"{name:28}", *(f"{each:10.1f}" for each in figures), exits, flush=True)
        if not sys.argv[1:] or "studio" in sys.argv:
            time_the_studio()


if __name__ == "__main__":
    main()
