//! OTLP over HTTP.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use prost::Message;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::MOST_BYTES_IN_A_BATCH;
use crate::model::Batch;
use crate::read::whole;

const JSON: &str = "application/json";
const PROTOBUF: &str = "application/x-protobuf";
/// A sender waits once this many batches do.
const BATCHES_WAITING: usize = 16;

/// Takes batches of spans at `/v1/traces`, on threads of its own, until it is dropped. Metrics and logs are accepted and
/// dropped. A request that is bad or too large gets an error reply.
pub struct Receiver {
    server: Arc<Server>,
    address: SocketAddr,
    batches: mpsc::Receiver<Batch>,
}

impl Receiver {
    /// Listens at `address`, such as `127.0.0.1:0` for any free port.
    ///
    /// # Errors
    /// When the address cannot be used.
    pub fn listen(address: &str) -> io::Result<Receiver> {
        let listener = TcpListener::bind(address)?;
        let address = listener.local_addr()?;
        let server = Arc::new(Server::from_listener(listener, None).map_err(io::Error::other)?);
        let ((sender, batches), requests) = (mpsc::sync_channel(BATCHES_WAITING), Arc::clone(&server));
        thread::Builder::new().spawn(move || {
            for request in requests.incoming_requests() {
                let sender = sender.clone();
                // A client that stalls must not hold up the others. Without a thread, dropping the request answers 500.
                drop(thread::Builder::new().spawn(move || answer(request, &sender)));
            }
        })?;
        Ok(Receiver { server, address, batches })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The next batch, unless none comes in time.
    pub fn next_within(&self, time: Duration) -> Option<Batch> {
        self.batches.recv_timeout(time).ok()
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl std::fmt::Debug for Receiver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Receiver").field(&self.address).finish()
    }
}

fn answer(mut request: Request, batches: &SyncSender<Batch>) {
    let is_json = header(&request, "Content-Type").starts_with(JSON);
    let status = match receive(&mut request, is_json) {
        Ok(batch) => batch.map_or(Ok(()), |batch| batches.send(batch)).map_or(503, |()| 200),
        Err(status) => status,
    };
    let (media_type, body) = if is_json { (JSON, "{}") } else { (PROTOBUF, "") };
    let response = Header::from_bytes("Content-Type", media_type)
        .into_iter()
        .fold(Response::from_data(body), Response::with_header);
    // A client that has gone needs no answer.
    let _ = request.respond(response.with_status_code(status));
}

/// The error is the status to answer with.
fn receive(request: &mut Request, is_json: bool) -> Result<Option<Batch>, u16> {
    match request.url().split('?').next() {
        Some("/v1/traces" | "/v1/metrics" | "/v1/logs") if *request.method() != Method::Post => return Err(405),
        Some("/v1/traces") => {}
        Some("/v1/metrics" | "/v1/logs") => return Ok(None),
        _ => return Err(404),
    }
    if request.body_length().is_some_and(|length| length as u64 > MOST_BYTES_IN_A_BATCH) {
        return Err(413);
    }
    let is_protobuf = header(request, "Content-Type").contains("protobuf");
    let body = match &*header(request, "Content-Encoding") {
        "" | "identity" if is_json || is_protobuf => whole(request.as_reader()),
        "gzip" if is_json || is_protobuf => whole(MultiGzDecoder::new(request.as_reader())),
        _ => return Err(415),
    };
    let body = body.map_err(|error| if error.kind() == io::ErrorKind::FileTooLarge { 413_u16 } else { 400 })?;
    let batch: Option<Batch> = if is_json { serde_json::from_slice(&body).ok() } else { Batch::decode(&body[..]).ok() };
    batch.map(|batch| Some(batch).filter(|it| !it.resource_spans.is_empty())).ok_or(400)
}

fn header(request: &Request, name: &'static str) -> String {
    request
        .headers()
        .iter()
        .find(|it| it.field.equiv(name))
        .map_or(String::new(), |it| it.value.as_str().to_ascii_lowercase())
}
