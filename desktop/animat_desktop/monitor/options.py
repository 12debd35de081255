"""What the commands that open the dashboard have in common."""

import argparse
import threading
import webbrowser

from animat_desktop.monitor.running import LOOPBACK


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
