"""Gathers a file's shells into solids. Parts that touch are one die, but dice that touch are not."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import QhullError

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.bodies import Solid
from fab._measure.models.hulls import TOUCHING, Body
from fab._measure.models.limits import MAX_SOLIDS
from fab._measure.models.parts import Part
from fab._measure.models.recognise import recover_blank
from fab._measure.models.shells import Shell, find_shells
from fab._measure.models.supports import without_supports
from fab._shapes.catalog import CLASSIC

_MOST_PATCHED = 0.3

_Groups = dict[Body, list[Shell]]  # each body with the smaller shells on and in it


def find_solids(parts: list[Part], *, keep_supports: bool = True) -> tuple[list[Solid], list[Finding]]:
    """In the file's order, with findings about what was united or left out."""
    shells = find_shells(parts) if keep_supports else without_supports(find_shells(parts))
    groups, scraps = _groups(shells)
    if not groups:
        raise InputError("it is not a die: its surfaces enclose no solid. Export a closed mesh.")
    solids, findings = [], []
    for bodies in _touching(list(groups)):
        largest, *others = bodies
        details = [shell for body in bodies for shell in groups[body]]
        whole = Solid(largest, [*(body.shell for body in others), *details])
        apart = [Solid(body, groups[body]) for body in bodies] if others else []
        if apart and _are_separate_dice(whole, apart):
            solids += apart
            message = f"{len(apart)} solids touch, but together they are no die, so each is measured alone."
            findings.append(Finding("touching", "info", message))
            continue
        solids.append(whole)
        if others:
            findings.append(Finding("united", "info", f"{len(bodies)} parts that touch count as one solid."))
    if scraps:
        message = (
            f"{scraps} loose or open pieces of surface enclose nothing and were left out. Repair the mesh."
        )
        findings.append(Finding("leaks", "warning", message))
    places = {shell: place for place, shell in enumerate(shells)}
    return sorted(solids, key=lambda solid: places[solid.shells[0]]), list(dict.fromkeys(findings))


def _are_separate_dice(whole: Solid, parts: list[Solid]) -> bool:
    blank = recover_blank(whole)
    if blank is None or blank.sprue(whole):
        return any(map(recover_blank, parts))
    # Cubes in a row would also pass for one long die.
    is_classic = blank.shape.name.partition(":")[0] in CLASSIC
    return not is_classic and sum(recover_blank(part) is not None for part in parts) > 1


def _groups(shells: list[Shell]) -> tuple[_Groups, int]:
    """The largest first; and the number of scraps without volume."""
    groups: _Groups = {}
    boxes = np.empty((0, 2, 3))
    scraps = 0
    for shell in sorted(shells, key=lambda shell: -shell.volume):
        low, high = _box(shell, 0)
        if shell.patched > _MOST_PATCHED or shell.volume <= 1e-9 * (high - low).max() ** 3:
            scraps += 1
            continue
        bodies = list(groups)
        near = np.flatnonzero(((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1))
        if host := next((bodies[index] for index in near if bodies[index].surrounds(shell)), None):
            groups[host].append(shell)
            continue
        if len(groups) == MAX_SOLIDS:
            raise InputError(f"it holds more than the limit of {MAX_SOLIDS} solids. Export fewer to a file.")
        try:
            body = Body(shell)
        except QhullError:
            scraps += 1
            continue
        groups[body] = []
        boxes = np.concatenate([boxes, [_box(shell, TOUCHING * body.width)]])
    return groups, scraps


def _box(shell: Shell, margin: float) -> Floats:
    return np.array([shell.mesh.vertices.min(axis=0) - margin, shell.mesh.vertices.max(axis=0) + margin])


def _touching(bodies: list[Body]) -> list[list[Body]]:
    """Each set keeps the order given."""
    sets = DisjointSet(range(len(bodies)))
    boxes = np.array([_box(body.shell, TOUCHING * body.width) for body in bodies])
    is_near = (boxes[:, None, 0] <= boxes[None, :, 1]).all(axis=2)
    for one, other in np.argwhere(np.triu(is_near & is_near.T, 1)).tolist():
        reach = TOUCHING * bodies[one].width
        if not sets.connected(one, other) and bodies[one].solid.min_gap(bodies[other].solid, reach) < reach:
            sets.merge(one, other)
    return [[bodies[index] for index in sorted(members)] for members in sets.subsets()]
