// Runs on the browser's audio thread, and hands each block of the microphone's samples to the page.

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    /** @param {Float32Array[][]} inputs */
    process([[samples]]) {
      if (samples) this.port.postMessage(samples);
      return true;
    }
  },
);
