//! What each path answers.

use std::sync::Arc;
use std::time::Instant;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use leeway::Timestamp;
use leeway::admission::{self, Review};
use tokio::sync::oneshot;

use super::metrics::{self, Metrics};
use super::{Judge, gatekeeper};

/// The API server takes objects of up to 3 MiB, and an update carries two.
const LARGEST_BODY: usize = 8 << 20;

pub struct Routes {
    judge: Judge,
    wants_certificate: bool,
    pub metrics: Metrics,
}

/// The two ways to ask for a verdict.
#[derive(Clone, Copy)]
enum Protocol {
    Webhook,
    Provider,
}

struct Failure(StatusCode, String);

impl Routes {
    pub fn new(judge: Judge, wants_certificate: bool) -> Self {
        Self { judge, wants_certificate, metrics: Metrics::new() }
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>, has_certificate: bool) -> Response<String> {
        let store = self.judge.store.as_deref();
        match request.uri().path() {
            "/validate" => self.verdict(Protocol::Webhook, request, has_certificate).await,
            "/gatekeeper" => self.verdict(Protocol::Provider, request, has_certificate).await,
            "/healthz" => plain(StatusCode::OK, "ok"),
            "/readyz" => match store.map(|store| store.awaited()).unwrap_or_default().as_slice() {
                [] => plain(StatusCode::OK, "ok"),
                awaited => plain(StatusCode::SERVICE_UNAVAILABLE, &format!("waiting for {}", awaited.join(", "))),
            },
            "/metrics" => match self.metrics.text(store) {
                Ok(text) => respond(StatusCode::OK, metrics::CONTENT_TYPE, text),
                Err(error) => plain(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
            },
            _ => plain(StatusCode::NOT_FOUND, "the paths are /validate, /gatekeeper, /healthz, /readyz and /metrics"),
        }
    }

    async fn verdict(
        self: Arc<Self>,
        protocol: Protocol,
        request: Request<Incoming>,
        has_certificate: bool,
    ) -> Response<String> {
        let (start, path, limit) = (Instant::now(), request.uri().path().to_owned(), self.judge.timeout);
        let answer = if self.wants_certificate && !has_certificate {
            Err(Failure(StatusCode::FORBIDDEN, "a client certificate is required".into()))
        } else if request.method() != Method::POST {
            Err(Failure(StatusCode::METHOD_NOT_ALLOWED, "use POST".into()))
        } else {
            let late = |_| Err(Failure(StatusCode::SERVICE_UNAVAILABLE, format!("there was no verdict in {limit:?}")));
            tokio::time::timeout(limit, self.clone().read_and_judge(protocol, request.into_body()))
                .await
                .unwrap_or_else(late)
        };
        let response = match (answer, protocol) {
            (Ok(answer), _) => json(StatusCode::OK, answer),
            (Err(Failure(status, why)), Protocol::Webhook) => plain(status, &why),
            (Err(Failure(status, why)), Protocol::Provider) => json(status, gatekeeper::failure(&why).to_string()),
        };
        self.metrics.request(&path, response.status(), start.elapsed());
        response
    }

    async fn read_and_judge(self: Arc<Self>, protocol: Protocol, body: Incoming) -> Result<String, Failure> {
        let too_large = || Failure(StatusCode::PAYLOAD_TOO_LARGE, format!("the limit is {} MiB", LARGEST_BODY >> 20));
        if body.size_hint().lower() > LARGEST_BODY as u64 {
            return Err(too_large());
        }
        let body = match Limited::new(body, LARGEST_BODY).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => return Err(too_large()),
            Err(error) => return Err(Failure(StatusCode::BAD_REQUEST, error.to_string())),
        };
        // A look-up may block, and a simulation may take a while.
        let (sender, receiver) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            // Under overload, requests whose callers have given up must not keep the others waiting.
            if !sender.is_closed() {
                let _ = sender.send(self.judge(protocol, &body));
            }
        });
        let lost = |_| Err(Failure(StatusCode::INTERNAL_SERVER_ERROR, "the request could not be judged".into()));
        receiver.await.unwrap_or_else(lost)
    }

    fn judge(&self, protocol: Protocol, body: &[u8]) -> Result<String, Failure> {
        let admit = |request: &admission::Request, now| {
            let response = self.judge.admit(request, now);
            self.metrics.verdict(&response);
            response
        };
        let review =
            |Review { request }| serde_json::to_string(&admit(&request, Timestamp::now()).review(&request.uid));
        let (answer, expected) = match protocol {
            Protocol::Webhook => (serde_json::from_slice(body).and_then(review), "an AdmissionReview"),
            Protocol::Provider => (gatekeeper::answer(body, admit).map(|it| it.to_string()), "a ProviderRequest"),
        };
        answer.map_err(|error| Failure(StatusCode::BAD_REQUEST, format!("the body is not {expected}: {error}")))
    }
}

fn plain(status: StatusCode, line: &str) -> Response<String> {
    respond(status, "text/plain; charset=utf-8", format!("{line}\n"))
}

fn json(status: StatusCode, body: String) -> Response<String> {
    respond(status, "application/json", body)
}

fn respond(status: StatusCode, content_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
