"""Turns a function with typed arguments into an address of the server. The page's types come from these."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_type_hints
from urllib.parse import quote

import msgspec
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from fab._base.errors import InputError
from fab._studio.engine import Superseded
from fab._studio.guard import UPLOADS
from fab._studio.messages import error_text, fault_text, sendable
from fab._studio.studio import Studio
from fab._studio.wire.common import Refused, WithMeshes, encode

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])
# A "get" has its question in the address, and a "post" in the body. An "upload" has a file there instead.
Kind: TypeAlias = Literal["get", "post", "upload"]


class Download(NamedTuple):
    """An answer that the browser saves as a file called `name`."""

    name: str
    content: bytes | Path


class Endpoint(NamedTuple):
    """One address. Its `handler` takes the studio, the message `asked` if there is a type for that, and for
    an upload the file's `content`. It returns something of the type `answer`.
    """

    kind: Kind
    name: str
    handler: Callable[..., Awaitable[Any]]
    asked: Any
    answer: Any

    def route(self, studio: Studio) -> Route:
        """Return the address as a route, which answers any exception with a `Refused`."""

        async def respond(request: Request) -> Response:
            try:
                return _response(await self.handler(studio, *await self._arguments(request)))
            except msgspec.DecodeError as error:
                return _response(Refused(f"The studio could not read that ({error})."), 400)
            except InputError as error:
                return _response(Refused(sendable(error_text(error))), 422)
            except Superseded:
                return _response(Refused("The die has changed since."), 409)
            except Exception as error:  # the page must go on, whatever went wrong
                return _response(Refused(fault_text(error)), 500)

        path = f"{UPLOADS}{self.name}" if self.kind == "upload" else f"/api/{self.name}"
        return Route(path, respond, methods=["GET" if self.kind == "get" else "POST"])

    async def _arguments(self, request: Request) -> list[Any]:
        """Return what the handler takes after the studio. Raises if the request is not of its type."""
        if self.kind == "post":
            return [msgspec.json.decode(await request.body(), type=self.asked)]
        query = {key: given for key, given in request.query_params.items() if key != "token"}
        asked = [msgspec.convert(query, self.asked, strict=False)] if self.asked else []
        return [*asked, await request.body()] if self.kind == "upload" else asked


ENDPOINTS: list[Endpoint] = []


def endpoint(kind: Kind, name: str) -> Callable[[Handler], Handler]:
    """Return a decorator that adds a handler to `ENDPOINTS`, with the types of its annotations."""

    def register(handler: Handler) -> Handler:
        types = get_type_hints(handler, include_extras=True)
        ENDPOINTS.append(Endpoint(kind, name, handler, types.get("asked"), types["return"]))
        return handler

    return register


def _response(answer: object, status: int = 200) -> Response:
    """Return a handler's answer as a download, as bytes with meshes, or else as JSON."""
    if isinstance(answer, Download):
        headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(answer.name)}"}
        if isinstance(answer.content, Path):
            return FileResponse(answer.content, status, headers, "application/octet-stream")
        return Response(answer.content, status, headers, "application/octet-stream")
    if isinstance(answer, WithMeshes):
        return Response(answer.content, status, media_type="application/octet-stream")
    return Response(encode(answer), status, media_type="application/json")
