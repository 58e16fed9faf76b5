"""The standard form: a die is an object whose components are its parts.

Bambu Studio and OrcaSlicer take each part's filament from a settings file, and Cura from the
part's own metadata. Neither minds the other's.
"""

from itertools import count

from fab._export.threemf import core
from fab._export.threemf.models import Model, Part, Placed, base_materials, palette

_NAMESPACE = 'xmlns:cura="http://software.ultimaker.com/xml/cura/3mf/2015/10"'


def as_components(placed: Placed) -> bytes:
    colours, numbers = palette(placed), count(core.FIRST_OBJECT_ID)
    bases = list(base_materials(placed))
    resources, items, settings = [core.materials(placed)], [], []
    for model, move in placed:
        parts = {next(numbers): part for part in model.parts}
        whole = next(numbers)
        resources += [_part_object(number, part, colours, bases) for number, part in parts.items()]
        resources.append(_whole_object(whole, model, parts))
        items.append(core.item(whole, move))
        settings.append(_bambu_settings(whole, model, parts, colours))
    document = core.model_element(_NAMESPACE, {"Application": "dicefab"}, resources, items)
    return core.archive(document, "Metadata/model_settings.config", settings)


def _part_object(number: int, part: Part, colours: list[str], bases: list[tuple[str, str]]) -> str:
    extruder = f'<metadata name="cura:extruder_nr">{colours.index(part.colour)}</metadata>'
    return core.mesh_object(number, part.name, [part], bases, f"<metadatagroup>{extruder}</metadatagroup>")


def _whole_object(number: int, model: Model, parts: dict[int, Part]) -> str:
    components = "".join(f'<component objectid="{part}"/>' for part in parts)
    return (
        f'<object id="{number}" name={core.quoted(model.name)} type="model">'
        f"<components>{components}</components></object>\n"
    )


def _bambu_settings(number: int, model: Model, parts: dict[int, Part], colours: list[str]) -> str:
    def described(name: str, colour: str) -> str:
        return (
            f'<metadata key="name" value={core.quoted(name)}/>'
            f'<metadata key="extruder" value="{colours.index(colour) + 1}"/>'
        )

    listed = "".join(
        f'<part id="{part_id}" subtype="normal_part">{described(part.name, part.colour)}</part>\n'
        for part_id, part in parts.items()
    )
    # The object has a filament too, since that of an only part is thrown away.
    return f'<object id="{number}">{described(model.name, model.parts[0].colour)}\n{listed}</object>\n'
