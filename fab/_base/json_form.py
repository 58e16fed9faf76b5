"""The JSON form of a result, so that the Python API and `--json` cannot drift apart."""

import dataclasses
import math
from collections.abc import Mapping
from fractions import Fraction
from pathlib import PurePath
from typing import Any


def to_json(result: object) -> Any:
    """Return a result as plain lists, dicts and numbers. Fields whose names start with `_` are left out."""
    if dataclasses.is_dataclass(result):
        names = (field.name for field in dataclasses.fields(result))
        return {name: to_json(getattr(result, name)) for name in names if not name.startswith("_")}
    if isinstance(result, Mapping):
        return {str(to_json(key)): to_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [to_json(item) for item in result]
    if isinstance(result, Fraction):
        return int(result) if result.denominator == 1 else float(result)
    if isinstance(result, float):
        return float(result) if math.isfinite(result) else None
    return str(result) if isinstance(result, PurePath) else result
