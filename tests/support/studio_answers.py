"""Reads what the studio's server answers."""

import json
import time

import numpy as np


def with_meshes(content):
    """The message that leads some meshes, and each mesh as its vertices and triangles."""
    at = 4 + int.from_bytes(content[:4], "little")
    about, counts = json.loads(content[4:at])
    meshes = []
    for vertices, triangles, _ in counts:
        points = np.frombuffer(content, "<f4", 3 * vertices, at)
        corners = np.frombuffer(content, "<u4", 3 * triangles, at + points.nbytes)
        meshes.append((points.reshape(-1, 3), corners.reshape(-1, 3)))
        at += points.nbytes + corners.nbytes + 4 * triangles
    return about, meshes


def built(studio, die):
    """A die's key, preview and problems, and its meshes."""
    return with_meshes(studio.http.get("/api/preview", params={"die": die}).raise_for_status().content)


def preview_of(studio, die):
    return built(studio, die)[0]["preview"]


def ended(studio, task):
    """The status of a task, once it has run to its end."""
    while (status := studio.http.get("/api/task", params={"task": task}).json())["status"] == "running":
        time.sleep(0.05)
    return status


def finished(studio, **wanted):
    """The name of a task that has run to its end, and its result."""
    task = studio.http.post("/api/start-task", json=wanted).raise_for_status().json()
    status = ended(studio, task)
    assert status["status"] == "done", status
    return task, status["result"]


def exported(studio):
    """The bytes of the zip that an export makes."""
    return studio.http.get("/api/task-file", params={"task": finished(studio, task="export")[0]}).content
