//! The address of a report on a site. It depends on the report alone, and not on any file's name.

use std::io;

use cukeproof_envelope::{DigestReader, Provider};
use cukeproof_verify::Input;

use crate::identity::{Identity, short_checksum, slug};

/// Keeps an address within the length of a file name.
const LONGEST_LABEL: usize = 100;

/// The provider and its version in words, then a checksum of those, the claim and the results, so that a link
/// never opens another result.
pub(super) fn address_of(provider: Option<&Provider>, input: Option<&Input>) -> String {
    let (identity, version) = (provider.map(Identity::from), provider.and_then(|it| it.version.as_deref()));
    let words = identity.iter().flat_map(Identity::parts).map(slug);
    let dotted = |version: &str| Vec::from_iter(version.split('.').map(slug)).join(".");
    let label = Vec::from_iter(words.chain(version.map(dotted))).join("--");
    let label = if label.is_empty() { "unnamed" } else { &label[..label.len().min(LONGEST_LABEL)] };
    let results = input.and_then(results_digest).unwrap_or_default();
    let envelope = input.and_then(|it| it.report_files()?.envelope().ok());
    let claim = envelope.map(|it| (it.declaration, it.known_deviations));
    let exact = serde_json::json!([identity.as_ref().map(Identity::parts), version, claim, results]);
    format!("{label}--{}", short_checksum(&exact.to_string(), 16))
}

/// Of the envelope, if its results cannot be found.
fn results_digest(input: &Input) -> Option<String> {
    let file = Some(input.results_file().unwrap_or_else(|| input.file().clone())).filter(|it| it.can_be_reread())?;
    let mut reader = DigestReader::new(file.open().ok()?);
    io::copy(&mut reader, &mut io::sink()).ok()?;
    Some(reader.finish().to_string())
}

#[cfg(test)]
mod tests {
    use super::super::is_id;
    use super::*;

    fn address(name: &str, version: &str, results: &str) -> String {
        let mut provider = Provider::new(name, "go");
        provider.version = Some(version.to_owned());
        address_of(Some(&provider), Some(&Input::bytes("any.ndjson", results)))
    }

    #[test]
    fn an_address_never_changes_between_releases() {
        assert_eq!(address("Acme Flags", "1.0.0-RC1", "{}"), "acme-flags--go--1.0.0-rc1--b3dc71f89475b46b");
    }

    #[test]
    fn reports_that_differ_in_anything_get_safe_addresses_that_differ() {
        let long = "n".repeat(500);
        let reports = [("a", "1", ""), ("A", "1", ""), ("a", "1", "x"), ("../日", "../..", ""), (&long, &long, "")];
        let ids =
            std::collections::BTreeSet::from(reports.map(|(name, version, results)| address(name, version, results)));
        assert_eq!(ids.len(), reports.len());
        assert!(ids.iter().all(|id| is_id(id) && id.len() < 120), "{ids:?}");
    }
}
