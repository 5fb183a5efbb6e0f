"""Whisper's kernels beside other implementations of the same network."""
