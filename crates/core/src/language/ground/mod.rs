//! What a sentence asks for, in this home: which entities it means, and the calls that do it.

pub(super) mod adjust;
pub(super) mod choice;
pub(super) mod command;
pub(super) mod intent;
pub(super) mod lists;
pub(super) mod measure;
pub(super) mod media;
pub(super) mod operate;
pub(super) mod presence;
pub(super) mod resolve;
pub(super) mod steps;
pub(super) mod sweep;
pub(super) mod targets;
