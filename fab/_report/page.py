"""One self-contained HTML page for a build or a check."""

from collections.abc import Iterator, Sequence

import htpy as h

import fab
from fab._export.markup import file_link
from fab._mass.bias.estimate import percent_range, worst_range
from fab._numbering.scores import score_layout
from fab._report.advice import notes, what_to_do
from fab._report.charts import odds_chart, sums_table
from fab._report.faces_card import faces_card
from fab._report.markup import bullets, card, document, note, table
from fab._report.neighbours import neighbours_card
from fab._report.net_card import net_card
from fab._report.paint import paint
from fab._report.verdicts import BADGES, explanation, headline, rolls_text, summary, verdict, worst_verdict
from fab._report.view import DieView, Numbering, PageView
from fab._report.viewer import viewer

_BASIS = (
    "The odds are simulated from the model's shape and weight, not counted from real rolls. Bubbles, "
    "warping and uneven sanding can matter more."
)


def build_page(view: PageView) -> Iterator[bytes]:
    """The report of a build, in pieces. Each die's section is made only as it is read."""
    return _page(view, "build", "value")


def check_page(view: PageView) -> bytes:
    """A checked die's numbering is unknown, so its odds go by face."""
    return b"".join(_page(view, "check", "face"))


def _page(view: PageView, run: str, noun: str) -> Iterator[bytes]:
    """`run` is the command's name, and `noun` is what a roll shows: a value or a face."""
    is_set = len(view.dice) > 1
    anchors = {die.name: f"#die-{number}" for number, die in enumerate(view.dice, 1)}
    content: list[h.Node] = [
        h.header(class_=worst_verdict(view.dice))[
            h.h1[headline(view.dice)],
            h.p[summary(view, noun)],
            what_to_do(view, anchors, is_build=run == "build"),
        ],
        h.p(class_="about")[
            f"This {run}: ",
            h.strong[view.title],
            f". {view.about} By dicefab {fab.__version__}, with ",
            h.a(href="#settings")["these settings"],
            ".",
        ],
        note(_BASIS),
        card("The dice", _overview(view.dice, noun)) if is_set else None,
        (_section(die, f"die-{number}", noun, is_set) for number, die in enumerate(view.dice, 1)),
        h.div(class_="cards")[
            card("Notes on the whole set", notes(view.findings), "findings wide"),
            card("Files of the whole set", _files(view.files), "files wide"),
            card(f"Settings that repeat this {run}", h.pre(id="settings")[view.settings.rstrip()], "wide"),
        ],
    ]
    return document(f"dicefab {run}: {view.title}", content, ["viewer.js", "net.js"])


def _badge(die: DieView) -> h.Element:
    return h.span(class_=["badge", verdict(die)])[BADGES[verdict(die)]]


def _overview(dice: Sequence[DieView], noun: str) -> h.Element:
    """A row for each die, with its verdict and its solid files."""
    rows = (
        (
            h.a(href=f"#die-{number}")[die.name],
            _badge(die),
            worst_range(die.bias).replace(" %", "\N{NO-BREAK SPACE}%") if die.bias else "",
            dict(die.rows).get("Size", ""),
            [
                (file_link(name, name.rpartition(".")[2].upper()), " ")
                for name in die.files
                if "/" not in name
            ],
        )
        for number, die in enumerate(dice, 1)
    )
    headings = "Die", "Verdict", f"Worst {noun} is off by", "Size", "Files" if dice[0].files else ""
    return table(headings, rows, "dice")


def _section(die: DieView, key: str, noun: str, is_one_of_a_set: bool) -> h.Element:
    """All the cards of one die. `key` is unique on the page."""
    painted, numbering = paint(die), die.numbering
    weighed = [
        card("Odds", odds_chart(die.bias, noun)) if die.bias else None,
        card("Figures", [table((), _figures(die, noun), "figures"), _inertia(die)]),
    ]
    cards: list[h.Node] = [
        faces_card(die),
        card("The model", viewer(die, painted), "viewer"),
        net_card(die, painted, key),
        [h.div(class_="stack")[weighed], _numbering(numbering)] if numbering else weighed,
        card("Notes", notes(die.findings) or h.p["None."], "findings" if die.files else "findings wide"),
        card("Files", _files(die.files), "files"),
    ]
    return h.section(id=key)[
        h.h2[die.name, " ", _badge(die)],
        h.p[explanation(die.bias, noun)] if is_one_of_a_set else None,
        h.div(class_="cards")[cards],
    ]


def _numbering(numbering: Numbering) -> h.Element:
    sums = card("Group sums", sums_table(score_layout(numbering.shape.graph, numbering.values)))
    return h.div(class_="stack")[neighbours_card(numbering), sums]


def _figures(die: DieView, noun: str) -> Iterator[tuple[str, str]]:
    if shape := die.die.shape if die.die else die.shape:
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
        if die.numbering:
            changes = (f"{change:+z.4f}" for change in bias.mean_change)
            yield "Change in the average roll", " to ".join(dict.fromkeys(changes))
        counts = (rolls_text(count) if count else "never" for count in bias.rolls_to_notice)
        yield "Rolls that a test would need to show it", " to ".join(dict.fromkeys(counts))
        if bias.size_tolerance_mm:
            yield (
                f"For comparison: made {bias.size_tolerance_mm:g} mm short on one axis",
                f"off by {percent_range(bias.size_tolerance_relative)}",
            )


def _inertia(die: DieView) -> h.Element | None:
    if not (mass := die.mass):
        return None
    moments = ", ".join(f"{part:.2f}" for part in mass.principal_moments_g_mm2)
    rows = ("Principal moments", f"{moments} g·mm²"), ("Their spread", f"{mass.inertia_spread_ppm:,.0f} ppm")
    return h.details[h.summary["Inertia, for engineers"], table((), rows, "figures")]


def _files(names: Sequence[str]) -> h.Element | None:
    return bullets(list(map(file_link, names)))
