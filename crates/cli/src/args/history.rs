//! The history that a run is set against.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use cukeproof_history::{Database, Window};
use cukeproof_load::LoadedRun;
use cukeproof_rollup::inputs::InputFile;

use crate::output::warning;
use crate::settings::Settings;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "History")]
pub struct HistoryArgs {
    /// The database of earlier runs, which tells new failures from known and flaky ones
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// How many runs to look at, this one included [default: 30]
    #[arg(long, value_name = "N")]
    history_last: Option<NonZeroUsize>,
    /// Only earlier runs of this branch
    #[arg(long, value_name = "NAME")]
    history_branch: Option<String>,
}

impl HistoryArgs {
    pub fn database(&self, settings: &Settings) -> Option<Database> {
        self.history.as_ref().or(settings.history.as_ref()).map(Database::new)
    }

    pub fn window(&self, settings: &Settings) -> Window {
        let window = self.history_last.or(settings.history_last).into_iter().fold(Window::new(), Window::last);
        self.branch(settings).into_iter().fold(window, Window::branch)
    }

    /// Sets the run against the history, if there is one. The one of the settings may not have been made yet.
    pub fn apply(&self, settings: &Settings, loaded: &mut LoadedRun) -> anyhow::Result<()> {
        let Some(database) = self.database(settings) else {
            let has_option = self.history_last.is_some() || self.history_branch.is_some();
            anyhow::ensure!(!has_option, "--history-last and --history-branch need --history");
            return Ok(());
        };
        loaded.files.push(InputFile::on_disk(database.path()));
        if self.history.is_some() || database.path().exists() {
            loaded.set_against(&database, &self.window(settings))?;
            self.branch(settings).map_or(Ok(()), |branch| warn_of_unknown_branch(&database, branch))?;
        }
        Ok(())
    }

    fn branch<'a>(&'a self, settings: &'a Settings) -> Option<&'a str> {
        self.history_branch.as_deref().or(settings.history_branch.as_deref())
    }
}

pub fn warn_of_unknown_branch(database: &Database, branch: &str) -> anyhow::Result<()> {
    const NAMED: usize = 10;
    let known = database.branches()?;
    if known.is_empty() {
        warning(format!("no run is of the branch `{branch}`; `history add --branch` records one"));
    } else if !known.contains(branch) {
        let names: Vec<_> = known.iter().take(NAMED).map(String::as_str).collect();
        let more = if known.len() > NAMED { ", …" } else { "" };
        warning(format!("no run is of the branch `{branch}`; the history has {}{more}", names.join(", ")));
    }
    Ok(())
}
