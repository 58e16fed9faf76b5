"""The 3MF standard's Positive fill rule: a point is solid if more shells face out round it than in."""

import numpy as np

from fab._base.arrays import Mesh
from fab._measure.models.parts import Part
from fab._measure.models.shells import Shell, find_shells
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

_ROUNDING = 1e-6  # of the volume


def filled(mesh: Mesh) -> tuple[list[Mesh], bool]:
    """Meshes whose union is what `mesh` fills, and whether a void was changed by that.

    A mesh that leaks or is inside out is passed on as it is, to be mended later.
    """
    shells = find_shells([Part(mesh)])
    if len(shells) < 2 or any(shell.open_edges for shell in shells) or _volume(shells) <= 0:
        return [mesh], False
    voids = [shell for shell in shells if shell.moments.total < 0]
    outward = [shell for shell in shells if shell.moments.total >= 0]
    hosts = [shell for shell in outward if any(_boxes_overlap(shell, void) for void in voids)]
    others = [shell.mesh for shell in outward if shell not in hosts]
    if not voids:
        return others, False
    # `layers[n]` is the space that more than n shells enclose.
    nothing = union([])
    layers = [nothing] * min(len(hosts), len(voids) + 1)
    for solid in (to_solid_or_empty(shell.outward) for shell in hosts):
        layers = [layer + (solid ^ layers[n - 1] if n else solid) for n, layer in enumerate(layers)]
    for solid in (to_solid_or_empty(shell.outward) for shell in voids):
        layers = [
            (layer - solid) + inner for layer, inner in zip(layers, [*layers[1:], nothing], strict=False)
        ]
    solid, expected = (layers or [nothing])[0], _volume([*hosts, *voids])
    if hosts and solid.is_empty():  # too damaged for booleans
        return [mesh], False
    return [to_mesh(solid), *others], bool(abs(solid.volume() - expected) > _ROUNDING * abs(expected))


def _volume(shells: list[Shell]) -> float:
    return sum(shell.moments.total for shell in shells)


def _boxes_overlap(one: Shell, other: Shell) -> bool:
    reach = (np.ptp(one.mesh.vertices, axis=0) + np.ptp(other.mesh.vertices, axis=0)) / 2
    return bool((np.abs(one.middle - other.middle) < reach).all())
