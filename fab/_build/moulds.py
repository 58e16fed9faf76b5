"""The mould boxes of a whole set, and the sheet that goes with them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from htpy import Element

from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.wording import told_apart
from fab._build.design import MouldedDie, SetFile
from fab._build.masters import RAISED_LID, mould_sizes
from fab._build.results import Mould
from fab._export.stl import stl_bytes
from fab._job.die_names import MOULDS_FOLDER
from fab._job.options import Settings
from fab._report.casting_sheet import CastDie, SheetBox, casting_sheet, plan_picture, step_cards
from fab._solids.moulds.parts import Box, box
from fab._solids.moulds.plan import PLATE, PLINTH, plans


class Moulds:
    """A set's mould boxes.

    Reading `make_files` to its end fills in `results`, which has relative paths, and `findings`, which goes
    by die's name.
    """

    def __init__(self, casts: Sequence[MouldedDie], settings: Settings) -> None:
        self._casts, self._settings = {cast.master.name: cast for cast in casts}, settings
        self._plans = plans({cast.master: cast.copies for cast in casts}, mould_sizes(settings))
        self.results: list[Mould] = []
        self.findings: dict[str, list[Finding]] = {name: [] for name in self._casts}

    def make_files(self) -> Iterator[SetFile]:
        """Make each box in turn, and yield the STL of its parts, and then the casting sheet."""
        shown: list[SheetBox] = []
        steps: list[Element] = []
        with progress("Making the moulds", len(self._plans)) as report:
            for number, (name, plan) in enumerate(zip(self._names(), self._plans, strict=True), 1):
                mould, count = box(plan), self._plans[plan]
                paths = {part: f"{MOULDS_FOLDER}/{name}-{part}.stl" for part in mould.parts}
                for part, path in paths.items():
                    yield SetFile("mould", path, stl_bytes(mould.printed(part)))
                result = _mould_report(mould, list(paths.values()))
                self.results += [result] * count
                self._add_findings(mould)
                dice = [self._casts[die] for die in result.dice]
                shown.append(_sheet_box(name, count, mould, result, dice))
                steps = steps or step_cards(mould)
                report(number)
        sheet = casting_sheet(self._settings.mould, shown, steps, RAISED_LID)
        yield SetFile("casting", f"{MOULDS_FOLDER}/casting.html", sheet)

    def _names(self) -> list[str]:
        """Return the stem of each box's files: its die's name, or "slab", with a number if it repeats."""
        is_slab = self._settings.mould == "slab"
        stems = ["slab" if is_slab else each.masters[0].name for each in self._plans]
        return told_apart(stems, "-" if is_slab else ".")  # a die may be called d6-2, but has no dot

    def _add_findings(self, mould: Box) -> None:
        """Tell each die in a box if the slab had to be split, or if the box is larger than the plate."""
        settings, found = self._settings, []
        if settings.mould == "slab" and self._plans.total() > 1:
            message = (
                f"The set is split over {self._plans.total()} slabs, to go into a <<pot>> of "
                f"{settings.pot:g} mm."
            )
            found.append(Finding("slab-split", "info", message))
        across = np.ptp(np.reshape(mould.parts["base"].bounding_box(), (2, 3)), axis=0)[:2]
        if (np.sort(across) > np.sort(settings.plate)).any():
            advice = "Give your printer's <<plate>>"
            if mould.plan.masters[1:]:
                advice += ", or a smaller <<pot>> to split the box"
            message = "{}. The mould's base is {:.0f} x {:.0f} mm, and the plate {:g} x {:g}."
            found.append(
                Finding("mould-off-plate", "warning", message.format(advice, *across, *settings.plate))
            )
        for name in {master.name for master in mould.plan.masters}:
            self.findings[name] += [finding for finding in found if finding not in self.findings[name]]


def _mould_report(mould: Box, paths: list[str]) -> Mould:
    """Return the figures of one box, whose parts are at these relative paths."""
    masters, onto_base = mould.plan.masters, np.outer([0, 0, PLATE + PLINTH], [0, 0, 0, 1])
    return Mould(
        dice=tuple(master.name for master in masters),
        silicone_ml=round(sum(mould.pours_ml), 2),
        resin_ml=round(mould.resin_ml, 3),
        kind=mould.plan.sizes.mould,
        width_mm=round(mould.plan.width, 1),
        pours_ml=tuple(round(pour, 2) for pour in mould.pours_ml),
        parts=tuple(map(Path, paths)),
        lifts_mm=tuple(round(mould.bottom(part) - mould.bottom("base"), 6) for part in mould.parts),
        masters=tuple(
            tuple(map(tuple, (np.round(master.pose + onto_base, 9) + 0.0).tolist())) for master in masters
        ),
    )


def _sheet_die(cast: MouldedDie, count: int) -> CastDie:
    """Return a die that a box holds `count` times, as the casting sheet shows it from a folder below."""

    def paths(*kinds: str) -> list[str]:
        return [f"../{path}" for kind in kinds for path in cast.files.get(kind, ())]

    masters = paths("stl", "3mf", "cura_3mf", "step")
    return CastDie(
        cast.master.name, cast.size, count, masters, paths("blank"), cast.lid_face, cast.raised_lid
    )


def _sheet_box(name: str, count: int, mould: Box, result: Mould, casts: Sequence[MouldedDie]) -> SheetBox:
    """Return a box that is needed `count` times, as the casting sheet shows it."""
    grams = (sum(cast.master.volume * cast.density for cast in casts) + mould.sprue * casts[0].density) / 1000
    by_name = {cast.master.name: cast for cast in casts}
    dice = [_sheet_die(cast, result.dice.count(die)) for die, cast in by_name.items()]
    files = [path.name for path in result.parts]
    return SheetBox(
        name,
        count,
        dice,
        files,
        result.width_mm,
        result.pours_ml,
        result.resin_ml,
        grams,
        plan_picture(mould.plan),
    )
