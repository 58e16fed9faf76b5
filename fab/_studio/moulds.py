"""The set's mould boxes for the page. Runs in the engine."""

from collections.abc import Sequence

from fab._base.errors import InputError
from fab._build.masters import mould_sizes
from fab._job.clashes import check_die
from fab._job.die_job import DieJob
from fab._report.scene import PackedMesh, packed_view
from fab._report.view import DieView
from fab._solids.mesh.manifolds import to_mesh
from fab._solids.moulds.parts import box
from fab._solids.moulds.plan import plans
from fab._studio.mesh_message import mesh_message
from fab._studio.previews import moulded


def moulds(dice: Sequence[DieJob]) -> bytes:
    """Return a mesh message of the set's mould boxes, with each part in its assembled position. A master's
    pose maps its die's frame into the box. Dice that cannot be built are listed as left out.
    """
    masters, left_out = [], []
    for die in dice:
        try:
            check_die(die)
            masters.append(moulded(die)[0].master)
        except InputError:  # its own preview says why
            left_out.append(die.name)
    boxes = []
    meshes: list[PackedMesh] = []
    for mould in map(box, plans(masters, mould_sizes(dice[0].settings)) if masters else ()):
        boxes.append(
            {
                "parts": {name: place for place, name in enumerate(mould.parts, len(meshes))},
                "masters": [
                    {"die": master.name, "pose": master.pose.tolist()} for master in mould.plan.masters
                ],
                "width": mould.plan.width,
                "silicone": sum(mould.pours_ml),
                "resin": mould.resin_ml,
            }
        )
        meshes += [packed_view(DieView(name, to_mesh(part))) for name, part in mould.parts.items()]
    return mesh_message({"boxes": boxes, "leftOut": left_out}, meshes)
