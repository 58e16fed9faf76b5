"""`dicefab shapes`."""

import argparse

from fab._cli.terminal import add_json_flag, print_json, print_table
from fab._commands.catalogue import ShapeEntry, list_shapes

EXAMPLES = ("dicefab shapes", "dicefab build d4 --shape crystal --proportions body=22,cap=6")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    shapes = list_shapes()
    if args.json:
        print_json({"shapes": shapes})
        return 0
    print_table(
        ("shape", "faces", "size mm", "usual for", "fair by", "stretches"),
        (
            (
                shape.name,
                _faces(shape),
                _size(shape),
                " ".join(shape.usual_for),
                shape.fair_by,
                "yes" if shape.stretches else "",
            )
            for shape in shapes
        ),
    )
    print()
    print_table(
        ("shape", "proportion", "usual", "from", "to", "meaning"),
        (
            (
                _first_member(shape) if proportion is shape.proportions[0] else "",
                proportion.key,
                f"{proportion.default:g} {proportion.unit}".rstrip(),
                f"{proportion.least:g}",
                f"{proportion.most:g}",
                proportion.title.lower(),
            )
            for shape in shapes
            for proportion in shape.proportions
        ),
    )
    print("\nAny die fits any shape with enough faces. Choose a face count like this: --shape bipyramid:16")
    return 0


def _faces(shape: ShapeEntry) -> str:
    if len(shape.faces) <= 2:
        return ", ".join(map(str, shape.faces))
    return "{}, {} ... {}".format(*shape.faces[:2], shape.faces[-1])


def _size(shape: ShapeEntry) -> str:
    if shape.usual_size_mm:
        return f"{shape.usual_size_mm:g}"
    return "its width" if any(proportion.key == "width" for proportion in shape.proportions) else "fitted"


def _first_member(shape: ShapeEntry) -> str:
    """Return the shape's name, with the face count whose proportions are listed if it is a family."""
    return f"{shape.name}:{shape.offers[0][0][1:]}" if len(shape.faces) > 1 else shape.name
