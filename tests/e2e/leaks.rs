//! Words and secrets go only where their owner sent them, and what was stored is not lost.
