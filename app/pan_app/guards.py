"""Keeps other sites, and other users of this machine, away from the page."""

import secrets

from flask import Flask, Response, abort, request

_PAGE = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
# It keeps its origin so that the page can measure its height. Without allow-scripts nothing in it runs.
_RESULT = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


def guard(app: Flask, token: str) -> None:
    """The token is in every address, since a cookie would also go to every other port of this machine."""

    def refuse_strangers() -> None:
        port = request.environ["SERVER_PORT"]
        ours = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        own_origin = f"http://{request.host}"
        if request.host not in ours or request.headers.get("Origin", own_origin) != own_origin:
            abort(403, "pan-app answers only its own page.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that pan-app printed. It is new at each start.")

    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _PAGE if request.endpoint == "page" else _RESULT
        response.headers["Cache-Control"] = "no-store"  # or the browser would keep the texts on disk
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    app.before_request(refuse_strangers)
    app.after_request(restrict)
    app.url_defaults(lambda endpoint, values: values.setdefault("token", token))
