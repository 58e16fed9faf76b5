"""DXF R2000 in millimetres, in polylines and circles. This module owns ezdxf."""

import io
import math
import re

import numpy as np
from ezdxf.filemanagement import new
from ezdxf.units import MM

from fab._base.checksums import NO_CHECKSUM
from fab._export.drawings import Page, as_circle, is_hole, is_solid, rounded

# ezdxf stamps the time and fresh GUIDs, but the same input must give the same bytes.
_STAMPS = {
    r"(?m)^(\$TDU?(?:CREATE|UPDATE)\n *40\n).*": r"\g<1>2451545.0",
    r"(?m)^(\$\w+GUID\n *2\n).*": r"\g<1>{00000000-0000-0000-0000-000000000000}",
    r"(?m)^[\w.]+ @ \d{4}-.*": "0.0 @ 2000-01-01T00:00:00.000000+00:00",
}
_QUARTER_TURN = math.tan(math.pi / 8)  # as a polyline's bulge


def dxf_bytes(page: Page) -> bytes:
    """Return a drawing as the content of a DXF file, with no time or random id in it."""
    text = _written(page)
    for stamp, fixed in _STAMPS.items():
        text = re.sub(stamp, fixed, text)
    return text.encode("ascii")


def _written(page: Page) -> str:
    """Return a drawing as the text that ezdxf writes."""
    document = new("R2000", units=MM)
    document.ezdxf_metadata()["SEAL"] = NO_CHECKSUM
    space = document.modelspace()
    for layer, loops in page.loops.items():
        document.layers.add(layer.name, color=layer.colour_index)
        on_layer = {"layer": layer.name}
        for place, (loop, corners) in enumerate(zip(loops, rounded(loops), strict=True)):
            circle = None if layer.is_open else as_circle(loop)
            if not circle:
                line = space.add_lwpolyline([], close=not layer.is_open, dxfattribs=on_layer)
                line.lwpoints.extend(np.pad(corners, ((0, 0), (0, 3))))  # one at a time is slow
            elif is_solid(place, loops):
                space.add_circle(circle[:2], circle[2], dxfattribs=on_layer)
            else:  # a CIRCLE cannot say which way it runs
                x, y, radius = circle
                way = -1 if is_hole(loop) else 1
                ends = (x + radius, y), (x, y + way * radius), (x - radius, y), (x, y - way * radius)
                arcs = [(round(x, 5), round(y, 5), way * _QUARTER_TURN) for x, y in ends]
                space.add_lwpolyline(arcs, "xyb", close=True, dxfattribs=on_layer)
    space.reset_extents((-page.width / 2, -page.height / 2, 0), (page.width / 2, page.height / 2, 0))
    document.set_modelspace_vport(page.height)
    # Left to itself, ezdxf lists these in the order of a set, which differs from run to run.
    for name in sorted({entity.dxftype() for entity in (*document.objects, *space)}):
        document.classes.add_class(name)
    text = io.StringIO()
    document.write(text)
    return text.getvalue()
