"""`dicefab shapes`."""

import argparse
from collections.abc import Iterator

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
    print_table(("shape", "faces", "size mm", "usual for", "fair by", "stretches"), map(_shape_row, shapes))
    print()
    rows = (row for shape in shapes for row in _proportion_rows(shape))
    print_table(("shape", "proportion", "usual", "from", "to", "meaning"), rows)
    print("\nAny die fits any shape with enough faces. Choose a face count like this: --shape bipyramid:16")
    return 0


def _shape_row(shape: ShapeEntry) -> tuple[str, ...]:
    """Return the cells of a shape's row in the table of shapes."""
    counts = shape.faces
    faces = ", ".join(map(str, counts)) if len(counts) <= 2 else f"{counts[0]}, {counts[1]} ... {counts[-1]}"
    has_width = any(proportion.key == "width" for proportion in shape.proportions)
    size = f"{shape.usual_size_mm:g}" if shape.usual_size_mm else "its width" if has_width else "fitted"
    return shape.name, faces, size, " ".join(shape.usual_for), shape.fair_by, "yes" if shape.stretches else ""


def _proportion_rows(shape: ShapeEntry) -> Iterator[tuple[str, ...]]:
    """Yield a row for each proportion. The first names the shape, and a family's member that they are for."""
    name = f"{shape.name}:{shape.offers[0][0][1:]}" if len(shape.faces) > 1 else shape.name
    for each in shape.proportions:
        usual = f"{each.default:g} {each.unit}".rstrip()
        yield name, each.key, usual, f"{each.least:g}", f"{each.most:g}", each.title.lower()
        name = ""
