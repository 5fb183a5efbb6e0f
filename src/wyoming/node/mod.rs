//! A node is this binary as another room's microphone and speaker. Both ends of its connection are here:
//! `client` runs on the node, and `route` and `server` on the bridge.

mod client;
mod events;
mod probe;
mod remote_apps;
mod route;
mod server;
#[cfg(test)]
mod tests;

pub(crate) use client::Node;
pub(crate) use route::NodeRoute;

/// Where a node dials the bridge's HTTP server.
const NODE_PATH: &str = "/api/v1/node";
