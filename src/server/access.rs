//! Who may use the API. `Access::admit` is the one place that decides; no handler looks at credentials.

use std::net::{IpAddr, SocketAddr};

use axum::{
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{
    connections::Standing,
    problem::{Answer, Problem},
};

/// Each is set unless the route set its own.
const PROTECTIONS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

#[derive(Clone)]
pub(super) struct Access {
    /// Digests are compared, so that not even the token's length shows in the time taken. With none, nobody gets in.
    digest: Option<[u8; 32]>,
    /// In an app, the Supervisor, whose ingress has signed the user in already.
    ingress: Option<IpAddr>,
}

impl Access {
    pub(super) fn new(token: Option<&SecretString>, ingress: Option<IpAddr>) -> Self {
        Self { digest: token.map(|token| Sha256::digest(token.expose_secret()).into()), ingress }
    }

    pub(super) fn admit(&self, request: &Request) -> Answer<()> {
        if !self.is_ingress(request) {
            self.check_token(request.headers())?;
        }
        if is_cross_site(request.headers()) {
            let what = "another site's page may not use this API";
            return Err(Problem::new(StatusCode::FORBIDDEN, what, "use the console, or a program that is no browser"));
        }
        request.extensions().get::<Standing>().into_iter().for_each(Standing::trust);
        Ok(())
    }

    /// By the connection alone, since anyone can send the headers that ingress adds.
    fn is_ingress(&self, request: &Request) -> bool {
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
        peer.is_some_and(|peer| Some(peer.ip().to_canonical()) == self.ingress)
    }

    fn check_token(&self, headers: &HeaderMap) -> Answer<()> {
        let refuse = |what| {
            let help = "send `Authorization: Bearer TOKEN`; `voice-bridge token` prints the token";
            Problem::new(StatusCode::UNAUTHORIZED, what, help)
        };
        let offered = Sha256::digest(bearer(headers).ok_or_else(|| refuse("this needs the API token"))?);
        if !self.digest.is_some_and(|digest| digest[..].ct_eq(&offered[..]).into()) {
            return Err(refuse("that is not the API token"));
        }
        Ok(())
    }
}

pub(super) async fn require(State(access): State<Access>, request: Request, next: Next) -> Answer<Response> {
    access.admit(&request)?;
    Ok(next.run(request).await)
}

pub(super) async fn protect(mut response: Response) -> Response {
    for (name, value) in PROTECTIONS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.as_bytes().split_at_checked("Bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| token.trim_ascii())
}

/// The browser's own word comes first, because a proxy may have rewritten `Host`. Over plain HTTP it gives none.
fn is_cross_site(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            let own = |(_, host): (&str, &str)| text("host").is_some_and(|own| own.eq_ignore_ascii_case(host));
            !origin.split_once("://").is_some_and(own)
        }
        (None, None) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(token: Option<&str>, headers: &[(&str, &str)], expected: u16) {
        let request = Request::builder().header("host", "pi.local:8080");
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let access = Access::new(token.map(SecretString::from).as_ref(), None);
        let admitted = access.admit(&request.body(Default::default()).unwrap());
        assert_eq!(admitted.map_or_else(|problem| problem.0.as_u16(), |()| 200), expected);
    }

    #[test]
    fn only_the_token_from_no_other_site_is_admitted() {
        let (token, right) = (Some("sesame"), ("authorization", "bearer  sesame"));
        check(token, &[right], 200);
        check(token, &[], 401);
        check(token, &[("authorization", "Bearer sesam")], 401);
        check(token, &[("authorization", "Basic sesame")], 401);
        check(None, &[("authorization", "Bearer ")], 401);
        check(token, &[right, ("origin", "http://pi.local:8080")], 200);
        check(token, &[right, ("origin", "http://pi.local:8123")], 403);
        check(token, &[right, ("origin", "null")], 403);
        check(token, &[right, ("sec-fetch-site", "same-site")], 403);
        check(token, &[right, ("origin", "https://proxy.example"), ("sec-fetch-site", "same-origin")], 200);
    }
}
