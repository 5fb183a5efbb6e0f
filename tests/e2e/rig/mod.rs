//! What the tests share. Every wait has a deadline, and everything started is stopped.

mod audio;
mod bridge;
mod client;
mod device;
mod home;
mod pipeline;
mod process;
mod proxy;
mod server;
mod supervisor;
mod terminal;
mod turn;

use std::{
    net::TcpListener,
    path::Path,
    process::Command,
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering},
    },
    time::{Duration, Instant},
};

pub use audio::{SoundCard, StereoMicrophone, WAKE_WORD, audible, speech, together, wav};
pub use bridge::{Bridge, models_dir};
pub use client::{Client, Reply};
pub use device::Device;
pub use home::{Home, over_both_transports};
pub use pipeline::Pipeline;
pub use process::Process;
pub use proxy::Proxy;
pub use server::Server;
pub use supervisor::Supervisor;
pub use terminal::Terminal;
use tokio::runtime::Runtime;
pub use turn::Turn;

/// Long enough for a busy machine. No test passes or fails by how fast something is.
const DEADLINE: Duration = Duration::from_secs(90);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

static HTTP: LazyLock<reqwest::Client> = LazyLock::new(|| {
    let _ = crypto().install_default();
    reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).timeout(DEADLINE).build().unwrap()
});

#[expect(deprecated, reason = "ring has no post-quantum exchange, but it is what the bridge is built with")]
fn crypto() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// For a test that speaks of "tomorrow" in a home that is on UTC.
pub fn keep_clear_of_midnight() {
    wait_until("midnight is over a minute away", || jiff::Timestamp::now().as_second() % 86_400 < 86_400 - 60);
}

pub fn script(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name))
}

/// An address on loopback at which nothing listens.
pub fn free_address() -> String {
    format!("127.0.0.1:{}", free_ports(1))
}

/// The first of so many in a row. They are below the ports that the system hands out, so they stay free.
pub fn free_ports(count: u16) -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| fastrand::u16(10_000..28_000).into());
    let are_free = |&first: &u16| (first..first + count).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok());
    std::iter::repeat_with(|| NEXT.fetch_add(count, Ordering::Relaxed)).find(are_free).unwrap()
}

/// The status of a GET, or `None` if nothing answers.
pub fn status_of(url: &str) -> Option<u16> {
    RUNTIME.block_on(async { HTTP.get(url).send().await }).ok().map(|reply| reply.status().as_u16())
}

#[track_caller]
fn assert_mentions(text: &str, words: &str) {
    assert!(text.to_lowercase().contains(&words.to_lowercase()), "expected {words:?} in: {text}");
}
