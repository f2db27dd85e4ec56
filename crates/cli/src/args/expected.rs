//! What is expected of a run.

use std::path::{Path, PathBuf};

use cukeproof_gherkin_join::TagExpression;
use cukeproof_load::Loader;
use cukeproof_rollup::inputs::InputFile;
use cukeproof_rollup::{Gate, Quarantine};

use super::{Trust, flags_or, read_text};
use crate::settings::Settings;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "What is expected")]
pub struct Expected {
    /// The run is incomplete unless exactly this many shards were read
    #[arg(long, value_name = "N")]
    shards: Option<usize>,
    /// Expect, and look at, only the scenarios that match this tag expression, such as '@smoke and not @slow'
    #[arg(long, value_name = "EXPR")]
    tags: Option<TagExpression>,
    /// Accept a run that was filtered in any way, or that may have dropped results
    #[arg(long, overrides_with = "all_ran")]
    allow_partial: bool,
    /// The opposite of --allow-partial, and the default
    #[arg(long)]
    all_ran: bool,
    /// The run is incomplete if fewer scenarios passed
    #[arg(long, value_name = "N")]
    min_passed: Option<usize>,
    /// Scenario keys, one on each line, whose failure does not fail the gate. They still count as failed
    #[arg(long, value_name = "FILE")]
    quarantine: Option<PathBuf>,
    #[command(flatten)]
    pub trust: Trust,
}

impl Expected {
    pub fn loader(&self, settings: &Settings) -> anyhow::Result<Loader> {
        let read = |path: &Path| anyhow::Ok(Quarantine::parse(&read_text(path)?).named(path.display().to_string()));
        let quarantine = self.quarantine_file(settings).map(read).transpose()?.unwrap_or_default();
        let gate = self.tags.iter().cloned().fold(self.gate_without_selection(settings), Gate::tags);
        let loader = Loader::new().gate(gate).quarantine(quarantine).verifier(self.trust.verifier()?);
        Ok(loader.suites(flags_or(&self.trust.suite, &settings.features.0)))
    }

    /// A gate to which tags only declare a filter, so that whatever ran is kept.
    pub fn gate_without_selection(&self, settings: &Settings) -> Gate {
        let allows_partial = self.allow_partial || (settings.allow_partial && !self.all_ran);
        let gate = Gate::new().all_ran(!allows_partial).min_passed(self.min_passed.unwrap_or(settings.min_passed));
        let gate = self.shards.or(settings.shards.map(usize::from)).into_iter().fold(gate, Gate::shards);
        self.tags.as_ref().or(settings.tags.as_ref()).into_iter().cloned().fold(gate, Gate::filtered_by)
    }

    /// The files that it reads, besides features.
    pub fn files(&self, settings: &Settings) -> Vec<InputFile> {
        let own = self.quarantine_file(settings).into_iter().chain(settings.file.as_deref());
        own.map(InputFile::on_disk).chain(self.trust.files()).collect()
    }

    fn quarantine_file<'a>(&'a self, settings: &'a Settings) -> Option<&'a Path> {
        self.quarantine.as_deref().or(settings.quarantine.as_deref())
    }
}
