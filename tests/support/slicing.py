"""Runs real slicers, and reads from their G-code where each extruder lays plastic, or resin's layers."""

import io
import os
import re
import subprocess
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from outside import program
from PIL import Image

LAYER_HEIGHT = 0.4
# Fine layers of the file alone, on a small screen so that they are read sooner.
FINE_RESIN = (
    "--layer-height 0.05 --initial-layer-height 0.05 --no-supports-enable --no-pad-enable "
    "--display-width 60 --display-height 60 --display-pixels-x 1200 --display-pixels-y 1200 "
    "--bed-shape 0x0,60x0,60x60,0x60"
)


class Beads(NamedTuple):
    """For each bead: its two ends (n, 2, 3) at the nozzle's height, its extruder and its mm of filament."""

    ends: np.ndarray
    tools: np.ndarray
    filament: np.ndarray


class ResinLayers(NamedTuple):
    """How much of each pixel is lit (layers, y, x), out of 255, and a voxel's size in mm along x, y and z.

    `corner` is where the picture starts, in pixels from the middle of the screen.
    """

    light: np.ndarray
    voxel: np.ndarray
    corner: np.ndarray

    def points(self, layer, pixels):
        """Where some pixels of a layer are (n, 3) in mm, from the middle of the plate."""
        rows, columns = np.nonzero(pixels)
        places = np.column_stack([columns, rows, np.full(len(rows), layer)])
        return (places + np.append(self.corner, 0) + 0.5) * self.voxel


def prusa_sizes(path):
    """Each object's lowest and highest corner, as `prusa-slicer --info` gives them."""
    said = _run(program("prusa-slicer"), "--info", path)
    return np.array(re.findall(r"^m(?:in|ax)_[xyz] = (\S+)", said, re.MULTILINE), float).reshape(-1, 2, 3)


def slice_in_prusa(paths):
    settings = f"--layer-height {LAYER_HEIGHT} --first-layer-height {LAYER_HEIGHT} --nozzle-diameter 0.4,0.4"
    # One wall, and no search for the best seam, which would take nine tenths of the time.
    plain = (
        "--dont-arrange --skirts 0 --perimeter-generator classic --perimeters 1 --fill-density 0 "
        "--top-solid-layers 0 --bottom-solid-layers 0 --seam-position random"
    )
    for path in paths:
        output = path.with_suffix(".gcode")
        _run(program("prusa-slicer"), "--export-gcode", *settings.split(), *plain.split(), "-o", output, path)
    return [_extruded(path.with_suffix(".gcode")) for path in paths]


def slice_in_cura(paths):
    return [_extruded(_cura_gcode(path, str(LAYER_HEIGHT))) for path in paths]


def untouched_in_prusa(path):
    """With no setting changed: a file's beads, the filament's diameter and the die's place."""
    _run(program("prusa-slicer"), "--export-gcode", "-o", path.with_suffix(".gcode"), path)
    return _beads(path.with_suffix(".gcode")), 1.75, (100, 100)


def untouched_in_cura(path):
    """As `untouched_in_prusa`, on an Ultimaker 3. Cura leaves the die where the file has it."""
    return _beads(_cura_gcode(path)), 2.85, (90, 90)


def resin_layers(path, settings=""):
    """The layers that PrusaSlicer gives a resin printer, seen from above and cropped to what is lit."""
    output = path.with_suffix(".sl1")
    _run(program("prusa-slicer"), "--export-sla", *settings.split(), "-o", output, path)
    with zipfile.ZipFile(output) as archive:
        used = dict(re.findall(r"^(\w+) = (.*)", archive.read("prusaslicer.ini").decode(), re.MULTILINE))
        files = [archive.read(name) for name in sorted(archive.namelist()) if re.fullmatch(r"[^/]+png", name)]
    assert (used["display_orientation"], used["display_mirror_x"]) == ("portrait", "1")
    boxes = np.array([box for file in files if (box := Image.open(io.BytesIO(file)).getbbox())])
    box = np.append(boxes[:, :2].min(axis=0) - 2, boxes[:, 2:].max(axis=0) + 2).tolist()
    light = np.array([np.asarray(Image.open(io.BytesIO(file)).crop(box)).T[:, ::-1] for file in files])
    pixels = np.array([used["display_pixels_x"], used["display_pixels_y"]], int)
    pixel = np.array([used["display_width"], used["display_height"]], float) / pixels
    corner = np.array([pixels[0] - box[3], box[0]]) - pixels / 2
    # In portrait, PrusaSlicer scales x by the pixel's height and y by its width.
    return ResinLayers(light, np.array([*pixel[::-1], float(used["layer_height"])]), corner)


def _cura_gcode(path, *layer_height):
    python = Path(program("cura")).resolve().with_name("python3")
    home = path.parent / "cura-home"
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen"}
    _run(python, Path(__file__).with_name("drive_cura.py"), path, *layer_height, env=environment)
    return path.with_suffix(".gcode")


def _run(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, timeout=90, env=env)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def _extruded(gcode):
    """For each extruder, the ends of each bead that it lays, half a layer below the nozzle."""
    ends, tools, _ = _beads(gcode)
    return {tool: ends[tools == tool].reshape(-1, 3) - [0, 0, LAYER_HEIGHT / 2] for tool in set(tools)}


def _beads(gcode):
    found, tool, at, is_brim = [], 0, dict.fromkeys("XYZE", 0.0), True
    for line in gcode.read_text().splitlines():
        command, *words = line.partition(";")[0].split() or [""]
        if line.startswith(";TYPE:"):
            is_brim = line in (";TYPE:SKIRT", ";TYPE:Skirt/Brim", ";TYPE:Custom")
        elif re.fullmatch(r"T\d+", command):
            tool = int(command[1:])
        elif command in ("G0", "G1", "G92"):
            to = at | {word[0]: float(word[1:]) for word in words}
            travels = (to["X"], to["Y"]) != (at["X"], at["Y"])
            if command == "G1" and travels and to["E"] > at["E"] and not is_brim:
                ends = [(end["X"], end["Y"], to["Z"]) for end in (at, to)]
                found.append((ends, tool, to["E"] - at["E"]))
            at = to
    return Beads(*map(np.array, zip(*found, strict=True)))


def supports_in_prusa(path):
    """Whether its automatic supports find anything to hold up."""
    output = path.with_suffix(".gcode")
    quick = (
        f"--layer-height {LAYER_HEIGHT} --first-layer-height {LAYER_HEIGHT} --perimeters 1 --fill-density 0"
    )
    _run(program("prusa-slicer"), "--export-gcode", "--support-material", *quick.split(), "-o", output, path)
    return ";TYPE:Support material" in output.read_text()
