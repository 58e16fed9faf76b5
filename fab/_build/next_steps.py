"""What a maker does with each route's files, and the page that says so."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fab._base.wording import in_a_list
from fab._build.pictures import build_summary
from fab._build.printing import prints_fill
from fab._build.results import BuiltDie, Totals
from fab._cam.posts import POSTS
from fab._job.die_job import DieJob
from fab._job.die_names import is_reserved
from fab._job.options import OPTIONS, Settings
from fab._job.resolving import SetJob
from fab._job.routes import ROUTES
from fab._report.start_page import ListedDie, Step, start_page


class Made(NamedTuple):
    """What a build made: each of its `dice`'s settings, its `files` by kind and relative to its folder, and
    what the `filaments` of each plate are for, by the stem of its files.
    """

    dice: Sequence[Settings]
    files: Mapping[str, Sequence[str]]
    filaments: Mapping[str, Sequence[str]]


_MASTER_SIZE = "Sanded master"
_NO_FILES = Step(
    "Make the files first", "This folder has none of the files that you need. Build again without <<format>>."
)
_HOW_TO_MEASURE = (
    "Measure it with callipers across each pair of opposite faces, or from each face of a d4 to its point, "
    "and compare that with the table below."
)
_WHAT_TO_SAND = "`dicefab measure`, or Check in the studio, says what to sand."
_MEASURE = Step(
    "Measure each die",
    f"{_HOW_TO_MEASURE} A die that is 0.05 mm out one way is usually less fair than its numerals make it. "
    f"{_WHAT_TO_SAND}",
)
_MEASURE_MASTERS = Step(
    "Measure each master before you pour",
    f"{_HOW_TO_MEASURE} If a master is uneven, every cast from it will be too. {_WHAT_TO_SAND}",
)
_MEASURE_BLANKS = Step(
    "Measure each blank",
    f"{_HOW_TO_MEASURE} Its readings must agree, since engraving cannot make an uneven blank fair. If one "
    "has another size, give that die its own <<blank_size>>, and build again.",
)


def route_page(job: SetJob, route: str, dice: Sequence[BuiltDie], made: Made, totals: Totals) -> bytes:
    """Return the page that a maker on this route opens first."""
    steps = list(_STEPS[route](made))
    if not steps[0].files:
        steps = [_NO_FILES]
    if "html" in made.files:
        steps.append(
            Step("See the full report", "It has each die's model, net and odds.", made.files["html"])
        )
    fields = {key: option.title for key, option in OPTIONS.items()}
    about = build_summary(job.dice) + (f" {totals}" if totals.dice > len(dice) else "")
    listed = [_listed(die, die_job) for die, die_job in zip(dice, job.dice, strict=True)]
    other_sizes = {}
    if route == "casting" and _casts_shrink(made.dice):
        other_sizes[_MASTER_SIZE] = [
            each.size * die.enlargement for each, die in zip(listed, made.dice, strict=True)
        ]
    return start_page(ROUTES[route].title, about, listed, steps, fields, other_sizes)


def _listed(die: BuiltDie, job: DieJob) -> ListedDie:
    """Return what the page tells of a die. One that is cut into the maker's blank keeps that blank's size."""
    depths = [abs(outcome.depth_mm) for outcome in die.outcomes if outcome.depth_mm]
    shape, measured = job.kind.shape, job.settings.blank_size
    size = round(measured * shape.size.span / shape.thickness, 2) if measured else die.size_mm
    grams = die.mass.mass_g * (size / die.size_mm) ** 3
    return ListedDie(die.name, die.bias, die.copies, size, depths, grams, die.findings)


def _casts_shrink(dice: Sequence[Settings]) -> bool:
    """Return whether any master is larger than its die, so that the page must give both sizes."""
    return any(die.shrinkage for die in dice)


def _printing_in_resin(made: Made, what: str) -> Iterator[Step]:
    """Yield the steps from the files to clean prints. `what` is "dice" or "masters"."""
    yield Step(
        f"Open the {what} in your resin slicer",
        "Use the program that your printer came with, or another such as Lychee, Chitubox or PrusaSlicer. "
        "The files are in millimetres. Do not scale them, and do not let the slicer hollow them.",
        made.files.get("stl") or made.files.get("3mf", ()),
    )
    if what == "dice" and (plates := list(filter(_is_plate, made.files.get("3mf", ())))):
        text = "These hold all the dice, on a plate of {:g} x {:g} mm. Give your printer's with <<plate>>."
        yield Step("Or open whole plates", text.format(*made.dice[0].plate), plates)
    if all(die.fins for die in made.dice):
        supports = (
            "Each stands on its own fins. Set it flat on the plate, and turn the slicer's supports off. If a "
            "warning above names an island, put one light support under that."
        )
    elif any(die.hollow for die in made.dice):
        supports = (
            "Keep each the same way up, since its lowest drain lets the air in, and raise it on supports "
            "that touch no numeral and no drain. Or build again with <<fins>>, which supports it for you."
        )
    else:
        supports = (
            "A face that lies on the plate spreads, and its numeral fills in. Tilt each onto a point, and "
            "put supports along its lower edges, never in a numeral. Or build again with <<fins>>, which "
            "does that for you."
        )
    yield Step("Support them", supports)
    sanding = _sanding_advice(made.dice, is_master=what == "masters")
    yield Step("Print, wash and cure", f"Follow your resin's instructions. Take off the supports. {sanding}")


def _is_sanded(dice: Sequence[Settings]) -> bool:
    """Return whether any die is printed with stock or a rim that must come off."""
    return any(die.sanding or (die.rim and not die.keeps_rim) for die in dice)


def _sanding_advice(dice: Sequence[Settings], *, is_master: bool) -> str:
    """Return how far to sand a print. A master stays larger than its die, by what a cast will shrink."""
    if not _is_sanded(dice):
        return "Sand off their marks, and take no more from one face than from the others."
    size = f"under \u201c{_MASTER_SIZE}\u201d " if is_master and _casts_shrink(dice) else ""
    start = "Sand off the rim, and sand" if any(die.rim and not die.keeps_rim for die in dice) else "Sand"
    return f"{start} each face evenly, down to the size {size}in the table below."


def _plugging(made: Made) -> Iterator[Step]:
    if "plugs" in made.files:
        text = "Print the plugs too. Once the hollow is clean and dry, glue one into each drain, flush."
        yield Step("Plug the drains", text, made.files["plugs"])


def _resin(made: Made) -> Iterator[Step]:
    yield from _printing_in_resin(made, "dice")
    yield from _plugging(made)
    yield _MEASURE


def _plates(files: Sequence[str]) -> Sequence[str]:
    """Return the files that hold the whole set, or all of them if each holds one die."""
    return list(filter(_is_plate, files)) or files


def _is_plate(name: str) -> bool:
    return is_reserved(name.partition(".")[0])


def _filament(made: Made) -> Iterator[Step]:
    """Yield the steps for a filament printer."""
    files = _plates(made.files.get("3mf") or made.files.get("stl", ()))
    placed = "The dice lie flat, and need no supports unless a warning above says so. Do not scale them."
    outside_prusa = "In Cura, do not ungroup the dice. In the other two, open it with File, Import."
    if "cura_3mf" in made.files:
        yield Step("In PrusaSlicer, open this plate", placed, files)
        yield Step(
            "Or in Cura, Bambu Studio or OrcaSlicer, open this",
            outside_prusa,
            _plates(made.files["cura_3mf"]),
        )
    elif any(map(prints_fill, made.dice)):
        yield Step("Open the plate in Cura, Bambu Studio or OrcaSlicer", f"{placed} {outside_prusa}", files)
    else:
        text = f"Use PrusaSlicer, Cura, OrcaSlicer or Bambu Studio. {placed}"
        yield Step("Open the plate in your slicer", text, files)
    yield from _loading_filaments(made)
    text = "Slice, and look inside a die in the preview. If it has gaps, set the infill to 100 %."
    yield Step("Check that they are solid", text + _layer_advice(made.dice))
    if _is_sanded(made.dice):
        yield Step("Sand them to size", _sanding_advice(made.dice, is_master=False))
    yield from _plugging(made)
    yield _MEASURE


def _layer_advice(dice: Sequence[Settings]) -> str:
    """Return a sentence, after a space, on the height of the layers; or "" if the dice were made for none."""
    heights = [f"{height:g}" for height in sorted({die.layer_height for die in dice if die.layer_height})]
    if heights[1:]:
        return (
            f" The dice were made for layers of {in_a_list(heights)} mm. So print each from its own file, "
            "with the layers, and the first layer too, at its own <<layer_height>>."
        )
    return f" Set the layers, and the first layer too, to {heights[0]} mm." if heights else ""


def _loading_filaments(made: Made) -> Iterator[Step]:
    """Yield a step that lists the filaments, for each plate that has several."""
    with_one = "With only one, the dice all come out in that colour."
    if any(prints_fill(die) and not die.raised for die in made.dice):
        with_one = "With only one, an inlay fills the numerals and leaves the die blank."
    for stem, uses in made.filaments.items():
        if len(uses) > 1:
            plate = f" for {stem}.3mf" if len(made.filaments) > 1 else ""
            each = " ".join(f"Filament {number} is {use}." for number, use in enumerate(uses, 1))
            yield Step(f"Set up {len(uses)} filaments{plate}", f"{each} {with_one}")


def _casting(made: Made) -> Iterator[Step]:
    """Yield the steps from printing the masters to the first casts."""
    yield from _printing_in_resin(made, "masters")
    yield _MEASURE_MASTERS
    if "blank" in made.files:
        text = "Print and polish these too. Each gets a mould of its own, for casts that go inside the dice."
        yield Step("Print the insert blanks", text, made.files["blank"])
    if "casting" in made.files:
        text = "Print the parts of each box as they lie, with no supports. A filament printer will do."
        yield Step("Print the mould boxes", text, made.files["mould"])
        text = "The casting sheet pictures each step, and says how much silicone and resin to mix."
        yield Step("Make the moulds, and cast", text, made.files["casting"])
    yield _MEASURE


def _mill(made: Made) -> Iterator[Step]:
    """Yield the steps for a mill, whose detail is on each die's setup sheet."""
    yield Step(
        "Open each die's setup sheet",
        "It opens in your browser. It names the blank, the cutter and the feeds, and links the files in the "
        "order of cutting. Keep it beside the machine.",
        made.files.get("setup", ()),
    )
    yield _MEASURE_BLANKS
    # A blank on rotary axes is held by the machine's own clamp.
    if any(die.program != "indexed" for die in made.dice):
        text = (
            "It holds the blank with one face level. Print it, or mill it, and bolt it square to the table."
        )
        yield Step("Make the fixture", text, made.files.get("fixture", ()))
    if any("gcode" in die.format for die in made.dice):
        controls = in_a_list(list(dict.fromkeys(POSTS[die.post].name for die in made.dice)))
        text = (
            "Load each program into your control, or into a sender such as gSender or UGS. They are written "
            f"for {controls}; <<post>> chooses another control. No machine has run them, so first cut air, "
            "in the way that the setup sheet says, and then try a scrap blank."
        )
        yield Step("Cut air first", text)
    else:
        yield Step("Make the toolpaths", "Open each face's drawing in your CAM program, at its true size.")


def _laser(made: Made) -> Iterator[Step]:
    """Yield the steps for a laser, whose detail is on each die's setup sheet."""
    yield Step(
        "Open each die's setup sheet",
        "It opens in your browser, and links each face's drawing in the order of turning.",
        made.files.get("setup", ()),
    )
    yield _MEASURE_BLANKS
    text = "It holds several blanks with one face level. Cut it from sheet, or print the STL beside it."
    yield Step("Make the jig", text, made.files.get("flat_jig", ()))
    text = (
        "Open each drawing in your laser's program, such as LightBurn, at its true size. Send the black "
        "layer, ENGRAVE, and not the blue or the green. Find on a scrap the power that burns as deep as "
        "the setup sheet says for each face."
    )
    if any(die.border or die.pattern for die in made.dice):
        text += (
            " If a drawing has an orange layer, ORNAMENT, send that too, at the setup sheet's depth for it."
        )
    yield Step("Engrave each face", text)


def _cad(made: Made) -> Iterator[Step]:
    """Yield the steps for a CAD program."""
    yield Step(
        "Open the dice in your CAD program",
        "Import each file into a program such as FreeCAD, Fusion or SolidWorks. It holds the die and any "
        "inlay, in millimetres, centred on the origin.",
        made.files.get("step", ()),
    )
    if "pdf" in made.files:
        text = (
            "Send each die's drawing with its STEP file. It has the tolerances that keep the die fair, and "
            "says so if they are too tight to make. Fill in the finish that you want, and any quantity."
        )
        yield Step("Or ask a factory for a quote", text, made.files["pdf"])
    yield Step(
        "Keep each face's depth",
        "Some faces may be cut deeper than others on purpose, to balance the die. If you change the model, "
        "export it and give it to `dicefab check`, or drop it on the studio, to see whether it is fair.",
    )


_STEPS: dict[str, Callable[[Made], Iterator[Step]]] = {
    "resin": _resin,
    "filament": _filament,
    "casting": _casting,
    "mill": _mill,
    "laser": _laser,
    "cad": _cad,
}
