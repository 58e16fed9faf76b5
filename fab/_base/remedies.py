"""A refusal whose remedies are tried on the whole die before they are named."""

from collections.abc import Callable
from typing import TypeAlias

from fab._base.errors import InputError, Remedy, placed

Trial: TypeAlias = Callable[[Remedy], bool]  # whether the die builds with these settings
Search: TypeAlias = Callable[[Trial], tuple[str, list[Remedy]]]  # gives the advice, and its remedies


class RemediableError(InputError):
    """The stage that fails knows what might help. Only the whole chain of stages knows what does."""

    def __init__(
        self, cause: str, search: Search, *, option: str | None = None, face: str | None = None
    ) -> None:
        super().__init__(cause, option=option)
        placed(self, face=face)
        self._search = search

    def with_advice(self, works: Trial) -> InputError:
        advice, remedies = self._search(works)
        (problem,) = self.problems
        error = InputError(f"{self._wording} {advice}", option=problem.option, remedies=remedies)
        return placed(error, face=problem.face)
