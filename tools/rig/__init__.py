"""What the benchmarks share: the programs that they start, sound, HTTP and their figures."""
