"""Sweeps every program of the seven-piece set from rs274's moves, and compares the cut with the design.

Run: python benchmarks/cnc_accuracy.py [FONT ...]
With font files, a d12 in each is carved instead, and its mesh is checked against its mass.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

from swept import errors_of, followed, interpret, swept_face
from variety import die_job

from fab._base.errors import InputError
from fab._build.stages import build_geometry, write_outputs

SET = ("d4", "d6", "d8", "d10", "d00", "d12", "d20")
WAYS = {
    "vbit:60": {"tool": "vbit:60"},
    "vbit:30:0.2": {"tool": "vbit:30:0.2"},
    "vbit:60, roughed": {"tool": "vbit:60", "rough": "endmill:0.4", "depth": 0.3},
    "ball:0.5": {"tool": "ball:0.5", "depth": 0.3},
    "endmill:0.4": {"tool": "endmill:0.4"},
    "vbit:30, single line": {"tool": "vbit:30", "single_line": True},
}


def measure(jobs, folder):
    """The worst stray and shortfall in mm and error of volume over all faces, and CPU seconds to build."""
    rows, seconds = [], 0.0
    for job in jobs:
        started = time.process_time()
        made = build_geometry(job)
        programs = write_outputs(made).die_files["gcode"]
        seconds += time.process_time() - started
        drawn, cut, machining = made.design.drawn, made.design.die, job.settings.machining
        for before, after, (_, program) in zip(drawn.faces, cut.faces, programs, strict=True):
            (folder / "face.nc").write_bytes(program)
            moves, _, numbers, *_ = followed(interpret(folder / "face.nc"))
            rows.append(
                errors_of(swept_face(moves, numbers, machining, after.artwork), before, after, machining)
            )
    stray, shortfall, error = map(max, zip(*rows, strict=True))
    errors = f"outside {stray:.4f} mm, uncut {shortfall:.4f} mm, volume {error:.2%}"
    return f"{len(rows)} faces, {errors}, {seconds:.1f} s"


def main(fonts):
    with tempfile.TemporaryDirectory() as folder:
        for font in fonts or [None]:
            for name, way in WAYS.items():
                try:
                    dice = [
                        die_job(die, font=font, format="gcode", **way) for die in (["d12"] if font else SET)
                    ]
                    result = measure(dice, Path(folder))
                except InputError as error:
                    result = f"refused: {error}"
                print(f"{Path(font).name if font else 'the set'}, {name}: {result}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
