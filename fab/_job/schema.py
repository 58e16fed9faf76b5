"""A job file as JSON Schema, for editors and for forms."""

from fab._base.kinds import Schema
from fab._job.job import VERSION
from fab._job.option_spec import Option, Scope
from fab._job.options import OPTIONS
from fab._job.resolving import MAX_DICE
from fab._job.routes import ROUTES


def _option_schema(option: Option) -> Schema:
    """Return one option's JSON Schema, with `x-` keys for the studio's forms."""
    about = {"title": option.title, "description": option.help, "default": option.default}
    extras: Schema = {
        "x-group": option.group.title,
        "x-routes": [name for name in ROUTES if name in option.routes],
        "x-scopes": list(option.scopes),
        "x-usually": option.default_text,
    }
    if option.on_face:
        extras["x-on-face"] = {"title": option.on_face.title, "description": option.on_face.help}
    return about | option.kind.schema | extras


def job_schema() -> Schema:
    """Return a job file's JSON Schema. It has only plain spellings, though dicefab also takes others."""

    def table(scope: Scope, other_keys: Schema) -> Schema:
        options = {
            key: {"$ref": f"#/$defs/{key}"} for key, option in OPTIONS.items() if scope in option.scopes
        }
        return {"type": "object", "properties": other_keys | options, "additionalProperties": False}

    def routes(scope: Scope, other_keys: Schema) -> Schema:
        each = table(scope, other_keys)
        return {"type": "object", "propertyNames": {"enum": list(ROUTES)}, "additionalProperties": each}

    text = {"type": "string"}
    faces = {"type": "object", "additionalProperties": table("face", {})}
    die = table("die", {"die": text, "name": text, "face": faces, "routes": routes("die", {"face": faces})})
    die["required"] = ["die"]
    of_set = {"out": text, "face": faces}
    dice = {"type": ["array", "string"], "items": {"anyOf": [text, die]}, "minItems": 1, "maxItems": MAX_DICE}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A dicefab job",
        **table(
            "set", {"version": {"enum": [1, VERSION]}, "dice": dice, "routes": routes("set", of_set)} | of_set
        ),
        "$defs": {key: _option_schema(option) for key, option in OPTIONS.items()},
    }
