"""This machine's folders and ports. It imports nothing from outside Python, so any tool can use it."""

import os
import socket
from pathlib import Path

ROOT = Path(__file__).parents[1]
SCRIPTS = ROOT / "scripts"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "voice-bridge"
_DATA = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "voice-bridge"
# Where the bridge looks, for one that is started without this process's variables.
MODELS = os.environ.get("VOICE_BRIDGE_MODELS_DIR") or str(_DATA / "models")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def listens(address: int | Path) -> bool:
    """Whether a port on loopback, or a socket's file, takes a connection."""
    is_port = isinstance(address, int)
    with socket.socket(socket.AF_INET if is_port else socket.AF_UNIX) as probe:
        probe.settimeout(5)
        return probe.connect_ex(("127.0.0.1", address) if is_port else str(address)) == 0
