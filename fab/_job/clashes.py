"""Refuses options that cannot go together, or that suit none of the dice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from fab._base.errors import InputError, Remedy, combined, placed, wording_of
from fab._base.wording import a_shape, in_a_list
from fab._job.die_job import DieJob
from fab._job.job import job_key
from fab._job.on_route import style_entries
from fab._job.options import OPTIONS, Settings
from fab._job.resolving import SetJob
from fab._shapes.customising import stretches
from fab._shapes.shape import Measures, Shape

_MAX_ROUNDED_FACES = 300  # faces; the CAD kernel rounds a coin, and fails on a ball

# A set may share these, so long as one of its dice can use them. Each has the start of its refusal, whether
# it is set, and whether a shape can use it.
_FOR_SOME_SHAPES: dict[str, tuple[str, Callable[[Settings], object], Callable[[Shape], bool]]] = {
    "clip": (
        "<<clip>> is for a tetrahedron",
        lambda settings: settings.clip,
        lambda shape: shape.has_points_to_clip,
    ),
    "read": (
        "<<read bottom>> is for a tetrahedron",
        lambda settings: settings.read == "bottom",
        lambda shape: shape.reads_at_bottom,
    ),
    "stretch": (
        "<<stretch>> is for a shape that stays fair by it, such as a d8, a d10 or a crystal",
        lambda settings: settings.stretch != 1,
        stretches,
    ),
}
# With no route to go by: the options that imply each one, and what they then rule out.
_NEVER_ENGRAVED = ("emboss", "braille", "draft", "hollow", "panel", "border_relief", "pattern_relief")
_IMPLIED_ROUTES = (
    ("mill", ("tool",), (*_NEVER_ENGRAVED, "bumpers", "sanding", "shrinkage")),
    ("mill", ("format gcode",), _NEVER_ENGRAVED),
    ("laser", ("format dxf", "format svg"), (*_NEVER_ENGRAVED, "shrinkage")),
    ("casting", ("mould", "format blank"), ("hollow",)),
    ("cad", ("format step",), ("fins",)),
)
_MOST_COPIES, _MOST_MOULDED = 10_000, 500
_MIN_DRAIN = 0.5  # mm
_TOO_HARD_TO_MILL = ("glass", "stone", "tungsten")
_INSULATORS = ("resin", "pla", "petg", "abs", "acrylic", "wood", "glass", "stone")


def refuse_clashes(job: SetJob) -> None:
    """Raise one `InputError` for all that the set's settings rule out, before anything is built. A die that
    `only` leaves out stops no other.
    """
    mistakes = []
    for index, die in enumerate(job.dice):
        try:
            check_die(die)
        except InputError as error:
            mistakes.append((index, error))
    _raise_unless_left_out(job, mistakes)
    if all(map(_has_known_faces, job.dice)):
        refuse_unsuited(job)
    else:  # what suits no other die may suit that one
        _refuse_too_many(job.chosen().dice)


def _has_known_faces(die: DieJob) -> bool:
    """Return whether a die's shape, values and face tables can be read, though its options may clash."""
    with suppress(InputError):
        return bool(die.faces)
    return False


def refuse_unsuited(job: SetJob) -> None:
    """Refuse an option, or a face table of the set, that suits none of the dice that have it."""
    _refuse_too_many(job.chosen().dice)
    for key, (named, is_set, suits) in _FOR_SOME_SHAPES.items():
        shapes = [die.kind.shape for die in job.dice if is_set(die.settings)]
        if shapes and not any(map(suits, shapes)):
            raise InputError(
                f"{named}, and no die that has it is one. Leave it out.",
                option=key,
                remedies=[{key: None}],
            )
    _raise_unless_left_out(job, _unknown_proportions(job.dice))
    covered = [die.kind.shape for die in job.dice if any(face.across for face in die.faces.values())]
    if covered and not any(site.sector for shape in covered for site in shape.sites):
        raise InputError(
            "<<across>> is for a die whose faces carry several numerals, such as a d4, and no die that has "
            "it is one. Leave it out.",
            option="across",
        )
    for typed in job.dice[0].shared_faces:
        if not any(typed in die.set_table_values for die in job.dice):
            error = InputError(f"no die has a face '{typed}'. Name a value, or highest or lowest.")
            line = job.job.line_of(("face", job_key(typed)))
            place = f"{job.job.file}, line {line}" if job.job.file and line else ""
            raise placed(error, place, face=typed, file=job.job.file, line=line)


def _raise_unless_left_out(job: SetJob, mistakes: Iterable[tuple[int, InputError]]) -> None:
    """Raise these errors, each given with its die's index, but for those of dice that `only` leaves out."""
    left_out = job.chosen().left_out
    job.raise_for_dice([(index, error) for index, error in mistakes if job.dice[index].name not in left_out])


def _refuse_too_many(dice: Sequence[DieJob]) -> None:
    """Refuse more copies in all than one build lays out on plates, or in moulds."""
    copies, is_moulded = sum(die.settings.copies for die in dice), dice[0].settings.mould != "none"
    if copies > (most := _MOST_MOULDED if is_moulded else _MOST_COPIES):
        what = "its moulds may hold" if is_moulded else "one build may make"
        raise InputError(
            f"the job asks for {copies:,} dice in all, and {what} {most:,}. Ask for fewer <<copies>>, and "
            "use the files several times.",
            option="copies",
        )


def _unknown_proportions(dice: Sequence[DieJob]) -> Iterator[tuple[int, InputError]]:
    """Yield the index and an error for each die given a proportion that no die sharing it can use."""
    taken: dict[Measures, set[str]] = {}
    for die in dice:
        taken.setdefault(die.settings.proportions, set()).update(dict(die.kind.shape.proportions))
    for index, die in enumerate(dice):
        given, shape = die.settings.proportions, die.kind.shape
        if foreign := [key for key, _ in given if key not in taken[given]]:
            known = ", ".join(dict(shape.proportions))
            advice = (
                f"Its own are {known}."
                if known
                else "Leave out <<proportions>>, or choose another <<shape>>."
            )
            kept = {key: number for key, number in given if key not in foreign}
            wording = f"{a_shape(shape.name)} has no proportion called {' or '.join(foreign)}. {advice}"
            yield index, InputError(wording, option="proportions", remedies=[{"proportions": kept or None}])


def check_die(die: DieJob) -> None:
    """Refuse a die whose options clash, or whose shape, values or face tables do not suit it."""
    if found := list(clashes(die.settings)):
        raise combined(found, " Also, ".join(map(wording_of, found)))
    shape, settings = die.kind.shape, die.settings
    for face in die.faces.values():  # this also refuses a face that does not suit the die
        # A raised label with a depth of its own is refused whatever that is, as it is laid out.
        if face.panel and face.emboss and face.depth > face.panel + 1e-9 and "depth" not in face.given:
            wording = (
                f"labels {face.depth:g} mm high would stand above the frame of <<panel {face.panel:g}>>. Use "
                f"<<depth {face.panel:g}>> or less, or a deeper panel."
            )
            raise _clash("depth", wording, {"depth": face.panel})
    if (
        settings.edge.kind == "round"
        and "step" in settings.format
        and len(shape.solid.faces) > _MAX_ROUNDED_FACES
    ):
        raise InputError(
            f"{a_shape(shape.name)} has too many facets for <<edge round>> to be made in STEP. Build "
            "the STEP with sharp or chamfered edges.",
            option="edge",
            remedies=[{"edge": None}],
        )


def clashes(s: Settings) -> Iterator[InputError]:
    """Yield an error for each rule that the settings `s` break."""
    if not s.route:
        yield from _route_clashes(s)
    writes_gcode = "gcode" in s.format
    balanced = s.compensate != "none"
    lines = "<<single_line>>" if "single_line" in s.given else "a single-stroke <<font>>"
    why_one_width = f"{lines} gives every stroke the tool's own width"
    why_fixed_depth = (
        "a die rests on its raised labels" if s.raised else "a V-bit's depth follows the stroke's width"
    )
    if s.pips and s.braille:
        yield _clash("pips", "<<pips>> and <<braille>> cannot both be shown. Choose one.")
    if s.braille and s.text_height:
        yield _clash("text_height", "Braille has a fixed size. Leave out <<text_height>>.")
    if s.pips and s.text_height:
        yield _clash(
            "text_height", "pips are sized to the face. Leave out <<text_height>>, and use <<margin>>."
        )
    yield from _ornament_clashes(s)
    if s.braille and s.rim <= s.depth and not s.panel:
        yield _clash(
            "bumpers",
            f"Braille needs a rim higher than its {s.depth:g} mm dots. Raise <<bumpers>>, or leave it out.",
        )
    if s.raised and s.sanding and not s.panel:
        raised = "braille" if s.braille else "emboss"
        yield _clash(
            "sanding", f"<<sanding>> would take off the raised labels. Leave it out, or change <<{raised}>>."
        )
    if s.keep_bumpers and not s.rim:
        yield _clash("keep_bumpers", "<<keep_bumpers>> needs <<bumpers HEIGHT>>.")
    if s.keep_bumpers and s.sanding:
        yield _clash("keep_bumpers", "a face inside a rim cannot be sanded. Leave out <<keep_bumpers>>.")
    if s.fin_contact > s.fin_body:
        yield _clash(
            "fin_contact",
            "<<fin_contact>> is thicker than <<fin_body>>. Make it thinner.",
            {"fin_contact": s.fin_body},
        )
    if s.single_line and not s.tool:
        yield _clash("single_line", "<<single_line>> needs a tool. Name one with <<tool>>.")
    if s.hollow and (s.bubble or s.inclusion):
        yield _clash(
            "hollow",
            "<<bubble>> and <<inclusion>> lie in a solid die. Leave them out, or <<hollow>>.",
            {"bubble": None, "inclusion": None},
        )
    if s.hollow and s.core and s.drain and not s.plugs:
        yield _clash("plugs", "the <<core>> would run out of open drains. Use <<plugs>>.", {"plugs": True})
    if s.hollow and not s.drain and s.fins and s.process.kind != "fdm":
        yield _clash(
            "drain",
            "with <<drain 0>> the hollow is sealed, so it would trap the resin that it is printed in. Use "
            "<<drain 2>>, or leave out <<hollow>>.",
            {"drain": 2},
        )
    if writes_gcode and s.material.name in _TOO_HARD_TO_MILL and not (s.feed and s.step_down):
        yield _clash(
            "material",
            f"{s.material.name} would break an ordinary cutter at any preset feed. Give the <<feed>> and the "
            "<<step_down>> that your tool's maker names for it.",
            {},
        )
    if writes_gcode and s.material.name in _TOO_HARD_TO_MILL and s.rough:
        yield _clash(
            "rough",
            f"a roughing tool runs at preset feeds, at which {s.material.name} would break it. Leave out "
            "<<rough>>.",
        )
    if writes_gcode and s.probe == 0 and "material" in s.given and s.material.name in _INSULATORS:
        yield _clash(
            "probe",
            f"<<probe 0>> needs a blank of metal. On {s.material.name} it would make no contact, and drive "
            "the tool in. Give the thickness of your touch plate, or name your metal with <<material>>.",
        )
    if s.hollow and 0 < s.drain < _MIN_DRAIN:
        yield _clash(
            "drain",
            f"resin does not leave by so fine a hole. Use <<drain {_MIN_DRAIN:g}>> or more, or 0 to seal it.",
            {"drain": _MIN_DRAIN},
        )
    if s.mould in ("cap", "slab") and s.raised and s.rim <= s.depth and not s.panel:
        yield _clash(
            "bumpers",
            "in a lidded <<mould>> the master would stand on its raised label, and silicone would run under "
            f"it. Add a rim with <<bumpers {s.depth + 0.2:g}>>, or use <<mould sprue>>.",
            {"bumpers": round(s.depth + 0.2, 3)},
        )
    if s.rough and not str(s.rough).startswith("endmill"):
        yield _clash(
            "rough",
            "<<rough>> takes a flat end mill, such as endmill:0.8, since it leaves the floors finished.",
        )
    if s.rough and s.single_line:
        yield _clash("rough", "<<single_line>> leaves no floors for <<rough>> to clear. Choose one.")
    if writes_gcode and s.program == "indexed" and s.post == "grbl":
        yield _clash(
            "post",
            "GRBL drives three axes, and <<program indexed>> needs five. Use <<program single>>, or "
            "another <<post>>.",
            {"program": "single"},
        )
    if writes_gcode and s.probe is not None and (s.post == "fanuc" or s.program == "indexed"):
        yield _clash(
            "probe",
            "<<probe>> is not for <<post fanuc>> or <<program indexed>>, which go by the control's own "
            "tool lengths. Leave it out.",
        )
    if writes_gcode and s.program == "indexed" and s.fins:
        yield _clash("fins", "<<program indexed>> is for a plain blank. Leave out <<fins>>.")
    if writes_gcode and not s.tool:
        yield _clash("tool", "G-code needs a tool. Add one, such as <<tool vbit:60>>.", {"tool": "vbit:60"})
    keeps_depth = s.compensate in ("centroid", "inertia") and (s.depth_follows_stroke or s.raised)
    if keeps_depth and s.vary != "weight" and "vary" in s.given:
        yield _clash(
            "vary",
            f"{why_fixed_depth}, so it cannot <<vary {s.vary}>>. Use <<vary weight>>.",
            {"vary": "weight"},
        )
    if s.single_line and s.weight:
        yield _clash("weight", f"{why_one_width}. Leave out <<weight>>.")
    if s.single_line and balanced and s.vary != "depth":
        yield _clash(
            "vary", f"{why_one_width}, so it cannot <<vary {s.vary}>>. Use <<vary depth>>.", {"vary": "depth"}
        )
    if balanced and "min_depth" in s.given and s.min_depth > s.depth:
        yield _clash(
            "min_depth", f"<<min_depth>> is more than the depth of {s.depth:g}. Lower it, or raise <<depth>>."
        )
    if balanced and (s.max_depth or s.depth) < s.depth:
        yield _clash(
            "max_depth", f"<<max_depth>> is less than the depth of {s.depth:g}. Raise it, or lower <<depth>>."
        )


def _ornament_clashes(s: Settings) -> Iterator[InputError]:
    """Yield an error for each rule that a panel, or raised ornament, breaks."""
    if s.panel and s.bumpers:
        yield _clash("bumpers", "a <<panel>> has its own frame. Leave out <<bumpers>>, or use <<panel 0>>.")
    if s.panel and s.braille and s.panel <= s.depth:
        deeper = round(s.depth + 0.3, 3)
        yield _clash(
            "panel",
            f"Braille needs a frame higher than its dots. Use <<panel {deeper:g}>>.",
            {"panel": deeper},
        )
    if s.panel and s.ornament_height > s.panel + 1e-9:
        yield _clash(
            "ornament_depth",
            f"the ornament would stand above the panel's frame. Use <<ornament_depth {s.panel:g}>> or less.",
            {"ornament_depth": s.panel},
        )
    if not s.panel and 0 < s.ornament_height >= s.rim:
        yield _clash(
            "bumpers",
            "raised ornament needs a higher rim, to lie flat. Leave out <<bumpers>>.",
            {"bumpers": "auto"},
        )
    if s.sanding and (s.panel or (s.ornament_height and not s.raised)):
        of_style = f" from <<style {s.style}>>" if "panel" not in s.given else ""
        cause = f"a <<panel>>{of_style}" if s.panel else "raised ornament"
        yield _clash("sanding", f"a face with {cause} cannot be sanded. Leave out <<sanding>>.")


def _route_clashes(s: Settings) -> Iterator[InputError]:
    """Yield an error for options that no one route could make together, naming each of them once."""
    styled = style_entries(s.style)
    in_use = {key for key in (*s.given, *styled) if getattr(s, key) not in (None, 0, "none")}
    in_use |= {f"format {name}" for name in s.format}
    is_raised = {"border_relief": s.raises_border, "pattern_relief": s.raises_pattern}
    in_use -= {key for key, is_so in is_raised.items() if not is_so}
    for route, implying, ruled_out in _IMPLIED_ROUTES:
        causes = [key for key in implying if key in in_use]
        keys = [key for key in ruled_out if key in in_use]
        if causes and keys:
            in_use -= set(keys)
            named = in_a_list([f"<<{key}>>" for key in keys])
            them = "them" if len(keys) > 1 else "it"
            wording = (
                f"{named} cannot be made with <<{causes[0]}>>. Leave {them} out, or use <<route {route}>>, "
                f"which sets {them} aside."
            )
            if styled.keys() & set(keys):  # leaving one out would bring back the style's
                wording = (
                    f"<<style {s.style}>> has {named}, which cannot be made with <<{causes[0]}>>. Use "
                    f"<<route {route}>>, which sets {them} aside, or another style."
                )
            yield _clash(
                keys[0], wording, {key: OPTIONS[key].default if key in styled else None for key in keys}
            )


def _clash(option: str, wording: str, remedy: Remedy | None = None) -> InputError:
    """Return the refusal of `option`. The remedy is to leave it out, unless another is given; {} is none."""
    if remedy is None:
        remedy = {option: None}
    return InputError(wording, option=option, remedies=[remedy] if remedy else [])
