"""`layout show` and `layout list`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from fab._base.bars import show_progress
from fab._base.errors import InputError, about_option
from fab._base.kinds import OptionValue, listed, path_given
from fab._base.resources import bundled
from fab._base.wording import told_apart
from fab._base.writing import write_output
from fab._commands.numbering.reading import read_defects, read_die
from fab._commands.numbering.results import LayoutPreset, ScoredLayout, ScoredLayouts, placed_values
from fab._job.die_job import DieJob
from fab._job.file_kinds import is_list_of_values
from fab._job.options import OPTIONS
from fab._mass.bias.protection import Defects, protection_of
from fab._measure.models.in_memory import Model
from fab._numbering.die_kind import DieKind
from fab._numbering.layout_files import Layout, WrittenLayout, layout_text
from fab._numbering.layout_lookup import LayoutChoice, find_layout, preset_name
from fab._numbering.presets import INK, PRESETS
from fab._numbering.scores import score_layout


@show_progress("Scoring")
def show_layouts(
    die: str,
    layouts: str | Path | OptionValue | Iterable[object] = "balanced",
    *,
    shape: str | Path | OptionValue | Model = None,
    values: str | Iterable[object] | None = None,
    shift: str | float | None = None,
    squash: str | float | None = None,
    size: str | float | None = None,
    output: str | Path | None = None,
) -> ScoredLayouts:
    """Score one layout or several, on a `die` such as `d20` with any other `shape` or `values`.

    A layout is a preset, a file, a list of each face's value, or a layout that was shown or solved.
    Its protection is for a centre of gravity that is out by `shift` mm (0.1), and for one axis that is
    `squash` percent short (1), on a die `size` mm across (its usual size). On a touchy shape the usual flaws
    are less. `output` gets their nets and a chart (.svg, .html), or a copy to edit (.toml).
    """
    kind = read_die(die, shape, values)
    defects = read_defects(kind.shape, size, shift, squash)
    chosen = _read_layouts(layouts)
    found = _with_distinct_names([_find(kind, each) for each in chosen])
    findings = []
    if output is not None:
        path = path_given(output, "output")
        named = (each for each in chosen if not isinstance(each, WrittenLayout))
        inputs = [Path(name) for name in named if preset_name(name) not in PRESETS]
        findings = write_output(path, layout_content(kind, found, defects, path), inputs)
    return ScoredLayouts(
        ScoredLayout(
            kind.name,
            kind.shape.name,
            layout.name,
            layout.found,
            placed_values(kind, layout.values),
            score_layout(kind.graph, layout.values),
            protection_of(kind.shape, layout.values, defects),
            tuple(findings),
        )
        for layout in found
    )


def list_layouts() -> tuple[LayoutPreset, ...]:
    """Return the presets, and the dice for which each is stored."""
    presets = []
    for name, preset in PRESETS.items():
        stems = (path.stem[1:].split("-", 1) for path in (bundled("layouts") / name).glob("d*.toml"))
        stored: dict[str, tuple[str, ...]] = {}
        for count, shape in sorted((int(count), shape.rstrip("-0123456789")) for count, shape in stems):
            stored[shape] = (*stored.get(shape, ()), f"d{count}")
        presets.append(LayoutPreset(name, preset.summary, stored))
    return tuple(presets)


def _read_layouts(given: object) -> list[LayoutChoice]:
    """Read one layout, or a list of them."""
    is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    several = [given] if is_one else listed(given)
    if not several:
        raise InputError("<<layout>> is empty. Name a preset or a layout file.")
    with about_option("layout"):
        if is_list_of_values(several):  # the faces of one layout
            several = [several]
        return [OPTIONS["layout"].kind.read(each) for each in several]


def _find(kind: DieKind, chosen: LayoutChoice) -> Layout:
    """Return the layout that was chosen. Only the build can choose `ink`, since it knows the font."""
    if preset_name(chosen) != INK:
        return find_layout(kind, chosen)
    from fab._build.numbering import layout_of

    settings = {"shape": kind.shape, "values": kind.values, "layout": INK}
    return layout_of(DieJob(kind.name, kind.name, settings))


def _with_distinct_names(layouts: list[Layout]) -> list[Layout]:
    """Number the layouts that share a name, as `own-1` and `own-2`."""
    names = told_apart([layout.name for layout in layouts])
    return [replace(layout, name=name) for layout, name in zip(layouts, names, strict=True)]


def layout_content(kind: DieKind, layouts: list[Layout], defects: Defects, path: Path) -> bytes:
    """Return the bytes of the file at `path`: the layouts' nets or one layout, as its suffix asks."""
    suffix = path.suffix.lower()
    if suffix in (".svg", ".html"):
        from fab._report.layouts import layout_nets

        return layout_nets(kind, layouts, defects, suffix)
    if suffix != ".toml":
        raise InputError(
            f"<<output>>: end {path} in .svg or .html for a drawing, or in .toml for a layout file."
        )
    if len(layouts) > 1:
        raise InputError(f"<<output>>: {path} can hold one layout, not {len(layouts)}. Give one <<layout>>.")
    # The copy is for editing, after which the story of how it was found would be untrue.
    return layout_text(kind, Layout(path.stem, layouts[0].values)).encode()
