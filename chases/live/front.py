"""The ASGI application: streams are served here, and all else by Django on a thread pool."""

import asyncio
import re
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from chases.live.asgi import Receive, Scope, Send, refuse
from chases.live.stream import stream

STREAM = re.compile(r"/b/([\w-]{1,40})/stream/", re.ASCII)
PUBLIC = re.compile(r"/(b|static)/")
# Requests that may wait for a long computation.
SLOW = re.compile(r"/plan/|.*/(odds|tune)/$")

MAX_BODY = 2_000_000
BODY_TIMEOUT = 30


class Front:
    def __init__(self) -> None:
        django: Any = get_wsgi_application()
        # Pools of their own, so that neither phones nor forecasts can hold up a move.
        self.play = WSGIMiddleware(django, workers=4)
        self.public = WSGIMiddleware(django, workers=2)
        self.slow = WSGIMiddleware(django, workers=2)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if link := STREAM.fullmatch(path):
            return await stream(link[1], self.public.executor, scope, receive, send)
        # Read here, because a stalled upload would otherwise hold a pool thread.
        try:
            async with asyncio.timeout(BODY_TIMEOUT):
                body = await _body(receive, MAX_BODY)
        except TimeoutError:
            return await refuse(send, 408, "The request took too long to arrive.")
        except ConnectionError:
            return None
        if body is None:
            return await refuse(send, 413, f"That is over the limit of {MAX_BODY // 10**6} MB.")

        async def replay() -> Any:
            return {"type": "http.request", "body": body}

        pool = self.public if PUBLIC.match(path) else self.slow if SLOW.match(path) else self.play
        return await pool(scope, replay, send)


async def _body(receive: Receive, limit: int) -> bytes | None:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        body += message.get("body", b"")
        if len(body) > limit:
            return None
        if not message.get("more_body"):
            return bytes(body)
