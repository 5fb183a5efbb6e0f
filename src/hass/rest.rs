//! Requests to the REST API, and the errors that a person can act on. The token goes to the set address only.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::{RequestBuilder, StatusCode};
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{Client, Fault, Settings, Transport};
use crate::error::{Error, Result, root_cause};

pub(super) const REQUEST_WAIT: Duration = Duration::from_secs(10);
/// The registry of a home with 20,000 entities is 15 MiB.
pub(super) const MAX_BYTES: usize = 64 << 20;

pub(super) struct Rest {
    pub(super) base: String,
    pub(super) token: SecretString,
    pub(super) tls: Arc<ClientConfig>,
    http: reqwest::Client,
    /// Each 401 counts towards a ban of this address, so what needs an admin is tried only until one is refused.
    may_be_admin: AtomicBool,
}

impl Rest {
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let base = settings.url.as_ref().ok_or_else(|| {
            Error::usage(
                "Home Assistant's address is not set",
                "set HA_URL, for example to http://homeassistant.local:8123",
            )
        })?;
        let token = token(settings)?;
        let tls = tls(settings.ca_file.as_deref())?;
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.clone())
            .connect_timeout(Duration::from_secs(4))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_proxy()
            .build()
            .map_err(|e| {
                Error::new(format!("cannot set up HTTP: {}", root_cause(&e)), "check the system's certificates")
            })?;
        Ok(Self { base: base.0.clone(), token: token.into(), tls: tls.into(), http, may_be_admin: true.into() })
    }

    pub(super) async fn get(&self, path: &str) -> std::result::Result<Value, Fault> {
        parse(&self.download(path, REQUEST_WAIT).await?)
    }

    pub(super) async fn download(&self, path: &str, wait: Duration) -> std::result::Result<Vec<u8>, Fault> {
        self.send(self.http.get(self.url(path)), wait).await
    }

    pub(super) async fn post(&self, path: &str, body: &Value, wait: Duration) -> std::result::Result<Value, Fault> {
        parse(&self.send(self.http.post(self.url(path)).json(body), wait).await?)
    }

    /// Sends a request that needs an admin, unless the token is known not to be one.
    pub(super) async fn as_admin(
        &self,
        request: impl Future<Output = std::result::Result<Value, Fault>>,
    ) -> Option<Value> {
        if !self.may_be_admin() {
            return None;
        }
        request.await.inspect_err(|fault| self.set_admin(*fault != Fault::Unauthorized)).ok()
    }

    pub(super) fn may_be_admin(&self) -> bool {
        self.may_be_admin.load(Ordering::Relaxed)
    }

    pub(super) fn set_admin(&self, admin: bool) {
        self.may_be_admin.store(admin, Ordering::Relaxed);
    }

    fn url(&self, path: &str) -> String {
        format!("{}/{}", self.base, path.trim_start_matches('/'))
    }

    async fn send(&self, request: RequestBuilder, wait: Duration) -> std::result::Result<Vec<u8>, Fault> {
        let lost = |e: reqwest::Error| if e.is_connect() { Fault::NotSent(root_cause(&e)) } else { Fault::NoAnswer };
        let mut response = request.bearer_auth(self.token.expose_secret()).timeout(wait).send().await.map_err(lost)?;
        match response.status() {
            StatusCode::UNAUTHORIZED => return Err(Fault::Unauthorized),
            // A proxy gave up waiting, and cannot know what became of the request.
            StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT => return Err(Fault::NoAnswer),
            status if !status.is_success() => return Err(Fault::Rejected(format!("status {status}"))),
            _ => {}
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(lost)? {
            if body.len() + chunk.len() > MAX_BYTES {
                return Err(Fault::Rejected("a reply of more than 64 MB".into()));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        const CHECK: &str = "check that it is running, and that HA_URL is the address at which your browser opens it";
        let base = &self.base;
        match fault {
            Fault::Unauthorized => Error::new(format!("Home Assistant at {base} refused the token"), TOKEN_HELP),
            Fault::NotSent(cause) if cause.contains("certificate") => Error::new(
                format!("the certificate of {base} is not trusted: {cause}"),
                "use the name that it was issued for, and set home_assistant.ca_file if your own authority signed it",
            ),
            Fault::NotSent(cause) if cause.contains("corrupt message") => {
                Error::new(format!("{base} does not speak HTTPS"), "start HA_URL with http:// instead")
            }
            Fault::NotSent(cause) => Error::new(format!("cannot reach Home Assistant at {base}: {cause}"), CHECK),
            Fault::Rejected(how) if how.contains("403") => Error::new(
                format!("Home Assistant at {base} forbids this address"),
                "remove it from ip_bans.yaml, or allow it in the proxy",
            ),
            Fault::Rejected(how) => Error::new(format!("{base} does not answer as Home Assistant does: {how}"), CHECK),
            Fault::NoAnswer => Error::new(format!("Home Assistant at {base} did not answer"), CHECK),
        }
    }
}

impl Settings {
    /// The address as it is used, if Home Assistant answers there. The token is not sent, so no ban is risked.
    pub(crate) async fn reach(&self) -> Result<String> {
        let (url, ca_file) = (self.url.clone(), self.ca_file.clone());
        let rest = Rest::new(&Settings { url, ca_file, token: Some("none".into()), ..Settings::default() })?;
        // The login page's own request, which anyone may make.
        match rest.get("/auth/providers").await {
            Ok(answer) if answer["providers"].is_array() => Ok(rest.base),
            Ok(_) | Err(Fault::Unauthorized) => Err(rest.explain(Fault::Rejected("it offers no way to log in".into()))),
            Err(fault) => Err(rest.explain(fault)),
        }
    }

    pub(crate) fn check_token(&self) -> Result<()> {
        token(self).map(drop)
    }
}

impl Client {
    pub(crate) fn address(&self) -> &str {
        &self.0.rest.base
    }

    /// `None` over REST, where finding out would cost a refusal.
    pub(crate) fn is_admin(&self) -> Option<bool> {
        self.socket().map(|_| self.0.rest.may_be_admin())
    }

    /// Whether REST is used only because WebSocket failed.
    pub(crate) fn has_fallen_back(&self) -> bool {
        self.socket().is_none() && self.0.transport == Transport::Auto
    }
}

const TOKEN_HELP: &str = "create one under Profile > Security > Long-lived access tokens, then set HA_TOKEN";

pub(super) fn token(settings: &Settings) -> Result<&str> {
    let token = settings.token.as_ref().ok_or_else(|| Error::usage("Home Assistant's token is not set", TOKEN_HELP))?;
    let token = token.expose_secret().trim_start_matches("Bearer ");
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::usage("Home Assistant's token has spaces or other stray characters in it", TOKEN_HELP));
    }
    Ok(token)
}

fn parse(body: &[u8]) -> std::result::Result<Value, Fault> {
    serde_json::from_slice(body).map_err(|_| Fault::Rejected("its reply is not JSON".into()))
}

fn tls(ca_file: Option<&Path>) -> Result<ClientConfig> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if let Some(path) = ca_file {
        let bytes = crate::files::read(path, 1 << 20).map_err(Error::into_usage)?;
        let text = crate::files::decode(&bytes);
        let pem = CertificateDer::pem_slice_iter(text.as_bytes());
        let (added, _) = roots.add_parsable_certificates(pem.flatten().chain([CertificateDer::from(bytes.clone())]));
        if added == 0 {
            let what = format!("{} holds no certificate", path.display());
            return Err(Error::usage(
                what,
                "set home_assistant.ca_file to your authority's certificate, in PEM or DER",
            ));
        }
    }
    let provider = rustls::crypto::CryptoProvider::get_default().cloned();
    let builder = provider
        .and_then(|provider| ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().ok());
    let builder = builder.ok_or_else(|| Error::new("TLS is not set up in this build", "report this as a bug"))?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}
