"""The one gate that every request passes, so that no route can forget it."""

import secrets

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_HEADER = "x-dicefab-token"
MAX_UPLOAD_BYTES = 100_000_000
MAX_MESSAGE_BYTES = 2_500_000
UPLOADS = "/api/uploads/"

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """ASGI middleware that checks each request's host, token and size, and adds security headers."""

    def __init__(self, app: ASGIApp, host: str, token: str) -> None:
        self._app, self._host, self._token = app, host, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return
        if refusal := self._refusal(scope):
            status, message = refusal
            await JSONResponse({"error": message}, status)(scope, receive, send_guarded)
        else:
            await self._app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        """Return the HTTP status and the message with which to refuse a request, or None to let it in."""
        headers = Headers(scope=scope)
        other_origins = set(headers.getlist("origin")) - {f"http://{self._host}"}
        if headers.getlist("host") != [self._host] or other_origins:
            return 403, "This studio answers only its own page, at the address that dicefab printed."
        # A link can carry the token, but only the page's own script can send a header.
        in_link = QueryParams(scope["query_string"]).get("token", "") if scope["method"] == "GET" else ""
        if not secrets.compare_digest(headers.get(TOKEN_HEADER, in_link).encode(), self._token.encode()):
            return 403, "The address lacks this studio's token. Open the whole address that dicefab printed."
        if "transfer-encoding" in headers:
            return 411, "A request must state its length."
        limit = MAX_UPLOAD_BYTES if scope["path"].startswith(UPLOADS) else MAX_MESSAGE_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"That is larger than the limit of {limit / 1e6:g} MB."
        return None
