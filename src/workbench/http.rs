//! The socket, the guards, and the threads that requests run on.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::sync::Semaphore;

use super::api::Workbench;
use super::{Given, assets};
use crate::base::{Budget, Error, Result, limits};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub(crate) struct Server(TcpListener);

struct Shared {
    workbench: Workbench,
    turns: Arc<Semaphore>,
}

impl Shared {
    fn new(given: Option<Given>) -> Arc<Self> {
        let turns = Arc::new(Semaphore::new(limits::REQUESTS));
        Arc::new(Self { workbench: Workbench::new(given), turns })
    }
}

impl Server {
    pub(crate) const USUAL_PORT: u16 = 8270;

    /// Without a port, it takes the usual one or the next that is free.
    pub(crate) fn bind(wanted: Option<u16>) -> Result<Self> {
        let mut port = wanted.unwrap_or(Self::USUAL_PORT);
        loop {
            match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
                Ok(listener) => return Ok(Self(listener)),
                Err(cause)
                    if cause.kind() == ErrorKind::AddrInUse
                        && wanted.is_none()
                        && port < u16::MAX =>
                {
                    port += 1
                }
                Err(cause) => return Err(Error::io(format!("listen on port {port}"), &cause)),
            }
        }
    }

    pub(crate) fn address(&self) -> Result<SocketAddr> {
        self.0.local_addr().map_err(|cause| Error::io("find the port", &cause))
    }

    /// Serves until the process ends.
    pub(crate) fn run(self, given: Option<Given>) -> Result<()> {
        let shared = Shared::new(given);
        let serve = async {
            self.0.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.0)?;
            axum::serve(listener, Router::new().fallback(handle).with_state(shared)).await
        };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(limits::STACK_BYTES)
            // The spare ones turn jobs away, and stop them.
            .max_blocking_threads(limits::REQUESTS + 2 * limits::JOBS)
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|cause| Error::io("serve the workbench", &cause))
    }
}

async fn handle(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let mut response = respond(shared, request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn respond(shared: Arc<Shared>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    if let Err(why) = check_sender(&head.headers) {
        return refusal(StatusCode::FORBIDDEN, why);
    }
    match (head.uri.path().strip_prefix("/api/"), assets::find(head.uri.path())) {
        (Some(_), _) if head.method != Method::POST => {
            refusal(StatusCode::METHOD_NOT_ALLOWED, "this route takes a POST")
        }
        (Some(_), _) if !is_json(&head.headers) => {
            refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the content type must be application/json")
        }
        (Some(route), _) => call(shared, route.to_owned(), body).await,
        (None, None) => refusal(StatusCode::NOT_FOUND, "there is no such file"),
        (None, Some((kind, text))) if matches!(head.method, Method::GET | Method::HEAD) => {
            ([(header::CONTENT_TYPE, kind)], text).into_response()
        }
        (None, Some(_)) => refusal(StatusCode::METHOD_NOT_ALLOWED, "a file takes a GET"),
    }
}

/// The host keeps out a site whose name has been pointed at this machine, and the origin any other.
fn check_sender(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    if !["127.0.0.1", "localhost", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name)) {
        return Err("the workbench answers only as 127.0.0.1, localhost or [::1]");
    }
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err("the workbench answers only its own page");
    }
    Ok(())
}

/// Another site cannot send this type without asking first.
fn is_json(headers: &HeaderMap) -> bool {
    let kind =
        headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()?.split(';').next());
    kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("application/json"))
}

/// A request's future is dropped with its connection, and this then stops its work.
struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn call(shared: Arc<Shared>, route: String, body: Body) -> Response {
    let most = limits::REQUEST_BYTES;
    let fits = body.size_hint().lower() <= most as u64;
    let Some(body) = (if fits { to_bytes(body, most).await.ok() } else { None }) else {
        let message = limits::too_many("bytes in a request", most as u64);
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, &message);
    };
    // Jobs have a limit of their own, and must not hold up the other routes.
    let turn = match route.as_str() {
        "solve" | "count" | "stop" | "progress" => None,
        _ => shared.turns.clone().acquire_owned().await.ok(),
    };
    let budget = Budget::unlimited();
    let _guard = CancelOnDrop(budget.clone());
    let work = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let (status, answer) = shared.workbench.answer(&route, &body, &budget);
        reply(StatusCode::from_u16(status).unwrap_or_default(), answer.to_string())
    });
    work.await.unwrap_or_else(|panic| {
        refusal(StatusCode::INTERNAL_SERVER_ERROR, &Error::internal(panic).to_string())
    })
}

fn reply(status: StatusCode, json: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}

fn refusal(status: StatusCode, message: &str) -> Response {
    reply(status, json!({"errors": [{"message": message}]}).to_string())
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn a_ninth_request_waits_for_a_turn_and_a_stop_does_not() {
        let shared = Shared::new(None);
        let ask = |route: &str| call(shared.clone(), route.into(), Body::from(r#"{"job": ""}"#));
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let mut eight: Vec<_> = (0..8).map(|_| shared.turns.try_acquire().unwrap()).collect();
            assert_eq!(ask("stop").await.status(), StatusCode::OK);
            let mut ninth = pin!(ask("start"));
            assert!(ninth.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
            eight.pop();
            // The freed turn has gone straight to the request that was waiting.
            assert_eq!(shared.turns.available_permits(), 0);
            assert_eq!(ninth.await.status(), StatusCode::OK);
            assert_eq!(shared.turns.available_permits(), 1);
        });
    }
}
