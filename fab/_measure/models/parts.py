"""The objects of a model file, and how large a model may be. Seventy fine dice stay well inside."""

from dataclasses import dataclass

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError
from fab._mass.materials import Material

MAX_TRIANGLES = 3_000_000
MAX_PARTS = 50_000
MAX_COORDINATE = 1e9

_LONGEST_NAME = 80


@dataclass(frozen=True, eq=False)
class ModelPart:
    """`names` has that of the group that it is in, and then its own; either may be missing."""

    mesh: Mesh
    names: tuple[str, ...] = ()
    material: Material | None = None


def printable_names(*names: str) -> tuple[str, ...]:
    """Return those that are not blank, each on one line and without control characters."""
    plain = ("".join(char if char.isprintable() else " " for char in name).split() for name in names)
    return tuple(dict.fromkeys(" ".join(words)[:_LONGEST_NAME] for words in plain if words))


def check_coordinates(mesh: Mesh) -> None:
    if not (np.abs(mesh.vertices) < MAX_COORDINATE).all():
        raise InputError("some of its coordinates are no usable numbers, so it is damaged. Export it again.")


def check_part_count(count: int) -> None:
    if count > MAX_PARTS:
        raise InputError(
            f"it has more than the limit of {MAX_PARTS:,} parts or pieces, or a part that contains itself. "
            "Repair the mesh, or export fewer dice to a file."
        )


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise InputError(
            f"it has more than the limit of {MAX_TRIANGLES:,} triangles. "
            "Export fewer dice to a file, or a coarser mesh."
        )
