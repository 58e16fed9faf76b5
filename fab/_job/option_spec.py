"""What is known about an option. `options` declares each one once, as a field of `Settings`."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from fab._base.kinds import Kind
from fab._base.wording import capitalised
from fab._job.routes import EVERY_ROUTE

Value = TypeVar("Value")
Scope: TypeAlias = Literal["set", "die", "face"]
Entries: TypeAlias = Mapping[str, Any]  # options that were set, each read by its kind

# The tables of a job in which an option may stand.
SET: tuple[Scope, ...] = ("set",)
DIE: tuple[Scope, ...] = ("set", "die")
ANY: tuple[Scope, ...] = ("set", "die", "face")
FACE: tuple[Scope, ...] = ("face",)


class Group(NamedTuple):
    """Options that are listed together. They say what a die is if `is_design`, or else how it is made.

    `routes` are those that take them, unless an option names its own.
    """

    title: str
    is_design: bool
    routes: frozenset[str] = EVERY_ROUTE


class Need(NamedTuple):
    """What else must hold for an option to have any effect. `wording` follows "without"."""

    wording: str
    is_met: Callable[[Any], object]  # takes the die's `Settings`


class OnFace(NamedTuple):
    """What an option means for a face, where that is another thing than for its die."""

    title: str
    help: str


class Option(NamedTuple):
    """One row of the table of options. `default` is as it would be typed, and `usually` says what it comes to
    where that is not plain. `scopes` are the tables of a job in which it may be set. Any route outside
    `routes` sets it aside.
    """

    kind: Kind[Any]
    default: object
    group: Group
    title: str
    help: str
    scopes: tuple[Scope, ...]
    usually: str
    needs: Need | None
    is_common: bool
    on_face: OnFace | None
    routes: frozenset[str]

    @property
    def is_design(self) -> bool:
        """Whether it says what the die is, rather than how it is made."""
        return self.group.is_design

    @property
    def default_text(self) -> str:
        """The default as help and the manual show it."""
        if self.usually:
            return self.usually
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        return str(self.default)

    @property
    def explained(self) -> str:
        """Its help with its unit and its default, as sentences for someone who writes Python."""
        unit = f" ({unit})" if (unit := self.kind.schema.get("x-unit")) else ""
        return f"{capitalised(self.help)}{unit}. Default: {self.default_text}."


def option(
    kind: Kind[Value],
    default: object,
    group: Group,
    title: str,
    help: str,
    *,
    scopes: tuple[Scope, ...] = DIE,
    usually: str = "",
    needs: Need | None = None,
    common: bool = False,
    on_face: OnFace | None = None,
    routes: frozenset[str] | None = None,
) -> Value:
    """Declare an option as a field of `Settings`, with its `Option` row in the field's metadata."""
    declared = Option(
        kind, default, group, title, help, scopes, usually, needs, common, on_face, routes or group.routes
    )
    return dataclasses.field(default=kind.read(default), metadata={"option": declared})
