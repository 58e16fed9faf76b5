"""What `check` and `simulate` are told of a model: their flags, and perhaps the job that it was made from."""

from collections.abc import Mapping
from typing import Any

from fab._base.arrays import Floats
from fab._base.errors import about_option
from fab._commands.checking.results import Identified
from fab._job.die_job import settings_from
from fab._job.options import Settings
from fab._job.resolving import read_settings
from fab._mass.bias.estimate import Limits
from fab._measure.models.bodies import Solid

SHARED_OPTIONS = ("material", "fill", "warn_above", "fail_above", "size_tolerance")


class CheckOptions:
    """`flags` are some of the `SHARED_OPTIONS`, where None is not given. They win over those of any `job`."""

    def __init__(self, flags: Mapping[str, object], job: Any = None) -> None:
        self.settings = read_settings({key: given for key, given in flags.items() if given is not None})
        self._job = None
        if job is None:
            Limits(self.settings.warn_above, self.settings.fail_above)  # refuses a clash before any work
        else:
            from fab._commands.checking.job_dice import JobDice

            with about_option("job"):
                self._job = JobDice(job)

    def identify(self, solid: Solid, centre: Floats, planes: Floats, tops: Floats) -> Identified:
        """Return which die of the job a solid is, as `JobDice.identify` does; none if there is no job."""
        return self._job.identify(solid, centre, planes, tops) if self._job else Identified(None, None, [])

    def settings_for(self, solid: Solid, known: Identified) -> Settings:
        """Return the settings to judge a solid by. A job's `fill` counts only if the model holds one."""
        if known.die is None:
            return self.settings
        of_job, plain = known.die.settings, Settings()
        keys = (key for key in SHARED_OPTIONS if key != "fill" or solid.inlays)
        entries = {key: getattr(of_job, key) for key in keys if getattr(of_job, key) != getattr(plain, key)}
        return settings_from(entries | {key: getattr(self.settings, key) for key in self.settings.given})
