//! Speech from other machines, over the Wyoming protocol: our own nodes, which dial the bridge; satellites, which it
//! dials; and Home Assistant's Assist pipelines. Whatever one of them sends may end its own connection, and must never
//! disturb another room.

mod assist;
mod host;
mod link;
mod node;
pub(crate) mod pcm;
pub(crate) mod protocol;
mod refusal_log;
mod reply;
mod satellite;
mod settings;

pub(crate) use assist::{Service, ServiceSettings};
pub(crate) use host::Host;
pub(crate) use node::{Node, NodeRoute};
pub(crate) use refusal_log::RefusalLog;
pub(crate) use settings::{NodeSettings, Satellite};
