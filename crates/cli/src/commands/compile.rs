use std::io::{BufWriter, Write};
use std::path::PathBuf;

use cukeproof_gherkin_join::{IdGenerator, compile_feature};
use cukeproof_load::Features;
use cukeproof_messages::{Message, Source};
use cukeproof_rollup::ExitStatus;
use cukeproof_text::LogSafeWriter;

use crate::output::{self, Output};

/// Turn feature files into `source`, `gherkinDocument` and `pickle` messages
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof compile features/login.feature
  cukeproof compile features/ -o features.ndjson

Exit status: 1 if a feature does not parse. It gets a `parseError` message, and the others are still written.")]
pub struct Args {
    /// Feature files, or folders searched for `*.feature`
    #[arg(required = true, value_name = "FEATURE")]
    features: Vec<PathBuf>,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let (features, mut ids, mut failed) = (Features::read(&args.features)?, IdGenerator::new(), false);
    args.output.apart_from(&features.files().collect::<Vec<_>>())?.write(|out| {
        let mut out = BufWriter::new(LogSafeWriter::json(out));
        features.texts().try_for_each(|(uri, text)| match compile_feature(&uri, text, &mut ids) {
            Ok(compiled) => compiled.into_messages().try_for_each(|message| message.write_line(&mut out)),
            Err(error) => {
                failed = true;
                let column = error.location.column.map(|column| format!(":{column}")).unwrap_or_default();
                output::error(format_args!("{uri}:{}{column}: {error}", error.location.line));
                let (error, source) =
                    (error.to_message(&uri), Source::new(uri, text.to_owned(), Source::GHERKIN.to_owned()));
                [Message::Source(source), error].iter().try_for_each(|message| message.write_line(&mut out))
            }
        })?;
        out.flush()
    })?;
    Ok(ExitStatus::failed_if(failed))
}
