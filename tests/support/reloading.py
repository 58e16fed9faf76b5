"""Reads exported files back with outside libraries and programs."""

import io
import re
import subprocess

import numpy as np
import shapely
import trimesh
from outside import program


def closed_body(path):
    mesh = trimesh.load_mesh(path)
    assert mesh.is_watertight, "leaks"
    assert mesh.is_winding_consistent and mesh.volume > 0, "inside out"
    assert mesh.body_count == 1, "several bodies"
    return mesh


def check_against_report(mesh, die, options):
    """Where the file holds more than the finished die, it can only be larger."""
    rim_stays = any(options.get(key) for key in ("emboss", "braille", "keep_bumpers"))
    extra = ("fins", "sanding", "shrinkage", *(() if rim_stays else ("bumpers",)))
    if any(options.get(key) for key in extra):
        assert mesh.volume > die.mass.volume_mm3, "volume"
    else:
        assert abs(mesh.volume / die.mass.volume_mm3 - 1) < 1e-4, "volume"
        assert np.linalg.norm(mesh.center_mass * 1000 - die.mass.centroid_um) < 0.2, "centroid"


def step_solid(path):
    import cadquery

    (solid,) = cadquery.importers.importStep(str(path)).solids().vals()
    assert solid.isValid(), "invalid STEP"
    return solid


def as_hex(parts):
    return "#" + bytes(round(255 * part) for part in parts[:3]).hex()


def coloured_step(path):
    """A STEP file's one solid, its colour, and its faces of other colours, as Open CASCADE reads them."""
    import cadquery
    from OCP.Quantity import Quantity_Color, Quantity_TOC_sRGB
    from OCP.STEPCAFControl import STEPCAFControl_Reader
    from OCP.TCollection import TCollection_ExtendedString
    from OCP.TDF import TDF_LabelSequence
    from OCP.TDocStd import TDocStd_Document
    from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_ColorTool, XCAFDoc_DocumentTool

    reader, document = STEPCAFControl_Reader(), TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    reader.ReadFile(str(path))
    reader.Transfer(document)
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    shapes.GetFreeShapes(roots := TDF_LabelSequence())
    (root,) = roots
    shapes.GetSubShapes_s(root, faces := TDF_LabelSequence())

    def colour(label):
        XCAFDoc_ColorTool.GetColor_s(label, XCAFDoc_ColorSurf, found := Quantity_Color())
        return as_hex(found.Values(Quantity_TOC_sRGB))

    by_colour = {}
    for face in faces:
        by_colour.setdefault(colour(face), []).append(cadquery.Shape.cast(shapes.GetShape_s(face)))
    return cadquery.Shape.cast(shapes.GetShape_s(root)), colour(root), by_colour


def admesh_repairs(path):
    """Every count of a repair that is not zero."""
    # admesh prints stray bytes from past the end of the header.
    said = subprocess.check_output([program("admesh"), str(path)], encoding="ascii", errors="replace")
    counts = dict(re.findall(r"^([A-Z][\w ]+?) *: +(\d+)", said.split("Facet Status")[1], re.MULTILINE))
    assert counts.pop("Number of parts") == "1" and len(counts) > 8
    return {name: count for name, count in counts.items() if count != "0" and name != "Number of facets"}


def slicer_info(path):
    command = [program("prusa-slicer"), "--info", str(path)]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return dict(re.findall(r"^(\w+) = +(\S+)", said, re.MULTILINE))


def cross_section(mesh, origin, normal, up):
    """The material in a plane, seen from `normal`'s side with `up` as +Y."""
    axes = np.array([np.cross(up, normal), up]).T
    lines = (trimesh.intersections.mesh_plane(mesh, normal, origin) - origin) @ axes
    if not len(lines):
        return shapely.Polygon()
    return shapely.build_area(shapely.union_all(shapely.linestrings(np.round(lines, 6)), grid_size=1e-5))


def ink(mesh, top, up, height):
    """What is cut away in the plane `height` from the centre along `top`."""
    material = cross_section(mesh, np.array(top) * height, np.array(top), np.array(up))
    outside = shapely.union_all([shapely.Polygon(part.exterior) for part in shapely.get_parts(material)])
    return outside.difference(material)


def resting_directions(mesh):
    """Down, for each face of the hull that the centroid falls inside by a fiftieth of its height."""
    hull = mesh.convex_hull
    flats, found = list(range(len(hull.faces))), []
    for triangle, normal in enumerate(hull.face_normals):
        if flats[triangle] == triangle:
            own = np.flatnonzero(hull.face_normals @ normal > 1 - 1e-7)
            for other in own:
                flats[other] = triangle
            corners = hull.vertices[np.unique(hull.faces[own])] - mesh.center_mass
            axes = np.linalg.svd(normal[None])[2][1:]
            face = shapely.MultiPoint(corners @ axes.T).convex_hull
            if face.buffer(-0.02 * (corners[0] @ normal)).contains(shapely.Point(0, 0)):
                found.append(normal)
    return np.array(found)


def dxf_rings(path, layer="ENGRAVE"):
    """A layer's loops, as ezdxf follows them. A circle has no direction, and is taken as anticlockwise."""
    import ezdxf.path

    entities = ezdxf.readfile(path).modelspace().query(f"*[layer=='{layer}']")
    paths = (each if each.dxftype() == "CIRCLE" else ezdxf.path.make_path(each) for each in entities)
    return [shapely.LinearRing([(x, y) for x, y, _ in each.flattening(1e-4)]) for each in paths]


def svg_ink(path, fill_rule):
    """The black area in mm2 that librsvg paints at the drawing's own size, by this fill rule."""
    from PIL import Image

    command = [program("rsvg-convert"), "-d", "1270", "-p", "1270", "-b", "white"]
    drawing = path.read_bytes().replace(b"evenodd", fill_rule.encode())
    picture = subprocess.run(command, input=drawing, capture_output=True, check=True).stdout
    brightest = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB")).max(axis=2)
    return (1 - brightest / 255).sum() / 50**2
