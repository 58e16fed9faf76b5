"""Gathers a file's shells into solids. Parts that touch are one die, but dice that touch are not."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import QhullError

from fab._base.arrays import Floats
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.bodies import Solid
from fab._measure.models.hulls import TOUCHING, HulledShell
from fab._measure.models.parts import ModelPart
from fab._measure.models.recognition.fitting import recover_blank
from fab._measure.models.shells import ClosedShell, find_shells
from fab._measure.models.supports.removal import without_supports
from fab._shapes.catalog import CLASSIC

MAX_SOLIDS = 500
_MOST_PATCHED = 0.3  # of a shell's area; with more, it is only a scrap of surface

_Details = dict[HulledShell, list[ClosedShell]]  # each body with the smaller shells on and in it


def find_solids(parts: list[ModelPart], *, keep_supports: bool = True) -> tuple[list[Solid], list[Finding]]:
    """Return the parts' solids in the file's order, with findings on what was united or left out."""
    shells = find_shells(parts) if keep_supports else without_supports(find_shells(parts))
    details_of, scraps = _bodies_with_details(shells)
    if not details_of:
        raise InputError("it is not a die: its surfaces enclose no solid. Export a closed mesh.")
    solids, findings = [], []
    for bodies in _sets_that_touch(list(details_of)):
        largest, *others = bodies
        details = [shell for body in bodies for shell in details_of[body]]
        whole = Solid(largest, [*(body.shell for body in others), *details])
        apart = [Solid(body, details_of[body]) for body in bodies] if others else []
        if apart and _are_separate_dice(whole, apart):
            solids += apart
            message = f"{len(apart)} solids touch, but together they are no die, so each is measured alone."
            findings.append(Finding("touching", "info", message))
            continue
        solids.append(whole)
        if others:
            findings.append(Finding("united", "info", f"{len(bodies)} parts that touch count as one solid."))
    if scraps:
        message = f"{scraps} loose or open pieces of surface enclose nothing and were left out."
        findings.append(Finding("leaks", "warning", f"{message} Repair the mesh."))
    places = {shell: place for place, shell in enumerate(shells)}
    return sorted(solids, key=lambda solid: places[solid.shells[0]]), list(dict.fromkeys(findings))


def _are_separate_dice(whole: Solid, parts: list[Solid]) -> bool:
    """Whether `parts` that touch are dice of their own, rather than pieces of one `whole` die."""
    blank = recover_blank(whole)
    if blank is None or blank.sprue_height(whole):
        return any(map(recover_blank, parts))
    # Cubes in a row would also pass for one long die.
    is_classic = blank.shape.name.partition(":")[0] in CLASSIC
    return not is_classic and sum(recover_blank(part) is not None for part in parts) > 1


def _bodies_with_details(shells: list[ClosedShell]) -> tuple[_Details, int]:
    """Return each body with the shells on and in it, largest first; and the number of empty scraps."""
    details_of: _Details = {}
    boxes = np.empty((0, 2, 3))
    scraps = 0
    for shell in sorted(shells, key=lambda shell: -shell.volume):
        low, high = shell.box
        if shell.patched_share > _MOST_PATCHED or shell.volume <= 1e-9 * (high - low).max() ** 3:
            scraps += 1
            continue
        bodies = list(details_of)
        near = np.flatnonzero(((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1))
        if host := next((bodies[index] for index in near if bodies[index].holds_as_detail(shell)), None):
            details_of[host].append(shell)
            continue
        if len(details_of) == MAX_SOLIDS:
            raise InputError(f"it holds more than the limit of {MAX_SOLIDS} solids. Export fewer to a file.")
        try:
            body = HulledShell(shell)
        except QhullError:
            scraps += 1
            continue
        details_of[body] = []
        boxes = np.concatenate([boxes, [_box_with_margin(body)]])
    return details_of, scraps


def _box_with_margin(body: HulledShell) -> Floats:
    return np.asarray(body.shell.box + np.array([[-1], [1]]) * TOUCHING * body.width)


def _sets_that_touch(bodies: list[HulledShell]) -> list[list[HulledShell]]:
    """Group the bodies that touch one another. Each group keeps the order given."""
    sets = DisjointSet(range(len(bodies)))
    boxes = np.array([_box_with_margin(body) for body in bodies])
    is_near = (boxes[:, None, 0] <= boxes[None, :, 1]).all(axis=2)
    for one, other in np.argwhere(np.triu(is_near & is_near.T, 1)).tolist():
        reach = TOUCHING * bodies[one].width
        if not sets.connected(one, other) and bodies[one].solid.min_gap(bodies[other].solid, reach) < reach:
            sets.merge(one, other)
    return [[bodies[index] for index in sorted(members)] for members in sets.subsets()]
