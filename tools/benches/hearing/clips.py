"""Synthetic speech, made the same way every time and kept in the user's cache."""

import hashlib
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tools.benches.hearing import kokoro, mbrola
from tools.host import CACHE

VOICES_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/main"
DEMO_HOME = Path(__file__).parents[3] / "scripts/demo-home"
RATE = 16_000

Sound = NDArray[np.float64]


def spoken(voice: str, sentences: list[str]) -> list[Path]:
    """A voice is Piper's, or `kokoro-`, `espeak-`, `mbrola-` or `pico-` and one of that program's.

    One of Kokoro's may be followed by a language that is not its own, as in `kokoro-if_sara-en-us`.
    """
    missing = [text for text in dict.fromkeys(sentences) if not _path(voice, text).exists()]
    with tempfile.TemporaryDirectory() as folder:
        program, _, name = voice.partition("-")
        if program == "kokoro":
            name, _, language = name.partition("-")
            for at, text in enumerate(missing):
                write(Path(f"{folder}/{at:04}.wav"), kokoro.say(name, f"{text.rstrip('.')}.", language))
        elif program == "espeak":
            for at, text in enumerate(missing):
                _run("espeak-ng", "-v", name, "-s", "150", "-w", f"{folder}/{at:04}.wav", lines=text)
        elif program == "mbrola":
            for at, text in enumerate(missing):
                command = ["espeak-ng", "-v", f"mb-{name}", "-s", "150", "-w", f"{folder}/{at:04}.wav", text]
                subprocess.run(command, env=mbrola.environment(name), check=True, capture_output=True, timeout=60)
        elif program == "pico":
            for at, text in enumerate(missing):
                _run(str(DEMO_HOME), "say", text, f"{folder}/{at:04}.wav", name)
        elif missing:
            piper = [sys.executable, "-m", "piper", "--model", _model(voice), "--output-dir", folder]
            lines = "".join(f"{text.rstrip('.?')}.\n" for text in missing)
            _run(*piper, "--noise-scale", "0", "--noise-w-scale", "0", lines=lines)
        for text, made in zip(missing, sorted(Path(folder).iterdir()), strict=True):
            write(_path(voice, text), np.pad(_read(made), RATE // 4))
    return [_path(voice, text) for text in sentences]


def unfinished(voice: str, text: str) -> Path:
    """The beginning of a sentence, in a voice of Kokoro's."""
    path = _path(voice, f"{text}, and more")
    if not path.exists():
        name, _, language = voice.removeprefix("kokoro-").partition("-")
        write(path, np.pad(kokoro.say_unfinished(name, text, language), RATE // 4))
    return path


def _model(voice: str) -> str:
    model = CACHE / "voices" / f"{voice}.onnx"
    for file in (model, model.with_suffix(".onnx.json")):
        if not file.exists():
            url = f"{VOICES_URL}/{voice[:2]}/{voice.replace('-', '/')}/{file.name}"
            _run("curl", "--fail", "--location", "--max-time", "900", "--output", f"{file}.part", url)
            Path(f"{file}.part").rename(file)
    return str(model)


def _path(kind: str, name: str) -> Path:
    return CACHE / "clips" / kind / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.wav"


def _read(path: Path) -> Sound:
    with wave.open(str(path)) as file:
        frames = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, file.getnchannels())
        length = len(frames) * RATE // file.getframerate()
    return np.asarray(np.fft.irfft(np.fft.rfft(frames.mean(axis=1) / 32768), length) * (length / len(frames)))


def write(path: Path, sound: Sound) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(f"{path}.part", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound / max(1, np.abs(sound).max()) * 32767).astype("<i2").tobytes())
    Path(f"{path}.part").rename(path)


def _run(*command: str, lines: str = "") -> None:
    subprocess.run(command, input=lines, text=True, check=True, capture_output=True, timeout=3600)
