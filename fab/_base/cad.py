"""Says what is missing when the optional CAD kernel will not load."""

from fab._base.errors import InputError


def require_cad() -> None:
    """Load cadquery's Open CASCADE kernel, or raise an error that gives the remedy."""
    try:
        import OCP.TopoDS  # noqa: F401
    except ModuleNotFoundError:
        raise InputError(
            'STEP needs the `step` extra. In the dicefab folder, run: pip install ".[step]"'
        ) from None
    except (ImportError, OSError) as error:
        raise InputError(
            f"STEP needs a system library that is missing ({error}). "
            "On Debian or Ubuntu, install libGL with: sudo apt install libgl1"
        ) from None
