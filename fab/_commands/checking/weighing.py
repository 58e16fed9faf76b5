"""Weighs a solid from a file, with each of its parts in its own material."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from fab._base.arrays import Floats
from fab._base.errors import InputError, about, choose
from fab._base.findings import Finding
from fab._base.progress import progress
from fab._base.wording import in_a_list
from fab._build.design import Design
from fab._commands.checking.results import Identified
from fab._job.options import Settings
from fab._mass.closed_form import die_moments
from fab._mass.properties import Mass, mass_report
from fab._mass.rolling.body import Body, make_body
from fab._mass.rolling.hull import without_roughness
from fab._measure.models.bodies import Solid
from fab._measure.models.grouping import find_solids
from fab._measure.models.in_memory import ModelInMemory
from fab._measure.models.open_model import UNITS, LoadedModel, read_model


def open_solids(
    source: Path | ModelInMemory, units: str | None
) -> tuple[LoadedModel, list[Solid], list[Finding]]:
    """Read a model, and return it with its solids, less their supports, and the findings about the file."""
    with progress(f"Reading {source.name}"):
        model = read_model(source, None if units is None else choose(units, UNITS, "unit"))
        with about(str(source)):
            solids, findings = find_solids(model.parts, keep_supports=False)
    return model, solids, [*model.findings, *findings]


class WeighedSolid:
    """A solid in the materials that the file and the `settings` name.

    `moments` are about `centre`, with the body at unit density and each other part at its density over that.
    If it is `known` as a die of a job, they count what that die has and no model holds, such as an inclusion.
    """

    def __init__(
        self, solid: Solid, centre: Floats, settings: Settings, known: Identified | None = None
    ) -> None:
        self.solid, self.centre, self.settings, self.known = solid, centre, settings, known or Identified()
        named = solid.shells[0].material
        is_named = named and named.density and "material" not in settings.given
        self.material = named if named and is_named else settings.material
        self._other_parts = {
            shell: shell.material
            for shell in solid.shells
            if shell.material and shell.material != named and shell not in (*solid.voids, *solid.inlays)
        }
        is_filled = settings.fill or "fill" not in settings.given
        self._inlays = {
            shell: settings.fill or shell.material or self.material for shell in solid.inlays if is_filled
        }
        self.moments = solid.moments(centre, 1.0 if is_filled else 0.0)
        for shell, material in (self._other_parts | self._inlays).items():
            if material != self.material:
                self.moments += shell.moments_about(centre) * (material.density / self.material.density - 1)
        self._unmodelled: list[str] = []
        if design := self.known.design:
            self._add_unmodelled(design)
        if self.moments.total <= 0:
            raise InputError("a die's voids are larger than the die, so they overlap. Repair the mesh.")

    def _add_unmodelled(self, design: Design) -> None:
        """Add the job's core, plugs, bubble and inclusion, and its fill unless the model has that."""
        die, settings = design.die.finished, design.settings
        has_own_fill = len(self.solid.shells) > 1 + len(self.solid.voids)
        model = replace(
            design.mass_model, material=self.material, fill=None if has_own_fill else self.settings.fill
        )
        parts = {
            "fill": model.fill and model.fill.density,
            "core": settings.core and die.cavity,
            "plugs": die.cavity and die.cavity.is_plugged and die.cavity.drains,
            "bubble": settings.bubble,
            "inclusion": settings.inclusion,
        }
        self._unmodelled = [name for name, is_there in parts.items() if is_there]
        if self._unmodelled:
            about_centre = self.known.pose - np.column_stack([np.zeros((3, 3)), self.centre])
            self.moments += (model.of_die(die) - die_moments(die)).moved(about_centre)

    def mass(self, normals: Floats) -> Mass:
        """Report its mass, and which of the faces with these `normals` (n, 3) its centroid lies towards."""
        names = [f"face {face + 1}" for face in range(len(normals))]
        return mass_report(self.solid.moments(self.centre).total, self.moments, self.material, normals, names)

    def smooth_corners(self) -> Floats:
        """Return the corners of its hull about `centre`, less any roughness."""
        return without_roughness(self.solid.hull_corners - self.centre)

    @cached_property
    def body(self) -> Body:
        """The solid as a rigid `Body` for the simulator. One whose surfaces cross is refused."""
        if np.linalg.eigvalsh(self.moments.inertia)[0] <= 0:
            raise InputError("its surfaces cross, so it has no proper mass. Repair the mesh.")
        return make_body(self.smooth_corners(), self.moments)

    def findings(self) -> list[Finding]:
        """Report what was taken from the file, or assumed, about its materials."""
        solid, settings, found = self.solid, self.settings, []
        if self._unmodelled:
            message = (
                f"it is weighed with the job's {in_a_list(self._unmodelled)}, which the model does not hold."
            )
            found.append(Finding("job-contents", "info", message))
        if self.material != settings.material:
            message = f"it is weighed as {self.material.name}, as the file says. <<material>> overrules that."
            found.append(Finding("material", "info", message))
        if others := sorted({material.name for material in self._other_parts.values()}):
            message = f"some of its parts are weighed as {in_a_list(others)}, as the file says."
            found.append(Finding("material", "info", message))
        if solid.inlays and "fill" not in settings.given:
            names = in_a_list(sorted({material.name for material in self._inlays.values()}))
            is_named = all(shell.material for shell in solid.inlays)
            source = (
                "as the file says" if is_named else "like the body, since the file names no material for it"
            )
            empty = np.linalg.norm(solid.moments(self.centre).centroid)
            message = (
                f"its inlay is counted as {names}, {source}. Name another with <<fill>>. Without the inlay "
                f"(<<fill none>>), its weight would lie {empty:.3f} mm off centre."
            )
            found.append(Finding("inlay", "info", message))
        if settings.fill and not solid.inlays and not self.known.design:
            message = "<<fill>> changes nothing, since the file holds no inlay as a part of its own."
            found.append(Finding("fill-unused", "warning", message))
        return found
