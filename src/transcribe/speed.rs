//! How long Whisper takes over a short command on this machine, or on the remote one.
//! It hears only made-up sound.
