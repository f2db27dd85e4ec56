//! Running the `docker` command, which alone decides what engine to use and how to reach it.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::BoxError;
use crate::limits::POLL_INTERVAL;

/// When a time limit runs out.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub(super) began: Instant,
    limit: Duration,
}

impl Deadline {
    pub(super) fn after(limit: Duration) -> Self {
        Self { began: Instant::now(), limit }
    }
}

/// A process that has been started. Its output goes to files, which neither fill up nor break when we are gone.
pub(super) struct Process {
    pub(super) child: Child,
    /// What to call it in an error.
    label: String,
    stdout: File,
    stderr: File,
}

impl Process {
    pub(super) fn start(label: &str, command: &mut Command) -> Result<Self, BoxError> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let child = command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn();
        let child = child.map_err(|error| format!("cannot run `{label}`: {error}"))?;
        Ok(Self { child, label: label.to_owned(), stdout, stderr })
    }

    /// Its standard output, if it succeeds in time. One that overruns is left running.
    pub(super) fn output(&mut self, deadline: Deadline) -> Result<String, BoxError> {
        loop {
            let outcome = match self.child.try_wait()? {
                Some(status) if status.success() => return Ok(text_of(&mut self.stdout)?),
                Some(status) => format!("failed ({status})"),
                None if deadline.began.elapsed() >= deadline.limit => {
                    format!("did not finish within {:?}", deadline.limit)
                }
                None => {
                    thread::sleep(POLL_INTERVAL);
                    continue;
                }
            };
            let said = text_of(&mut self.stderr)?;
            return Err(format!("`{}` {outcome}\n{}", self.label, last_lines(&said)).trim_end().into());
        }
    }

    pub(super) fn kill(&mut self) {
        // It fails only for a process that has ended.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub(super) fn docker() -> Command {
    let mut command = Command::new("docker");
    command.stdin(Stdio::null());
    command
}

/// The standard output of a command that is killed if it overruns.
pub(super) fn output(label: &str, command: &mut Command, deadline: Deadline) -> Result<String, BoxError> {
    let mut process = Process::start(label, command)?;
    process.output(deadline).inspect_err(|_| process.kill())
}

fn text_of(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
}

/// A build prints much, and its error last.
fn last_lines(text: &str) -> &str {
    text.rmatch_indices('\n').nth(19).map_or(text, |(at, _)| &text[at + 1..])
}
