"""What the results of all commands share: a JSON form, and a picture and a table for a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from fab._base.findings import Finding
from fab._base.json_form import to_json


class Bars(NamedTuple):
    """A bar chart. Each of `bars` is a name, a length of 0 or more, and that length in words."""

    title: str
    bars: Sequence[tuple[str, float, str]]


class Display(NamedTuple):
    """What a notebook shows: a table, any `pictures` as PNG and any `charts`, and then the findings."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    pictures: Sequence[bytes] = ()
    charts: Sequence[Bars] = ()
    findings: Sequence[Finding] = ()


class Result(ABC):
    """What a command returns."""

    def to_json(self) -> Any:
        """Return it as plain lists, dicts, text and numbers, as the command prints it as JSON."""
        return to_json(self)

    @abstractmethod
    def _display(self) -> Display:
        """Return what a notebook shows of it."""

    def _repr_html_(self) -> str:
        """Return the HTML that Jupyter and its like show for it."""
        from fab._base.charts import notebook_html

        return notebook_html(self._display())
