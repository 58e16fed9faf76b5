"""The settings of one die that cannot go together."""

from collections.abc import Iterator
from typing import NamedTuple

from fab._base.errors import Remedy
from fab._job.options import MACHINED, Settings

_MIN_DRAIN = 0.5  # mm
_TOO_HARD_TO_MILL = ("glass", "stone", "tungsten")


class Clash(NamedTuple):
    """A rule that is broken if `holds` is truthy. `option` is the one to change, and `remedy` is what the
    message says to do, where that is one thing.
    """

    holds: object
    option: str
    wording: str
    remedy: Remedy | None = None


def clashes(s: Settings) -> Iterator[Clash]:
    """Yield every rule about options that cannot go together, each evaluated for the settings `s`."""
    raised = "braille" if s.braille else "emboss"
    stock = [key for key in ("bumpers", "sanding", "shrinkage") if key in s.given and getattr(s, key)]
    drawings = " and ".join(name for name in ("dxf", "svg") if name in s.format)
    machined = " and ".join(name for name in MACHINED if name in s.format)
    cutting = "<<tool>>" if s.tool else machined and f"<<format {machined.replace(' and ', ',')}>>"
    is_coded = "gcode" in s.format
    balanced = s.compensate != "none"
    lines = "<<single_line>>" if "single_line" in s.given else "a single-stroke <<font>>"
    one_width = f"{lines} gives every stroke the tool's own width"
    one_depth = (
        "a die rests on its raised labels" if s.raised else "a V-bit's depth follows the stroke's width"
    )
    yield from (
        Clash(
            s.pips and s.braille,
            "pips",
            "<<pips>> and <<braille>> cannot both be shown. Choose one.",
            {"pips": None},
        ),
        Clash(
            s.braille and s.text_height,
            "text_height",
            "Braille has a fixed size. Leave out <<text_height>>.",
            {"text_height": None},
        ),
        Clash(
            s.pips and s.text_height,
            "text_height",
            "pips are sized to the face. Leave out <<text_height>>, and use <<margin>>.",
            {"text_height": None},
        ),
        Clash(
            s.braille and s.bumpers <= s.depth,
            "bumpers",
            f"Braille needs a rim higher than its {s.depth:g} mm dots. Raise <<bumpers>>, or leave it out.",
            {"bumpers": None},
        ),
        Clash(
            s.raised and s.sanding,
            "sanding",
            f"<<sanding>> would take off the raised labels of <<{raised}>>. Choose one.",
            {"sanding": None},
        ),
        Clash(
            s.keep_bumpers and not s.bumpers,
            "keep_bumpers",
            "<<keep_bumpers>> needs <<bumpers HEIGHT>>.",
            {"keep_bumpers": None},
        ),
        Clash(
            s.keep_bumpers and s.sanding,
            "keep_bumpers",
            "a face inside a rim cannot be sanded. Leave out <<keep_bumpers>>.",
            {"keep_bumpers": None},
        ),
        Clash(
            s.fins and "step" in s.format,
            "fins",
            "<<fins>> cannot be made in STEP. Build the STEP without them.",
            {"fins": None},
        ),
        Clash(
            s.fin_contact > s.fin_body,
            "fin_contact",
            "<<fin_contact>> is thicker than <<fin_body>>. Make it thinner.",
            {"fin_contact": s.fin_body},
        ),
        Clash(
            s.single_line and not s.tool,
            "single_line",
            "<<single_line>> needs a tool. Name one with <<tool>>.",
            {"single_line": None},
        ),
        Clash(
            s.tool and s.raised,
            raised,
            f"<<tool>> cuts pockets, and <<{raised}>> makes raised labels. Choose one.",
            {raised: None},
        ),
        Clash(
            s.tool and stock,
            next(iter(stock), ""),
            f"{' and '.join(f'<<{key}>>' for key in stock)} is for printed masters, and <<tool>> "
            "cuts a finished blank. Choose one.",
            dict.fromkeys(stock),
        ),
        Clash(
            drawings and s.shrinkage,
            "shrinkage",
            f"{drawings} drawings are of the finished die. Build them without <<shrinkage>>.",
            {"shrinkage": None},
        ),
        Clash(
            machined and s.raised and not s.tool,
            raised,
            f"{machined} files cut labels into a blank, and cannot make raised ones. Leave out "
            "<<emboss>> and <<braille>>, or choose stl, 3mf or step.",
            {"emboss": None, "braille": None},
        ),
        Clash(
            s.draft and cutting,
            "draft",
            f"<<draft>> is for printed masters, and with {cutting} the cutter shapes the walls. Choose one.",
            {"draft": None},
        ),
        Clash(
            s.hollow and cutting,
            "hollow",
            f"<<hollow>> is for printed dice, and {cutting} cuts a solid blank. Choose one.",
            {"hollow": None},
        ),
        Clash(
            s.hollow and (s.mould != "none" or "blank" in s.format),
            "hollow",
            "a die that is cast in a <<mould>> or around an insert blank is solid. Leave out <<hollow>>.",
            {"hollow": None},
        ),
        Clash(
            s.hollow and (s.bubble or s.inclusion),
            "hollow",
            "<<bubble>> and <<inclusion>> lie in a solid die. Leave them out, or <<hollow>>.",
            {"bubble": None, "inclusion": None},
        ),
        Clash(
            s.hollow and s.core and s.drain and not s.plugs,
            "plugs",
            "the <<core>> would run out of open drains. Use <<plugs>>.",
            {"plugs": True},
        ),
        Clash(
            s.hollow and not s.drain and s.fins and s.process.kind != "fdm",
            "drain",
            "with <<drain 0>> the hollow is sealed, so it would trap the resin that it is printed in. Use "
            "<<drain 2>>, or leave out <<hollow>>.",
            {"drain": 2},
        ),
        Clash(
            is_coded and s.material.name in _TOO_HARD_TO_MILL and not (s.feed and s.step_down),
            "material",
            f"{s.material.name} would break an ordinary cutter at any preset feed. Give the <<feed>> and the "
            "<<step_down>> that your tool's maker names for it.",
        ),
        Clash(
            s.hollow and 0 < s.drain < _MIN_DRAIN,
            "drain",
            f"resin does not leave by so fine a hole. Use <<drain {_MIN_DRAIN:g}>> or more, or 0 to seal it.",
            {"drain": _MIN_DRAIN},
        ),
        Clash(
            s.mould in ("cap", "slab") and s.raised and s.bumpers <= s.depth,
            "bumpers",
            "in a lidded <<mould>> the master would stand on its raised label, and silicone would run under "
            f"it. Add a rim with <<bumpers {s.depth + 0.2:g}>>, or use <<mould sprue>>.",
            {"bumpers": round(s.depth + 0.2, 3)},
        ),
        Clash(
            s.rough and not str(s.rough).startswith("endmill"),
            "rough",
            "<<rough>> takes a flat end mill, such as endmill:0.8, since it leaves the floors finished.",
            {"rough": None},
        ),
        Clash(
            s.rough and s.single_line,
            "rough",
            "<<single_line>> leaves no floors for <<rough>> to clear. Choose one.",
            {"rough": None},
        ),
        Clash(
            is_coded and s.program == "indexed" and s.post == "grbl",
            "post",
            "GRBL drives three axes, and <<program indexed>> needs five. Use <<program single>>, or "
            "another <<post>>.",
            {"program": "single"},
        ),
        Clash(
            is_coded and s.probe is not None and (s.post == "fanuc" or s.program == "indexed"),
            "probe",
            "<<probe>> is not for <<post fanuc>> or <<program indexed>>, which go by the control's own "
            "tool lengths. Leave it out.",
            {"probe": None},
        ),
        Clash(
            is_coded and s.program == "indexed" and s.fins,
            "fins",
            "<<program indexed>> is for a plain blank. Leave out <<fins>>.",
            {"fins": None},
        ),
        Clash(
            is_coded and not s.tool,
            "tool",
            "G-code needs a tool. Add one, such as <<tool vbit:60>>.",
            {"tool": "vbit:60"},
        ),
        Clash(
            balanced and s.vary != "weight" and "vary" in s.given and (s.depth_follows_stroke or s.raised),
            "vary",
            f"{one_depth}, so it cannot <<vary {s.vary}>>. Use <<vary weight>>.",
            {"vary": "weight"},
        ),
        Clash(s.single_line and s.weight, "weight", f"{one_width}. Leave out <<weight>>.", {"weight": None}),
        Clash(
            s.single_line and balanced and s.vary != "depth",
            "vary",
            f"{one_width}, so it cannot <<vary {s.vary}>>. Use <<vary depth>>.",
            {"vary": "depth"},
        ),
        Clash(
            balanced and "min_depth" in s.given and s.min_depth > s.depth,
            "min_depth",
            f"<<min_depth>> is more than the depth of {s.depth:g}. Lower it, or raise <<depth>>.",
            {"min_depth": None},
        ),
        Clash(
            balanced and (s.max_depth or s.depth) < s.depth,
            "max_depth",
            f"<<max_depth>> is less than the depth of {s.depth:g}. Raise it, or lower <<depth>>.",
            {"max_depth": None},
        ),
    )
