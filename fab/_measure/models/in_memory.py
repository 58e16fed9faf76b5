"""Other libraries' solids, taken as plain meshes. None of those libraries is imported to tell them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError
from fab._base.kinds import described, path_given

Model: TypeAlias = Any  # a Trimesh or a Scene, a numpy-stl Mesh, or a cadquery Workplane, Shape or Assembly


class ModelInMemory:
    """A model that was handed over in Python, as one mesh for each of its solids. It equals any copy."""

    name, stem = "the model", "model"

    def __init__(self, meshes: list[Mesh]) -> None:
        from hashlib import sha256

        self.meshes = meshes
        self._digest = sha256(b"".join(part.tobytes() for mesh in meshes for part in mesh)).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelInMemory) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"ModelInMemory({self._digest})"

    def __str__(self) -> str:
        return self.name


def model_given(given: str | Path | Model) -> Path | ModelInMemory:
    """Return a model's path, or else a copy of the model itself. Refuse anything that is neither."""
    if isinstance(given, str | os.PathLike):
        return path_given(given, "file")
    if (model := model_in_memory(given)) is None:
        raise InputError(
            f"{described(given)} is not a model. Give a file, a Trimesh, a numpy-stl Mesh or a cadquery "
            "solid."
        )
    return model


def model_in_memory(given: Model) -> ModelInMemory | None:
    """Return a copy of a model of trimesh, numpy-stl or cadquery, or None if `given` is of none of them."""
    if isinstance(given, ModelInMemory):
        return given
    libraries = {kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    if "trimesh" in libraries and hasattr(given, "faces"):
        meshes = [(given.vertices, given.faces)]
    elif "trimesh" in libraries and hasattr(given, "dump"):  # a scene
        meshes = [(part.vertices, part.faces) for part in given.dump() if hasattr(part, "faces")]
    elif "stl" in libraries and hasattr(given, "vectors"):
        meshes = [(given.vectors, np.arange(3 * len(given.vectors)))]
    elif "cadquery" in libraries:
        meshes = list(_cad_meshes(given))
    else:
        return None
    copies = [
        Mesh(
            np.array(points, dtype=np.float64).reshape(-1, 3),
            np.array(corners, dtype=np.int64).reshape(-1, 3),
        )
        for points, corners in meshes
    ]
    for mesh in copies:
        if ((mesh.triangles < 0) | (mesh.triangles >= len(mesh.vertices))).any():
            raise InputError("the model's faces name corners that it lacks. Repair the mesh.")
    return ModelInMemory(copies)


def _cad_meshes(given: Any) -> Iterator[Mesh]:
    """Yield the mesh of each solid in a cadquery workplane, assembly or shape."""
    from fab._measure.models.formats.step_bodies import mesh_of

    if hasattr(given, "toCompound"):
        given = given.toCompound()
    shapes = given.vals() if hasattr(given, "vals") else [given]
    for solid in (solid for shape in shapes if hasattr(shape, "Solids") for solid in shape.Solids()):
        yield mesh_of(solid.copy().wrapped)  # meshing would change the caller's own
