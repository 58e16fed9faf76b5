import numpy as np
import pytest
import trimesh

import fab


def test_trimesh_reads_the_die_with_true_normals(tmp_path):
    die = fab.build("d20", out=tmp_path).dice[0]
    with die.files["stl"][0].open("rb") as file:
        stored = trimesh.exchange.stl.load_stl_binary(file)
    mesh = trimesh.Trimesh(stored["vertices"], stored["faces"])
    assert np.abs(stored["face_normals"] - mesh.face_normals).max() < 1e-2
    assert mesh.volume == pytest.approx(die.mass.volume_mm3, rel=1e-4)
