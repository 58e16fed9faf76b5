"""How a route reads a design: what it adds, and what it sets aside."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from fab._job.die_option_kinds import FORMATS
from fab._job.option_spec import Entries
from fab._job.options import OPTIONS, Settings
from fab._job.routes import ROUTES
from fab._job.styles import style_table

_PROCESS_OF_ROUTE = {"resin": "resin", "filament": "fdm"}  # the one kind of `process` that each can take


@cache
def _usual_entries(route: str | None) -> Entries:
    """Return a route's own defaults, each read by its kind; none without a route."""
    usual = ROUTES[route].usual if route else {}
    return {key: OPTIONS[key].kind.read(given) for key, given in usual.items()}


@cache
def style_entries(style: str | None) -> Entries:
    """Return a style's settings, each read by its kind; none without a style."""
    return {
        key: OPTIONS[key].kind.read(given) for key, given in (style_table(style) if style else {}).items()
    }


def with_defaults(entries: Entries) -> Entries:
    """Return the entries laid over their route's usual ones, and over what it can use of their style."""
    route = entries.get("route")
    styled = style_entries(entries.get("style"))
    usable = {key: value for key, value in styled.items() if not route or route in OPTIONS[key].routes}
    return {**usable, **_usual_entries(route), **entries}


def with_usual_formats(design: Entries, route: str | None) -> Entries:
    """Return a design's entries, with the route's formats added if the design names only others."""
    usual = _usual_entries(route).get("format", ())
    if "format" not in design or set(usual) & set(design["format"]):
        return design
    return {**design, "format": tuple(name for name in FORMATS if name in (*usual, *design["format"]))}


def split_for_route(entries: Entries) -> tuple[Entries, Entries]:
    """Return the entries that their `route` can use, and those that it sets aside.

    Those of their style may be set aside too. An entry that only repeats its option's default is in neither,
    since nothing of it is lost.
    """
    if not (route := entries.get("route")):
        return entries, {}
    aside: dict[str, Any] = {
        key: value
        for key, value in {**style_entries(entries.get("style")), **entries}.items()
        if route not in OPTIONS[key].routes
    }
    process = entries.get("process", Settings.process).kind
    if route in _PROCESS_OF_ROUTE and process not in (_PROCESS_OF_ROUTE[route], "none"):
        aside["process"] = entries["process"]
    kept = {key: value for key, value in entries.items() if key not in aside}
    if foreign := tuple(name for name in entries.get("format", ()) if name not in ROUTES[route].formats):
        aside["format"] = foreign
        own = tuple(name for name in kept["format"] if name not in foreign)
        kept["format"] = own or _usual_entries(route)["format"]
    return kept, {key: value for key, value in aside.items() if value != getattr(Settings, key)}


def belongs_to_route(key: str, route: str, route_table: Mapping[str, Any]) -> bool:
    """Return whether an edit of this option goes into the route's table, and not into the design."""
    is_usable = key in OPTIONS and key != "route" and route in OPTIONS[key].routes
    return key in route_table or (is_usable and (not OPTIONS[key].is_design or key in ROUTES[route].usual))
