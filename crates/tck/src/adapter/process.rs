//! A running adapter. Each of its pipes has a thread, so that nothing it does can block the suite.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, Path};
use std::process::{self, Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use cukeproof_envelope::Sdk;
use serde::de::DeserializeOwned;

use super::Adapter;
use super::protocol::{Command, Reply, Request, Started, VERSION};
use crate::BoxError;
use crate::failure::Cause;
use crate::limits::POLL_INTERVAL;
use crate::sdk::SdkFacts;

const MAX_LINE_BYTES: usize = 1 << 20;
const KEPT_ERROR_BYTES: usize = 4096;
const QUOTED_CHARACTERS: usize = 200;
/// How long an adapter may take to end once its input has.
const EXIT_LIMIT: Duration = Duration::from_secs(2);
/// How long the last words of one that failed are waited for.
const LAST_WORDS_LIMIT: Duration = Duration::from_millis(300);

pub(super) struct Process {
    child: Child,
    /// Ends the adapter's process group when its own input closes, which the system sees to however we end.
    watchdog: Option<Child>,
    /// `None` once the adapter is of no more use.
    requests: Option<Sender<String>>,
    lines: Receiver<Vec<u8>>,
    errors: Arc<Mutex<VecDeque<u8>>>,
    error_reader: JoinHandle<()>,
    last_id: u64,
}

impl Process {
    /// Starts the adapter, and asks it what it is.
    pub(super) fn start(adapter: &Adapter, limit: Duration) -> Result<(Self, SdkFacts), BoxError> {
        let cannot_run = |error| format!("cannot run {}: {error}", adapter.program.display());
        let mut process = Self::spawn(adapter).map_err(cannot_run)?;
        let mut started: serde_json::Map<_, _> = process.call(&Command::Start { protocol: VERSION }, limit)?;
        // Another version may have other members, so it is looked at first.
        let protocol = started.remove("protocol").unwrap_or_default();
        if protocol != VERSION {
            return Err(format!("it gives the protocol version {protocol}, and this suite speaks {VERSION}").into());
        }
        let Started { language, sdk, inexpressible } = serde_json::from_value(started.into())
            .map_err(|error| format!("its reply to `start` does not follow the protocol: {error}"))?;
        if sdk.name.trim().is_empty() || sdk.version.trim().is_empty() {
            return Err("its reply to `start` lacks the SDK's name or version".into());
        }
        let (language, sdk) = (<&str>::from(language).to_owned(), Sdk::new(sdk.name, sdk.version));
        Ok((process, SdkFacts { language, sdk, inexpressible, is_behind_adapter: true }))
    }

    pub(super) fn is_usable(&self) -> bool {
        self.requests.is_some()
    }

    /// After any error but an exception that it reports, the adapter has been ended.
    pub(super) fn call<T: DeserializeOwned>(&mut self, command: &Command<'_>, limit: Duration) -> Result<T, BoxError> {
        let name: &str = command.into();
        self.last_id += 1;
        let request = serde_json::to_string(&Request { id: self.last_id, command })?;
        // If it has ended, the missing reply says so.
        self.requests.as_ref().ok_or("the adapter is not running")?.send(request + "\n").ok();
        let line = match self.lines.recv_timeout(limit) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => {
                let cause = Cause::Provider(format!("The call `{name}` does not return in time"));
                return Err(self.fail(cause, &format!("did not answer `{name}` within {limit:?}")));
            }
            Err(RecvTimeoutError::Disconnected) => {
                let how = self.wait(LAST_WORDS_LIMIT).map_or("closed its output".into(), |it| format!("ended ({it})"));
                return Err(self.fail(Cause::Setup("The adapter ends".into()), &format!("{how} during `{name}`")));
            }
        };
        let cause = Cause::Setup("The adapter does not follow the protocol".to_owned());
        match read_reply(&line, self.last_id) {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(thrown)) => Err(format!("`{name}` threw: {thrown}").into()),
            Err(fault) => Err(self.fail(cause, &format!("was sent `{name}`, and {fault}"))),
        }
    }

    /// Closes its input, at which it must end.
    pub(super) fn finish(&mut self) -> Result<(), BoxError> {
        let ended = self.requests.take().is_none() || self.wait(EXIT_LIMIT).is_some();
        self.kill();
        if ended { Ok(()) } else { Err(format!("the adapter was running {EXIT_LIMIT:?} after its input ended").into()) }
    }

    fn spawn(adapter: &Adapter) -> io::Result<Self> {
        let folder = path::absolute(adapter.folder.as_deref().unwrap_or(Path::new(".")))?;
        // Systems differ on where a relative path starts. A bare name is looked for on PATH.
        let program = Path::new(&adapter.program);
        let mut command =
            process::Command::new(if program.components().count() > 1 { folder.join(program) } else { program.into() });
        command.args(&adapter.arguments).current_dir(folder);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let ((input, mut to_adapter), (from_adapter, output)) = (io::pipe()?, io::pipe()?);
        let (mut error_pipe, error_output) = io::pipe()?;

        let (requests, queue) = mpsc::channel::<String>();
        thread::Builder::new()
            .spawn(move || queue.iter().try_for_each(|line| to_adapter.write_all(line.as_bytes())))?;
        let (sender, lines) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || {
            let mut reader = BufReader::new(from_adapter);
            loop {
                let mut line = Vec::new();
                let read = reader.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
                if !read.is_ok_and(|count| count > 0) || sender.send(line).is_err() {
                    break;
                }
            }
        })?;
        let errors = Arc::new(Mutex::new(VecDeque::new()));
        let kept = Arc::clone(&errors);
        let error_reader = thread::Builder::new().spawn(move || {
            let mut chunk = [0; KEPT_ERROR_BYTES];
            while let Ok(count @ 1..) = error_pipe.read(&mut chunk) {
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&chunk[..count]);
                let excess = kept.len().saturating_sub(KEPT_ERROR_BYTES);
                kept.drain(..excess);
            }
        })?;

        let child = command.stdin(input).stdout(output).stderr(error_output).spawn()?;
        let mut process =
            Self { child, watchdog: None, requests: Some(requests), lines, errors, error_reader, last_id: 0 };
        process.watchdog = watchdog(process.child.id())?;
        Ok(process)
    }

    fn fail(&mut self, cause: Cause, what: &str) -> BoxError {
        self.kill();
        wait_for(LAST_WORDS_LIMIT, || self.error_reader.is_finished().then_some(()));
        let mut errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        match String::from_utf8_lossy(errors.make_contiguous()).trim() {
            "" => cause.error(format!("the adapter {what}")),
            errors => cause.error(format!("the adapter {what}\nIts standard error ends:\n{errors}")),
        }
    }

    fn wait(&mut self, limit: Duration) -> Option<ExitStatus> {
        wait_for(limit, || self.child.try_wait().ok().flatten())
    }

    fn kill(&mut self) {
        self.requests = None;
        // Waiting closes the watchdog's input. These fail only for a process that has ended.
        self.watchdog.take().map(|mut watchdog| watchdog.wait());
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.finish().ok();
    }
}

/// The result or what was thrown, or else what is wrong with the line.
fn read_reply<T: DeserializeOwned>(line: &[u8], id: u64) -> Result<Result<T, String>, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err("printed a line of more than 1 MiB".to_owned());
    }
    let quoted = || String::from_iter(String::from_utf8_lossy(line).trim().chars().take(QUOTED_CHARACTERS));
    let reply: Reply = serde_json::from_slice(line).map_err(|error| {
        format!("printed {:?}, which is no reply ({error}). Logs belong on standard error", quoted())
    })?;
    match (reply.result, reply.error) {
        _ if reply.id != id => Err(format!("answered request {} in place of {id}", reply.id)),
        (Some(result), None) => serde_json::from_value(result)
            .map(Ok)
            .map_err(|error| format!("its result does not follow the protocol: {error}, in {}", quoted())),
        (None, Some(thrown)) => Ok(Err(thrown)),
        _ => Err(format!("its reply must have either `result` or `error`: {}", quoted())),
    }
}

fn wait_for<T>(limit: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match look() {
            None if began.elapsed() < limit => thread::sleep(POLL_INTERVAL),
            found => return found,
        }
    }
}

fn watchdog(group: u32) -> io::Result<Option<Child>> {
    if !cfg!(unix) {
        return Ok(None);
    }
    let mut shell = process::Command::new("/bin/sh");
    shell.args(["-c", &format!("trap '' HUP INT TERM; read -r line; kill -s KILL -- -{group}")]);
    // Ctrl-C and test runners signal a whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Some)
}
