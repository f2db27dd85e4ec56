mod runner;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use cukeproof_render::text;
use cukeproof_rollup::ExitStatus;
use cukeproof_rollup::inputs::{Finder, InputFile};
use walkdir::{DirEntry, WalkDir};

use self::runner::ProjectFiles;
use crate::output::Destination;
use crate::settings::{DEFAULT_OUT, FILE_NAME};

const DEEPEST: usize = 8;
const OTHER_PEOPLES_FOLDERS: [&str; 5] = ["node_modules", "vendor", "venv", "site-packages", DEFAULT_OUT];
/// They hold copies of the features, and much else beside results.
const BUILD_FOLDERS: [&str; 5] = ["target", "build", "bin", "obj", "dist"];
const DEFAULT_RESULTS: &str = "results";

/// Write cukeproof.toml from what this folder holds, and say what to set in the runner
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof init

It overwrites nothing: if cukeproof.toml is there already, it exits 2.")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitStatus> {
    let (files, project) = (project_tree(), ProjectFiles::read());
    let (features, mut found) = (features_folder(&files), result_files(&files));
    found.extend(project.message_path().filter(|_| found.is_empty()).map(PathBuf::from));
    let (reruns, firsts): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|path| path.to_string_lossy().contains("rerun"));
    let mut results: BTreeSet<_> = firsts.iter().map(|file| place_for(file, features.as_deref())).collect();
    let is_set_up = !results.is_empty();
    results.extend((!is_set_up).then(|| DEFAULT_RESULTS.into()));
    let reruns = if reruns.is_empty() { vec!["reruns".into()] } else { reruns };

    let settings = settings_text(&Vec::from_iter(results), &reruns, features.as_deref());
    let written = File::create_new(FILE_NAME).and_then(|mut file| file.write_all(settings.as_bytes()));
    written.map_err(|error| anyhow!("cannot write {FILE_NAME}, and nothing was changed: {error}"))?;

    let advice = match project.runner() {
        Some(runner) => format!("The runner is {}: {}", runner.name, runner.advice.replace("{}", DEFAULT_RESULTS)),
        None => format!("Have your runner write Cucumber Messages, or else Cucumber JSON, into {DEFAULT_RESULTS}/"),
    };
    Destination::Stdout.write_text(|out| {
        writeln!(out, "Wrote {FILE_NAME}")?;
        match (firsts.first(), project.runner()) {
            (Some(first), runner) => {
                let name = runner.map_or("your runner", |runner| runner.name);
                writeln!(out, "Keep {name} writing Cucumber Messages or JSON to {}", text::line(first.display()))?;
            }
            _ => writeln!(out, "{advice}")?,
        }
        writeln!(out, "After each run of the tests, run `cukeproof ci`")
    })?;
    Ok(ExitStatus::Success)
}

fn settings_text(results: &[PathBuf], reruns: &[PathBuf], features: Option<&Path>) -> String {
    // A JSON string is a TOML string too.
    let quoted = |path: &Path| serde_json::Value::from(path.to_string_lossy().replace('\\', "/")).to_string();
    let list = |paths: &[PathBuf]| paths.iter().map(|path| quoted(path)).collect::<Vec<_>>().join(", ");
    let features =
        features.map_or("# features = \"features\"".to_owned(), |path| format!("features = {}", quoted(path)));
    let (results, reruns) = (list(results), list(reruns));
    format!(
        r#"# The settings of cukeproof. Paths are from this file's folder, and flags win.

# Where the runner writes. A rerun's results, if there are any, become further attempts.
results = [{results}]
reruns = [{reruns}]

# Every scenario of these features must run, unless `tags` says how the runner filters them.
{features}
# tags = "not @wip"
# shards = 4

# Where `cukeproof ci` publishes, and where it remembers runs. Keep the history between builds.
out = "{DEFAULT_OUT}"
history = "cukeproof-history.db"
# quarantine = "quarantine.txt"

# [links]
# "@JIRA-*" = "https://tracker.example/browse/JIRA-{{}}"
"#
    )
}

fn project_tree() -> Vec<PathBuf> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || OTHER_PEOPLES_FOLDERS.contains(&&*name))
    };
    let entries = WalkDir::new(".").max_depth(DEEPEST).sort_by_file_name().into_iter().filter_entry(is_ours).flatten();
    entries
        .filter(|it| it.file_type().is_file())
        .filter_map(|it| Some(it.path().strip_prefix(".").ok()?.to_owned()))
        .collect()
}

/// The deepest folder that holds every feature.
fn features_folder(files: &[PathBuf]) -> Option<PathBuf> {
    let is_built = |path: &Path| path.iter().any(|part| BUILD_FOLDERS.iter().any(|name| part == *name));
    let features: Vec<_> =
        files.iter().filter(|path| path.extension().is_some_and(|it| it == "feature") && !is_built(path)).collect();
    let shared =
        features.first()?.ancestors().skip(1).find(|folder| features.iter().all(|path| path.starts_with(folder)))?;
    // Later features may go beside the only subfolder that there is now.
    let folder = shared.ancestors().find(|folder| folder.ends_with("features")).unwrap_or(shared);
    Some(if folder == Path::new("") { ".".into() } else { folder.to_owned() })
}

fn result_files(files: &[PathBuf]) -> Vec<PathBuf> {
    let is_json = |path: &&PathBuf| path.to_string_lossy().trim_end_matches(".gz").ends_with("json");
    let holds_results = |path: &&PathBuf| {
        let found = Finder::new().find_among([InputFile::on_disk(path)]);
        found.is_ok_and(|inputs| {
            inputs.iter().any(|input| input.why_unread().is_none() && input.file().size() > Some(4))
        })
    };
    files.iter().filter(is_json).filter(holds_results).cloned().collect()
}

/// A result's folder, so that more shards are found too, unless that holds much else.
fn place_for(result: &Path, features: Option<&Path>) -> PathBuf {
    let is_crowded = |folder: &Path| {
        folder == Path::new("")
            || features.is_some_and(|it| it.starts_with(folder))
            || BUILD_FOLDERS.iter().any(|name| folder.ends_with(name))
    };
    result.parent().filter(|folder| !is_crowded(folder)).unwrap_or(result).to_owned()
}
