"""Says why a die's ornament cannot be made, and which changes might let it."""

import math
from dataclasses import replace
from pathlib import Path

from fab._base.errors import InputError, Remedy, placed
from fab._base.remedies import Offer, RemediableError
from fab._base.units import face_key
from fab._build.design import Design
from fab._build.ornament_sizes import WIDEST_BORDER, OrnamentSizes
from fab._die.clearance import faces_beyond_their_room, keeps_apart
from fab._die.die import Die
from fab._job.options import MAX_SIZE, Settings

_MOST_REPEATS = 40  # across a face
_GROWTHS = (1.1, 1.2, 1.3, 1.45, 1.6, 1.8, 2, 2.5, 3)


def check_moved_labels(die: Die) -> None:
    """Refuse a label that was moved so near to an edge that it runs under the next face's ornament."""
    labelled = replace(die, faces=tuple(face.labels for face in die.faces))
    for index in sorted(faces_beyond_their_room(labelled, range(len(die.faces)))):
        others = (face.ornament.pockets for other, face in enumerate(die.faces) if other != index)
        if not keeps_apart(labelled.faces[index].pockets, others):
            face = face_key(die.faces[index].value)
            error = InputError(
                "the label is so near the edge that its pocket would meet the next face's ornament. Move it "
                "back, or use less <<depth>>.",
                option="offset",
                remedies=[{"pattern": "none", "border": "none"}],
            )
            raise placed(error, f"face {face}", face=face)


def no_room_refusal(design: Design) -> RemediableError:
    """Return the refusal of a pattern for which the labels leave next to no room."""
    settings, ways = design.settings, []
    cause = f"the labels leave no room for <<pattern {_name(settings.pattern)}>>"
    if settings.pattern_size:
        cause += f" with <<pattern_size {settings.pattern_size:g}>>"
        ways.append([Offer("leave out <<pattern_size>>", {"pattern_size": "auto"})])
    else:
        ways.append(_larger_sizes(settings, design.size))
    if design.text_height and not settings.braille:
        heights = (round(design.text_height * share, 1) for share in (0.9, 0.8, 0.7))
        ways.append([Offer(f"use <<text_height {each:g}>>", {"text_height": each}) for each in heights])
    if settings.border:
        ways.append([Offer("use <<border none>>", {"border": "none"})])
    return RemediableError(
        f"at size {design.size:g}, {cause}.",
        ways,
        _last_resorts("use <<pattern none>>", {"pattern": "none"}),
        option="pattern",
    )


def check_sizes(sizes: OrnamentSizes, settings: Settings, size: float) -> None:
    """Refuse ornament that is too fine to make, or that would crowd the labels of a die `size` mm across."""
    finest = f"its lines would be finer than the {sizes.least:.2f} mm that can be made"
    if sizes.border and sizes.border_line < sizes.least - 1e-6:
        raise _too_fine("border_width", finest, sizes.border.lines * sizes.least)
    if sizes.pattern and sizes.pitch < sizes.pattern.fewest_lines * sizes.least - 1e-6:
        raise _too_fine("pattern_size", finest, sizes.pattern.fewest_lines * sizes.least)
    if sizes.pattern and sizes.pitch < (least := 2 * sizes.radius / _MOST_REPEATS):
        raise _too_fine("pattern_size", f"it would repeat over {_MOST_REPEATS} times across a face", least)
    widest = (2 if settings.border_width else 1) * WIDEST_BORDER * sizes.radius  # a maker may choose more
    if sizes.border and sizes.border_width > widest:
        own = (
            [[Offer("leave out <<border_width>>", {"border_width": "auto"})]] if settings.border_width else []
        )
        plainer = [Offer("use <<border line>>", {"border": "line"})] if settings.border != "line" else []
        raise RemediableError(
            f"at size {size:g}, <<border {_name(settings.border)}>> is {sizes.border_width:.1f} mm wide, and "
            "would crowd the labels.",
            [*own, _larger_sizes(settings, size), plainer],
            _last_resorts("use <<border none>>", {"border": "none"}),
            option="border_width" if own else "border",
        )


def _too_fine(option: str, cause: str, limit: float) -> InputError:
    """Return the refusal of a size of ornament, which offers its `limit` in mm."""
    value = math.ceil(limit * 20) / 20
    offers = [Offer(f"use <<{option} {value:g}>> or more", {option: value})]
    return RemediableError(
        f"with this <<{option}>>, {cause}.",
        [offers],
        _last_resorts(f"leave out <<{option}>>", {option: "auto"}),
        option=option,
    )


def _last_resorts(words: str, remedy: Remedy) -> list[Offer]:
    """Return an offer to try when no other works, and then its words alone in case even that does not."""
    return [Offer(words, remedy), Offer(words)]


def _larger_sizes(settings: Settings, size: float) -> list[Offer]:
    sizes = dict.fromkeys(settings.size_for(math.ceil(size * growth)) for growth in _GROWTHS)
    return [Offer(f"use <<size {each:g}>>", {"size": each}) for each in sizes if each <= MAX_SIZE]


def _name(ornament: str | Path | None) -> str:
    return ornament.name if isinstance(ornament, Path) else str(ornament)
