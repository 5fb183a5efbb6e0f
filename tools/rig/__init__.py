"""What the benchmarks share: the programs and servers that they start, sound, and a view of the demo home."""
