"""One die on its way through the stages."""

from dataclasses import dataclass, replace
from typing import Any

from fab._base.findings import Finding
from fab._build.results import Compensation
from fab._die.die import Die
from fab._job.die_job import DieJob
from fab._job.options import Settings
from fab._mass.mass_model import MassModel
from fab._numbering.layout_files import Layout


@dataclass(frozen=True, eq=False)
class Design:
    """`drawn` is the die as its labels are drawn, and `die` is what any tool leaves of that."""

    job: DieJob
    layout: Layout
    size: float
    text_height: float | None
    numeral_heights: tuple[float, float] | None
    drawn: Die
    die: Die
    findings: tuple[Finding, ...]
    compensation: Compensation | None = None

    @property
    def settings(self) -> Settings:
        return self.job.settings

    @property
    def mass_model(self) -> MassModel:
        settings = self.settings
        balls = tuple(filter(None, (settings.bubble, settings.inclusion)))
        return MassModel(settings.material, settings.fill, balls, settings.core)

    def noting(self, *findings: Finding, **changes: Any) -> "Design":
        return replace(self, findings=(*self.findings, *findings), **changes)
