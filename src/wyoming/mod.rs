//! Rooms on other machines, over the Wyoming protocol: our own nodes, which dial the bridge, and satellites, which it
//! dials, and Home Assistant's own pipelines. Whatever one of them sends may end its own connection, and must never disturb another room.

mod host;
mod link;
mod node;
mod node_events;
mod node_room;
mod node_route;
mod pcm;
pub(crate) mod protocol;
mod refusals;
mod remote_apps;
mod satellite;
mod service;
mod settings;
mod stt;
#[cfg(test)]
mod tests;
mod transcripts;

pub(crate) use host::Host;
pub(crate) use node::Node;
pub(crate) use node_route::NodeRoute;
pub(crate) use service::{Service, ServiceSettings};
pub(crate) use settings::{NodeSettings, Satellite};

/// Where a node dials the bridge's HTTP server.
const NODE_PATH: &str = "/api/v1/node";
