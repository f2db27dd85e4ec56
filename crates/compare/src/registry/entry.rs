use cukeproof_envelope::Provider;
use cukeproof_verify::{Input, Verifier};

use super::address::address_of;
use super::contents::Registry;
use super::file_ids::{ids_of, number_repeats, relative_paths};
use super::manifest::provider_id;
use crate::identity::Identity;

/// An input with the names that a [`Matrix`](crate::Matrix) knows it by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What tells it from the other inputs: its file name in lower case and less its extension, after its folders if
    /// another input has that name too.
    pub id: String,
    /// The name of its run report and badge on a site: its provider and version, and a checksum of its results.
    pub address: String,
    /// Its path from the folder that holds all the inputs, with forward slashes.
    pub path: String,
    /// The input.
    pub input: Input,
    /// The provider that it names, if it is a report and that much can be read.
    pub provider: Option<Provider>,
    /// That provider's [id](crate::ProviderListing::id).
    pub provider_id: Option<String>,
}

impl Entry {
    /// Whose report it says it is.
    pub fn identity(&self) -> Option<Identity> {
        self.provider.as_ref().map(Identity::from)
    }

    /// It has no id or address yet.
    pub(super) fn new(input: &Input, path: String, registry: &Registry) -> Self {
        // The input keeps the envelope's bytes, so the provider that picks the signer is the one that is verified.
        let provider = input.report_files().and_then(|report| match report.envelope() {
            Ok(envelope) => Some(envelope.provider),
            Err(_) => {
                let named = report.envelope_bytes().ok().and_then(Provider::named_in);
                named.or_else(|| registry.earlier_providers.get(&path).cloned())
            }
        });
        let provider_id = provider.as_ref().map(|provider| provider_id(&provider.into(), registry.manifest()));
        Entry { id: String::new(), address: String::new(), path, provider, provider_id, input: input.clone() }
    }
}

impl Registry {
    /// In the order of the inputs. They have no ids or addresses, which only a matrix needs.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let paths = relative_paths(self.inputs.iter().map(Input::path));
        self.inputs.iter().zip(paths).map(|(input, path)| Entry::new(input, path, self)).collect()
    }

    /// The same with both, for which all the results are read on the verifier's threads.
    pub(crate) fn named_entries(&self, verifier: &Verifier) -> Vec<Entry> {
        let mut entries = self.entries();
        let ids = ids_of(&Vec::from_iter(entries.iter().map(|entry| entry.path.clone())));
        let addresses = verifier.map(&entries, |_, entry| address_of(entry.provider.as_ref(), Some(&entry.input)));
        for (entry, names) in entries.iter_mut().zip(ids.into_iter().zip(addresses)) {
            (entry.id, entry.address) = names;
        }
        let mut by_path: Vec<_> = entries.iter_mut().collect();
        by_path.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
        number_repeats(by_path.iter_mut().map(|entry| &mut entry.id));
        number_repeats(by_path.iter_mut().map(|entry| &mut entry.address));
        entries
    }
}
