"""What every long-running command needs: ports, threads, a prompt end, and the page's options."""

import argparse
import asyncio
import concurrent.futures
import errno
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from animat.errors import AnimatError

LOOPBACK = "127.0.0.1"

Result = TypeVar("Result")


def listen(host: str, port: int, option: str) -> socket.socket:
    """A listening socket; `option` is how the user chooses another port."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OverflowError, TypeError):
        raise AnimatError(f"Cannot listen on {host}:{port}. Ports go from 0 to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AnimatError(
                f"Port {port} is in use. Stop the program that has it, "
                f"or choose another with {option}."
            ) from None
        cause = str(error.strerror).partition(" (")[0]
        raise AnimatError(
            f"Cannot listen on {host}:{port}: {cause}. Check the address and {option}."
        ) from None


async def in_thread(work: Callable[[], Result]) -> Result:
    """As asyncio.to_thread, but the program's end does not wait for it."""
    future: concurrent.futures.Future[Result] = concurrent.futures.Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def ending_signals() -> list[int]:
    hangup = getattr(signal, "SIGHUP", None)
    heeded = [hangup] if hangup and signal.getsignal(hangup) != signal.SIG_IGN else []  # For nohup.
    return [signal.SIGINT, signal.SIGTERM, *heeded]


def run_until_interrupted(main: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, SIGTERM or a closed terminal cancels `main` alone, so that it closes all in order."""
    ends, hangup = ending_signals(), getattr(signal, "SIGHUP", None)

    async def guarded() -> None:
        task, loop = asyncio.create_task(main), asyncio.get_running_loop()

        def interrupt(*_: object) -> None:
            # A second one ends the program at once, but one hangup can come twice.
            for end in ends:
                signal.signal(end, signal.SIG_IGN if end == hangup else signal.SIG_DFL)
            loop.call_soon_threadsafe(task.cancel)

        for end in ends:
            signal.signal(end, interrupt)
        await task

    before = [signal.getsignal(end) for end in ends]
    try:
        asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for end, handler in zip(ends, before, strict=True):
            signal.signal(end, handler)


def add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="the page's port (default: 8765, or a free one)")
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        help="where the page listens; 0.0.0.0 adds a read-only view for the network",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def announce(url: str, view_url: str | None, browser: bool) -> None:
    if view_url:
        print(f"Read-only view for others: {view_url} (or this computer's IP address)")
    print(f"Dashboard: {url} (Ctrl-C ends it)", flush=True)
    if browser:  # Some browsers keep their caller waiting.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
