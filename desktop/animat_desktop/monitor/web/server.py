"""The web server: the page's files, its websocket and its downloads."""

import asyncio
import re
import socket
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from animat.messages import MAX_BYTES
from animat_desktop.monitor.export import export_csv
from animat_desktop.monitor.running import in_thread
from animat_desktop.monitor.web.access import HEADERS, Access
from animat_desktop.monitor.web.session import Session
from animat_desktop.monitor.web.source import Source

PAGE = Path(__file__).parents[1] / "page"
MAX_PAGES = 200
_TOKEN_EVERY_S = 0.25


@asynccontextmanager
async def serving(
    listener: socket.socket,
    source: Source,
    access: Access,
    on_new_token: Callable[[], object] = lambda: None,
) -> AsyncIterator[None]:
    pages: set[asyncio.Transport] = set()
    exporting = asyncio.Lock()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not access.admits(request):
            raise web.HTTPForbidden(text="Open the dashboard at the address that animat printed.")
        return await handler(request)

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def index(_: web.Request) -> web.StreamResponse:
        return web.FileResponse(PAGE / "index.html")

    async def websocket(request: web.Request) -> web.StreamResponse:
        transport = request.transport
        if transport is None or len(pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"At most {MAX_PAGES} pages can be open.")
        response = web.WebSocketResponse(max_msg_size=MAX_BYTES, heartbeat=30, compress=False)
        await response.prepare(request)
        pages.add(transport)
        try:
            await Session(response, source, access.may_control(request)).run()
        finally:
            pages.remove(transport)
            transport.abort()
        return response

    async def download(request: web.Request) -> web.StreamResponse:
        async with exporting:
            return await _download(request, source)

    async def follow_token() -> None:
        """Each page connects again, and has control only if it has the new token."""
        while True:
            await asyncio.sleep(_TOKEN_EVERY_S)
            if access.renew():
                for transport in pages:
                    transport.abort()
                on_new_token()

    app = web.Application(middlewares=[guard])
    app.on_response_prepare.append(add_headers)
    app.add_routes([web.get("/", index), web.get("/ws", websocket), web.static("/page", PAGE)])
    app.add_routes([web.get("/export.csv", download)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    following = asyncio.create_task(follow_token())
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        following.cancel()
        for transport in pages:
            transport.abort()
        await runner.cleanup()


async def _download(request: web.Request, source: Source) -> web.StreamResponse:
    query = request.query
    rows = query.get("rows", "telemetry")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "table.csv"
        if problem := source.overview()["problem"]:
            raise web.HTTPConflict(text=problem)
        try:
            recording, track = source.recorded(query.get("robot"))
            since, until = float(query.get("from", "-inf")), float(query.get("to", "inf"))
            runs = [(track.name, track.boot)]
            await in_thread(lambda: export_csv(recording, path, rows, runs, since, until))
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        except OSError as error:
            raise web.HTTPConflict(text=f"The table cannot be made: {error.strerror}.") from None
        name = re.sub(r"[^A-Za-z0-9-]+", "_", f"{track.name}-{rows}").lstrip("-")
        response = web.StreamResponse(
            headers={"Content-Disposition": f'attachment; filename="{name}.csv"'}
        )
        response.content_type, response.content_length = "text/csv", path.stat().st_size
        await response.prepare(request)
        with path.open("rb") as file:
            while block := file.read(256 * 1024):
                await response.write(block)
        return response
