//! Questions for a person, one line each, so that they work over a serial console too.
//! Ask only where `is_attended`: a script must never be left waiting.
