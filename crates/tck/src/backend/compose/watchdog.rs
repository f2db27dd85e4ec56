//! A process that removes the stack when ours lets go of it or dies.
//!
//! A signal handler would take Ctrl-C away from the adopter's program, and could do nothing about SIGKILL. The system
//! closes a pipe however its process ends.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::docker::{Deadline, Process};
use crate::BoxError;

/// Reads until the pipe closes. If the last line is a process group, it is of an `up` that is still running and could
/// make containers after `down` had looked, so it is ended first. The arguments are a file that `down` needs,
/// which is deleted afterwards, and the `down` command.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
group=
while read -r line; do group=$line; done
if [ -n "$group" ] && kill -s TERM -- "-$group" 2>/dev/null; then
    for second in 1 2 3; do kill -s 0 -- "-$group" 2>/dev/null && sleep 1; done
    kill -s KILL -- "-$group" 2>/dev/null
fi
file=$1
shift
"$@"
status=$?
rm -f -- "$file"
exit $status
"#;

pub(super) struct Watchdog(Process);

impl Watchdog {
    pub(super) fn start(label: &str, down: &Command, file: &Path) -> Result<Self, BoxError> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "cukeproof-tck"]).arg(file).arg(down.get_program()).args(down.get_args());
        // Ctrl-C and test runners signal a whole process group.
        Process::start(label, shell.stdin(Stdio::piped()).process_group(0)).map(Self)
    }

    /// Runs `up` in a group of its own, by which the `docker` command and its plugin can be ended together.
    pub(super) fn supervise(&mut self, label: &str, up: &mut Command, deadline: Deadline) -> Result<(), BoxError> {
        let mut process = Process::start(label, up.process_group(0))?;
        self.tell(&process.child.id().to_string())?;
        let outcome = process.output(deadline);
        if process.child.try_wait()?.is_some() {
            self.tell("")?;
        } else {
            // Until it is waited for, a process that has ended still counts as one of its group.
            std::thread::spawn(move || process.child.wait());
        }
        outcome.map(drop)
    }

    pub(super) fn remove_stack(mut self, deadline: Deadline) -> Result<(), BoxError> {
        drop(self.0.child.stdin.take());
        self.0.output(deadline).map(drop)
    }

    fn tell(&mut self, line: &str) -> Result<(), BoxError> {
        Ok(self
            .0
            .child
            .stdin
            .as_mut()
            .ok_or("the stack is being removed")?
            .write_all(format!("{line}\n").as_bytes())?)
    }
}
