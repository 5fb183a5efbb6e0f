"""The code of the commands in benches/."""
