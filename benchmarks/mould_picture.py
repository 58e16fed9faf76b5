"""Draws mould parts for the manual: python benchmarks/mould_picture.py rewrites docs/moulds.png"""

import tempfile
from pathlib import Path

import trimesh

import fab
from fab._base.arrays import Mesh
from fab._report.picture import set_picture, sprite_of
from fab._report.view import DieView

with tempfile.TemporaryDirectory() as folder:
    cap, sprue = (fab.build("d20", out=Path(folder, kind), mould=kind).moulds[0] for kind in ("cap", "sprue"))
    slab = fab.build(out=folder, mould="slab").moulds[0]
    meshes = map(trimesh.load_mesh, [*cap.parts, slab.parts[0], sprue.parts[0]])
    views = [DieView("", Mesh(mesh.vertices, mesh.faces), body_colour="#b9c0ca") for mesh in meshes]
(Path(__file__).parents[1] / "docs/moulds.png").write_bytes(set_picture(list(map(sprite_of, views))))
