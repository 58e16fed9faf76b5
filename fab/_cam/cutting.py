"""What a tool really removes, as a new description from which the mesh and the mass are read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import shapely

from fab._base.findings import Finding
from fab._base.remedies import Offer, RemediableError, from_first_passing
from fab._base.units import face_key
from fab._base.wording import with_article
from fab._cam.feeds import MachiningOptions
from fab._cam.tool import DETAIL, Tool, count_holes
from fab._die.blank import Blank
from fab._die.die import Die, Face
from fab._die.regions import Region
from fab._outline.medial import centre_lines
from fab._outline.outline import Outline, line_figure, offset


def cut_face(face: Face, machining: MachiningOptions) -> Face:
    """Return the face as the tool leaves it. A region that the tool cannot enter is left out."""
    regions = (cut_region(region, machining) for region in face.regions)
    return replace(face, regions=tuple(cut for cut in regions if not cut.outline.polygon.is_empty))


def cut_region(region: Region, machining: MachiningOptions) -> Region:
    """Return a drawn region as the tool leaves it: a pocket, or in single-line work a groove."""
    tool = machining.tool
    if tool is None:
        return region
    if machining.single_line:
        groove = _groove(region.outline, tool.radius(region.depth))
        return Region(groove, region.level, tool.profile, region.role, region.ink)
    return tool.leaves(region)


def cut_die(die: Die, machining: MachiningOptions) -> tuple[Die, list[Finding]]:
    """Return the die as the tool leaves it, and findings on what differs. Refuse one that spoils a label."""
    tool = machining.tool
    if tool is None:
        return die, []
    if spoilt := _first_fault(die, machining, tool):
        raise _refusal(die, machining, tool, *spoilt)
    cut = replace(die, faces=tuple(cut_face(face, machining) for face in die.faces))
    if not any(face.regions for face in cut.faces):
        return cut, []
    deepest = max(face.depth for face in cut.faces)
    if machining.single_line:
        message = (
            f"Each stroke becomes one line up to {2 * tool.radius(deepest):.2f} mm wide, whatever its width "
            "in the font or artwork. The mesh and the mass report use those lines."
        )
        findings = [Finding("single-line", "info", message)]
    else:
        findings = tool.findings(die, cut)
    return cut, [*findings, *tool.reach_findings(deepest)]


@lru_cache(maxsize=256)
def _groove(outline: Outline, radius: float) -> Outline:
    """Return what a cutter of this radius sweeps along the middle of each of the outline's strokes."""
    lines = shapely.GeometryCollection([line_figure(line) for line in centre_lines(outline)])
    return Outline.of_polygon(offset(lines, radius))


def _first_fault(die: Die, machining: MachiningOptions, tool: Tool) -> tuple[int, str] | None:
    """Return the index of the first face whose label `tool` would spoil, and how; or None."""
    machining = replace(machining, tool=tool)
    for index, face in enumerate(die.faces):
        if fault := label_fault(die.blank, index, face, machining):
            return index, fault
    return None


def label_fault(blank: Blank, index: int, face: Face, machining: MachiningOptions) -> str | None:
    """Return how the tool would spoil the label of `face`, which is the blank's face `index`; or None."""
    if not machining.single_line:
        return machining.tool.spoils(face) if machining.tool else None
    cut = cut_face(face, machining)
    if blank.room(index, face.frame, cut.depth, 0.0).clearance(cut.points) < -1e-6:
        return "cuts a line so wide that it runs too near the face's edge"
    drawn, grooves = shapely.get_parts(face.artwork), shapely.get_parts(cut.artwork)
    if len(grooves) < len(drawn):
        return "cuts lines so wide that they run together"
    least = DETAIL * face.artwork.area
    if sum(count_holes(part, 0) for part in grooves) < sum(count_holes(part, least) for part in drawn):
        return "cuts a line so wide that it fills a loop of the label"
    return None


def _refusal(die: Die, machining: MachiningOptions, tool: Tool, index: int, fault: str) -> RemediableError:
    """Return the refusal of a tool that spoils face `index` by `fault`, with the finer tools to try."""
    otherwise = tool.alternatives
    if machining.single_line and not tool.depth_follows_stroke:
        otherwise = "make the die larger"

    def finer_tools() -> Iterator[Offer]:
        for finer in from_first_passing(
            tool.smaller()[::-1], lambda other: not _first_fault(die, machining, other)
        ):
            words = f"the largest tool that can cut every label is <<tool {finer}>>. Use that"
            if (machining.stepover or 0) > finer.radius(0) > 0:
                yield Offer(f"{words} without <<stepover>>", {"tool": str(finer), "stepover": None})
            else:
                yield Offer(words, {"tool": str(finer)})

    def last_resort() -> Iterator[Offer]:
        finest = [*tool.smaller(), tool][0]
        is_too_wide = _first_fault(die, machining, finest)
        reason = (
            f"even <<tool {finest}>> cannot cut every label"
            if is_too_wide
            else "a finer tool alone will not do"
        )
        yield Offer(f"{reason}, so {otherwise}")

    return RemediableError(
        f"face {die.face_name(index)}: {with_article(tool.description)} {fault}.",
        [finer_tools()],
        last_resort(),
        besides=otherwise,
        option="tool",
        face=face_key(die.faces[index].value),
    )
