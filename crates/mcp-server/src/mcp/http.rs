//! MCP's Streamable HTTP, at `/mcp`.

use std::convert::Infallible;
use std::io;
use std::net::ToSocketAddrs;
use std::sync::Arc;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::listing::Listing;
use super::server::Server;
use super::transport::MAX_MESSAGE_BYTES;
use crate::session::Session;

/// Where it listens unless it is told otherwise.
pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:7373";

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

struct Endpoint {
    service: StreamableHttpService<Server, LocalSessionManager>,
    token: Option<String>,
}

/// Serves at an `address` until the process ends. `announce` is given the URL once it is open.
pub(super) async fn serve(
    session: Session,
    address: &str,
    announce: impl FnOnce(&str),
) -> io::Result<()> {
    let invalid = |message: String| io::Error::new(io::ErrorKind::InvalidInput, message);
    let resolved = address.to_socket_addrs().ok().and_then(|mut all| all.next());
    let resolved = resolved.ok_or_else(|| {
        invalid(format!("`{address}` is no HOST:PORT, such as {DEFAULT_ADDRESS}"))
    })?;
    let token = std::env::var("STYLESCOPE_TOKEN").ok().filter(|token| !token.is_empty());
    if !resolved.ip().is_loopback() && token.is_none() {
        return Err(invalid(format!(
            "other machines can reach `{address}`, so it needs a bearer token. Set STYLESCOPE_TOKEN"
        )));
    }

    let named = address.rsplit_once(':').map_or(address, |(host, _)| host);
    let origins = LOOPBACK
        .iter()
        .flat_map(|host| ["http", "https"].map(|scheme| format!("{scheme}://{host}:*")));
    let config = StreamableHttpServerConfig::default()
        .with_allowed_origins(origins)
        .with_max_request_body_bytes(MAX_MESSAGE_BYTES);
    // On every interface it has names that it cannot know. The token then keeps a rebound name out.
    let config = if resolved.ip().is_unspecified() {
        config.disable_allowed_hosts()
    } else {
        config.with_allowed_hosts(LOOPBACK.into_iter().chain([named]))
    };
    let (session, listing) = (Arc::new(session), Arc::<Listing>::default());
    let server = move || Ok(Server { session: session.clone(), listing: listing.clone() });
    let endpoint = Arc::new(Endpoint {
        service: StreamableHttpService::new(server, Arc::default(), config),
        token,
    });

    let listener = TcpListener::bind(resolved).await?;
    announce(&format!("http://{}/mcp", listener.local_addr()?));
    loop {
        // A connection that fails is its client's loss alone.
        let Ok((stream, _)) = listener.accept().await else { continue };
        let endpoint = endpoint.clone();
        tokio::spawn(async move {
            let answer =
                service_fn(|request| async { Ok::<_, Infallible>(endpoint.answer(request).await) });
            _ = http1::Builder::new()
                .timer(TokioTimer::new())
                .serve_connection(TokioIo::new(stream), answer)
                .await;
        });
    }
}

impl Endpoint {
    async fn answer(&self, request: Request<Incoming>) -> Response<BoxBody<Bytes, Infallible>> {
        let refusal = |status, message: &'static str| {
            let mut response = Response::new(Full::from(message).boxed());
            *response.status_mut() = status;
            response
        };
        let given =
            request.headers().get(AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        let has = |token: &String| {
            given.is_some_and(|(scheme, given)| {
                scheme.eq_ignore_ascii_case("bearer")
                    && given.as_bytes().ct_eq(token.as_bytes()).into()
            })
        };
        if !self.token.as_ref().is_none_or(has) {
            let mut response = refusal(
                StatusCode::UNAUTHORIZED,
                "Send the server's STYLESCOPE_TOKEN as `Authorization: Bearer TOKEN`.",
            );
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return response;
        }
        if request.uri().path() != "/mcp" {
            return refusal(StatusCode::NOT_FOUND, "MCP is at /mcp.");
        }
        self.service.handle(request).await
    }
}
