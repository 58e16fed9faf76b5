"""Model files as other programs write them, damaged ones, and those past the limits."""

import os
import socket
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from bias_models import blank, hollowed, saved, to_trimesh
from sweeps import long

from fab._base.arrays import Mesh
from fab._measure.models.formats import step
from fab._measure.models.roughness import surface_normals

CUBE = to_trimesh(blank("cube", 8))
MESH = (
    "<mesh><vertices>"
    + "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CUBE.vertices)
    + "</vertices><triangles>"
    + "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in CUBE.faces)
    + "</triangles></mesh>"
)


def model(objects, items='<item objectid="1"/>', unit="millimeter"):
    return f'<model unit="{unit}" xmlns:p="p"><resources>{objects}</resources><build>{items}</build></model>'


def package(text, **others):
    with zipfile.ZipFile("die.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"3D/3dmodel.model": text, **others}.items():
            archive.writestr(name, content)
    return "die.3mf"


def group(number, *members):
    components = "".join(f'<component objectid="{member}"/>' for member in members)
    return f'<object id="{number}"><components>{components}</components></object>'


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.upper().encode("utf-16"),
        lambda text: text.replace(".", ",").replace(" ", " \t").encode(),
        lambda text: text.replace("solid", "solid Würfel", 1).encode("cp1252"),
    ],
)
@pytest.mark.parametrize(("name", "kind"), [("DÉ 1.STL", "stl_ascii"), ("кость.obj", "obj")])
def test_text_formats_however_saved(cli, save, name, kind):
    solid, shift = hollowed(blank(), (1, 2, 3), 3)
    Path(name).write_bytes(save(to_trimesh(solid).export(file_type=kind)))
    assert cli("check", name, "--json").json["dice"][0]["mass"]["centroid_um"] == pytest.approx(
        shift, abs=0.01
    )


def test_a_binary_stl_may_start_with_solid(cli):
    Path("d6.stl").write_bytes(b"solid facet" + CUBE.export(file_type="stl")[11:])
    assert cli("check", "d6.stl", "--json").json["dice"][0]["mass"]["volume_mm3"] == pytest.approx(4096)


def test_obj_with_quads_and_relative_indices(cli):
    corners = "".join(f"v {x} {y} {z}\n" for x in (0, 16) for y in (0, 16) for z in (0, 16))
    rings = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
    faces = "".join("f " + " ".join(f"{i - 9}//1" for i in ring) + "\n" for ring in rings)
    Path("d6.obj").write_text(f"mtllib missing.mtl\n{corners}vn 0 0 1\n{faces}")
    (die,) = cli("check", "d6.obj", "--json").json["dice"]
    assert (die["mass"]["volume_mm3"], die["findings"]) == (pytest.approx(4096), [])


def test_3mf_units_mirrors_and_parts_in_other_entries(cli):
    inner = '<component p:path="/3D/Objects/a.model" objectid="7" transform="-1 0 0 0 1 0 0 0 1 3 0 0"/>'
    items = "".join(f'<item objectid="1" transform="0 .1 0 -.1 0 0 0 0 .1 {x} 0 0"/>' for x in (0, 5))
    text = model(f'<object id="1"><components>{inner}</components></object>', items, "centimeter")
    dice = cli(
        "check",
        package(text, **{"3D/Objects/a.model": model(f'<object id="7">{MESH}</object>', "")}),
        "--json",
    ).json["dice"]
    assert np.array([die["centre_mm"] for die in dice]) == pytest.approx(np.array([[0, 3, 0], [50, 3, 0]]))
    assert [(die["size_mm"], die["findings"]) for die in dice] == [(16, [])] * 2


def test_3mf_expands_no_entities_and_fetches_nothing(cli):
    good = model(f'<object id="1">{MESH}</object>')
    Path("outside.model").write_text(good)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        for doctype in ('[<!ENTITY a "8">]', f'SYSTEM "{address}"', f'[<!ENTITY a SYSTEM "{address}">]'):
            run = cli("check", package(f"<!DOCTYPE model {doctype}>{good}"))
            assert (run.status, "DOCTYPE" in run.err) == (2, True)
        for target in (address, Path("outside.model").resolve(), "../outside.model"):
            run = cli("check", package(model("", f'<item objectid="1" p:path="{target}"/>')))
            assert (run.status, "not inside it" in run.err) == (2, True)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_slicers_negative_volume_is_not_taken_for_solid(cli):
    settings = {"Metadata/Slic3r_PE_model.config": '<metadata key="volume_type" value="NegativeVolume"/>'}
    run = cli("check", package(model(f'<object id="1">{MESH}</object>'), **settings))
    assert (run.status, "negative" in run.err) == (2, True)


@pytest.mark.parametrize("name", [long("die.stl"), "ascii.stl", "die.obj", "die.3mf"])
def test_a_damaged_file_never_gives_a_traceback_or_a_silent_answer(cli, name):
    options = {"file_type": "stl_ascii"} if name == "ascii.stl" else {}
    whole = Path(saved(blank(), name, **options)).read_bytes()
    for content in (
        b"",
        whole[:40],
        whole[: len(whole) // 2],
        whole[:-30],
        b"<html>Not found</html>",
        bytes(range(256)),
    ):
        Path(name).write_bytes(content)
        run = cli("check", name)
        assert (run.status == 2 and name in run.err) or "leaks" in run.err
    random = np.random.default_rng(1)
    for _ in range(25):
        content = np.frombuffer(whole, np.uint8).copy()
        content[random.integers(len(content), size=2)] = random.integers(256, size=2)
        Path(name).write_bytes(content.tobytes())
        assert cli("check", name).status in (0, 1, 2)


def crash(data):
    os.kill(os.getpid(), 9)


def test_a_crash_in_the_cad_kernel_gives_a_message(cli, monkeypatch):
    monkeypatch.setattr(step, "_read", crash)
    Path("die.step").write_text("ISO-10303-21;\n")
    run = cli("check", "die.step")
    assert (run.status, "die.step: the CAD kernel crashed" in run.err) == (2, True)


def sparse(name, size, start=b""):
    with Path(name).open("wb") as file:
        file.write(start)
        file.truncate(size)
    return name


def unpacks_hugely():
    with (
        zipfile.ZipFile("die.3mf", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("3D/3dmodel.model", "w") as entry,
    ):
        for _ in range(41):
            entry.write(b" " * 10_000_000)
    return "die.3mf"


TOO_MUCH = {
    "file": lambda: sparse("die.stl", 300_000_000),
    "step": lambda: sparse("die.step", 101_000_000),
    "triangles": lambda: sparse("die.stl", 84 + 50 * 3_000_001, bytes(80) + struct.pack("<I", 3_000_001)),
    "unpacked": unpacks_hugely,
    "copies": lambda: package(
        model(f'<object id="40">{MESH}</object>' + "".join(group(i, i + 1, i + 1) for i in range(1, 40)))
    ),
    "cycle": lambda: package(model(group(1, 1))),
    "log": lambda: sparse("rolls.csv", 21_000_000),
}


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="caps a process with ulimit")
@pytest.mark.parametrize("kind", TOO_MUCH)
def test_past_a_limit_it_refuses_under_a_cap_on_memory_and_time(cli, kind):
    name = TOO_MUCH[kind]()
    capped = ["sh", "-c", 'ulimit -v 1200000 && ulimit -t 20 && exec "$@"', "sh", sys.executable, "-m", "fab"]
    run = subprocess.run(
        [*capped, "rolls" if kind == "log" else "check", name],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert run.returncode == 2
    assert "the limit of" in run.stderr


def test_a_mesh_with_no_area_is_not_taken_for_a_rough_scan():
    in_a_line = Mesh(
        np.outer(np.arange(4.0), [1, 0, 0]), np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    )
    normals, is_rough = surface_normals(in_a_line)
    assert not is_rough and not normals.any()
