"""What a maker should know about the parts of labels that start in mid-air when a die prints on fins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fab._base.arrays import Floats
from fab._base.findings import Finding, with_remedies, with_shared_cause
from fab._base.units import round_down
from fab._base.wording import first_few
from fab._build.design import Design
from fab._die.die import Die
from fab._die.regions import Region
from fab._solids.layers import largest_islands

_HARMLESS = 1.0  # mm2; a rule of thumb
_GROWTH = 1.3  # an island's area grows at least as this power of the depth, in most labels
_LEAST_DEPTH = 0.3  # mm
_MOST_NAMED = 20  # faces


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
    where = _faces_text(design.die, np.flatnonzero(areas > _HARMLESS).tolist())
    detail = f"Islands reach {largest:.1f} mm2, on {where}."
    depth = _harmless_depth(design, pose, largest)
    detail += f" With <<depth {depth:g}>> none is over {_HARMLESS:g} mm2." if depth else ""
    finding = with_shared_cause(Finding("label-islands", "warning", f"{cause} {detail}"), cause, detail)
    yield with_remedies(finding, {"depth": depth}) if depth else finding


def _faces_text(die: Die, faces: Sequence[int]) -> str:
    """Return words for some of a die's faces, such as "faces 3, 5"."""
    names, plural = [die.face_name(index) for index in faces], "s" if faces[1:] else ""
    if all(map(die.shape.lies_on_own_face, faces)):
        shown = " or ".join(name.removeprefix("under ") for name in names)
        return f"the face{plural} that it lies on when it shows {shown}"
    return f"face{plural} {first_few(names, _MOST_NAMED)}"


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
