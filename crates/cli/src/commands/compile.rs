use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use cukeproof_gherkin_join::{IdGenerator, compile_feature, read_feature};
use cukeproof_messages::{Message, Source};
use cukeproof_render::words::place;
use walkdir::WalkDir;

use crate::exit::Exit;
use crate::output::Output;
use crate::text;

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

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut sources = Vec::new();
    for named in &args.features {
        for path in find(named)? {
            let text = read_feature(&path).map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
            let uri = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            sources.push(Source::new(uri, text, Source::GHERKIN.to_owned()));
        }
    }
    let (mut ids, mut failed) = (IdGenerator::new(), false);
    args.output.write(|out| {
        sources.into_iter().try_for_each(|source| match compile_feature(&source.uri, &source.data, &mut ids) {
            Ok(compiled) => compiled.into_messages().try_for_each(|message| message.write_line(&mut *out)),
            Err(error) => {
                failed = true;
                let line = place(&source.uri, Some(error.location.line));
                text::error(format_args!("{}: {error}", place(&line, error.location.column)));
                let error = error.to_message(&source.uri);
                [Message::Source(source), error].iter().try_for_each(|message| message.write_line(&mut *out))
            }
        })
    })?;
    Ok(Exit::failed_if(failed))
}

fn find(named: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !named.is_dir() {
        return Ok(vec![named.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in WalkDir::new(named).sort_by_file_name() {
        found.push(entry?.into_path());
    }
    found.retain(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "feature"));
    ensure!(!found.is_empty(), "{} holds no *.feature file", named.display());
    Ok(found)
}
