//! Times commands in turn, so that a slow spell of the machine falls on all alike.

use std::ffi::OsString;
use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;
use std::{env, fmt, io};

use anyhow::{Result, ensure};
use wait4::Wait4;
use xshell::{Cmd, Shell};

/// The medians of a command's runs.
pub struct Measured {
    pub seconds: f64,
    peak_mib: f64,
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s, {:.0} MiB", self.seconds, self.peak_mib)
    }
}

/// Runs each command once to warm the file cache, and then `runs` times.
pub fn in_turn<const N: usize>(shell: &Shell, runs: usize, commands: [Cmd<'_>; N]) -> Result<[Measured; N]> {
    in_turn_after(shell, runs, || Ok(()), commands)
}

/// As [`in_turn`], with work before each run that is not timed.
pub fn in_turn_after<const N: usize>(
    shell: &Shell,
    runs: usize,
    prepare: impl Fn() -> io::Result<()>,
    commands: [Cmd<'_>; N],
) -> Result<[Measured; N]> {
    let mut commands = commands.map(|command| (Command::from(command), Vec::new(), Vec::new()));
    for _ in 0..=runs {
        for (command, seconds, peaks) in &mut commands {
            prepare()?;
            // Writing over an earlier site is quicker, since equal files are left alone.
            if let Some(output) = command.get_args().skip_while(|word| *word != "-o").nth(1) {
                shell.remove_path(output)?;
            }
            // A child's peak memory starts at its parent's, so a new, small process starts each one.
            let measure = shell.cmd(env::current_exe()?).args(["measure", "--"]);
            let figures = measure.arg(command.get_program()).args(command.get_args()).read()?;
            let (took, peak_mib) = serde_json::from_str(&figures)?;
            seconds.push(took);
            peaks.push(peak_mib);
        }
    }
    Ok(commands.map(|(_, mut seconds, mut peaks)| Measured {
        seconds: median(&mut seconds[1..]),
        peak_mib: median(&mut peaks[1..]),
    }))
}

/// Runs a program with its output in the current folder, and prints its seconds and peak MiB as JSON.
pub fn once(program: OsString, arguments: Vec<OsString>) -> Result<()> {
    let mut command = Command::new(program);
    command.args(arguments).stdout(File::create("output")?).stderr(File::create("errors")?);
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    // `ci` fails on the workloads, as it should, with 1 and no error.
    let is_done =
        used.status.success() || (used.status.code() == Some(1) && command.get_args().next() == Some("ci".as_ref()));
    ensure!(is_done, "{command:?} ended with {}: {}", used.status, fs::read_to_string("errors")?);
    println!("[{seconds}, {}]", used.rusage.maxrss as f64 / f64::from(1 << 20));
    Ok(())
}

pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
