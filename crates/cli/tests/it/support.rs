use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::Command;

use cukeproof_test_support::fixture;
use serde_json::Value;

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}", self.err))
    }
}

/// The command, in `fixtures/`, with these words and then these paths as arguments.
pub fn command(words: &str, paths: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cukeproof"));
    command.current_dir(fixture("")).args(words.split_whitespace()).args(paths).env_remove("CLICOLOR_FORCE");
    command.env_remove("GITHUB_ACTIONS");
    command
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), out, err }
}

pub fn run(words: &str, paths: &[&dyn AsRef<OsStr>]) -> Ran {
    finish(&mut command(words, paths))
}

pub fn piped(input: &str, words: &str) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    finish(command(words, &[]).stdin(file))
}

/// The command in another folder: one within `fixtures/`, or anywhere.
pub fn run_in(folder: impl AsRef<std::path::Path>, words: &str) -> Ran {
    finish(command(words, &[]).current_dir(fixture("").join(&folder)))
}
