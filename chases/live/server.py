"""Running uvicorn."""

import asyncio
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from chases.live.front import Front
from chases.live.hub import MAX_STREAMS, hub


class Server(uvicorn.Server):
    def __init__(self, ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            Front(),
            interface="asgi3",
            ws="none",
            lifespan="off",
            # Paths hold board links and sign-in links.
            access_log=False,
            log_config=None,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self.ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        hub.loop = asyncio.get_running_loop()
        await super().startup(sockets)
        self.ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for responses to end, and streams never would.
        hub.close()
        await super().shutdown(sockets)


def serve(listener: socket.socket, ready: Callable[[], None]) -> None:
    _allow_many_sockets()
    with suppress(KeyboardInterrupt):
        Server(ready).run([listener])


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # The wanted figure stays within macOS's ceiling of 10,240.
        wanted = MAX_STREAMS + 240
        wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
