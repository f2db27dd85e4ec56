//! Verifies a registry's inputs one by one, and then together.

use std::convert::Infallible;
use std::time::SystemTime;

use cukeproof_envelope::Provider;
use cukeproof_rollup::Run;
use cukeproof_verify::{Code, Input, OpenError, Verification, Verifier};
use foldhash::HashSet;
use jiff::Timestamp;

use super::address::address_of;
use super::checked::{Checked, Origin, leaders};
use super::contents::Registry;
use super::duplicates;
use super::entry::Entry;
use super::file_ids::number_repeats;
use super::manifest::{ListedProvider, Manifest};

impl Registry {
    /// Verifies each input with the manifest's suites and signers, and adds the findings that take more than one
    /// report to see. After the inputs' results, in their order, comes an invalid one for each entry with no report.
    ///
    /// If there are several inputs, their runs are [freed](Verification::without_run).
    pub fn verify(&self, verifier: &Verifier) -> Vec<Result<Verification, OpenError>> {
        // Freeing a large run takes time, which is only worth it if there are more to come.
        let keep = |it: Verification| (if self.inputs.len() > 1 { it.without_run() } else { it }, ());
        self.check(verifier, keep).into_iter().map(|it| it.verification).collect()
    }

    /// Verifies one input with `audit`, which is given a verifier that has the manifest's suites and its signer. One
    /// that the manifest does not admit is invalid.
    ///
    /// # Errors
    /// As `audit`.
    pub fn verify_one(
        &self,
        verifier: &Verifier,
        input: &Input,
        audit: impl FnOnce(&Verifier) -> Result<Verification, OpenError>,
    ) -> Result<Verification, OpenError> {
        let Some(manifest) = &self.manifest else { return audit(verifier) };
        let entry = Entry::new(input, String::new(), self);
        let mut verification = audit(&manifest.verifier_for(entry.identity().as_ref(), verifier))?;
        if let Some(why) = why_not_admitted(manifest, &entry) {
            verifier.add_finding(&mut verification, Code::UnlistedReport, why);
        }
        Ok(verification)
    }

    /// Checks the inputs in their order, and then the manifest's entries that have no report. `keep` says what of each
    /// verification stays in memory.
    pub(crate) fn check<T: Send>(
        &self,
        verifier: &Verifier,
        keep: impl Fn(Verification) -> (Verification, T) + Send + Sync,
    ) -> Vec<Checked<T>> {
        let job = |verifier: &Verifier, entry: &Entry| Ok::<_, Infallible>(verifier.verify(&entry.input));
        let Ok(checked) = self.check_with(&self.entries(), verifier, job, keep);
        checked
    }

    /// The same, with `job` to verify an entry.
    pub(crate) fn check_with<T: Send, E: Send>(
        &self,
        entries: &[Entry],
        verifier: &Verifier,
        job: impl Fn(&Verifier, &Entry) -> Result<Result<Verification, OpenError>, E> + Send + Sync,
        keep: impl Fn(Verification) -> (Verification, T) + Send + Sync,
    ) -> Result<Vec<Checked<T>>, E> {
        let no_manifest = Manifest::default();
        let manifest = self.manifest.as_ref().unwrap_or(&no_manifest);
        let check_one = |verifier: &Verifier, entry: &Entry| {
            let checked = |origin, verification| Checked {
                address: entry.address.clone(),
                provider: entry.provider.clone(),
                environment: entry.input.environment().map(str::to_owned),
                ..Checked::new(&entry.id, &entry.path, origin, verification)
            };
            if let Some(why) = why_not_admitted(manifest, entry) {
                let refused = verifier.refuse(&entry.input.to_string(), Code::UnlistedReport, why);
                return Ok(checked(Origin::UnlistedInput, Ok(refused)));
            }
            let verification = match job(&manifest.verifier_for(entry.identity().as_ref(), verifier), entry)? {
                Ok(verification) => verification,
                Err(error) => return Ok(checked(Origin::Input, Err(error))),
            };
            let run = verification.run().filter(|_| verification.is_report());
            let started = run.and_then(start_of);
            let results_checksum = run.filter(|_| entries.len() > 1).and_then(Run::results_checksum);
            let (verification, extract) = keep(verification);
            Ok(Checked {
                extract: Some(extract),
                started,
                results_checksum,
                ..checked(Origin::Input, Ok(verification))
            })
        };
        let mut all = verifier.map(entries, check_one).into_iter().collect::<Result<Vec<_>, E>>()?;

        duplicates::add_findings(&mut all, verifier);
        mark_superseded_and_stale(&mut all, manifest, self.as_of.unwrap_or_else(SystemTime::now), verifier);
        let present: HashSet<_> = entries.iter().filter_map(Entry::identity).collect();
        let missing = manifest.entries.values().filter(|it| !self.is_excerpt && !present.contains(&it.identity));
        all.extend(missing.map(|listed| missing_entry(listed, manifest, verifier)));
        number_repeats(all.iter_mut().map(|it| &mut it.id).filter(|id| !id.is_empty()));
        Ok(all)
    }
}

fn why_not_admitted(manifest: &Manifest, entry: &Entry) -> Option<String> {
    match entry.identity() {
        _ if !manifest.listed_only => None,
        Some(identity) if manifest.entries.contains_key(&identity) => None,
        Some(identity) => Some(format!("The manifest has no entry for {identity}")),
        // An envelope that cannot be read is left to say what is wrong with it.
        None => entry
            .input
            .is_bare_stream()
            .then(|| "A stream with no envelope belongs to no entry of the manifest".to_owned()),
    }
}

fn mark_superseded_and_stale<T>(all: &mut [Checked<T>], manifest: &Manifest, now: SystemTime, verifier: &Verifier) {
    let leading: HashSet<usize> = leaders(all, Checked::identity).into_values().collect();
    for (index, report) in all.iter_mut().enumerate().filter(|(_, it)| it.is_counted()) {
        let why_stale = manifest.why_stale(report.started, now);
        (report.superseded, report.stale) = (!leading.contains(&index), why_stale.is_some());
        // Nobody should be asked to run a superseded version again.
        if let Some(why) = why_stale.filter(|_| !report.superseded) {
            report.add_finding(verifier, Code::StaleReport, why);
        }
    }
}

fn missing_entry<T>(listed: &ListedProvider, manifest: &Manifest, verifier: &Verifier) -> Checked<T> {
    let mut provider = Provider::new(&listed.identity.name, &listed.identity.language);
    provider.configuration.clone_from(&listed.identity.configuration);
    let message = format!("The entry `{}` has no readable report of {}", listed.id, listed.identity);
    let refused = verifier.refuse(&manifest.name, Code::EntryMissing, message);
    let address = address_of(Some(&provider), None);
    Checked {
        address,
        provider: Some(provider),
        ..Checked::new(&listed.id, Manifest::FILE_NAME, Origin::MissingEntry, Ok(refused))
    }
}

fn start_of(run: &Run) -> Option<Timestamp> {
    Timestamp::from_second(run.started()?.since_epoch().as_secs().try_into().ok()?).ok()
}
