"""Several layouts' scores side by side, as the rows of a table and as charts of their protection."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fab._base.results import Bars
from fab._base.units import in_figures, value_text
from fab._base.wording import with_article
from fab._mass.bias.protection import Protection
from fab._numbering.scores import Scores


class NamedScores(NamedTuple):
    name: str
    scores: Scores
    protection: Protection


def score_rows(layouts: Sequence[NamedScores]) -> list[tuple[str, ...]]:
    """Return a row for each score: its name, and then its figure for each layout."""
    columns = [dict(_score_cells(each.scores)) for each in layouts]
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    return rows + [
        (chart.title, *(words for _, _, words in chart.bars)) for chart in protection_charts(layouts)
    ]


def protection_charts(layouts: Sequence[NamedScores]) -> list[Bars]:
    """Return charts of the mean roll and the worst value under each defect, with a bar for each layout."""
    first = layouts[0].protection
    charts = []
    for defect, effects in (
        (f"a {first.shift_mm:g} mm shift", [(each.name, each.protection.shift) for each in layouts]),
        (f"a {first.squash_percent:g} % squash", [(each.name, each.protection.squash) for each in layouts]),
    ):
        means = [(name, each.mean_change, _figure(each.mean_change)) for name, each in effects]
        percents = [(name, each.worst_value_relative * 100) for name, each in effects]
        worst = [(name, percent, f"{_figure(percent)} %") for name, percent in percents]
        charts.append(Bars(f"{defect} moves the mean roll by", means))
        charts.append(Bars(f"{defect} puts a value off by", worst))
    return charts


def protection_basis(protection: Protection) -> str:
    """Return the sentences that say what the figures of protection are."""
    text = (
        "A shift is how far a bubble moves the centre of gravity, here of "
        f"{with_article(f'{protection.size_mm:g} mm die')}. "
        "A squash is one axis made short. Each is in its worst direction, on a simulated wooden table."
    )
    if throws := max(protection.shift.throws, protection.squash.throws):
        text += f" So large a flaw is beyond the estimate, so it was thrown {throws:,} times."
        luck = max(protection.shift.mean_luck, protection.squash.mean_luck)
        text += f" Luck may add {_figure(luck)} to the mean's change."
    return text


def _figure(number: float) -> str:
    return in_figures(round(number, 5), 2)


def _score_cells(scores: Scores) -> Iterator[tuple[str, str]]:
    """Yield the name and the figure of each score that this die has."""
    for name, family in scores.families.items():
        yield f"{name} deviation", value_text(round(family.deviation, 3))
    yield "dipole", f"{scores.dipole:.3f}"
    yield "spread (crowding)", f"{scores.spread.crowding:.3f}"
    if scores.six_touches_nine is not None:
        yield "6 touches 9", "yes" if scores.six_touches_nine else "no"
    if scores.touching_rerolls is not None:
        yield "edges between re-rolls", str(scores.touching_rerolls)
