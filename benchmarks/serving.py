"""A server on this machine for as long as a measurement takes, and a browser to look at it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parents[1]


class Server(NamedTuple):
    address: str
    process_id: int


@contextmanager
def serving(script: Path = ROOT / "app.py", **environment: str) -> Iterator[Server]:
    """Only the settings in the script's own folder apply."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = f"--server.port={port} --server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=false"
    command = [sys.executable, "-m", "streamlit", "run", str(script), *flags.split()]
    process = subprocess.Popen(command, cwd=script.parent, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(os.environ.get("CHALKTREE_BROWSER", "chromium")))
