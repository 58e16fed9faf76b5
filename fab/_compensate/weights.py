"""The variables of `vary weight`: each value's label grows bolder or lighter, alike wherever it stands."""

from collections.abc import Callable
from dataclasses import replace

from fab._compensate.variables import Part, Variable
from fab._die.clearance import LEAST_MARGIN
from fab._die.die import Die, Face
from fab._die.thinness import thinnest_stroke, thinnest_wall
from fab._outline.outline import Outline

_LIGHTEST, _BOLDEST = 0.4, 0.8  # of a stroke's width, lost and gained
_SPARE = 1.6  # a label keeps its form at this many times its change, so that nothing ends up a hairline


def weight_variables(die: Die, finest: float, can_be_cut: Callable[[Face], bool]) -> list[Variable]:
    """No stroke or wall becomes thinner than `finest`. Faces with pips or dots are left out."""
    parts: dict[object, Part] = {}
    for index, face in enumerate(die.faces):
        if not any(region.disc for region in face.regions):
            for outcome in dict.fromkeys(region.outcome for region in face.regions):
                regions = tuple(region for region in face.regions if region.outcome == outcome)
                parts.setdefault(face if outcome is None else outcome, {})[index] = replace(
                    face, regions=regions
                )
    return [_variable(die, part, finest, can_be_cut) for part in parts.values()]


def _variable(die: Die, part: Part, finest: float, can_be_cut: Callable[[Face], bool]) -> Variable:
    def changed(change: Callable[[Outline, float], Outline], by: float) -> Part:
        return {
            index: replace(
                face,
                regions=tuple(replace(region, outline=change(region.outline, by)) for region in face.regions),
            )
            for index, face in part.items()
        }

    def has_room(index: int, face: Face) -> bool:
        room = die.blank.room(index, face.frame, face.pocket_depth, LEAST_MARGIN)
        # Labels that share a face may each take half of the gap between them.
        others = [
            region.outline.polygon for region in die.faces[index].regions if region not in part[index].regions
        ]
        is_apart = all(
            other.distance(face.artwork) >= other.distance(part[index].artwork) / 2 + LEAST_MARGIN
            for other in others
        )
        return is_apart and room.clearance(face.points) >= 0

    def allows(by: float) -> bool:
        rough = changed(Outline.fast_offset, by)
        return (
            sample.fast_offset(by * _SPARE).topology == sample.topology
            and (by < 0 or all(has_room(index, face) for index, face in rough.items()))
            and all(map(can_be_cut, rough.values()))
        )

    sample = next(iter(part.values())).regions[0].outline
    half_stroke = sample.polygon.area / sample.polygon.length
    lighter, bolder = _LIGHTEST * half_stroke, _BOLDEST * half_stroke
    if finest:
        lighter = min(lighter, max(thinnest_stroke(sample.polygon, finest + 2 * lighter) - finest, 0) / 2.2)
        bolder = min(bolder, max(thinnest_wall(sample.polygon, finest + 2 * bolder) - finest, 0) / 2.2)
    return Variable(
        "weight",
        0.0,
        -lighter,
        bolder,
        half_stroke,
        lambda by: changed(Outline.thickened, by),
        lambda by: changed(Outline.fast_offset, by),
        allows,
    )
