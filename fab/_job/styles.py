"""The styles: whole looks, each a small job file in `styles/`. A new one needs only its file."""

import tomllib
from typing import Any

from fab._base.resources import bundled

STYLES = tuple(sorted(path.stem for path in bundled("styles").glob("*.toml")))


def style_table(name: str) -> dict[str, Any]:
    """Return a style's settings as they are typed in its file."""
    table = tomllib.loads((bundled("styles") / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: given for key, given in table.items() if key != "version"}
