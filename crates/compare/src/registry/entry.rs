use std::collections::BTreeMap;

use cukeproof_envelope::Provider;
use cukeproof_verify::Input;
use foldhash::HashSet;

use super::contents::Registry;
use super::file_ids::{FileIds, InputPaths};
use super::manifest::{ListedProvider, Manifest, provider_id};
use crate::identity::Identity;

/// An input with the names that a [`Matrix`](crate::Matrix) knows it by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// A unique name that is safe for a file or a URL: the input's file name in lower case and less its
    /// extension, after its folders if another input has that name too or it is kept for another provider.
    pub id: String,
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

    /// It has no id yet.
    pub(super) fn new(input: &Input, path: String, manifest: Option<&Manifest>) -> Self {
        // The input keeps the envelope's bytes, so the provider that picks the signer is the one that is verified.
        let envelope = input.report_files().and_then(|report| report.envelope().ok());
        let provider = envelope.map(|envelope| envelope.provider);
        let provider_id = provider.as_ref().map(|provider| provider_id(&provider.into(), manifest));
        Entry { id: String::new(), path, provider, provider_id, input: input.clone() }
    }

    pub(super) fn is_bare_stream(&self) -> bool {
        self.input.is_bare_stream()
    }
}

/// The inputs of a registry with their names.
pub(super) struct Entries<'a> {
    /// In the order of the inputs.
    pub list: Vec<Entry>,
    /// The manifest's entries that no input belongs to, each with an id.
    pub missing: Vec<(String, &'a ListedProvider)>,
    /// Whose each id is, those of an earlier site included.
    pub id_owners: BTreeMap<String, Identity>,
}

impl<'a> Entries<'a> {
    pub fn of(registry: &'a Registry) -> Self {
        let paths = InputPaths::new(registry.inputs.iter().map(Input::path), registry.folder.as_deref());
        let inputs = registry.inputs.iter().enumerate();
        let mut list: Vec<Entry> =
            inputs.map(|(index, input)| Entry::new(input, paths.relative(index), registry.manifest())).collect();

        let mut ids = FileIds::new(registry.earlier_owners.clone());
        for index in paths.in_order() {
            let entry = &mut list[index];
            entry.id = ids.assign(&paths.candidate_ids(index), entry.identity(), entry.is_bare_stream());
        }
        let present: HashSet<Identity> = list.iter().filter_map(Entry::identity).collect();
        let listed =
            registry.manifest.iter().filter(|_| !registry.is_excerpt).flat_map(|manifest| manifest.entries.values());
        let missing = listed.filter(|listed| !present.contains(&listed.identity));
        let missing = missing
            .map(|it| (ids.assign(std::slice::from_ref(&it.id), Some(it.identity.clone()), false), it))
            .collect();
        // A report would get this id if a namesake came, and may have had it before one left.
        for index in paths.in_order() {
            if let (Some(id), Some(identity)) = (paths.id_within_folder(index), list[index].identity()) {
                ids.keep_if_free(id, identity);
            }
        }
        Entries { list, missing, id_owners: ids.into_owners() }
    }
}
