"""The flat colour that a fill or a stroke comes to, in the picture or in a mask."""

from collections.abc import Callable, Container

import numpy as np

from fab._base.arrays import as_vector
from fab._base.errors import InputError
from fab._marking.art import LUMINANCE, WHITE
from fab._marking.svg import values
from fab._marking.svg.document import MAX_NESTING, Element
from fab._marking.svg.patches import Context, reference
from fab._marking.svg.style import INHERITED, Cascade, Style
from fab._marking.svg.values import Colour

UNSEEN = 0.1  # paint fainter than this is left out
OPEN, SHUT = Colour((1.0, 1.0, 1.0)), Colour((0.0, 0.0, 0.0))  # the two paints of a stencil

_PLAIN_MASK = 0.2  # a mask within this of clear or of solid counts as that; print black is #231f20
_PAINT_FLAT = "Paint it plain black where the die is marked, and white or nothing elsewhere."


class Paints:
    """Resolves fills and strokes. `target` finds a linked element, and `count` charges the file's limit."""

    def __init__(
        self,
        cascade: Cascade,
        ids: Container[str],
        target: Callable[[str], Element],
        count: Callable[[int], None],
    ) -> None:
        self._cascade, self._ids, self._target, self._count = cascade, ids, target, count
        self._gradients: dict[Element, list[Colour]] = {}

    def colour(self, kind: str, context: Context) -> Colour | None:
        """Return the flat colour of the "fill" or the "stroke", or None if it leaves no mark that counts."""
        if context.role == "clip":
            return OPEN if kind == "fill" else None
        text = context.style[kind]
        link, fallback = reference(text), text.partition(")")[2].strip()
        if link and fallback and link[1:] not in self._ids:
            link, text = "", fallback
        if text == "none":
            return None
        stops = self._stops(self._target(link)) if link else [_colour(text, context.style)]
        opacity = context.opacity * values.share(context.style[f"{kind}-opacity"])
        if context.role != "picture":
            return _in_mask(stops, opacity, by_alpha=context.role == "alpha")
        if len({(min(stop.rgb) > WHITE, stop.alpha < UNSEEN) for stop in stops}) != 1:
            raise InputError(f"its gradient fades out, so it has no clear edge. {_PAINT_FLAT}")
        rgb = as_vector(np.mean([stop.rgb for stop in stops], axis=0))
        alpha = opacity * min(stop.alpha for stop in stops)
        # A thin wash of white is a highlight, not a hole.
        return None if alpha < (0.5 if min(rgb) > WHITE else UNSEEN) else Colour(rgb)

    def _stops(self, server: Element) -> list[Colour]:
        """Return a gradient's colours, following its links. Any other paint server is refused."""
        if server in self._gradients:
            return self._gradients[server]
        holder, stops = server, []
        for _ in range(MAX_NESTING):
            if holder.tag not in ("lineargradient", "radialgradient"):
                raise InputError(f"it is painted with a <{holder.tag}>, which has no outlines. {_PAINT_FLAT}")
            stops = [self._cascade.style(stop, INHERITED) for stop in holder.children if stop.tag == "stop"]
            if stops or "href" not in holder.attributes:
                break
            holder = self._target(holder.attributes["href"])
        self._count(len(stops))
        colours = [_colour(stop["stop-color"], stop) for stop in stops]
        self._gradients[server] = [
            Colour(colour.rgb, colour.alpha * values.share(stop["stop-opacity"]))
            for colour, stop in zip(colours, stops, strict=True)
        ]
        return self._gradients[server]


def _in_mask(stops: list[Colour], opacity: float, *, by_alpha: bool) -> Colour | None:
    """Return `OPEN` or `SHUT` for paint in a mask, or None if it is unseen. A soft mask is refused."""
    effects: set[Colour | None] = set()
    for stop in stops:
        alpha, light = stop.alpha * opacity, 1.0 if by_alpha else float(np.dot(stop.rgb, LUMINANCE))
        if alpha < UNSEEN:
            effects.add(None)
        elif alpha > 1 - _PLAIN_MASK and not _PLAIN_MASK <= light <= 1 - _PLAIN_MASK:
            effects.add(OPEN if light > 0.5 else SHUT)
        else:
            effects |= {OPEN, SHUT}
    if len(effects) != 1:
        raise InputError(
            "this makes a soft mask, which fades the picture and leaves no edge to cut. Paint the mask plain "
            "white where the picture shows, and plain black elsewhere."
        )
    return effects.pop()


def _colour(text: str, style: Style) -> Colour:
    return values.colour(style["color"] if text == "currentcolor" else text)
