"""The JSON form of a result, so that the Python API and `--json` cannot drift apart."""

import dataclasses
import math
from collections.abc import Mapping
from fractions import Fraction
from pathlib import PurePath
from typing import Any


def to_json(result: object) -> Any:
    """Return any result, or a list of them, as the plain lists, dicts, text and numbers that `json` takes.

    It is what the command prints as JSON. Meshes and private fields are left out.
    """
    if dataclasses.is_dataclass(result):
        names = (field.name for field in dataclasses.fields(result) if field.repr)
        return {name: to_json(getattr(result, name)) for name in names}
    if isinstance(result, Mapping):
        return {str(to_json(key)): to_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [to_json(item) for item in result]
    if isinstance(result, Fraction):
        return int(result) if result.denominator == 1 else float(result)
    if isinstance(result, float):
        return float(result) if math.isfinite(result) else None
    return str(result) if isinstance(result, PurePath) else result
