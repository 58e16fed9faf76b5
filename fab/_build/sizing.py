"""Tries a die's labels at different sizes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fab._base.remedies import from_first_passing
from fab._die.blank import Blank
from fab._die.fitting import fit_labels
from fab._die.inscriptions import UPRIGHT_OR_SIDEWAYS, Inscription, LabelFit, LabelStyle
from fab._job.options import MAX_SIZE, Settings
from fab._shapes.shape import Shape

LEAST_HEIGHT = 1.0  # mm; smaller text can be neither made nor read
_MOST_GROWTH = 1.5  # a die that has to grow by more is no longer the die that its maker wanted
_HEADROOM = 1.4  # labels are fitted so that compensation can make them this many times deeper
_TURNS_ON_KITES = {  # by `orient`; unturned, a label stands on the kite's sharp point
    "feet-to-point": UPRIGHT_OR_SIDEWAYS,
    "head-to-point": (math.pi,),
    "along": (-math.pi / 2,),
}
_LEAST_ROUNDING = 0.05  # mm
_SIDE_BY_SIDE = 0.1  # mm more margin for labels that run along a kite, and so beside their neighbours


def largest_advised(shape: Shape, size: float) -> float:
    """Return the greatest size in mm that is worth suggesting for a die that is now `size` across."""
    return _MOST_GROWTH * max(size, shape.size.usual or size)


def _share_beside_pattern(shape: Shape) -> float:
    """Return the share of their usual size that labels keep beside a pattern.

    A rounder face has smaller corners for the pattern, so its labels give up more.
    """
    return 0.78 if len(shape.solid.faces[0]) < 5 else 0.66


@dataclass(frozen=True, eq=False)
class Fitter:
    """A die's shape, settings and labels, to fit at any size. `inset` mm stay clear for bolder strokes."""

    shape: Shape
    settings: Settings
    inscriptions: Sequence[Inscription]
    inset: float = 0.0
    shows_tens: bool = False  # as a d00 does
    headroom: float | None = None  # see `describe`

    @property
    def depth(self) -> float:
        """The depth of the deepest label in mm."""
        return max(inscription.depth for inscription in self.inscriptions)

    @property
    def style(self) -> LabelStyle:
        """What the labels share, with room for balancing to deepen them."""
        settings, depth = self.settings, self.depth
        if self.headroom:
            depth *= self.headroom
        elif (
            settings.compensate in ("centroid", "inertia") and not settings.pips and settings.vary != "weight"
        ):
            depth = max(depth, min(depth * _HEADROOM, settings.max_depth or depth * _HEADROOM))
        domed = settings.braille or settings.pip_style == "round"
        at_bottom = settings.read == "bottom" and self.shape.reads_at_bottom
        orient = self._orient
        return LabelStyle(
            depth,
            settings.raised,
            domed,
            settings.margin,
            at_bottom,
            self.inset + (_SIDE_BY_SIDE if orient == "along" else 0.0),
            settings.fit,
            _TURNS_ON_KITES.get(orient, UPRIGHT_OR_SIDEWAYS),
            _share_beside_pattern(self.shape) if settings.pattern else 1.0,
        )

    @property
    def _orient(self) -> str:
        """The way that labels stand on a kite-shaped face, as the option `orient`; "" on any other."""
        if not self.shape.name.startswith("trapezohedron"):
            return ""
        usual = "along" if self.shows_tens else "head-to-point"
        return usual if self.settings.orient == "auto" else self.settings.orient

    def blank(self, size: float) -> Blank:
        """Return the unmarked die at `size` mm, with its finish and the room for any border."""
        blank = self._without_border(size)
        if not (self.settings.border and blank.has_faces):
            return blank
        from fab._build.ornament_sizes import ornament_sizes

        return replace(blank, border_inset=ornament_sizes(blank, self.settings).inner_edge)

    def _without_border(self, size: float) -> Blank:
        settings = self.settings
        finish, amount = settings.edge
        # A rim adds its height to the radius, and with panels the rim is the die's own surface.
        rounding = max(amount - settings.panel, _LEAST_ROUNDING) if settings.panel and amount else amount
        blank = Blank(
            self.shape,
            self.shape.scale_for(size),
            rounding=rounding if finish == "round" else 0.0,
            chamfer=amount if finish == "chamfer" else 0.0,
            clip=settings.clip if self.shape.has_points_to_clip else 0.0,
            stock=settings.sanding,
            rim=settings.rim,
            rim_stays=settings.keeps_rim,
            is_panelled=bool(settings.panel),
        )
        if settings.size_across == "faces" and not settings.panel:
            return blank
        across_faces = max(size - self._beyond_faces(blank), size / 100)  # so small a die is refused later
        return replace(blank, scale=self.shape.scale_for(across_faces))

    def _beyond_faces(self, blank: Blank) -> float:
        """Return how many mm a rim that stays, or raised labels, add to the size that callipers read."""
        rule, rim = self.shape.size, blank.finished.rim
        labels = self.depth if self.settings.raised and any(each.motif for each in self.inscriptions) else 0.0
        labels = max(labels, self.settings.ornament_height)
        if rule.is_width or rule.opposite.endswith("face"):
            return 2 * max(rim, labels)
        # The other jaw is on a point or an edge, which a rim moves further out than it does a face.
        sharp, normal = Blank(self.shape, blank.scale), self.shape.solid.normals[0]
        bare, rimmed = (float(np.ptp(sharp.grown(by)[0].vertices @ normal)) for by in (0.0, rim))
        return rimmed - bare + max(labels - rim, 0.0)

    def fit(self, blank: Blank) -> LabelFit:
        """Return the labels as large as they fit on the blank. The scale is 0 if they find no room at all."""
        if not blank.has_faces:
            return LabelFit("numeral", 0.0, ())
        fit = fit_labels(blank, self.inscriptions, self.style, self._fixed_scale)
        if self.depth > blank.inradius / 4 and not self._fixed_scale:
            # Deep pockets stay apart only by shrinking; past half their size, the depth is a mistake.
            shallow = fit_labels(blank, self.inscriptions, replace(self.style, depth=0.0))
            if fit.scale < shallow.scale / 2:
                return LabelFit(fit.lead, 0.0, ())
        return fit

    def fits(self, size: float, height: float = LEAST_HEIGHT) -> bool:
        """Return whether the labels fit a die `size` mm across, with text at least `height` mm high."""
        return self.is_enough(self.fit(self.blank(size)), height)

    def is_enough(self, fit: LabelFit, height: float = LEAST_HEIGHT) -> bool:
        """Return whether a fit has the size that was asked for, or else text at least `height` mm high."""
        least_scale = self._fixed_scale or {"pips": height / 2, "art": 1e-9}.get(fit.lead, height)
        return fit.scale >= least_scale and self.cramped(fit) is None

    def smallest_size(self, start: int, height: float = LEAST_HEIGHT) -> int | None:
        """Return the least whole size from `start` mm at which text is `height` mm high; None if none is."""
        return next(
            iter(from_first_passing(range(start, MAX_SIZE + 1), lambda size: self.fits(size, height))), None
        )

    @property
    def _fixed_scale(self) -> float | None:
        """The scale that Braille or `text_height` dictates, or None if the labels are sized to fit."""
        if self.settings.braille:
            return 1.0
        has_text = any(each.motif and each.motif.sizing in ("numeral", "word") for each in self.inscriptions)
        return self.settings.text_height if has_text else None

    def cramped(self, fit: LabelFit) -> tuple[Inscription, float] | None:
        """Return a label that was sized on its own and came out too small, with its scale; or None."""
        least_text = min(LEAST_HEIGHT, self._fixed_scale or LEAST_HEIGHT)
        for _, inscription, placement in fit.placements:
            sizing = inscription.motif.sizing
            if placement.scale < (least_text if sizing in ("word", "numeral") else 1e-9):
                return inscription, placement.scale
        return None
