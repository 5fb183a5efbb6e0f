//! Rooms on other machines, over the Wyoming protocol: our own nodes, which dial the bridge, and satellites, which it
//! dials. Whatever one of them sends may end its own connection, and must never disturb another room.

mod dialect;
mod door;
mod host;
mod link;
mod node;
mod node_room;
mod pcm;
mod satellite;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use door::Door;
pub(crate) use host::Host;
pub(crate) use node::Node;
pub(crate) use settings::{NodeSettings, Satellite};

/// Where a node dials the bridge's HTTP server.
const NODE_PATH: &str = "/api/v1/node";
