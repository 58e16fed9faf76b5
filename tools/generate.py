"""Writes what follows from the table of options: the typed keywords, the schema and the manual's table.

Run `python tools/generate.py` after changing `fab/_job/options.py`. A test fails until you do.
"""

import json
import textwrap
from pathlib import Path

from fab._job.options import GROUPS, OPTIONS
from fab._job.routes import EVERY_ROUTE, ROUTES
from fab._job.schema import job_schema

ROOT = Path(__file__).parents[1]

_KEYWORDS = '''"""The types that `build` takes for its options. Written by `tools/generate.py`."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypedDict

from fab._base.kinds import OptionValue
from fab._measure.models.in_memory import Model


class BuildOptions(TypedDict, total=False):
    """The options of `build` and `preview`. An editor shows each one's help as you type it."""

'''
_MANUAL = """# Options

Each is a key in a [job file](job-file.md), a keyword of `fab.build`, and a flag with `-` for `_`.
Each may be set for the whole set or for one die, unless it says otherwise. Those for a face alone are
keys only. Where a default is worked out, `auto` asks for it again. A [route](../routes.md) has some defaults
of its own, and sets aside any option that does not list it.
`tools/generate.py` writes this page, and [a JSON Schema](job.schema.json) for editors.

```sh
dicefab build d6 --text-height 6 --no-fins
```
"""
_SCOPES = {
    ("set", "die"): "",
    ("set",): " (whole set only)",
    ("set", "die", "face"): " (also for a face)",
    ("face",): " (face only)",
}


def keywords():
    lines = []
    for key, option in OPTIONS.items():
        if "set" in option.scopes:
            line = f"    {key}: {option.kind.annotation}".replace("'", '"')
            lines.append(f"{line}  # fmt: skip  # noqa: E501" if len(line) > 110 else line)
            explained = textwrap.wrap('"""' + option.explained.replace("\\", "\\\\"), 103)
            lines += [f"    {line}" for line in explained]
            lines[-1] += '"""'
    return _KEYWORDS + "\n".join(lines) + "\n"


def takes(option):
    schema = option.kind.schema
    if "minimum" in schema:
        return f"{schema['minimum']:g} to {schema['maximum']:g} {schema['x-unit']}".strip()
    return f"`{option.kind.metavar}`".replace("|", "\\|") if option.kind.metavar else "`true`, `false`"


def routes(option):
    return (
        "all" if option.routes == EVERY_ROUTE else ", ".join(name for name in ROUTES if name in option.routes)
    )


def manual():
    lines = [_MANUAL.rstrip()]
    for group in GROUPS:
        lines += ["", f"## {group.title[0].upper()}{group.title[1:]}", ""]
        lines += ["| Key | Takes | Default | Routes | Meaning |", "|---|---|---|---|---|"]
        lines += [
            f"| `{key}` | {takes(option)} | {option.default_text} | {routes(option)} | "
            f"{option.help}{_SCOPES[option.scopes]} |"
            for key, option in OPTIONS.items()
            if option.group == group
        ]
    return "\n".join(lines) + "\n"


def generated():
    return {
        ROOT / "fab/_job/keywords.py": keywords(),
        ROOT / "docs/reference/options.md": manual(),
        ROOT / "docs/reference/job.schema.json": json.dumps(job_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
