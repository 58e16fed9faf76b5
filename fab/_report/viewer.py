"""Packs a mesh for the page's 3D view, which viewer.js draws."""

import base64
import json

import htpy as h
import numpy as np
from markupsafe import Markup

from fab._base.arrays import Floats, Ints
from fab._report.camera import aim_camera
from fab._report.markup import note
from fab._report.paint import Paint, palette
from fab._report.view import DieView

MAX_TRIANGLES = 400_000  # a finer mesh is shown coarsened, to keep the page small and the view quick

_PIXELS = 720


def viewer(view: DieView, paint: Paint) -> h.Node:
    """Return the 3D view's canvas, with the mesh beside it as JSON."""
    camera = aim_camera(view, paint)
    colours, coats = palette(view, paint)
    vertices, triangles = camera.vertices / camera.radius, view.mesh.triangles
    cells = 512
    while len(triangles) > MAX_TRIANGLES:
        vertices, triangles, coats = _coarsened(vertices, triangles, coats, cells)
        cells = cells * 2 // 3
    wide = len(vertices) > 2**16
    arrays = {
        "vertices": vertices.astype("<f4"),
        "triangles": triangles.astype("<u4" if wide else "<u2"),
        "coats": coats.astype("<u2"),
    }
    data = {name: base64.b64encode(array.tobytes()).decode() for name, array in arrays.items()}
    packed = json.dumps({**data, "wide": wide, "colours": colours.round(4).tolist()})
    is_coarser = len(triangles) < len(view.mesh.triangles)
    label = f"{view.name} in 3D. Arrow keys turn it."
    return [
        h.canvas(width=_PIXELS, height=_PIXELS, tabindex="0", role="img", aria_label=label),
        h.script(type="application/json")[Markup(packed)],  # only numbers and base64
        h.noscript[note("The 3D view needs JavaScript.")],
        h.p(class_="note screen")["Drag or use the arrow keys to turn it. Pinch or press + to zoom."],
        note("This view is coarser than the file. The figures are not.") if is_coarser else None,
    ]


def _coarsened(vertices: Floats, triangles: Ints, coats: Ints, cells: int) -> tuple[Floats, Ints, Ints]:
    """Return a coarser mesh, with one vertex in each cell of a grid `cells` across the unit ball."""
    keys = np.floor((vertices + 1) / 2 * (cells - 1)).astype(np.int64) @ [cells**2, cells, 1]
    _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
    corners = merged[triangles]
    whole = (corners != np.roll(corners, 1, axis=1)).all(axis=1)
    return vertices[kept], corners[whole], coats[whole]
