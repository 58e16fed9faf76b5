"""The files that hold a whole set: its plates, its moulds, its picture and its page.

Each takes the dice one by one, and keeps no more of them in memory than it must.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fab._base.progress import progress
from fab._base.spool import Spool
from fab._build.design import DieOutputs, MouldedDie, SetFile
from fab._build.printing import filament_uses, plate_files, prints_fill
from fab._job.die_names import REPORT_NAME, SET_NAME
from fab._job.resolving import SetJob

if TYPE_CHECKING:
    from fab._build.moulds import Moulds
    from fab._export.plate import Plates
    from fab._export.threemf import Plate
    from fab._report.sprites import Sprite
    from fab._report.view import DieView


class SetFiles:
    """Gathers what each die gives to the set's plates, moulds, picture and page.

    `filaments` says what each filament of a plate is for, by the stem of the plate's files.
    """

    def __init__(self, job: SetJob) -> None:
        self._job, self._settings = job, job.dice[0].settings
        self._plates: Plates | None = None
        self.plate_count = 0
        self.filaments: dict[str, list[str]] = {}
        self._casts: list[MouldedDie] = []
        self.moulds: Moulds | None = None
        self._sprites: Spool[Sprite] = Spool()
        self._views: Spool[DieView] = Spool()
        if sum(die.settings.copies for die in job.dice if "3mf" in die.settings.format) > 1:
            from fab._export import plate

            self._plates = plate.Plates(*self._settings.plate)

    def add(self, outputs: DieOutputs) -> Iterator[SetFile]:
        """Take one die's outputs, and yield the file of any plate that is now full."""
        if outputs.sprite:
            self._sprites.append(outputs.sprite)
        if outputs.view:
            names = tuple(name for entries in outputs.die_files.values() for name, _ in entries)
            self._views.append(replace(outputs.view, findings=outputs.report.findings, files=names))
        if outputs.cast:
            self._casts.append(outputs.cast)
        if outputs.model and self._plates:
            for _ in range(outputs.report.copies):
                for plate in self._plates.add(outputs.model):
                    yield from self._plate_files(plate)
        elif outputs.model:  # a lone die is its own plate
            self.filaments[outputs.report.name] = filament_uses([outputs.model])

    def finish(self) -> Iterator[SetFile]:
        """Yield the last plate, the moulds and the set's picture, once all the dice are in."""
        if self._plates:
            yield from self._plate_files(self._plates.finish(), is_only=not self.plate_count)
        if self._casts:
            from fab._build import moulds

            self.moulds = moulds.Moulds(self._casts, self._settings)
            yield from self.moulds.make_files()
        if len(self._sprites) > 1:
            from fab._report.picture import set_picture

            yield SetFile("png", f"{SET_NAME}.png", set_picture(self._sprites))

    def page(self, names: Sequence[str]) -> Iterator[SetFile]:
        """Yield the report, if one was asked for. `names` are the set's other files, which it lists."""
        if self._views:
            from fab._build.compared_dice import compared_die
            from fab._build.pictures import build_summary
            from fab._job.job_writer import job_text
            from fab._numbering.comparison import compare_dice
            from fab._report.comparison import MOST_COMPARED
            from fab._report.page import build_page
            from fab._report.view import PageView

            file = self._job.job.file
            title = file.name if file else ", ".join(die.name for die in self._views)
            settings, about = job_text(self._job.as_standalone_job()), build_summary(self._job.dice)
            dice = [die for die in self._job.dice if "html" in die.settings.format][:MOST_COMPARED]
            comparison = compare_dice([compared_die(die) for die in dice]) if len(dice) > 1 else None
            view = PageView(title, self._views, settings, tuple(names), about=about, comparison=comparison)
            with progress("Writing the report"):
                yield SetFile("html", f"{REPORT_NAME}.html", build_page(view))

    def _plate_files(self, plate: "Plate", is_only: bool = False) -> Iterator[SetFile]:
        """Return a full plate as 3MF files, which are numbered unless it `is_only` one."""
        self.plate_count += 1
        name = SET_NAME if is_only else f"{SET_NAME}-{self.plate_count}"
        self.filaments[name] = filament_uses(plate)
        has_fill = any(prints_fill(die.settings) for die in self._job.dice)
        return (SetFile(*file) for file in plate_files(name, plate, self._settings, has_fill))
