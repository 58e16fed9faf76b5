"""What a maker should know about the parts of labels that start in mid-air when a die prints on fins."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.units import round_down
from fab._build.design import Design
from fab._die.die import Die
from fab._die.regions import Region
from fab._solids.layers import largest_islands

_HARMLESS = 1.0  # mm2; a rule of thumb
_GROWTH = 1.3  # an island's area grows at least as this power of the depth, in most labels
_LEAST_DEPTH = 0.3  # mm


def island_findings(design: Design, pose: Floats) -> Iterator[Finding]:
    """Yield a finding about any islands of the die in this pose, which is a warning if one is large."""
    areas = largest_islands(design.die, pose)
    if not (largest := areas.max()):
        return
    if largest <= _HARMLESS:
        cause = "Small islands start in mid-air in the downward labels, and may print a little blunt."
        detail = f"The largest is {largest:.2f} mm2."
        yield with_shared_cause(Finding("label-islands", "info", f"{cause} {detail}"), cause, detail)
        return
    cause = (
        "Parts of the downward labels start in mid-air, and may break away and stay in the resin vat. Put a "
        "light support under each such island that your slicer finds, or use a smaller <<depth>>."
    )
    where = design.die.faces_in_words(np.flatnonzero(areas > _HARMLESS).tolist())
    detail = f"Islands reach {largest:.1f} mm2, on {where}."
    depth = _harmless_depth(design, pose, largest)
    detail += f" With <<depth {depth:g}>> none is over {_HARMLESS:g} mm2." if depth else ""
    finding = with_shared_cause(Finding("label-islands", "warning", f"{cause} {detail}"), cause, detail)
    yield with_remedies(finding, {"depth": depth}) if depth else finding


def _harmless_depth(design: Design, pose: Floats, largest: float) -> float | None:
    """Return a depth in mm that was seen to leave no large island, or None if it would be too shallow."""
    settings, stock = design.settings, design.die.blank.stock
    shrunk = (settings.depth + stock) * (_HARMLESS / largest) ** (1 / _GROWTH) - stock
    depth = round_down(shrunk, 0.05)
    if depth < _LEAST_DEPTH or settings.braille:
        return None
    trial = _with_depths_scaled(design.die, depth / settings.depth)
    return depth if largest_islands(trial, pose).max() <= _HARMLESS else None


def _with_depths_scaled(die: Die, factor: float) -> Die:
    """Return the die with each label `factor` times as deep. Its ornament stays as it is."""

    def scaled(region: Region) -> Region:
        return region if region.is_ornament else region.at_depth(region.depth * factor)

    faces = (replace(face, regions=tuple(map(scaled, face.regions))) for face in die.faces)
    return replace(die, faces=tuple(faces))
