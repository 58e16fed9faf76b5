"""How far `check` errs on a die that is united with 25 supports: python benchmarks/supports.py [SEEDS]"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

import numpy as np
import trimesh
from bias_models import posed, saved
from slicer_supports import supports_under, united

import fab
from fab._base.arrays import Mesh
from fab._solids.mesh.manifolds import to_solid


def errors_um(name, tree, seeds, folder):
    def centroid(solid):
        return np.array(fab.check(saved(solid, folder / "checked.stl")).dice[0].mass.centroid_um)

    mesh = trimesh.load(fab.build(name, out=folder).dice[0].files["stl"][0])
    die = posed(to_solid(Mesh(np.array(mesh.vertices), np.array(mesh.faces))))
    held = [centroid(united([die, *supports_under(die, tree=tree, seed=seed)])) for seed in range(seeds)]
    return np.linalg.norm(held - centroid(die), axis=1)


def main(seeds=20):
    for name, tree in (("d4", False), ("d20", True)):
        with tempfile.TemporaryDirectory() as folder:
            errors = errors_um(name, tree, seeds, Path(folder))
        print(f"{name}: median {np.median(errors):.2f} um, worst {errors.max():.2f} um")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
