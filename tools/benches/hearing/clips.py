"""Synthetic speech and noise, made the same way every time and kept in the user's cache."""

import hashlib
import subprocess
import sys
import tempfile
import wave
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tools.benches.hearing import kokoro
from tools.host import CACHE

VOICES_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/main"
RATE = 16_000

Sound = NDArray[np.float64]


def spoken(voice: str, sentences: list[str]) -> list[Path]:
    """A voice is Piper's, or `kokoro-`, `espeak-`, `flite-` or `festival-` and one of that program's.

    One of Kokoro's may be followed by a language that is not its own, as in `kokoro-if_sara-en-us`.
    """
    missing = [text for text in dict.fromkeys(sentences) if not _path(voice, text).exists()]
    with tempfile.TemporaryDirectory() as folder:
        program, _, name = voice.partition("-")
        if program == "kokoro":
            name, _, language = name.partition("-")
            for at, text in enumerate(missing):
                write(Path(f"{folder}/{at:04}.wav"), kokoro.say(name, f"{text.rstrip('.')}.", language))
        elif program in ("espeak", "flite", "festival"):
            for at, text in enumerate(missing):
                _say(program, name, text, f"{folder}/{at:04}.wav")
        elif missing:
            piper = [sys.executable, "-m", "piper", "--model", _model(voice), "--output-dir", folder]
            lines = "".join(f"{text.rstrip('.?')}.\n" for text in missing)
            _run(*piper, "--noise-scale", "0", "--noise-w-scale", "0", lines=lines)
        for text, made in zip(missing, sorted(Path(folder).iterdir()), strict=True):
            write(_path(voice, text), np.pad(_read(made), RATE // 4))
    return [_path(voice, text) for text in sentences]


def in_noise(clip: Path) -> Path:
    """With white or pink noise 10 dB under the clip's mean power."""
    name = f"{clip.parent.name}/{clip.name}"
    path = _path("noisy", name)
    if not path.exists():
        sound, seed = _read(clip), zlib.crc32(name.encode())
        write(path, sound + _noise(len(sound), seed, slope=seed % 2) * sound.std() / 10**0.5)
    return path


def no_speech(seed: int) -> Path:
    """Silence, hiss, rumble, music, coughs or knocks."""
    random = np.random.default_rng(seed)
    time = np.arange(int(RATE * random.uniform(1, 6))) / RATE
    notes = 220 * 2 ** (random.integers(0, 24, 32)[(time * 4).astype(int)] / 12)
    sounds = [
        _noise(len(time), seed, 0) * 0.001,
        _noise(len(time), seed, 0),
        _noise(len(time), seed, 2),
        sum(np.sin(2 * np.pi * notes * time * n) / n for n in range(1, 6)) * np.exp(-6 * (time % 0.25)),
        _noise(len(time), seed, 1) * (1.5 + np.sin(2 * np.pi * 180 * time)) * np.exp(-12 * (time % 0.7)),
        _noise(len(time), seed, 2) * np.exp(-50 * (time % 0.3)),
    ]
    path = _path("no-speech", str(seed))
    write(path, sounds[seed % len(sounds)] * 0.1)
    return path


def _say(program: str, voice: str, text: str, file: str) -> None:
    commands = {
        "espeak": ["espeak-ng", "-v", voice, "-s", "150", "-w", file],
        "flite": ["flite", "-voice", voice, "-t", text, "-o", file],
        "festival": ["text2wave", "-eval", f"(voice_{voice})", "-o", file],
    }
    _run(*commands[program], lines=text)


def _noise(length: int, seed: int, slope: int) -> Sound:
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(length))
    hertz = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 50)
    noise: Sound = np.fft.irfft(spectrum / hertz ** (slope / 2), length)
    return noise / float(noise.std())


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
