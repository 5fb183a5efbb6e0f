//! A web server on loopback, to stand in for one on the internet.

use axum::Router;
use tokio::{net::TcpListener, task::JoinHandle};

use super::RUNTIME;

pub struct Server {
    pub url: String,
    task: JoinHandle<()>,
}

impl Server {
    pub fn start(routes: Router) -> Self {
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        Self { url, task: RUNTIME.spawn(async { axum::serve(listener, routes).await.unwrap() }) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}
