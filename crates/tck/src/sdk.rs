//! The SDK that a provider is written for.

use std::path::PathBuf;
use std::{env, fs};

use cukeproof_envelope::Sdk;
use indexmap::IndexMap;
use serde::Deserialize;

const NAME: &str = "open-feature";
/// The series that this crate depends on, which is all that is known of a binary that runs far from its sources.
const SERIES: &str = "0.3";

/// Official capabilities that `open-feature` gives no way to examine, each with what it lacks.
const INEXPRESSIBLE: [(&str, &str); 6] = [
    ("@events", "it has no provider events"),
    ("@stale", "it has no event by which a provider could say that it is stale"),
    ("@configuration-change", "it has no event by which a provider could announce a change"),
    ("@lifecycle", "initialising has no result, and providers have no shutdown"),
    ("@unavailable", "a provider cannot report that it failed to initialise"),
    ("@reinitialization", "providers have no shutdown to come back from"),
];

#[derive(Clone, Debug)]
pub(crate) struct SdkFacts {
    /// As the envelope spells it.
    pub(crate) language: String,
    pub(crate) sdk: Sdk,
    /// The capabilities that it gives no way to examine, each with what it lacks.
    pub(crate) inexpressible: IndexMap<String, String>,
    pub(crate) is_behind_adapter: bool,
}

impl SdkFacts {
    pub(crate) fn of_rust() -> Self {
        let inexpressible = INEXPRESSIBLE.map(|(tag, lack)| (tag.to_owned(), lack.to_owned())).into();
        Self { language: "rust".to_owned(), sdk: resolved(), inexpressible, is_behind_adapter: false }
    }

    /// What a sentence calls it.
    pub(crate) fn title(&self) -> String {
        if self.is_behind_adapter { self.sdk.name.clone() } else { "the Rust SDK".to_owned() }
    }
}

#[derive(Deserialize)]
struct LockFile {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    #[serde(default)]
    dependencies: Vec<String>,
}

/// Rust's SDK does not tell its version, so the adopter's lock file is asked.
fn resolved() -> Sdk {
    // Cargo sets the variable for what it runs. Run by hand, a binary is usually in its workspace's `target`.
    let starts = [env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from), env::current_exe().ok()];
    let folders = starts.iter().flatten().flat_map(|start| start.ancestors());
    let mut locks = folders.filter_map(|folder| fs::read_to_string(folder.join("Cargo.lock")).ok());
    Sdk::new(NAME, locks.find_map(|lock| version_in(&lock)).as_deref().unwrap_or(SERIES))
}

/// The version that this crate is built with. A workspace may hold other series of the SDK too.
fn version_in(lock: &str) -> Option<String> {
    let packages = toml::from_str::<LockFile>(lock).ok()?.package;
    let own =
        packages.iter().find(|it| it.name == env!("CARGO_PKG_NAME") && it.version == env!("CARGO_PKG_VERSION"))?;
    // A dependency is `NAME`, or `NAME VERSION [(SOURCE)]` where the name alone would be ambiguous.
    let dependency = own.dependencies.iter().find(|it| it.split(' ').next() == Some(NAME))?;
    let only_version = || packages.iter().find(|it| it.name == NAME).map(|it| it.version.as_str());
    dependency.split(' ').nth(1).or_else(only_version).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(versions: &[&str], dependency: &str) -> String {
        let sdks =
            String::from_iter(versions.iter().map(|it| format!("[[package]]\nname = '{NAME}'\nversion = '{it}'\n")));
        let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        format!(
            "{sdks}[[package]]\nname = '{name}'\nversion = '{version}'\ndependencies = ['{NAME}-x', '{dependency}']"
        )
    }

    #[test]
    fn the_version_is_that_of_our_own_dependency() {
        let version = |versions, dependency| version_in(&lock(versions, dependency));
        assert_eq!(version(&["0.3.4"], "open-feature").unwrap(), "0.3.4");
        assert_eq!(version(&["0.2.7", "0.3.1"], "open-feature 0.3.1").unwrap(), "0.3.1");
        assert_eq!(version(&["0.3.2", "0.3.2"], "open-feature 0.3.2 (git+https://example.com/sdk)").unwrap(), "0.3.2");
        assert_eq!(version_in("[[package]]\nname = 'open-feature'\nversion = '0.2.7'"), None);
    }

    #[test]
    fn the_series_is_the_one_depended_on() {
        assert!(include_str!("../Cargo.toml").contains(&format!("{NAME} = \"{SERIES}\"")));
    }
}
