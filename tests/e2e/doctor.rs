//! `doctor`, as a script meets it and as a person at a terminal does.
