"""The faces that a die's settings single out: the best one, and the one under a mould's lid."""

from fab._base.errors import InputError
from fab._build.design import Design
from fab._job.die_job import face_value
from fab._shapes.shape import Stand


def named_outcome(design: Design, option: str) -> int:
    """Return the first outcome with the value that an option names, or refuse one that the die lacks."""
    typed = getattr(design.settings, option)
    try:
        return list(design.layout.values).index(face_value(design.job.kind, typed))
    except InputError:
        raise InputError(
            f"<<{option} {typed}>> names no value of this die. Use <<{option} lowest>> or "
            f"<<{option} highest>>, or give each die its own in a job file.",
            option=option,
            remedies=[{option: "lowest"}, {option: "highest"}],
        ) from None


def pictured_faces(design: Design) -> list[int]:
    """Return the faces that carry a picture, from the highest value to the lowest."""
    values = design.layout.values
    outcomes = [index for index, label in enumerate(design.labels) if label.pictures]
    outcomes.sort(key=lambda index: (values[index] is not None, values[index] or 0), reverse=True)
    return [face for outcome in outcomes for face in _faces_showing(design, outcome)]


def spared_faces(design: Design) -> list[int]:
    """Return the faces to keep free of drains and fins, the most important first: the best face, the
    highest, and any others with pictures. There are none if no face is best.
    """
    if (best := design.settings.best_face) is None:
        return []
    pictured, highest = pictured_faces(design), _faces_showing(design, design.die.highest)[:1]
    first = pictured if best == "auto" else _faces_showing(design, named_outcome(design, "best_face"))
    return list(dict.fromkeys([*first[:1], *highest, *pictured]))


def stand_of(design: Design) -> Stand:
    """Return how the die stands on fins: with its best face as far up as its shape allows."""
    return design.die.shape.stand_with_up(next(iter(spared_faces(design)), None))


def _faces_showing(design: Design, outcome: int) -> list[int]:
    """Return the faces that carry an outcome's label. A d4 has three, unless the label goes across one."""
    faces, sites = design.die.faces, design.die.shape.sites
    if faces[outcome].is_covered:
        return [outcome]
    shown = [site.face for site in sites if site.outcome == outcome and not faces[site.face].is_covered]
    return shown or [outcome]
