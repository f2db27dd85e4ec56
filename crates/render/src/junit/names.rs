//! A class and name for each case that no other has. GitLab and Jenkins keep only one of two namesakes.

use cukeproof_rollup::{Run, Scenario, Status};
use foldhash::{HashMap, HashSet};

use super::text::attribute;
use crate::failures::{RUN_NAME, RunFailure};

const UNNAMED_FEATURE: &str = "(unnamed feature)";
const UNNAMED_SCENARIO: &str = "(unnamed scenario)";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct CaseName {
    pub class: String,
    pub name: String,
}

impl CaseName {
    fn of(scenario: Scenario<'_>) -> Self {
        let feature = scenario.document().and_then(|it| it.feature.as_ref()).map(|it| it.name.as_str());
        let name = scenario.written().map_or_else(|| scenario.name().to_owned(), |it| it.long_name(scenario.name()));
        let name = if name.trim().is_empty() { UNNAMED_SCENARIO.to_owned() } else { name };
        let class = [feature.unwrap_or_default(), scenario.file_path()].into_iter().find(|it| !it.trim().is_empty());
        let environment = scenario.environment().map(|name| format!(" [{name}]")).unwrap_or_default();
        CaseName { class: attribute(class.unwrap_or(UNNAMED_FEATURE)), name: attribute(&(name + &environment)) }
    }
}

/// The names of the scenarios that started, and of the run's failures. Namesakes get their file, and then a number.
pub(super) fn unique<'a>(run: &'a Run, of_run: &[RunFailure]) -> (Vec<(Scenario<'a>, CaseName)>, Vec<CaseName>) {
    // Those that never started take part, so that a filter or another way of sharding renames nothing.
    let mut names: Vec<_> = run.all_scenarios().map(CaseName::of).collect();
    let scenario_count = names.len();
    names.extend(of_run.iter().map(|it| CaseName { class: RUN_NAME.to_owned(), name: attribute(&it.title) }));
    if names.iter().collect::<HashSet<_>>().len() < names.len() {
        add_files(&mut names[..scenario_count], run.all_scenarios().map(Scenario::file_path));
        add_numbers(&mut names);
    }
    let run_names = names.split_off(scenario_count);
    (run.all_scenarios().zip(names).filter(|(it, _)| it.status() != Status::NotRun).collect(), run_names)
}

fn add_files<'a>(names: &mut [CaseName], files: impl Iterator<Item = &'a str> + Clone) {
    let mut first_files = HashMap::default();
    let is_elsewhere_too = |(name, file): &(_, &'a str)| *first_files.entry(*name).or_insert(*file) != *file;
    let shared: HashSet<CaseName> = names
        .iter()
        .zip(files.clone())
        .filter(is_elsewhere_too)
        .map(|(name, _): (&CaseName, _)| name.clone())
        .collect();
    for (name, file) in names.iter_mut().zip(files).filter(|(name, _)| shared.contains(*name)) {
        name.name = format!("{} ({})", name.name, attribute(file));
    }
}

fn add_numbers(names: &mut [CaseName]) {
    let mut taken: HashSet<CaseName> = names.iter().cloned().collect();
    let mut last_numbers = HashMap::<CaseName, usize>::default();
    for name in names {
        let number = last_numbers.entry(name.clone()).or_default();
        *number += 1;
        let base = name.name.clone();
        while *number > 1 {
            name.name = format!("{base} #{number}");
            if taken.insert(name.clone()) {
                break;
            }
            *number += 1;
        }
    }
}
