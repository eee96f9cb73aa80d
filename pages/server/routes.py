"""What the app adds to Streamlit's web server: its own routes, and a cookie for proxies."""

import secrets
from contextlib import suppress
from typing import get_args
from urllib.parse import urlencode

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.lesson.lesson import Page
from engine.lesson.links import linked_chapter
from engine.messages import Refusal

from .counter import BY_TICKET
from .feed import Position
from .files import base_path, serve_file, serve_page

COOKIE = "chalktree"
LONGEST_POSITION = 10_000
PRIVATE = {"cache-control": "private, no-store"}


def with_cookie(app: ASGIApp) -> ASGIApp:
    """Give each browser a random name, by which a proxy keeps it on one replica. The app never reads it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only the page itself, which no proxy caches: a cached script would give a class one name.
                if headers.get("content-type", "").startswith("text/html"):
                    name = secrets.token_urlsafe(12)
                    headers.append("set-cookie", f"{COOKIE}={name}; Path=/; HttpOnly; SameSite=Lax")
                    headers.update(PRIVATE)
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, send_with_cookie if is_new else send)

    return serve


def collect(request: Request) -> Response:
    """Starlette runs this in a thread of its own. A refusal's text is already in the learner's language."""
    counter = BY_TICKET.get(request.path_params["ticket"])
    try:
        content = counter.collect(request.path_params["name"]) if counter else None
    except Refusal as refusal:
        return PlainTextResponse(str(refusal), 409, PRIVATE)
    return Response(content, 404 if content is None else 200, PRIVATE, "application/octet-stream")


async def step(request: Request) -> Response:
    """Whatever is not answered here, the browser says again through Streamlit."""
    counter, declined = BY_TICKET.get(request.path_params["ticket"]), Response(None, 204, PRIVATE)
    if not counter or not 0 < int(request.headers.get("content-length", 0)) <= LONGEST_POSITION:
        return declined
    with suppress(msgspec.DecodeError, ClientDisconnect, Refusal):
        position = msgspec.json.decode(await request.body(), type=Position)
        if (feed := counter.feed) and feed.deck == position.deck:
            feed.note(position)
            if counter.feed is feed:  # or else a run has just taken it, and may have missed the move
                answer = await run_in_threadpool(feed.answer, position)
                return Response(answer, 200, PRIVATE | {"content-encoding": "gzip"}, "application/json")
    return declined


def landing_page(request: Request) -> RedirectResponse:
    """Streamlit serves the landing page only at the root, but its name is an address that people will try."""
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))


def former_concepts(request: Request) -> RedirectResponse:
    query = dict(request.query_params)
    return RedirectResponse(f"./learn?{urlencode(query | {'chapter': linked_chapter(query, from_concepts=True)})}")


MIDDLEWARE = [Middleware(with_cookie)]
ROUTES = [
    Route(f"{base_path()}chalktree/{{ticket}}/step", step, methods=["POST"]),
    Route(f"{base_path()}files/{{name:path}}", serve_file),
    Route(f"{base_path()}chalktree/{{ticket}}/{{name}}", collect),
    Route(f"{base_path()}grow", landing_page),
    Route(f"{base_path()}concepts", former_concepts),
    *(Route(f"{base_path()}{page}", serve_page) for page in ("", *get_args(Page))),
]
