//! Finds one run that is published under two providers' names.

use std::collections::BTreeMap;

use cukeproof_verify::{Code, Verifier};

use super::checked::Checked;
use crate::identity::Identity;

const OTHERS_NAMED: usize = 3;

/// Warns on each report of such a group, since nothing shows which is the copy. One that is not counted casts no
/// doubt on one that is.
pub(super) fn add_findings<T>(all: &mut [Checked<T>], verifier: &Verifier) {
    // For each stream, its providers and whether each has it in a counted report.
    let mut providers_by_results = BTreeMap::<u64, BTreeMap<Identity, bool>>::new();
    let results_and_provider = |report: &Checked<T>| Some((report.results_checksum?, report.identity()?));
    for report in all.iter() {
        let Some((results, identity)) = results_and_provider(report) else { continue };
        *providers_by_results.entry(results).or_default().entry(identity).or_default() |= report.is_counted();
    }
    for report in all {
        let Some((results, identity)) = results_and_provider(report) else { continue };
        let mut others = providers_by_results[&results]
            .iter()
            .filter(|(other, is_counted)| **other != identity && (**is_counted || !report.is_counted()));
        let named: Vec<String> = others.by_ref().take(OTHERS_NAMED).map(|(other, _)| other.to_string()).collect();
        let rest = match others.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        if !named.is_empty() {
            let message = format!("Its results stream is also that of {}{rest}", named.join(", "));
            report.add_finding(verifier, Code::DuplicateResults, message);
        }
    }
}
