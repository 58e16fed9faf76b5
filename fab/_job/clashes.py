"""Refuses options that cannot go together, or that suit none of the dice."""

from collections.abc import Callable, Iterator, Sequence

from fab._base.errors import InputError, combined, placed, wording_of
from fab._base.wording import with_article
from fab._job.clash_table import clashes
from fab._job.die_job import DieJob
from fab._job.job import job_key
from fab._job.options import Settings
from fab._job.resolving import SetJob
from fab._shapes.customising import stretches
from fab._shapes.proportions import Measures
from fab._shapes.shape import Shape

_MAX_ROUNDED_FACES = 300  # faces; the CAD kernel rounds a coin, and fails on a ball

# A set may share these, so long as one of its dice can use them.
_FOR_SOME_SHAPES: dict[str, tuple[str, Callable[[Settings], object], Callable[[Shape], bool]]] = {
    "clip": (
        "<<clip>> is for a tetrahedron",
        lambda settings: settings.clip,
        lambda shape: shape.has_points_to_clip,
    ),
    "read": (
        "<<read bottom>> is for a tetrahedron",
        lambda settings: settings.read == "bottom",
        lambda shape: shape.reads_at_bottom,
    ),
    "stretch": (
        "<<stretch>> is for a shape that stays fair by it, such as a d8, a d10 or a crystal",
        lambda settings: settings.stretch != 1,
        stretches,
    ),
}


def refuse_clashes(job: SetJob) -> None:
    """Raise one `InputError` for all that the set's settings rule out, before anything is built."""
    mistakes = []
    for index, die in enumerate(job.dice):
        try:
            check_die(die)
        except InputError as error:
            mistakes.append((index, error))
    job.raise_for_dice(mistakes)
    refuse_unsuited(job)


def refuse_unsuited(job: SetJob) -> None:
    """Refuse an option, or a face table of the set, that suits none of the dice that have it."""
    for key, (named, is_set, suits) in _FOR_SOME_SHAPES.items():
        shapes = [die.kind.shape for die in job.dice if is_set(die.settings)]
        if shapes and not any(map(suits, shapes)):
            raise InputError(
                f"{named}, and no die that has it is one. Leave it out.",
                option=key,
                remedies=[{key: None}],
            )
    job.raise_for_dice(list(_unknown_proportions(job.dice)))
    covered = [die.kind.shape for die in job.dice if any(face.across for face in die.faces.values())]
    if covered and not any(site.sector for shape in covered for site in shape.sites):
        raise InputError(
            "<<across>> is for a die whose faces carry several numerals, such as a d4, and no die that has "
            "it is one. Leave it out.",
            option="across",
        )
    for typed in job.dice[0].shared_faces:
        if not any(typed in die.set_table_values for die in job.dice):
            error = InputError(f"no die has a face '{typed}'. Name a value, or highest or lowest.")
            line = job.job.line_of(("face", job_key(typed)))
            place = f"{job.job.file}, line {line}" if job.job.file and line else ""
            raise placed(error, place, face=typed, file=job.job.file, line=line)


def _unknown_proportions(dice: Sequence[DieJob]) -> Iterator[tuple[int, InputError]]:
    """Yield the index and an error for each die given a proportion that no die sharing it can use."""
    taken: dict[Measures, set[str]] = {}
    for die in dice:
        taken.setdefault(die.settings.proportions, set()).update(dict(die.kind.shape.proportions))
    for index, die in enumerate(dice):
        given, shape = die.settings.proportions, die.kind.shape
        if foreign := [key for key, _ in given if key not in taken[given]]:
            known = ", ".join(dict(shape.proportions))
            advice = (
                f"Its own are {known}."
                if known
                else "Leave out <<proportions>>, or choose another <<shape>>."
            )
            kept = {key: number for key, number in given if key not in foreign}
            wording = f"{with_article(shape.name)} has no proportion called {' or '.join(foreign)}. {advice}"
            yield index, InputError(wording, option="proportions", remedies=[{"proportions": kept or None}])


def check_die(die: DieJob) -> None:
    """Refuse a die whose options clash, or whose shape, values or face tables do not suit it."""
    found = [
        InputError(clash.wording, option=clash.option, remedies=filter(None, [clash.remedy]))
        for clash in clashes(die.settings)
        if clash.holds
    ]
    if found:
        raise combined(found, " Also, ".join(map(wording_of, found)))
    die.faces  # noqa: B018 (refuses a shape, a list of values or a face that does not suit the die)
    shape, settings = die.kind.shape, die.settings
    if (
        settings.edge.kind == "round"
        and "step" in settings.format
        and len(shape.solid.faces) > _MAX_ROUNDED_FACES
    ):
        raise InputError(
            f"{with_article(shape.name)} has too many facets for <<edge round>> to be made in STEP. Build "
            "the STEP with sharp or chamfered edges.",
            option="edge",
            remedies=[{"edge": None}],
        )
