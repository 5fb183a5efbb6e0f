//! The binary on a pseudo-terminal, made by util-linux's `script`, answered as a person would.

pub struct Terminal;
