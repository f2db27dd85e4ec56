//! Where the inputs are.

use std::path::PathBuf;

use cukeproof_load::Sources;
use cukeproof_rollup::inputs::Finder;

use super::flags_or;
use crate::settings::Settings;

#[derive(Debug, clap::Args)]
pub struct Exclude {
    /// Leave out the files and folders whose name or path matches, such as '*.zip' or 'old/**'
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

impl Exclude {
    pub fn finder(&self, settings: &Settings) -> anyhow::Result<Finder> {
        Ok(flags_or(&self.exclude, &settings.exclude.0)
            .iter()
            .try_fold(Finder::new(), |finder, glob| finder.exclude(glob))?)
    }
}

#[derive(Debug, clap::Args)]
pub struct Config {
    /// The settings file [default: cukeproof.toml in the working folder, unless a PATH is given]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Config {
    /// Reads the settings, unless the command was told what to read and no settings file is named.
    pub fn read_unless(&self, is_told: bool) -> anyhow::Result<Settings> {
        if is_told && self.config.is_none() { Ok(Settings::default()) } else { Settings::find(self.config.as_deref()) }
    }
}

/// Inputs that are each judged by themselves.
#[derive(Debug, clap::Args)]
pub struct Paths {
    /// Envelopes, Cucumber Messages or JSON, folders or zips of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    exclude: Exclude,
}

impl Paths {
    pub fn finder(&self) -> anyhow::Result<Finder> {
        self.exclude.finder(&Settings::default())
    }
}

/// The inputs of one run.
#[derive(Debug, clap::Args)]
pub struct RunPaths {
    /// Envelopes, Cucumber Messages or JSON, folders or zips of them, or `-` for standard input [default: `results` in
    /// the settings]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An input that ran in a browser, platform or stage, such as firefox=results/firefox
    #[arg(long = "env", value_name = "NAME=PATH", value_parser = parse_environment)]
    environments: Vec<(String, PathBuf)>,
    /// Results of running some of the scenarios again. Each becomes its scenario's next attempt
    #[arg(long, value_name = "PATH")]
    reruns: Vec<PathBuf>,
    #[command(flatten)]
    pub exclude: Exclude,
    #[command(flatten)]
    config: Config,
}

impl RunPaths {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        self.config.read_unless(self.is_given())
    }

    pub fn sources(&self, settings: &Settings) -> Sources {
        let mut sources = Sources::default();
        if self.is_given() {
            (sources.results, sources.environments) = (self.paths.clone(), self.environments.clone());
        } else {
            sources.results.clone_from(&settings.results.0);
            for (name, paths) in &settings.environments {
                sources.environments.extend(paths.0.iter().map(|path| (name.clone(), path.clone())));
            }
        }
        // A green run has no rerun.
        sources.reruns =
            flags_or(&self.reruns, &settings.reruns.0).into_iter().filter(|path| may_exist(path)).collect();
        sources
    }

    fn is_given(&self) -> bool {
        !(self.paths.is_empty() && self.environments.is_empty())
    }
}

fn may_exist(path: &std::path::Path) -> bool {
    path.as_os_str() == "-" || path.try_exists().unwrap_or(true)
}

pub fn parse_environment(text: &str) -> Result<(String, PathBuf), String> {
    let parts = text.split_once('=').filter(|(name, path)| !name.trim().is_empty() && !path.is_empty());
    let (name, path) = parts.ok_or("give a name and a path, as in firefox=results/firefox")?;
    Ok((name.trim().to_owned(), path.into()))
}
