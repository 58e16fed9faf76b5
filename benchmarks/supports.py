"""How far `check` errs on a die that is united with 25 supports: python benchmarks/supports.py [SEEDS]"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

import numpy as np
from bias_models import posed, saved, solid_of
from slicer_supports import supports_under, united

import fab


def errors_um(name, tree, seeds, folder):
    def centroid(solid):
        return np.array(fab.check(saved(solid, folder / "checked.stl")).dice[0].mass.centroid_um)

    die = posed(solid_of(fab.build(name, out=folder).dice[0].files["stl"][0]))
    held = [centroid(united([die, *supports_under(die, tree=tree, seed=seed)])) for seed in range(seeds)]
    return np.linalg.norm(held - centroid(die), axis=1)


def main(seeds=20):
    for name, tree in (("d4", False), ("d20", True)):
        with tempfile.TemporaryDirectory() as folder:
            errors = errors_um(name, tree, seeds, Path(folder))
        print(f"{name}: median {np.median(errors):.2f} um, worst {errors.max():.2f} um")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
