"""One solid from its shells: the parts that are united, its bubbles and its inlay."""

from functools import cached_property
from typing import Any

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._mass.moments import Moments, mesh_moments
from fab._measure.models.hulls import TOUCHING, HulledShell, encloses, exposed_surface, inner_point
from fab._measure.models.mesh_arrays import thinned
from fab._measure.models.shells import ClosedShell, closed_shell, has_inner_walls, joined
from fab._solids.mesh.manifolds import to_mesh, to_solid_or_empty, union

_ROUNDING = 1e-5  # of the volume


class Solid:
    """`outer` is all its parts united. `inlays` lie in its hollows, and `voids` are sealed inside."""

    def __init__(self, largest: HulledShell, others: list[ClosedShell]) -> None:
        """Sort the `others` into parts of the body, which are united with it, and inlays and voids."""
        self.shells = [largest.shell, *sorted(others, key=lambda shell: -shell.volume)]
        self.body = largest
        self.voids: list[ClosedShell] = []
        self.inlays: list[ClosedShell] = []
        self._notes: dict[str, Finding] = {}
        facing = largest.shell.moments.total  # its signed volume; a hollow faces the other way
        hollows = [shell for shell in self.shells if shell.moments.total * facing < 0]
        waiting = [shell for shell in self.shells[1:] if shell.moments.total * facing > 0]
        while waiting:  # the larger first, since an inlay may lie in any part
            batch = [shell for shell in waiting if 3 * shell.volume > waiting[0].volume]
            waiting = waiting[len(batch) :]
            self._unite(self._set_aside_inlays_and_voids(batch, hollows))
        self.voids += [shell for shell in hollows if self.body.heights_above_hull(shell).max() <= TOUCHING]
        self._unite([shell for shell in hollows if shell not in self.voids])

    @property
    def outer(self) -> ClosedShell:
        return self.body.shell

    @property
    def _is_united(self) -> bool:
        """Whether any other part has been united with its largest."""
        return self.outer is not self.shells[0]

    @property
    def hull(self) -> Any:
        """The `ConvexHull` of its body."""
        return self.body.hull

    @property
    def names(self) -> tuple[str, ...]:
        """The names that the file gives its largest part."""
        return self.shells[0].part.names if self.shells[0].part else ()

    @property
    def open_edges(self) -> int:
        """The number of edges along which its shells leaked, before they were patched."""
        return sum(shell.open_edges for shell in self.shells)

    @cached_property
    def surface(self) -> Mesh:
        """What can be seen of it, facing outwards."""
        is_of_parts = self._is_united or has_inner_walls(self.outer.mesh)
        return exposed_surface(self.body) if is_of_parts else self.outer.outward

    def moments(self, origin: Floats, fill: float = 0.0) -> Moments:
        """Return its moments about `origin` at unit density. `fill` is the inlay's density over that."""
        total = self.outer.moments_about(origin)
        for shells, density in ((self.voids, -1.0), (self.inlays, fill)):
            total = sum((shell.moments_about(origin) * density for shell in shells), total)
        if fill and self.inlays:
            total -= mesh_moments(self._inlay_overlap.vertices - origin, self._inlay_overlap.triangles)
        return total

    @cached_property
    def _inlay_overlap(self) -> Mesh:
        """The space that both the body and an inlay claim."""
        inlays = union([to_solid_or_empty(shell.outward) for shell in self.inlays])
        voids = union([to_solid_or_empty(shell.outward) for shell in self.voids])
        return to_mesh((self.body.solid ^ inlays) - voids)

    @property
    def hull_corners(self) -> Floats:
        return np.asarray(self.hull.points[self.hull.vertices])

    @property
    def radius(self) -> float:
        """The radius in mm of a ball with the volume of its convex hull."""
        return float(np.cbrt(self.hull.volume * 3 / (4 * np.pi)))

    def findings(self) -> list[Finding]:
        """Report what was mended, taken off or assumed in making one solid of its shells."""
        found = list(self._notes.values())
        if any(shell.was_supported for shell in self.shells):
            message = (
                "it stands on supports or a sprue. They were taken off, so the figures are of the die alone, "
                "with each contact sanded flush."
            )
            found.append(Finding("supports", "info", message))
        if self.open_edges:
            message = (
                f"the mesh leaks: it has {self.open_edges} open or wrongly turned edges. They were patched "
                "for this run, so the figures are in doubt. Repair the mesh before printing it."
            )
            found.append(Finding("leaks", "warning", message))
        if self.shells[0].moments.total < 0:
            message = "the mesh is inside out, and was turned back for this run. Flip its normals."
            found.append(Finding("inside-out", "warning", message))
        if volume := sum(void.volume for void in self.voids) + self._volume_sealed_between_parts():
            message = f"it has {in_figures(volume)} mm3 of sealed void inside, which is counted as empty"
            message += ", apart from any inlay in it." if self.inlays else "."
            found.append(Finding("sealed-void", "info", message))
        return found

    def _volume_sealed_between_parts(self) -> float:
        """Return the mm3 of the voids that were closed in when its parts were united."""
        pieces = self.body.solid.decompose() if self._is_united else []
        volumes = [-piece.volume() for piece in pieces]
        return float(sum(volume for volume in volumes if volume > _ROUNDING * self.outer.volume))

    def _set_aside_inlays_and_voids(
        self, batch: list[ClosedShell], hollows: list[ClosedShell]
    ) -> list[ClosedShell]:
        """Keep the inlays and voids of `batch`, and return the rest, which are parts of the body."""
        parts, standing = [], []
        for shell in batch:
            highest = self.body.heights_above_hull(shell).max()
            is_wedge = self._is_united and self.body.has_hull_edge_in(shell)
            if highest > TOUCHING or is_wedge or not self.body.holds_as_detail(shell):
                parts.append(shell)
            elif highest <= -TOUCHING and self._is_buried(shell, hollows):
                if shell.part != self.shells[0].part:
                    parts.append(shell)
                    continue
                self.voids.append(shell)
                message = (
                    "a shell inside it faces outwards. It is counted as a void, but a slicer may fill it. "
                    "Subtract it or delete it before you export."
                )
                self._notes["nested"] = Finding("nested", "warning", message)
            elif highest <= -TOUCHING and any(encloses(void.mesh, inner_point(shell)) for void in hollows):
                self.inlays.append(shell)  # such as a weight that lies loose in a cavity
            elif self.body.solid.is_empty() or self.body.is_walled_in(shell, self.body.solid):
                self.inlays.append(shell)
            else:
                standing.append(shell)
        if standing and self.inlays:  # an inlay of a second colour may touch only the first
            walls = to_solid_or_empty(joined([shell.outward for shell in self.inlays]))
            self.inlays += [shell for shell in standing if self.body.is_walled_in(shell, walls)]
        return parts + [shell for shell in standing if shell not in self.inlays]

    def _is_buried(self, shell: ClosedShell, hollows: list[ClosedShell]) -> bool:
        """Whether `shell` lies wholly in the body's material, and in none of its `hollows` or voids."""
        point, solid = inner_point(shell), self.body.solid
        # A label sunk into a recessed face is under the hull too, but not all of it is in the body.
        probes = np.vstack([point, thinned(shell.mesh.vertices, 50)])
        is_inside = (
            encloses(self.outer.mesh, point) if solid.is_empty() else all(solid.winding_number(probes))
        )
        return is_inside and not any(encloses(void.mesh, point) for void in (*hollows, *self.voids))

    def _unite(self, parts: list[ClosedShell]) -> None:
        """Add `parts` to the body, and note it if they overlap."""
        if not parts:
            return
        solids = [self.body.solid, *(to_solid_or_empty(part.outward) for part in parts)]
        volume = self.outer.volume + sum(part.volume for part in parts)
        united = union(solids)
        # Only surfaces that pass through themselves give a union that is smaller than one of its parts.
        has_shrunk = united.volume() < max(solid.volume() for solid in solids) * (1 - _ROUNDING)
        if has_shrunk or any(solid.is_empty() for solid in solids):
            mesh = joined([shell.outward for shell in (self.outer, *parts)])
            message = (
                "its parts are too damaged to unite, so anything that they share is counted twice. "
                "Repair the mesh, and unite the parts before you export."
            )
            self._notes["overlap"] = Finding("overlap", "warning", message)
        else:
            mesh = to_mesh(united)
        self.body = HulledShell(closed_shell(*mesh))
        if self.outer.volume < volume * (1 - _ROUNDING):
            message = "it is made of parts that overlap. They were united, so what they share counts once."
            self._notes.setdefault("overlap", Finding("overlap", "info", message))
