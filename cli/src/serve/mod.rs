//! `leeway serve`: an admission webhook and a Gatekeeper provider on one HTTPS port.

mod gatekeeper;
mod judge;
mod metrics;
mod routes;
mod store;
mod tls;
mod watch;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::FutureExt;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

pub use judge::Judge;
use routes::Routes;
pub use store::Store;
pub use tls::Certificates;

use crate::render;

/// Below the usual limit of 1,024 open files. Further callers wait their turn.
const MOST_CONNECTIONS: usize = 900;
/// Longer than the 90 seconds for which Go keeps a connection, so that its clients never reuse one that is closing.
const IDLE: Duration = Duration::from_secs(100);

/// Serves until it is told to stop, and then answers the requests that are under way.
pub async fn run(address: SocketAddr, certificates: Certificates, judge: Judge) -> Result<()> {
    let patience = judge.timeout;
    let routes = Arc::new(Routes::new(judge, certificates.are_asked_of_clients()));
    let acceptor = certificates.reloading()?;
    let mut stop = pin!(stop_signal()?);
    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    render::inform(&format!("listening on https://{}", listener.local_addr()?));

    let (connections, room) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    loop {
        let (stream, seat) = tokio::select! {
            accepted = accept(&listener, &room) => accepted?,
            () = &mut stop => break,
        };
        let conversation = converse(stream, acceptor.borrow().clone(), routes.clone(), connections.watcher(), patience);
        tokio::spawn(conversation.map(|_| drop(seat)));
    }
    drop(listener);
    render::inform("stopping");
    let _ = timeout(patience, connections.shutdown()).await;
    Ok(())
}

async fn accept(listener: &TcpListener, room: &Arc<Semaphore>) -> Result<(TcpStream, OwnedSemaphorePermit)> {
    let seat = room.clone().acquire_owned().await?;
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return Ok((stream, seat)),
            // Running out of files or memory passes.
            Err(error) => render::inform(&format!("cannot accept a connection: {error}")),
        }
        sleep(Duration::from_millis(250)).await;
    }
}

async fn converse(
    stream: TcpStream,
    acceptor: TlsAcceptor,
    routes: Arc<Routes>,
    shutdown: Watcher,
    patience: Duration,
) -> Result<()> {
    stream.set_nodelay(true)?;
    let stream =
        timeout(patience, acceptor.accept(stream)).await?.inspect_err(|_| routes.metrics.failed_handshake())?;
    let has_certificate = stream.get_ref().1.peer_certificates().is_some();
    let service = service_fn(|request| routes.clone().answer(request, has_certificate).map(Ok::<_, Infallible>));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE);
    Ok(shutdown.watch(http.serve_connection(TokioIo::new(stream), service)).await?)
}

#[cfg(unix)]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> Result<impl Future<Output = ()>> {
    Ok(tokio::signal::ctrl_c().map(drop))
}
