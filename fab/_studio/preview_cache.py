"""Has the engine build each die once, however many tabs ask for it."""

import asyncio
from collections.abc import Awaitable, Callable

from fab._base.errors import InputError
from fab._studio.messages import shown_problems
from fab._studio.wire.common import WithMeshes, with_meshes
from fab._studio.wire.previews import Built

_KEPT_BYTES = 12_000_000


class PreviewCache:
    """The latest previews, and those that are being built, by their keys."""

    def __init__(self) -> None:
        self._built: dict[str, WithMeshes[Built]] = {}
        self._building: dict[str, asyncio.Future[WithMeshes[Built]]] = {}

    async def get(self, key: str, build: Callable[[], Awaitable[WithMeshes[Built]]]) -> WithMeshes[Built]:
        """Return the preview with this key, from `build` if it is not known or on its way."""
        if key in self._built:
            return self._built[key]
        if key not in self._building:
            self._building[key] = asyncio.ensure_future(self._keep(key, build))
        return await self._building[key]

    async def _keep(self, key: str, build: Callable[[], Awaitable[WithMeshes[Built]]]) -> WithMeshes[Built]:
        """Build a preview and keep it, dropping the oldest. A refusal is returned, and not kept."""
        try:
            built = self._built[key] = await build()
        except InputError as error:
            return with_meshes(Built(key, None, shown_problems(error)))
        finally:
            del self._building[key]
        while sum(len(each.content) for each in self._built.values()) > _KEPT_BYTES:
            del self._built[next(iter(self._built))]
        return built
