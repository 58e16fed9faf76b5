"""The commands, as the page's tasks call them. Each runs in a worker, and gives plain data."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fab._base.arrays import Mesh
from fab._base.checksums import Content
from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.progress import progress
from fab._base.units import face_key, face_letter
from fab._build.numbering import layout_of
from fab._build.whole_set import make_set
from fab._job.clashes import refuse_clashes
from fab._job.die_job import DieJob, shape_named
from fab._job.resolving import SetJob
from fab._numbering.presets import PRESETS
from fab._numbering.scores import Scores, score_layout
from fab._studio.mesh_message import mesh_message
from fab._studio.messages import shown_finding
from fab._studio.scratch import scratch_file

_MAX_TRIANGLES_SHOWN = 400_000
_MAX_SOLUTIONS_SHOWN = 30


def export(folder: Path, job: SetJob) -> dict[str, Any]:
    """Build the set into a ZIP archive at `folder/result`. Return its files, its size and the findings."""
    refuse_clashes(job)
    with zipfile.ZipFile(folder / "result", "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:

        def keep(name: str, content: Content) -> Path:
            with archive.open(name, "w", force_zip64=True) as file:
                file.writelines([content] if isinstance(content, bytes) else content)
            return Path(name)

        built = make_set(job.chosen(), keep)
        names = archive.namelist()
    findings = [shown_finding(finding) | {"die": die.name} for die in built.dice for finding in die.findings]
    return {"files": names, "bytes": (folder / "result").stat().st_size, "findings": findings}


def compare_layouts(folder: Path, die: DieJob) -> list[dict[str, Any]]:
    """Score each preset that suits the die, and its layout file if it has one."""
    current = die.settings.layout
    names: list[str | Path] = [*([current] if isinstance(current, Path) else []), *PRESETS]
    rows = []
    with progress("Numbering", len(names)) as report:
        for done, name in enumerate(names, 1):
            with suppress(InputError):  # not every preset applies to every die
                layout = layout_of(replace(die, entries={**die.entries, "layout": name}))
                scores = score_layout(die.kind.graph, layout.values)
                rows.append({"preset": name if isinstance(name, str) else None, **_deviations(scores)})
            report(done)
    return rows


def solve(folder: Path, die: DieJob, rules: Mapping[str, Any]) -> dict[str, Any]:
    """Search for a numbering under the page's `rules`. Return its status, each face's value and scores."""
    from fab._commands.layouts import solve_layout

    known = ("opposite", "minimise", "min_gap", "apart", "time_limit")
    found = solve_layout(
        die.die,
        shape=str(die.settings.shape or "auto"),
        values=die.settings.values,
        **{key: rules[key] for key in known},
    )
    faces = [face_key(None if placed.reroll else placed.value) for placed in found.outcomes]
    return {"status": found.status, "faces": faces, **(_deviations(found.scores) if found.scores else {})}


def find_sicherman(folder: Path, roll: str) -> list[Any]:
    """Return the first few sets of renumbered dice that roll the same sums as `roll`, such as 2d6."""
    from fab._commands.sicherman import sicherman

    found = sicherman(roll)
    return list(to_json(found.solutions[found.includes_ordinary :][:_MAX_SOLUTIONS_SHOWN]))


def check_model(folder: Path, name: str, content: bytes, units: str | None) -> dict[str, Any]:
    """Judge the dice in an uploaded model, and leave their meshes, each centred, at `folder/result`."""
    from fab._commands.check import check
    from fab._commands.checking.results import geometry_of
    from fab._report.scene import PackedMesh, packed_view
    from fab._report.view import DieView
    from fab._studio.previews import odds

    with scratch_file(name, content) as path:
        checked = check(path, units=units)
    dice = []
    meshes: list[PackedMesh] = []
    for die in checked.dice:
        outer, face_planes = geometry_of(die)
        is_shown = sum(mesh.triangles for mesh in meshes) + len(outer.triangles) <= _MAX_TRIANGLES_SHOWN
        if is_shown:
            mesh, planes = Mesh(outer.vertices - die.centre_mm, outer.triangles), face_planes.copy()
            planes[:, 3] -= planes[:, :3] @ die.centre_mm
            meshes.append(packed_view(DieView(die.name, mesh, planes=planes)))
        dice.append(
            {
                "name": die.name,
                "shape": die.shape,
                "size": die.size_mm,
                "odds": odds(die.bias),
                "faces": list(map(face_letter, range(die.sides))),
                "shift": die.mass.centroid_um,
                "findings": list(map(shown_finding, die.findings)),
                "mesh": len(meshes) - 1 if is_shown else None,
            }
        )
    (folder / "result").write_bytes(mesh_message({}, meshes))
    return {"dice": dice, "findings": list(map(shown_finding, checked.findings))}


def check_shape(name: str, content: bytes) -> None:
    """Refuse an uploaded model that cannot serve as a die's shape."""
    with scratch_file(name, content) as path:
        shape_named(path)


def _deviations(scores: Scores) -> dict[str, Any]:
    """Return, under `misses`, the total by which each family's sums miss their ideals."""
    return {"misses": {name: float(family.deviation) for name, family in scores.families.items()}}
