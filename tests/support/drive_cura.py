"""Opens a 3MF file in Debian's Cura without a window, slices it, and saves its G-code beside it.

Run by the system's Python, which has Cura: drive_cura.py FILE [LAYER_HEIGHT]
With a layer height it prints one wall, and no skin, and without one it changes no setting.
"""

import os
import socket
import sys
import traceback
from pathlib import Path

from cura.CuraApplication import CuraApplication
from PyQt5.QtCore import QTimer, QUrl
from UM.Backend.Backend import Backend, BackendState
from UM.PluginRegistry import PluginRegistry
from UM.View.GL.OpenGLContext import OpenGLContext

# Most of the others need a screen, or look for updates and printers on the network.
PLUGINS = ["3MFReader", "CuraEngineBackend", "LocalContainerProvider", "XmlMaterialProfile"]
file, *layer_heights = sys.argv[1:]
states = [BackendState.NotStarted]
old_sockets = []
create_socket = Backend._createSocket


def listen_on_a_free_port(backend, protocol_file):
    """Cura's fixed port may be another run's, and it crashes if a socket is freed with signals queued."""
    old_sockets.append(backend._socket)
    with socket.create_server(("127.0.0.1", 0)) as free:
        backend._port = free.getsockname()[1]
    create_socket(backend, protocol_file)


def set_up():
    cura.getMachineManager().addMachine("ultimaker3")
    if layer_heights:
        print_coarsely(float(layer_heights[0]))
    cura.fileCompleted.connect(lambda _name: QTimer.singleShot(500, slice_until_done))
    cura.getBackend().backendStateChange.connect(save_when_sliced)
    cura.getBackend().slicingCancelled.connect(note_dropped_slice)
    cura.readLocalFile(QUrl.fromLocalFile(file))


def print_coarsely(layer_height):
    printer = cura.getGlobalContainerStack()
    settings = {
        "layer_height": layer_height,
        "layer_height_0": layer_height,
        "wall_line_count": 1,
        "top_layers": 0,
        "bottom_layers": 0,
        "infill_sparse_density": 0,
        "prime_tower_enable": False,
        "machine_use_extruder_offset_to_offset_coords": False,  # G-code gives the working nozzle's place
    }
    for key, value in settings.items():
        for stack in (printer, *printer.extruderList):
            stack.setProperty(key, "value", value)


def slice_until_done():
    """Cura drops a slice if the scene changes just after loading, or if its engine hangs up too soon."""
    if states[-1] != BackendState.Processing:
        cura.getBackend().forceSlice()
    QTimer.singleShot(2000, slice_until_done)


def note_dropped_slice():
    states.append(BackendState.NotStarted)


def save_when_sliced(state):
    states.append(state)
    if states.count(BackendState.Error) > 5:  # a dropped slice is also reported as an error
        raise RuntimeError(f"Cura refused to slice {file}")
    if state == BackendState.Done:
        layers = cura.getController().getScene().gcode_dict[0]
        Path(file).with_suffix(".gcode").write_text("".join(layers))
        leave(0)


def fail(*error):
    traceback.print_exception(*error)
    leave(1)


def leave(status):
    if backend := cura.getBackend():
        backend.close()
    os._exit(status)  # Cura's threads outlive an orderly exit


sys.argv, sys.excepthook = ["/usr/bin/cura", "--headless"], fail
Backend._createSocket = listen_on_a_free_port
OpenGLContext.detectBestOpenGLVersion = lambda *_: (2, 0, 0)
PluginRegistry._findInstalledPlugins = lambda *_: PLUGINS
CuraApplication.setRequiredPlugins = lambda *_: None
cura = CuraApplication()
cura.initializationFinished.connect(lambda: cura.callLater(set_up))
cura.run()
