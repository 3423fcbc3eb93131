"""The HTTP side: routes, and what keeps recordings on this machine and out of its files."""

import io
import json
import socket
from typing import IO, Any

import flask
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, RequestEntityTooLarge
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from clairvoix.data.decoders import Source
from clairvoix.errors import UserError
from clairvoix.serve.assessor import MAX_CHARACTERS, MAX_MEGABYTES, Assessor

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src blob:; img-src data:; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class _InMemoryRequest(flask.Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        return io.BytesIO()  # By default, an upload of over 500 kB goes to a temporary file.


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Who read when is not ours to record."""


def make_app(assessor: Assessor) -> flask.Flask:
    app = flask.Flask(__name__)
    app.request_class = _InMemoryRequest
    app.config["MAX_CONTENT_LENGTH"] = MAX_MEGABYTES * 10**6
    # A site can point its own name at loopback, and would then pass for our origin.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    app.before_request(_refuse_other_sites)

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

    @app.get("/api/model")
    def model() -> flask.Response:
        return _as_json(assessor.describe())

    @app.post("/api/assess")
    def assess() -> flask.Response:
        form, upload = flask.request.form, flask.request.files.get("audio")
        if upload is None or "text" not in form:
            raise BadRequest("send a multipart form with a file 'audio' and a field 'text'")
        recording = Source(upload.filename or "the recording", upload.read())
        return _as_json(assessor.assess(recording, form["text"], form.get("trimmed") == "true"))

    @app.errorhandler(UserError)
    def unusable(error: UserError) -> flask.Response:
        return _as_json({"error": str(error)}, 422)

    @app.errorhandler(RequestEntityTooLarge)
    def too_large(_: RequestEntityTooLarge) -> flask.Response:
        limits = f"{MAX_MEGABYTES} MB of audio, or {MAX_CHARACTERS} characters of text"
        return _as_json({"error": f"the upload is past the limit of {limits}"}, 413)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> flask.Response:
        return _as_json({"error": error.description}, error.code or 500)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    return app


def listen(app: flask.Flask, port: int) -> BaseWSGIServer:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UserError(f"port {port} is taken or forbidden; choose another with --port") from error
    with listener:  # The server takes a copy.
        return make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )


def _refuse_other_sites() -> None:
    """Browsers say whose page made a request. Another site's link may open ours, and no more."""
    request = flask.request
    own = request.host_url.removesuffix("/")
    site = request.headers.get("Sec-Fetch-Site", "none")
    foreign = request.headers.get("Origin", own) != own or site not in ("none", "same-origin")
    if foreign and request.endpoint != "page":
        raise Forbidden("requests from other sites are refused")


def _as_json(value: object, status: int = 200) -> flask.Response:
    """As in `utterances.jsonl`: keys stay in order, and a dataclass is written as its fields."""
    text = json.dumps(value, allow_nan=False, default=vars)
    return flask.Response(text, status, mimetype="application/json")
