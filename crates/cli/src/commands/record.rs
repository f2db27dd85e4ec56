use std::ffi::OsString;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use cukeproof_otlp::Receiver;
use cukeproof_sink::OneFileSink;

use crate::output::{warning, write_to};

const POLL: Duration = Duration::from_millis(20);
/// A service that never falls quiet is waited for so many times `--wait`.
const LONGEST_WAIT: u32 = 4;
/// Unless they are set. An exporter holds a batch for five seconds by default, longer than many suites outlive their
/// last call.
const DEFAULT_VARIABLES: [(&str, &str); 2] = [("OTEL_TRACES_EXPORTER", "otlp"), ("OTEL_BSP_SCHEDULE_DELAY", "200")];

/// Run a command, and save the OpenTelemetry traces that it and its services send
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof record -o traces.jsonl -- npm test
  cukeproof record -o traces.jsonl --listen 127.0.0.1:4318 -- mvn test

It sets the OTEL_EXPORTER_OTLP_* variables for the command. Give the file to --captures.

Exit status: the command's; 2 if that cannot be started, or the file cannot be written.")]
pub struct Args {
    /// The file, in the Collector's JSON lines. Like the runner's own results, it is not redacted
    #[arg(long, short, value_name = "FILE", value_parser = crate::output::path_on_disk())]
    output: PathBuf,
    /// Where to listen, for services that are started apart [default: a free port on 127.0.0.1]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// After the command, stop once no batch has come for this long [default: 1, or 6 with --listen]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u16>,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let address = args.listen.as_deref().unwrap_or("127.0.0.1:0");
    let receiver = Receiver::listen(address).map_err(|error| anyhow!("cannot listen at {address}: {error}"))?;
    let quiet = Duration::from_secs(args.wait.unwrap_or(if args.listen.is_some() { 6 } else { 1 }).into());
    let (mut signals, mut ended) = (Signals::new()?, None);
    let written = write_to(&OneFileSink::new(&args.output, &[])?, "", |output| {
        let started = command(&args.command, receiver.address()).spawn();
        let mut child = started.map_err(|error| {
            ended.insert(Err(error)).as_ref().map_or_else(io::Error::kind, |_| io::ErrorKind::Other)
        })?;
        let mut recording = Recording { receiver: &receiver, output, batches: 0, failure: None };
        ended = Some(recording.until_the_end_of(&mut child, &mut signals, quiet));
        if recording.batches == 0 {
            warning(
                "no span was received; start the command with OpenTelemetry's instrumentation, and an exporter for OTLP over HTTP",
            );
        }
        recording.failure.map_or(Ok(()), Err)
    });
    let status = ended.transpose().map_err(|error| anyhow!("cannot run {}: {error}", args.command[0].display()))?;
    written.map(|()| status.map_or(ExitCode::FAILURE, exit_code))
}

fn command(words: &[OsString], mut address: SocketAddr) -> Command {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(DEFAULT_VARIABLES.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{address}"));
    command.env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", format!("http://{address}/v1/traces"));
    command.envs(
        ["OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"].map(|name| (name, "http/protobuf")),
    );
    command
}

struct Recording<'a> {
    receiver: &'a Receiver,
    output: &'a mut dyn Write,
    batches: usize,
    /// A full disk must not leave the command running by itself.
    failure: Option<io::Error>,
}

impl Recording<'_> {
    fn until_the_end_of(
        &mut self,
        child: &mut Child,
        signals: &mut Signals,
        quiet: Duration,
    ) -> io::Result<ExitStatus> {
        let status = loop {
            self.save_next();
            signals.pass_on_to(child);
            if let Some(status) = child.try_wait()? {
                break status;
            }
        };
        let (ended, mut last) = (Instant::now(), Instant::now());
        loop {
            let has_come = self.save_next();
            last = if has_come { Instant::now() } else { last };
            if (!has_come && last.elapsed() >= quiet)
                || ended.elapsed() > quiet.max(Duration::from_secs(1)) * LONGEST_WAIT
            {
                return Ok(status);
            }
        }
    }

    fn save_next(&mut self) -> bool {
        let Some(batch) = self.receiver.next_within(POLL) else { return false };
        self.batches += 1;
        if self.failure.is_none() {
            self.failure = serde_json::to_writer(&mut *self.output, &batch)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(self.output))
                .err();
        }
        true
    }
}

#[cfg(unix)]
struct Signals(signal_hook::iterator::Signals);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]).map(Signals)
    }

    fn pass_on_to(&mut self, child: &Child) {
        use rustix::process::{Pid, Signal, kill_process};
        // A terminal gives Ctrl+C to the command too, and some runners quit at once on the second.
        let is_from_terminal = |signal: &Signal| *signal == Signal::INT && io::IsTerminal::is_terminal(&io::stdin());
        for signal in self.0.pending().filter_map(Signal::from_named_raw).filter(|it| !is_from_terminal(it)) {
            // A child that has just ended needs no signal.
            let _ = kill_process(Pid::from_child(child), signal);
        }
    }
}

/// Windows gives Ctrl+C to every process of the console.
#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn new() -> io::Result<Self> {
        Ok(Signals)
    }

    fn pass_on_to(&mut self, _: &Child) {}
}

/// As a shell gives it: 128 and the signal's number for a command that a signal ended.
fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from(128 + signal as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
