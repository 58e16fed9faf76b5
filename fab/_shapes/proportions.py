"""A shape's own measures, which a maker may change."""

from typing import NamedTuple, TypeAlias

Measures: TypeAlias = tuple[tuple[str, float], ...]  # a number for each of some proportions' keys


class Proportion(NamedTuple):
    """One measure of a shape, with its default and range. `unit` is `mm`, or "" for a plain number."""

    key: str
    title: str
    default: float
    least: float
    most: float
    unit: str = "mm"

    @property
    def step(self) -> float:
        """The finest change that is worth naming."""
        return 0.1 if self.unit else 0.01


def measures_text(measures: Measures) -> str:
    """Return measures as `--proportions` takes them, such as body=20,cap=6."""
    return ",".join(f"{key}={number:g}" for key, number in measures)
