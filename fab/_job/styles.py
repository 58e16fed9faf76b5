"""The styles: whole looks, each a small job file in `styles/`, beside its picture."""

import tomllib
from typing import Any

from fab._base.resources import bundled

STYLES = tuple(sorted(path.stem for path in bundled("styles").glob("*.toml")))


def style_table(name: str) -> dict[str, Any]:
    """Return a style's settings as they are typed in its file."""
    table = tomllib.loads(_text(name))
    return {key: given for key, given in table.items() if key != "version"}


def style_summary(name: str) -> str:
    """Return the sentence with which a style's file begins."""
    return _text(name).partition("\n")[0].lstrip("# ")


def _text(name: str) -> str:
    return (bundled("styles") / f"{name}.toml").read_text(encoding="utf-8")
