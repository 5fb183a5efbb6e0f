//! Words to what a sentence asks for: its mood, its operations, and descriptions of their targets.

pub(super) mod announce;
pub(super) mod applications;
pub(super) mod choice;
pub(super) mod clause;
pub(super) mod command;
pub(super) mod conditional;
pub(super) mod control;
pub(super) mod description;
pub(super) mod follow_up;
pub(super) mod lists;
pub(super) mod media;
pub(super) mod own_volume;
pub(super) mod question;
pub(super) mod remark;
pub(super) mod segment;
pub(super) mod sentence;
pub(super) mod spelling;
pub(super) mod tag;
pub(super) mod time;
pub(super) mod timers;
pub(super) mod topics;
