"""What `check` and `simulate` are told of a model: their flags, and perhaps the job that it was made from."""

from collections.abc import Mapping
from typing import Any

from fab._base.arrays import Floats
from fab._base.errors import about_option
from fab._commands.checking.results import Identified
from fab._commands.checking.weighing import WeighedSolid
from fab._job.die_job import settings_from
from fab._job.options import Settings
from fab._job.resolving import read_settings
from fab._mass.bias.estimate import Limits
from fab._measure.models.bodies import Solid

CHECK_OPTIONS = ("material", "fill", "warn_above", "fail_above", "size_tolerance")


class CheckOptions:
    """`flags` are some of the `CHECK_OPTIONS`, where None is not given. They win over those of any `job`."""

    def __init__(self, flags: Mapping[str, object], job: Any = None) -> None:
        self.settings = read_settings(flags)
        self._job = None
        if job is None:
            Limits(self.settings.warn_above, self.settings.fail_above)  # refuses a clash before any work
        else:
            from fab._commands.checking.job_dice import JobDice

            with about_option("job"):
                self._job = JobDice(job)

    def weighed(self, solid: Solid, centre: Floats, planes: Floats, tops: Floats) -> WeighedSolid:
        """Return a solid weighed about `centre`, as the die of the job that it is, if it is one.

        `planes` (n, 4) are its faces, and `tops` point up in its outcomes.
        """
        known = self._job.identify(solid, centre, planes, tops) if self._job else Identified()
        if known.design is None:
            return WeighedSolid(solid, centre, self.settings, known)
        of_job, plain = known.design.settings, Settings()
        entries = {
            key: getattr(of_job, key) for key in CHECK_OPTIONS if getattr(of_job, key) != getattr(plain, key)
        }
        flags = {key: getattr(self.settings, key) for key in self.settings.given}
        return WeighedSolid(solid, centre, settings_from(entries | flags), known)
