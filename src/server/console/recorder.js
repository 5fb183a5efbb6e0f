// Records the microphone as WAV, which loses nothing and is the same in every browser. The microphone is open only
// while it records.

import { Problem } from "./api.js";

const RATE = 16_000;

/** @type {Record<string, [string, string]>} */
const REFUSALS = {
  NotAllowedError: ["this page may not use the microphone", "allow it in the browser's settings for this site"],
  NotFoundError: ["this device has no microphone", "plug one in, or type the command"],
  NotReadableError: ["the microphone cannot be opened", "close any other program that is using it"],
};

/** Why this browser cannot record at all, if it cannot. */
export const obstacle = isSecureContext
  ? null
  : new Problem(
      "speaking needs a secure page",
      "browsers offer the microphone only over HTTPS or on localhost. Typing works here, and so does a room's Listen button",
    );

/**
 * @param {(seconds: number, peak: number) => void} onProgress
 * @returns {Promise<{close: () => void, wav: () => Promise<Blob>}>}
 */
export async function record(onProgress) {
  // Made before the first wait, as Safari starts one only during a gesture.
  const context = new AudioContext();
  /** @type {MediaStream | undefined} */
  let stream;
  /** @type {AudioWorkletNode | undefined} */
  let capture;
  const close = () => {
    if (capture) capture.port.onmessage = null;
    stream?.getTracks().forEach((track) => track.stop());
    if (context.state !== "closed") context.close();
  };
  try {
    await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
    // Filters made for calls cut into the words, and Whisper copes with noise.
    stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false, noiseSuppression: false } });
    capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  } catch (error) {
    close();
    const refusal = error instanceof Error ? REFUSALS[error.name] : undefined;
    throw new Problem(...(refusal ?? [`recording failed: ${error}`, "type the command instead"]));
  }
  /** @type {Float32Array<ArrayBuffer>[]} */
  const blocks = [];
  let length = 0;
  capture.port.onmessage = ({ data }) => {
    blocks.push(data);
    length += data.length;
    onProgress(length / context.sampleRate, Math.max(...data));
  };
  return { close, wav: async () => wav(await resample(blocks, length, context.sampleRate)) };
}

/** @param {Float32Array<ArrayBuffer>[]} blocks @param {number} length @param {number} sampleRate */
async function resample(blocks, length, sampleRate) {
  const buffer = new AudioBuffer({ length, sampleRate });
  let at = 0;
  for (const block of blocks) {
    buffer.copyToChannel(block, 0, at);
    at += block.length;
  }
  const context = new OfflineAudioContext(1, Math.ceil(buffer.duration * RATE), RATE);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

/** @param {Float32Array} samples */
function wav(samples) {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 0x7fff);
  const [u16, u32] = [Uint16Array.of.bind(Uint16Array), Uint32Array.of.bind(Uint32Array)];
  // Uncompressed, one channel; the rate; bytes a second; bytes and bits a sample.
  const format = [u16(1, 1), u32(RATE, RATE * 2), u16(2, 16)];
  const parts = ["RIFF", u32(36 + pcm.byteLength), "WAVEfmt ", u32(16), ...format, "data", u32(pcm.byteLength), pcm];
  return new Blob(parts, { type: "audio/wav" });
}
