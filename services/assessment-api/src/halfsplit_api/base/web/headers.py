"""Security and caching headers."""

from collections.abc import Sequence

from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAY_BE_FRAMED = "halfsplit.may_be_framed"  # in a scope. X-Frame-Options cannot name sites.

API_HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": "default-src 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}

_PAGE_SOURCES = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "style-src-attr 'unsafe-inline'",  # KaTeX sizes arrows and tall brackets with these.
        "img-src 'self' data: blob:",
        "font-src 'self'",
        "media-src 'self' data: blob:",
        "connect-src 'self'",
        "manifest-src 'self'",
        "base-uri 'none'",
    ]
)


def page_policy(framers: Sequence[str] = ()) -> str:
    """A form may also be posted to the sites that may frame the page."""
    actions, ancestors = " ".join(["'self'", *framers]), " ".join(framers) or "'none'"
    return f"{_PAGE_SOURCES}; form-action {actions}; frame-ancestors {ancestors}"


# A worker has the policy of its own script's reply. Only the engine's may compile WebAssembly.
ENGINE_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"

_OVER_HTTP = [(name.encode(), value.encode()) for name, value in API_HEADERS.items()]
_OVER_HTTPS = [
    *_OVER_HTTP,
    (b"strict-transport-security", b"max-age=31536000"),
    (b"cross-origin-opener-policy", b"same-origin"),  # Over HTTP, browsers ignore it and complain.
]


class SecurityHeaders:
    """Adds the strictest value of each header that a reply has not set for itself."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        defaults = _OVER_HTTPS if scope.get("scheme") == "https" else _OVER_HTTP

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message["headers"]
                names = {name for name, _ in own}
                if scope.get(MAY_BE_FRAMED):
                    names.add(b"x-frame-options")
                message["headers"] = [*own, *(each for each in defaults if each[0] not in names)]
            await send(message)

        await self.app(scope, receive, send_with_headers)
