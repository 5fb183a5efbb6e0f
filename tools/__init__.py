"""What developers run beside the bridge: the demo home, the benchmarks, and the rig that they share."""
