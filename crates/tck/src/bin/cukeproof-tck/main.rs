//! `cukeproof-tck`: runs a provider in any language through the conformance suite.

mod settings;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use cukeproof_tck::{ADAPTER_SCHEMA, BoxError, Tck};
use cukeproof_text::escape_lines;

use self::settings::Settings;

/// The status for a job that could not be done, as clap gives for wrong arguments.
const UNABLE: u8 = 2;

/// Run an OpenFeature provider in any language through the conformance suite.
///
/// The status is 0 if all is well, 1 if the provider or its adapter is not, and 2 if the job could not be done.
#[derive(Debug, Parser)]
#[command(name = "cukeproof-tck", version)]
enum Command {
    /// Run the suite, and write the report
    Run {
        #[command(flatten)]
        adoption: Adoption,
        /// The folder for NAME.json and NAME.ndjson [default: TCK_REPORT_DIR, or else reports]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Run only the scenarios whose path or name contains this. Such a run fails, and writes no report
        #[arg(long, value_name = "TEXT")]
        only: Option<String>,
    },
    /// Try each request on the adapter, and say what is wrong with it
    Check(Adoption),
    /// Print the flags that the backend must serve, in flagd's format
    Flags(Adoption),
    /// Print the JSON Schema of the adapters' protocol
    Schema,
}

#[derive(Debug, clap::Args)]
struct Adoption {
    /// The settings file
    #[arg(default_value = "cukeproof-tck.toml")]
    settings: PathBuf,
    /// The suite in this folder, in place of the one in the settings or the embedded one
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

impl Adoption {
    fn load(self) -> Result<Tck, BoxError> {
        let tck = Settings::load(&self.settings)?;
        Ok(self.suite.into_iter().fold(tck, Tck::suite_dir).with_env())
    }
}

fn main() -> ExitCode {
    match perform(Command::parse()) {
        Ok((text, is_well)) => match writeln!(io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => unable(&error.to_string()),
            _ => ExitCode::from(u8::from(!is_well)),
        },
        Err(error) => unable(&error.to_string()),
    }
}

/// What to print, and whether all is well.
fn perform(command: Command) -> Result<(String, bool), BoxError> {
    Ok(match command {
        Command::Run { adoption, output, only } => {
            let variable = env::var_os("TCK_REPORT_DIR").filter(|folder| !folder.is_empty());
            let output = output.or(variable.map(PathBuf::from)).unwrap_or("reports".into());
            if output.as_os_str() == "-" {
                return Err("a report is two files, and cannot go to standard output".into());
            }
            let assessment = only.into_iter().fold(adoption.load()?.report_dir(output), Tck::only).run()?;
            (assessment.to_string(), assessment.is_accepted())
        }
        Command::Check(adoption) => match adoption.load()?.check_adapter() {
            Ok(check) => (check.to_string(), check.is_sound()),
            Err(cukeproof_tck::Error::Adapter { message, .. }) => {
                (format!("wrong  start: {}", escape_lines(&message)), false)
            }
            Err(error) => return Err(error.into()),
        },
        Command::Flags(adoption) => (adoption.load()?.flags()?.to_json(), true),
        Command::Schema => (ADAPTER_SCHEMA.to_owned(), true),
    })
}

fn unable(message: &str) -> ExitCode {
    writeln!(io::stderr(), "error: {}", escape_lines(message)).ok();
    ExitCode::from(UNABLE)
}
