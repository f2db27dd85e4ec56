//! `cukeproof.toml`: what the flags say, kept with the project.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use cukeproof_gherkin_join::TagExpression;
use cukeproof_load::{GitHost, TagLinks};
use cukeproof_rollup::indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::args::read_text;

pub const FILE_NAME: &str = "cukeproof.toml";
pub const DEFAULT_OUT: &str = "cukeproof-report";

/// Once it is read, its paths are from the working folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// None if there is no file.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    pub results: List<PathBuf>,
    pub environments: IndexMap<String, List<PathBuf>>,
    pub reruns: List<PathBuf>,
    pub exclude: List<String>,
    pub captures: List<PathBuf>,
    pub hosts: BTreeMap<String, String>,
    pub tests: List<PathBuf>,
    pub features: List<PathBuf>,
    pub shards: Option<NonZeroUsize>,
    #[serde(deserialize_with = "tag_expression")]
    pub tags: Option<TagExpression>,
    pub allow_partial: bool,
    pub min_passed: usize,
    pub quarantine: Option<PathBuf>,
    pub history: Option<PathBuf>,
    pub history_branch: Option<String>,
    pub history_last: Option<NonZeroUsize>,
    pub out: Option<PathBuf>,
    pub title: Option<String>,
    pub redact: List<String>,
    pub no_redact: bool,
    pub repository: Option<String>,
    pub commit: Option<String>,
    #[serde(deserialize_with = "git_host")]
    pub git_host: Option<GitHost>,
    #[serde(deserialize_with = "tag_links")]
    pub links: TagLinks,
}

/// A list, or its only item.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "OneOrMany<T>")]
pub struct List<T>(pub Vec<T>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> From<OneOrMany<T>> for List<T> {
    fn from(value: OneOrMany<T>) -> Self {
        match value {
            OneOrMany::One(item) => List(vec![item]),
            OneOrMany::Many(items) => List(items),
        }
    }
}

impl Settings {
    /// Reads the file that is named, or else the one in the working folder, if there is one.
    pub fn find(named: Option<&Path>) -> anyhow::Result<Settings> {
        let Some(path) = named.or(Some(Path::new(FILE_NAME)).filter(|path| path.exists())) else {
            return Ok(Settings::default());
        };
        let text = read_text(path)?;
        let mut settings: Settings = toml::from_str(&text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), explained(error.message()))
        })?;
        settings.file = Some(path.to_owned());
        settings.resolve_paths();
        Ok(settings)
    }

    /// The folder that its paths are from.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Where `ci` writes.
    pub fn out_folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.folder().join(DEFAULT_OUT))
    }

    fn resolve_paths(&mut self) {
        let folder = self.folder().to_owned();
        let lists = [&mut self.results, &mut self.reruns, &mut self.captures, &mut self.tests, &mut self.features];
        let listed = lists.into_iter().chain(self.environments.values_mut()).flat_map(|list| &mut list.0);
        for path in listed.chain([&mut self.quarantine, &mut self.history, &mut self.out].into_iter().flatten()) {
            // The file is shared between systems, and Windows takes either slash.
            *path = folder.join(path.to_string_lossy().replace('\\', "/"));
        }
    }
}

/// Serde lists every known key after an unknown one. The nearest is of more use.
fn explained(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let Some(unknown) = names.next().filter(|_| message.starts_with("unknown field")) else {
        return message.to_owned();
    };
    let likeness = |known: &str| strsim::jaro_winkler(&unknown.to_lowercase(), known);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
    format!("unknown key `{unknown}`; the nearest known key is `{nearest}`")
}

fn tag_expression<'de, D: Deserializer<'de>>(input: D) -> Result<Option<TagExpression>, D::Error> {
    String::deserialize(input)?.parse().map(Some).map_err(D::Error::custom)
}

fn git_host<'de, D: Deserializer<'de>>(input: D) -> Result<Option<GitHost>, D::Error> {
    let host = GitHost::named_in(&String::deserialize(input)?);
    host.map(Some).ok_or_else(|| D::Error::custom("expected github, gitlab, bitbucket or azure"))
}

fn tag_links<'de, D: Deserializer<'de>>(input: D) -> Result<TagLinks, D::Error> {
    let mut links = TagLinks::default();
    for (pattern, address) in BTreeMap::<String, String>::deserialize(input)? {
        if !links.add(&pattern, &address) {
            crate::output::warning(format_args!(
                "the address of `{pattern}` in [links] is not http or https, so it makes no link"
            ));
        }
    }
    Ok(links)
}
