"""Spoken commands for a long time, while the bridge's servers are killed at random."""
