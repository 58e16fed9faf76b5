"""The lists that the page offers to choose from: options, examples, fonts and shapes."""

from base64 import b64encode
from functools import cache

from fab._base.errors import InputError
from fab._base.resources import bundled
from fab._job import option_spec
from fab._job.die_job import DieJob
from fab._job.options import GROUPS, OPTIONS
from fab._job.resolving import resolve
from fab._job.routes import ROUTES
from fab._job.sources import job_of_file
from fab._job.styles import STYLES, style_summary, style_table
from fab._marking.fonts.names import BUNDLED, SYMBOLS
from fab._numbering.die_kind import die_kind
from fab._studio.guard import MAX_UPLOAD_BYTES
from fab._studio.vocabulary import CHOICE_HINTS, CHOICES, DEFAULT_TEXTS, GROUP_TITLES, HELP, TERMS, TITLES
from fab._studio.wire.catalogue import Catalogue, FontOffer, OnFace, Option, Route, ShapeOffer, Style
from fab._studio.worker.sketches import shape_sketch

STARTER = "starter-set"


@cache
def catalogue() -> Catalogue:
    """Return all that the page needs to draw its forms."""
    return Catalogue(
        options={key: _shown_option(key, option) for key, option in OPTIONS.items()},
        groups=[GROUP_TITLES.get(group.title, group.title) for group in GROUPS],
        routes={
            name: Route(
                route.title, route.summary, dict(route.usual), list(route.formats), list(route.first_options)
            )
            for name, route in ROUTES.items()
        },
        styles={name: _shown_style(name) for name in ("none", *STYLES)},
        examples=examples(),
        terms=TERMS,
        max_upload=MAX_UPLOAD_BYTES,
    )


def _shown_option(key: str, option: option_spec.Option) -> Option:
    """Return one row of the table of options, in a maker's words."""
    schema = option.kind.schema
    return Option(
        title=TITLES.get(key, option.title),
        help=HELP.get(key, option.help),
        kind=schema["x-kind"],
        group=GROUP_TITLES.get(option.group.title, option.group.title),
        default=option.default,
        default_text=DEFAULT_TEXTS.get(key, option.default_text),
        scopes=list(option.scopes),
        routes=[name for name in ROUTES if name in option.routes],
        is_common=option.is_common,
        is_design=option.is_design,
        choices=schema.get("items", schema).get("enum", []),
        examples=schema.get("examples", []),
        word=schema.get("x-word"),
        unit=schema.get("x-unit", ""),
        lengths=schema.get("x-kinds", {}),
        colours=schema.get("x-named", {}),
        choice_words=CHOICES.get(key, {}),
        choice_hints=CHOICE_HINTS.get(key, {}),
        on_face=OnFace(*option.on_face) if option.on_face else None,
    )


def _shown_style(name: str) -> Style:
    """Return a style as the gallery offers it; for "none", the plain die."""
    webp = (bundled("styles") / f"{name}.webp").read_bytes()
    picture = f"data:image/webp;base64,{b64encode(webp).decode()}"
    if name == "none":
        return Style("Numerals on plain faces.", {}, picture)
    return Style(style_summary(name), style_table(name), picture)


def examples() -> dict[str, str]:
    """Return the first sentence of each example job's opening comment, by name, with the starter first."""
    files = sorted(bundled("examples").glob("*.toml"), key=lambda path: (path.stem != STARTER, path.stem))
    return {
        path.stem: path.read_text(encoding="utf-8").lstrip("# ").split("\n")[0].split(". ")[0].rstrip(".")
        for path in files
    }


def check_example(name: str) -> None:
    """Refuse a name from the page that is no example's, before it is used as part of a path."""
    if name not in examples():
        raise InputError("There is no such example.")


def example_die(name: str) -> DieJob:
    """Return the die that is pictured for an example job: its last one, without fins."""
    return resolve(job_of_file(bundled("examples") / f"{name}.toml")).dice[-1].changed({"fins": None})


def fonts() -> list[FontOffer]:
    """List the fonts for numerals, the bundled ones first."""
    from fab._commands.catalogue import list_fonts

    installed = [FontOffer(font.name, "") for font in list_fonts() if not font.bundled]
    return [*(FontOffer(font.name, font.look) for font in BUNDLED if font != SYMBOLS), *installed]


def shapes() -> list[ShapeOffer]:
    """List each pairing of a die and a shape, with a sketch. This builds every shape, so use the engine."""
    from fab._commands.catalogue import list_shapes

    offers = [
        (entry, die, die_kind(die, text).shape)
        for entry in list_shapes()
        for die, text in (dict.fromkeys(entry.usual_for, entry.name) | dict(entry.offers)).items()
    ]
    return [
        ShapeOffer(
            die=die,
            shape=shape.name,
            sides=shape.sides,
            title=entry.title,
            is_usual=shape.name == die_kind(die).shape.name,
            is_simulated=shape.fair_by == "simulation",
            sketch=shape_sketch(shape),
        )
        for entry, die, shape in offers
    ]
