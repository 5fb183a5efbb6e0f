"""Times a page of history over HTTP, with 1,000 and 100,000 turns stored. It needs the models, and no home."""

import argparse
import http.client
import json
import os
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tools.host import free_port

SIZES = (1_000, 100_000)
ROUNDS = 300
TOKEN = "only-for-this-benchmark-0123456789"
START_SECONDS = 60


def get(api: http.client.HTTPConnection, path: str) -> tuple[float, Any]:
    """Return the milliseconds that the request took, and its answer."""
    began = time.perf_counter()
    api.request("GET", path, headers={"Authorization": f"Bearer {TOKEN}"})
    body = api.getresponse().read()
    return (time.perf_counter() - began) * 1e3, json.loads(body)


@contextmanager
def bridge(binary: str, data: str) -> Iterator[http.client.HTTPConnection]:
    # Bound and never listening, so that it stands for a Home Assistant that is away.
    with socket.socket() as away:
        away.bind(("127.0.0.1", 0))
        port = free_port()
        variables = {name: os.environ[name] for name in ("HOME", "VOICE_BRIDGE_MODELS_DIR") if name in os.environ} | {
            "HA_URL": f"http://127.0.0.1:{away.getsockname()[1]}",
            "HA_TOKEN": "none",
            "ALSA_CONFIG_PATH": os.devnull,
            "RUST_LOG": "error",
            "VOICE_BRIDGE_API_TOKEN": TOKEN,
            "VOICE_BRIDGE_DATA_DIR": data,
            "VOICE_BRIDGE_HISTORY__MAX_MEGABYTES": "500",
            "VOICE_BRIDGE_SERVER__LISTEN": f"127.0.0.1:{port}",
        }
        process = subprocess.Popen([binary, "--config", os.devnull, "run"], env=variables)
        try:
            yield connect(port)
        finally:
            process.terminate()
            process.wait()


def connect(port: int) -> http.client.HTTPConnection:
    """Wait until the models are loaded, so that their loading is not timed."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        api = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        try:
            if get(api, "/api/v1/rooms")[1]["rooms"]:
                return api
        except ConnectionError:
            pass
        time.sleep(0.2)
    sys.exit("the bridge did not start; run `voice-bridge models pull` first")


def fill(data: str, count: int) -> list[str]:
    """Store a turn for each of the last seconds, and return their ids, oldest first."""
    call = {"service": "light.turn_on", "entities": ["light.porch"], "data": {}, "result": "verified"}
    turn = {
        "text": "turn on the porch light",
        "reply": "The porch light is on.",
        "outcome": "done",
        "calls": [call],
        "timings_ms": {"transcribe": 180, "understand": 1, "execute": 12, "total": 193},
        "plan": "plan\n└─ turn on the porch light  [light.turn_on light.porch]",
    }
    times = [(int(time.time()) - ago) * 1000 for ago in range(count, 0, -1)]
    ids = [f"{at:012x}{0:012x}" for at in times]
    rows = ((name, at, json.dumps(turn | {"id": name})) for name, at in zip(ids, times, strict=True))
    with closing(sqlite3.connect(Path(data, "voice-bridge.db"))) as database, database:
        database.executemany("INSERT INTO turns (id, at_ms, running, turn) VALUES (?, ?, 0, ?)", rows)
    return ids


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/history.py", description=__doc__)
    parser.add_argument("binary", nargs="?", default="target/release/voice-bridge")
    binary = parser.parse_args().binary
    with ExitStack() as stack:
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in SIZES]
        with bridge(binary, folders[0]), bridge(binary, folders[1]):
            pass
        stored = [fill(folder, count) for folder, count in zip(folders, SIZES, strict=True)]
        apis = [stack.enter_context(bridge(binary, folder)) for folder in folders]
        for page in ("newest", "anywhere"):
            took: list[list[float]] = [[] for _ in SIZES]
            # The two take turns, so that a busy moment slows both.
            for step in range(ROUNDS):
                for api, ids, times in zip(apis, stored, took, strict=True):
                    at = len(ids) if page == "newest" else 50 + (len(ids) - 50) * step // ROUNDS
                    before = f"&before={ids[at]}" if at < len(ids) else ""
                    milliseconds, answer = get(api, f"/api/v1/turns?limit=50{before}")
                    assert [turn["id"] for turn in answer["turns"]] == ids[at - 50 : at][::-1]
                    times.append(milliseconds)
            few, many = map(statistics.median, took)
            print(f"{page}: {few:.2f} ms with {SIZES[0]:,} turns, {many:.2f} ms with {SIZES[1]:,}: {many / few:.2f}x")


if __name__ == "__main__":
    main()
