"""MBROLA's voices, for espeak-ng to speak with. They are in Debian's non-free part, so they are not installed:
their packages are unpacked in the user's cache."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.host import CACHE

FOLDER = CACHE / "voices/mbrola"
# espeak-ng looks for voices only in the system and among its own data, so this is a copy of that.
DATA = FOLDER / "espeak-ng-data"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def environment(voice: str) -> dict[str, str]:
    """For `espeak-ng -v mb-VOICE`."""
    if not (DATA / "mbrola" / voice).exists():
        _unpack("mbrola", f"mbrola-{voice}")
        version = subprocess.check_output(["espeak-ng", "--version"], text=True, timeout=60)
        shutil.copytree(version.partition("Data at:")[2].strip(), DATA, dirs_exist_ok=True)
        (DATA / "mbrola").mkdir(exist_ok=True)
        (DATA / "mbrola" / voice).symlink_to(FOLDER / "usr/share/mbrola" / voice / voice)
    return os.environ | {"PATH": f"{FOLDER}/usr/bin:{os.environ['PATH']}", "ESPEAK_DATA_PATH": str(FOLDER)}


def _unpack(*packages: str) -> None:
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        sources = Path(folder, "sources.list")
        sources.write_text(f"deb [signed-by={KEYRING}] http://deb.debian.org/debian {release} contrib non-free\n")
        Path(folder, "lists/partial").mkdir(parents=True)
        places = {
            "Etc::sourcelist": sources,
            "Etc::sourceparts": "-",
            "State::lists": f"{folder}/lists",
            "Cache": folder,
        }
        apt = ["apt-get", *(f"--option=Dir::{key}={place}" for key, place in places.items())]
        for command in ([*apt, "update"], [*apt, "download", *packages]):
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=900)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, FOLDER], check=True, timeout=900)
