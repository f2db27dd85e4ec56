use cukeproof_load::LoadedRun;
use cukeproof_rollup::{Group, Scenario};

/// What a summary's table has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// Each feature file.
    Feature,
    /// Each tag.
    Tag,
    /// Each owner, and `(none)`.
    Owner,
}

impl Grouping {
    pub(crate) fn groups<'a>(self, loaded: &'a LoadedRun) -> Vec<Group> {
        let scenarios = loaded.run.all_scenarios();
        let owners =
            |it: Scenario<'a>| Some(loaded.context.owners(it)).filter(|it| !it.is_empty()).unwrap_or(vec!["(none)"]);
        match self {
            Grouping::Feature => Group::by_feature(scenarios),
            Grouping::Tag => Group::by(scenarios, Scenario::tags),
            Grouping::Owner => Group::by(scenarios, owners),
        }
    }

    /// The headings of the columns that name a row.
    pub(crate) fn headings(self) -> &'static [&'static str] {
        match self {
            Grouping::Feature => &["Feature", "File"],
            Grouping::Tag => &["Tag"],
            Grouping::Owner => &["Owner"],
        }
    }
}
