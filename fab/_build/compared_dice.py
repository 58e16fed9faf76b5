"""What each face of a die counts for, when dice are rolled against each other or added up."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from fab._build.shown_labels import shown_labels, shows_its_values
from fab._job.die_job import DieJob
from fab._job.label_kinds import Label, number_shown, short_name_of
from fab._numbering.comparison import ComparedDie

_WORTH_NOTHING = {"miss", "nothing", "none", "fail", "failure"}
_ONLY_FIGURES_AND_SIGNS = re.compile(r"[-+/.,&\d \N{MINUS SIGN}\N{EN DASH}\N{EM DASH}]+")
_COUNT = r"[-+]?\d{1,6}"
_COUNTED_WORD = re.compile(rf"(?:(?P<before>{_COUNT})x? )?(?P<word>.+?)(?: x(?P<after>\d{{1,6}}))?")


def compared_die(job: DieJob, times_rolled: int = 1) -> ComparedDie:
    """Return a die as it counts in a contest, and `times_rolled` in a sum. Re-roll faces are rolled again.

    Its faces count for its values if those were given, or if it is a numbered die with a few labels, such as
    a dragon for a 20. Otherwise they count for the numbers that they show; or with none, for how many
    symbols.
    """
    labels = shown_labels(job, job.kind.values)
    numbers = [number_shown(label) for label in labels]
    symbols = _with_singulars([_symbols_in(label) for label in labels])
    has_numbers = True
    if shows_its_values(job):
        values = job.kind.values
    elif any(number is not None for number in numbers):
        values = tuple(number or Fraction() for number in numbers)
    else:
        values, has_numbers = tuple(map(_worth, symbols)), False
    mean = sum(values, Fraction()) / len(values)
    return ComparedDie(
        job.name,
        values,
        mean,
        "numbers" if has_numbers else "symbols",
        times_rolled,
        symbols if any(symbols) else (),
    )


def _worth(symbols: Counter[str]) -> Fraction:
    """Return how many symbols a face has, leaving out words such as "miss"."""
    return Fraction(sum(count for name, count in symbols.items() if name.casefold() not in _WORTH_NOTHING))


def _symbols_in(label: Label) -> Counter[str]:
    """Return how many of each symbol, picture or word a label has. A number before one multiplies it."""
    found, times = Counter[str](), 1
    for part in filter(None, (label.art, label.text, *label.parts)):
        if isinstance(part, str):
            for word, count in _words_in(part):
                found[word] += count
            times = int(part) if re.fullmatch(_COUNT, part) else 1
        else:
            found[short_name_of(part)] += times
            times = 1
    return found


def _words_in(text: str) -> Iterator[tuple[str, int]]:
    """Yield each thing that a text names, and how many, as in "2 Hits" or "Wood + Stone"."""
    for item in " ".join(text.split()).split(" + "):
        if (match := _COUNTED_WORD.fullmatch(item)) and not _ONLY_FIGURES_AND_SIGNS.fullmatch(match["word"]):
            yield match["word"], int(match["before"] or match["after"] or 1)


def _with_singulars(faces: Sequence[Counter[str]]) -> list[Counter[str]]:
    """Return the faces' counts, with a word such as "Hits" counted as "Hit" if a face has that."""
    names = {name for face in faces for name in face}
    merged = []
    for face in faces:
        counts = Counter[str]()
        for name, count in face.items():
            singular = name.removesuffix("s")
            counts[singular if singular in names else name] += count
        merged.append(counts)
    return merged
