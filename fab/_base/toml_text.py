"""Parses TOML, and says what a mistake in it most likely is."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from fab._base.errors import InputError, placed

MAX_TOML_BYTES = 1_000_000

_LONG_DOTTED_KEY = re.compile(r"""(?m)^(?>(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*+'|[^.=#,"'\n]++)+\.){50}""")


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Return the TOML document in `text`. A syntax error is refused with its line and its likely cause."""
    import tomllib

    try:
        if _LONG_DOTTED_KEY.search(text):  # tomllib's time grows with the square of this
            raise RecursionError
        document = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
        str(document)  # whatever passes can be quoted in a message
        return document
    except RecursionError:
        raise InputError(f"{path}: brackets or keys are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1].strip()
        cause = str(error).split(" (at ")[0]
        mistake = InputError(f"{cause} in `{line[:80]}`. {_toml_remedy(line)}")
        raise placed(mistake, f"{path}, line {number}", file=path, line=number) from None
    except ValueError:
        raise InputError(f"{path}: a number is far too long. Correct it.") from None


def _toml_remedy(line: str) -> str:
    """Return advice on the likeliest mistake in a line that TOML refuses."""
    if re.search("[\u201c\u201d\u201e\u2018\u2019]", line):
        return 'Use straight quotes ("), not curly ones.'
    if re.search(r"=\s*\d+,\d", line):
        return "Write decimals with a point: 0.8, not 0,8."
    if "\\" in line:
        return "Write paths with / or put them in 'single quotes'."
    if ";" in line:
        return "Separate items with commas, and start a comment with #."
    if "=" not in line and not line.startswith("["):
        return "Start a title or a remark with #."
    return 'Give each key once, as key = 16, key = true or key = "text in quotes".'


def plain_key(key: str) -> str:
    """Return one spelling for a key, whatever its letter case, hyphens and stray spaces."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", key).strip().casefold())
