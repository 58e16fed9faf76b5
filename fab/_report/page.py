"""One self-contained HTML page for a build or a check."""

import json
from collections.abc import Iterator, Mapping, Sequence

import htpy as h

import fab
from fab._base.findings import Finding, FindingGroup, grouped
from fab._base.units import face_key, rerolls_last
from fab._base.wording import span_text
from fab._export.markup import file_link, joined
from fab._mass.bias.estimate import percent_range, worst_range
from fab._numbering.scores import score_layout
from fab._report.charts import odds_chart, sums_table
from fab._report.comparison import comparison_section
from fab._report.markup import badge, bullets, card, document, file_list, note, table, with_options
from fab._report.net_card import net_card
from fab._report.paint import paint
from fab._report.verdicts import BADGES, explanation, headline, rolls_text, summary, verdict, worst_verdict
from fab._report.view import DieView, Numbering, PageView
from fab._report.viewer import viewer

_BASIS = (
    "The odds are simulated from the model's shape and weight, not counted from real rolls. Bubbles, "
    "warping and uneven sanding can matter more."
)

_SEVERITIES = {"error": "Put right", "warning": "Warning", "info": "Note"}  # gravest first

_MOST_LISTED_OPENLY = 30


def build_page(view: PageView) -> Iterator[bytes]:
    """Return the report of a build, in pieces. Each die's section is made only as it is read."""
    return _page(view, "build", "value")


def check_page(view: PageView) -> bytes:
    """Return the report of a check. The odds of a die whose values are unknown go by face."""
    return b"".join(_page(view, "check", "value" if all(die.values for die in view.dice) else "face"))


def _page(view: PageView, run: str, noun: str) -> Iterator[bytes]:
    """Return the page in pieces. `run` is the command's name, and `noun` what a roll shows: value or face."""
    is_set = len(view.dice) > 1
    anchors = {die.name: f"#die-{number}" for number, die in enumerate(view.dice, 1)}
    to_comparison = h.p[h.a(href="#together")["Their odds against each other"]] if view.comparison else None
    content: list[h.Node] = [
        h.header(class_=worst_verdict(view.dice))[
            h.h1[headline(view.dice)],
            h.p[summary(view.dice, noun)],
            _what_to_do(view, anchors, is_build=run == "build"),
        ],
        h.p(class_="about")[
            f"This {run}: ",
            h.strong[view.title],
            f". {view.about} By dicefab {fab.__version__}, with ",
            h.a(href="#settings")["these settings"],
            ".",
        ],
        note(_BASIS),
        card("The dice", [_overview(view.dice, noun), to_comparison]) if is_set else None,
        (_section(die, f"die-{number}", noun, is_set) for number, die in enumerate(view.dice, 1)),
        comparison_section(view.comparison, len(view.dice)) if view.comparison else None,
        h.div(class_="cards")[
            card("Notes on the whole set", _findings_list(view.findings), "findings wide"),
            card("Files of the whole set", file_list(view.files), "files wide"),
            card(f"Settings that repeat this {run}", h.pre(id="settings")[view.settings.rstrip()], "wide"),
        ],
    ]
    return document(f"dicefab {run}: {view.title}", content, ["viewer.js", "net.js"])


def _verdict_badge(die: DieView) -> h.Element:
    return badge(verdict(die), BADGES[verdict(die)])


def _overview(dice: Sequence[DieView], noun: str) -> h.Element:
    """Return a table with a row for each die: its verdict, its size and its solid files."""
    rows = []
    for number, die in enumerate(dice, 1):
        name, size = h.a(href=f"#die-{number}")[die.name], dict(die.rows).get("Size", "")
        worst = worst_range(die.bias).replace(" %", "\N{NO-BREAK SPACE}%") if die.bias else ""
        solids = [file for file in die.files if "/" not in file]
        links = [(file_link(file, file.rpartition(".")[2].upper()), " ") for file in solids]
        rows.append((name, _verdict_badge(die), worst, size, links))
    headings = "Die", "Verdict", f"Worst {noun} is off by", "Size", "Files" if dice[0].files else ""
    return table(headings, rows, "dice")


def _section(die: DieView, key: str, noun: str, is_one_of_a_set: bool) -> h.Element:
    """Return one die's section, with all its cards. `key` is unique on the page."""
    painted, numbering = paint(die), die.numbering
    noun = "value" if die.values else noun
    weighed = [
        card("Odds", odds_chart(die.bias, noun)) if die.bias else None,
        card("Figures", [table((), _figure_rows(die, noun), "figures"), _inertia_details(die)]),
    ]
    cards: list[h.Node] = [
        None if die.die else _checked_faces(die),
        card("The model", viewer(die, painted), "viewer"),
        net_card(die, painted, key),
        [h.div(class_="stack")[weighed], _numbering_cards(numbering)] if numbering else weighed,
        card(
            "Notes",
            _findings_list(die.findings) or h.p["None."],
            "findings" if die.files else "findings wide",
        ),
        card("Files", file_list(die.files), "files"),
    ]
    return h.section(id=key)[
        h.h2[die.name, " ", _verdict_badge(die)],
        h.p[explanation(die.bias, noun)] if is_one_of_a_set else None,
        h.div(class_="cards")[cards],
    ]


def _checked_faces(die: DieView) -> h.Element | None:
    """Return the card of a checked die's faces. It needs scipy, which a build's page must not load."""
    from fab._report.face_pictures import faces_card

    return faces_card(die)


def _numbering_cards(numbering: Numbering) -> h.Element:
    """Return the cards of a numbering's neighbours and of its group sums."""
    sums = card("Group sums", sums_table(score_layout(numbering.shape.graph, numbering.values)))
    return h.div(class_="stack")[_neighbours_card(numbering), sums]


def _figure_rows(die: DieView, noun: str) -> Iterator[tuple[str, str]]:
    """Yield the (label, text) rows of a die's table of figures, leaving out what is not known."""
    if shape := die.known_shape:
        yield "Shape", f"{shape.name}, {shape.sides} faces"
        if shape.proportions:
            yield "Proportions", ", ".join(f"{key} {number:g}" for key, number in shape.proportions)
        if shape.fair_by != "symmetry":
            yield "Fair by", shape.fair_by
    if die.numbering and die.numbering.layout:
        yield "Layout", die.numbering.layout
    yield from die.rows
    if mass := die.mass:
        yield "Volume", f"{mass.volume_mm3:,.1f} mm³"
        yield "Mass", f"{mass.mass_g:.3f} g in {mass.material} ({mass.density_g_cm3:g} g/cm³)"
        towards = f", towards {mass.shift_towards}" if mass.shift_towards else ""
        yield "Balance point", f"{mass.centroid_shift_um:.2f} µm off centre{towards}"
    if bias := die.bias:
        yield f"Worst {noun}", f"off by {worst_range(bias)}"
        if bias.stray_rests[1]:
            yield "Stops with nothing to read", percent_range(bias.stray_rests)
        if noun == "value":
            yield "Change in the average roll", span_text(*bias.mean_change, "+z.4f")
        counts = (rolls_text(count) if count else "never" for count in bias.rolls_to_notice)
        yield "Rolls that a test would need to show it", " to ".join(dict.fromkeys(counts))
        if bias.size_tolerance_mm:
            flaw = f"For comparison: made {bias.size_tolerance_mm:g} mm short on one axis"
            yield flaw, f"off by {percent_range(bias.size_tolerance_relative)}"


def _inertia_details(die: DieView) -> h.Element | None:
    """Return a folded table of the die's moments of inertia, or None if its mass is not known."""
    if not (mass := die.mass):
        return None
    moments = ", ".join(f"{part:.2f}" for part in mass.principal_moments_g_mm2)
    rows = ("Principal moments", f"{moments} g·mm²"), ("Their spread", f"{mass.inertia_spread_ppm:,.0f} ppm")
    return h.details[h.summary["Inertia, for engineers"], table((), rows, "figures")]


def _what_to_do(view: PageView, anchors: Mapping[str, str], *, is_build: bool) -> h.Node:
    """Return a list with the cause of each warning or error once. `anchors` links to each die's section."""
    pairs = [(die.name, finding) for die in view.dice for finding in die.findings]
    pairs += [("", finding) for finding in view.findings]
    items = []
    for group in grouped((name, finding) for name, finding in pairs if finding.severity != "info"):
        links = [h.a(href=anchors[name])[name] for name in group.dice if name and len(anchors) > 1]
        dice = [joined(links, ", "), ": "] if links else None
        items.append(h.li[dice, with_options(group.wording), _line_for_a_job(group) if is_build else None])
    return [h.h2["What to do"], h.ol[items]] if items else None


def _findings_list(findings: Sequence[Finding]) -> h.Element | None:
    """Return a list of the findings with their badges, the gravest first; or None if there are none."""
    items = []
    for severity, word in _SEVERITIES.items():
        items += [
            (badge(severity, word), " ", each.message) for each in findings if each.severity == severity
        ]
    return bullets(items)


def _line_for_a_job(group: FindingGroup) -> h.Element | None:
    """Return a note of the job file's lines that would cure all the group's dice, or None."""
    for remedy in group.remedies:
        if all(isinstance(given, str | float | int) for given in remedy.values()):
            lines = [h.code[f"{key} = {json.dumps(remedy[key], ensure_ascii=False)}"] for key in remedy]
            return note(["In a job file: ", joined(lines, " and "), ". The studio has a button for it."])
    return None


def _neighbours_card(numbering: Numbering) -> h.Element | None:
    """Return a card that lists each value, from the lowest up, with the values opposite and beside it."""
    graph, values = numbering.shape.graph, numbering.values
    names = list(map(face_key, values))

    def rank(face: int) -> tuple[bool, object]:
        return rerolls_last(values[face])

    items = []
    for face in sorted(range(graph.sides), key=rank):
        facts = [f"opposite {names[graph.opposites[face]]}"] if graph.opposites else []
        if near := sorted(graph.neighbours[face], key=rank):
            facts.append(f"beside {', '.join(names[other] for other in near)}")
        items.append([h.strong[names[face]], h.span["; ".join(facts)]])
    listed = bullets(items)
    if graph.sides > _MOST_LISTED_OPENLY:
        listed = h.details[h.summary[f"All {graph.sides} faces"], listed]
    no_opposites = None if graph.opposites else note("No face of this shape has another straight opposite.")
    return card("Opposites and neighbours", [listed, no_opposites], "neighbours")
