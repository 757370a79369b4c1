"""A lean client for boards and moves, so that the times are the server's and not its own."""

import asyncio
import gzip
import re
import time

# Both servers' boards end with this tag, and an event ends with an empty line.
END_OF_BOARD = b"</div>\n\n"
PATIENCE = 10


class Board(asyncio.Protocol):
    def __init__(self, audience):
        self.audience, self.tail, self.size = audience, b"", 0
        self.answered = asyncio.Event()

    def data_received(self, data):
        self.answered.set()
        seen = self.tail + data
        self.tail = seen[1 - len(END_OF_BOARD) :]
        if END_OF_BOARD in seen:
            self.size = len(data)
            self.audience.reached(self)


class Audience:
    """The boards of one table."""

    def __init__(self):
        self.boards, self.transports, self.waiting = [], [], set()

    async def seat(self, port, path, count):
        for _ in range(count):
            loop = asyncio.get_running_loop()
            transport, board = await loop.create_connection(lambda: Board(self), "127.0.0.1", port)
            transport.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
            await asyncio.wait_for(board.answered.wait(), PATIENCE)
            self.boards.append(board)
            self.transports.append(transport)

    def expect(self):
        """A future for the moment when the last board has the next update."""
        self.waiting, self.last = set(self.boards), asyncio.get_running_loop().create_future()
        return self.last

    def reached(self, board):
        if board in self.waiting:
            self.waiting.remove(board)
            if not self.waiting and not self.last.done():
                self.last.set_result(time.perf_counter())

    def leave(self):
        for transport in self.transports:
            transport.close()


async def timed_post(port, request, audience):
    """Seconds until the last board (None if one missed it) and until the reply, and the reply."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.sleep(0.002)
    last, began = audience.expect(), time.perf_counter()
    writer.write(request)
    head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), PATIENCE)
    length = re.search(rb"content-length: (\d+)", head, re.IGNORECASE)
    body = await reader.readexactly(int(length[1]) if length else 0)
    answered = time.perf_counter() - began
    writer.close()
    assert head.startswith(b"HTTP/1.1 20"), head
    try:
        shown = await asyncio.wait_for(last, PATIENCE) - began
    except TimeoutError:
        shown = None
    return shown, answered, (gzip.decompress(body) if b"gzip" in head else body).decode()
