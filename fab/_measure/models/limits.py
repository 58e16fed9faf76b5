"""How large a model may be. A plate of seventy finely meshed dice stays well inside."""

import numpy as np

from fab._base.arrays import Mesh
from fab._base.errors import InputError

MAX_FILE_BYTES = 250_000_000
MAX_STEP_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_TRIANGLES = 3_000_000
MAX_SHELLS = 50_000
MAX_SOLIDS = 500

_FURTHEST = 1e9


def has_usable_coordinates(mesh: Mesh) -> bool:
    return bool((np.abs(mesh.vertices) < _FURTHEST).all())


def check_coordinates(mesh: Mesh) -> None:
    if not has_usable_coordinates(mesh):
        raise InputError("some of its coordinates are no usable numbers, so it is damaged. Export it again.")


def check_part_count(count: int) -> None:
    if count > MAX_SHELLS:
        raise InputError(
            f"it has more than the limit of {MAX_SHELLS:,} parts, or a part that contains itself. "
            "Export fewer dice to a file."
        )


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise InputError(
            f"it has more than the limit of {MAX_TRIANGLES:,} triangles. "
            "Export fewer dice to a file, or a coarser mesh."
        )
