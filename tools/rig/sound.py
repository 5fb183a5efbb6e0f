"""The sounds that are played: recordings, noise and synthetic speech, all mono at 16 kHz."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

from tools.host import CACHE

Samples = NDArray[np.float64]

RATE = 16_000
FRAME = RATE // 100
LEAD_SECONDS = 0.3
# Longer than either side listens, so that neither is helped by the noise stopping.
TAIL_SECONDS = 16
NOISE_DECIBELS = 10


@dataclass
class Take:
    """One command as both sides get it."""

    samples: Samples
    last_of_speech: int
    level: float

    @property
    def seconds_of_speech(self) -> float:
        return self.last_of_speech / RATE


def read(file: Path) -> Samples:
    resampler = av.AudioResampler("dbl", "mono", RATE)
    with av.open(str(file)) as container:
        frames = [*container.decode(audio=0), None]
    return np.concatenate([out.to_ndarray().ravel() for frame in frames for out in resampler.resample(frame)])


def speech_in(samples: Samples) -> slice:
    """From the first to the last 50 ms that stay within 30 dB of the loudest, and well above the quietest."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    levels = frames.std(axis=1)
    floor = min(4 * np.percentile(levels, 5), levels.max() / 10)
    loud = levels > max(levels.max() / 32, floor)
    starts = np.flatnonzero(np.convolve(loud, np.ones(5), "valid") == 5)
    return slice(int(starts[0]) * FRAME, int(starts[-1] + 5) * FRAME)


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE))


def take(samples: Samples, noise_seed: str | None = None) -> Take:
    speech, lead = speech_in(samples), round(LEAD_SECONDS * RATE)
    padded = np.concatenate([silence(LEAD_SECONDS), samples, silence(TAIL_SECONDS)])[speech.start :]
    level = float(samples[speech].std())
    if noise_seed is not None:
        padded = padded + pink_noise(len(padded), noise_seed) * level / 10 ** (NOISE_DECIBELS / 20)
    return Take(padded, lead + speech.stop - speech.start, level)


def pink_noise(length: int, seed: str) -> Samples:
    """From 50 Hz up, since rumble would count as noise and mask nothing."""
    spectrum = np.fft.rfft(np.random.default_rng(zlib.crc32(seed.encode())).normal(size=RATE * 32))
    hertz = np.linspace(0, RATE / 2, len(spectrum))
    noise = np.resize(np.fft.irfft(spectrum * (hertz >= 50) / np.sqrt(hertz + 1)), length)
    return np.asarray(noise / noise.std())


def resample(samples: Samples, rate: int, to: int) -> Samples:
    # Whole seconds, for which the transform is fast.
    seconds = len(samples) // rate + 1
    resampled = np.fft.irfft(np.fft.rfft(samples, seconds * rate), seconds * to) * to / rate
    return resampled[: len(samples) * to // rate]


def pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


class Voice:
    """The voice that scripts/demo-home fetches."""

    def __init__(self) -> None:
        self._piper = PiperVoice.load(CACHE / "voices/en_US-ljspeech-medium.onnx")

    def say(self, text: str, pace: float = 1) -> Samples:
        """With no silence around it. Without its random noise, Piper says it the same way every time."""
        settings = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=pace, volume=0.7)
        spoken = np.concatenate([part.audio_float_array for part in self._piper.synthesize(text, settings)])
        samples = resample(spoken.astype(np.float64), self._piper.config.sample_rate, RATE)
        return samples[speech_in(samples)]
