"""Hands a built die to trimesh, to cadquery or to a notebook."""

from dataclasses import dataclass
from typing import Any

from fab._base.arrays import Floats
from fab._base.cad import require_cadquery
from fab._build.design import Design, DieGeometry
from fab._build.printing import brep_parts, posed_solid
from fab._build.results import BuiltDie


@dataclass(frozen=True, eq=False)
class DesignedModel:
    """A die's design and the `pose` of its files. Solids are made anew from those, since they are large."""

    design: Design
    pose: Floats

    def trimesh(self) -> Any:
        import trimesh

        return trimesh.Trimesh(*posed_solid(self.design).mesh, process=False)

    def workplane(self) -> Any:
        require_cadquery()
        parts = brep_parts(self.design, self.pose)
        import cadquery as cq

        shapes = [cq.Shape.cast(part.shape) for part in parts]
        solids = [solid for shape in shapes for solid in shape.Solids()]
        return cq.Workplane(obj=solids[0] if len(solids) == 1 else cq.Compound.makeCompound(solids))

    def view(self, report: BuiltDie) -> Any:
        from fab._build.pictures import die_view

        return die_view(DieGeometry(self.design, posed_solid(self.design), report))


def design_of(die: BuiltDie) -> Design:
    """Return the design that a die was built from."""
    assert isinstance(die._model, DesignedModel)
    return die._model.design
