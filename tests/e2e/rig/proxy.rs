//! Reverse proxies in front of the test Home Assistant, as people really have them.

use std::{io, path::Path, process::Command, sync::Arc};

use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tempfile::TempDir;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
};
use tokio_rustls::TlsAcceptor;

use super::{Home, Process, RUNTIME, crypto};

const REFUSAL: &[u8] = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

pub struct Proxy {
    pub url: String,
    certificates: TempDir,
    task: JoinHandle<()>,
}

impl Proxy {
    pub fn without_websocket(home: &Home) -> Self {
        Self::start(home, false, false)
    }

    pub fn with_private_ca(home: &Home) -> Self {
        Self::start(home, true, true)
    }

    pub fn ca_file(&self) -> String {
        self.certificates.path().join("ca.pem").display().to_string()
    }

    fn start(home: &Home, tls: bool, websocket: bool) -> Self {
        let certificates = tempfile::tempdir().unwrap();
        let acceptor = tls.then(|| acceptor(certificates.path()));
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("{}://{}", if tls { "https" } else { "http" }, listener.local_addr().unwrap());
        let upstream = home.url().replace("http://", "");
        let task = RUNTIME.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (acceptor, upstream) = (acceptor.clone(), upstream.clone());
                tokio::spawn(async move {
                    match acceptor {
                        Some(acceptor) => relay(acceptor.accept(client).await?, &upstream, websocket).await,
                        None => relay(client, &upstream, websocket).await,
                    }
                });
            }
        });
        Self { url, certificates, task }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(mut client: impl AsyncRead + AsyncWrite + Unpin, upstream: &str, websocket: bool) -> io::Result<()> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(client.read_u8().await?);
    }
    if !websocket && head.starts_with(b"GET /api/websocket") {
        return client.write_all(REFUSAL).await;
    }
    let mut server = TcpStream::connect(upstream).await?;
    server.write_all(&head).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

fn acceptor(folder: &Path) -> TlsAcceptor {
    let issue = |name: &str, extra: &str| {
        let common = "req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
        let line = format!("{common} -subj /CN={name} -keyout {name}.key -out {name}.pem {extra}");
        Process::run(Command::new("openssl").current_dir(folder).args(line.split_whitespace()));
    };
    issue("ca", "");
    issue("server", "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE");
    let certificate = CertificateDer::from_pem_file(folder.join("server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join("server.key")).unwrap();
    let config = ServerConfig::builder_with_provider(crypto().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    Arc::new(config.with_single_cert(vec![certificate], key).unwrap()).into()
}
