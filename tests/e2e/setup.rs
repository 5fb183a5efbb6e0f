//! `setup`, at a terminal and from flags, and the commands that need no settings.
