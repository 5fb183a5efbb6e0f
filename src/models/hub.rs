//! Downloads pinned files from Hugging Face, or from the mirror that `HF_ENDPOINT` names.
//! It never hands on a byte that the catalogue's checksum does not cover.

use std::fs::File;
use std::io::{Seek, Write};
use std::time::{Duration, Instant};

use reqwest::{Client, StatusCode, header::RANGE};
use sha2::{Digest, Sha256};

use super::catalogue::{Pinned, hex};
use super::folder::Folder;
use super::progress::Progress;
use crate::error::{Error, Result, root_cause};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How many attempts in a row may bring nothing: few where there may be no network at all, and some two minutes' worth
/// once there is something to lose.
const ATTEMPTS_TO_BEGIN: u32 = 3;
const ATTEMPTS_TO_GO_ON: u32 = 10;
const CONNECT_DEADLINE: Duration = Duration::from_secs(15);
const STALL_DEADLINE: Duration = Duration::from_secs(60);
const WHOLE_DEADLINE: Duration = Duration::from_secs(4 * 3600);

#[derive(Debug, Clone)]
pub(super) struct Hub {
    endpoint: String,
}

impl Hub {
    pub(super) fn from_environment() -> Self {
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.trim().is_empty());
        Self::at(endpoint.as_deref().unwrap_or("https://huggingface.co"))
    }

    pub(super) fn at(endpoint: &str) -> Self {
        Self { endpoint: endpoint.trim().trim_end_matches('/').to_owned() }
    }

    /// Returns the file as a scratch file of `folder`, rewound.
    pub(super) fn download(&self, repository: &str, pinned: &Pinned, folder: &Folder) -> Result<File> {
        let url = format!("{}/{repository}/resolve/main/{}", self.endpoint, pinned.path);
        let url = url::Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| {
            Error::usage("HF_ENDPOINT is not a web address", "set it like https://huggingface.co, or unset it")
        })?;
        let progress = Progress::new(&pinned.path, pinned.bytes);
        let download =
            Download { url, pinned, folder, progress, file: folder.scratch()?, digest: Sha256::new(), received: 0 };
        // A runtime of its own, on a thread of its own, lets any thread call this.
        std::thread::scope(|scope| scope.spawn(|| download.run_to_end()).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Download<'a> {
    url: url::Url,
    pinned: &'a Pinned,
    folder: &'a Folder,
    progress: Progress,
    file: File,
    digest: Sha256,
    received: u64,
}

/// A download is given up only when it has stopped getting further.
#[derive(Default)]
struct Patience {
    furthest: u64,
    /// In a row.
    failures: u32,
}

impl Patience {
    /// After an attempt that broke off with this much received. `None` is the end.
    fn pause(&mut self, received: u64) -> Option<Duration> {
        if received > self.furthest {
            *self = Self { furthest: received, failures: 0 };
            return Some(FIRST_PAUSE / 10);
        }
        self.failures += 1;
        let most = if self.furthest > 0 { ATTEMPTS_TO_GO_ON } else { ATTEMPTS_TO_BEGIN };
        (self.failures < most).then(|| (FIRST_PAUSE * (1 << (self.failures - 1))).min(LONGEST_PAUSE))
    }
}

enum Failure {
    /// The network's or the server's trouble, which may pass.
    Passing(String),
    Final(Error),
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Passing(root_cause(&error.without_url()))
    }
}

impl Download<'_> {
    fn run_to_end(mut self) -> Result<File> {
        // Tests do not pass through `main`, which installs the provider that reqwest needs.
        #[cfg(test)]
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|cause| self.unreachable(&cause.to_string()))?.block_on(self.retry())?;
        if hex(&std::mem::take(&mut self.digest).finalize()) != self.pinned.sha256 {
            return Err(self.not_as_pinned());
        }
        self.file.rewind().map_err(|cause| self.folder.error(&cause))?;
        Ok(self.file)
    }

    async fn retry(&mut self) -> Result<()> {
        let (mut patience, began) = (Patience::default(), Instant::now());
        loop {
            let cause = match self.attempt().await {
                Ok(()) => return Ok(()),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(cause)) => cause,
            };
            match patience.pause(self.received).filter(|_| began.elapsed() < WHOLE_DEADLINE) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(self.unreachable(&cause)),
            }
        }
    }

    /// Carries on from where the last attempt broke off, if the server can.
    async fn attempt(&mut self) -> std::result::Result<(), Failure> {
        let client = Client::builder().connect_timeout(CONNECT_DEADLINE).read_timeout(STALL_DEADLINE).build()?;
        let mut request = client.get(self.url.clone()).timeout(WHOLE_DEADLINE);
        if self.received > 0 {
            request = request.header(RANGE, format!("bytes={}-", self.received));
        }
        let mut response = request.send().await?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::OK => self.start_over().map_err(Failure::Final)?,
            status if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                return Err(Failure::Passing(format!("it answered {status}")));
            }
            status => return Err(Failure::Final(self.unreachable(&format!("it answered {status}")))),
        }
        while let Some(chunk) = response.chunk().await? {
            self.append(&chunk).map_err(Failure::Final)?;
        }
        Ok(())
    }

    fn start_over(&mut self) -> Result<()> {
        self.received = 0;
        self.digest = Sha256::new();
        self.file.set_len(0).and_then(|()| self.file.rewind()).map_err(|cause| self.folder.error(&cause))
    }

    fn append(&mut self, chunk: &[u8]) -> Result<()> {
        self.received += chunk.len() as u64;
        if self.received > self.pinned.bytes {
            return Err(self.not_as_pinned());
        }
        self.digest.update(chunk);
        self.progress.set(self.received);
        self.file.write_all(chunk).map_err(|cause| self.folder.error(&cause))
    }

    fn unreachable(&self, cause: &str) -> Error {
        let help = if cause.contains("certificate") {
            "check the clock, and that the system trusts the server (install ca-certificates, or set SSL_CERT_FILE)"
        } else {
            "check the network and HF_ENDPOINT, then run `voice-bridge models pull`; \
             offline, copy another machine's models folder"
        };
        Error::new(format!("cannot download {}: {cause}", self.shown_url()), help)
    }

    fn not_as_pinned(&self) -> Error {
        Error::new(
            format!("{} does not match its pinned checksum, so it was not kept", self.shown_url()),
            "run `voice-bridge models pull` again; if it persists, a proxy or HF_ENDPOINT is serving another file",
        )
    }

    /// Without the password that a mirror's address may hold.
    fn shown_url(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_is_waited_out_once_something_has_come() {
        let seconds = |received| {
            let mut patience = Patience::default();
            std::iter::from_fn(|| patience.pause(received)).sum::<Duration>().as_secs()
        };
        assert_eq!([0, 1].map(seconds), [1, 121]);
    }
}
