//! The envelope of a run, and writing it with its stream.

use std::fs;
use std::path::{self, Path, PathBuf};

use cukeproof_envelope::{self as envelope, Declaration, Envelope, KnownDeviation, report_file_stem};
use cukeproof_messages::PROTOCOL_VERSION;

use crate::suite::{Origin, Suite};
use crate::world::Stage;
use crate::{ConfigError, Error, Tck};

pub(crate) const NAME: &str = env!("CARGO_PKG_NAME");
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The series that this crate builds on. The SDK does not tell its patch version.
const SDK_VERSION: &str = "0.3";

pub(crate) fn envelope(tck: &Tck, suite: &Suite, stage: &Stage, deviations: Vec<KnownDeviation>) -> Envelope {
    let mut provider = envelope::Provider::new(stage.provider_name.get().unwrap_or(&tck.name), "rust");
    provider.configuration = Some(tck.name.clone());
    provider.version.clone_from(&tck.provider_version);
    provider.repository.clone_from(&tck.repository);
    let revision = match suite.origin {
        Origin::Embedded => format!("cukeproof-suite-{VERSION}"),
        Origin::Official(release) => release.commit().to_owned(),
        Origin::Unrecognized => "unknown".to_owned(),
    };
    let mut backend = envelope::Backend::new(stage.backend.kind.as_str());
    backend.description.clone_from(&tck.backend_description);

    let mut envelope = Envelope::new(
        provider,
        sdk(),
        envelope::Tck::new(NAME, VERSION, revision),
        // A report may not declare a tag that none of its canonical scenarios carries.
        tck.claims.declaration(|tag| suite.examines(tag)),
    );
    envelope.backend = Some(backend);
    envelope.known_deviations = deviations;
    envelope.results.format_version = Some(PROTOCOL_VERSION.to_owned());
    envelope
}

/// Puts a URL to the envelope's schema, which would otherwise refuse the report only after the whole run.
pub(crate) fn require_url(url: &str) -> Result<(), ConfigError> {
    let mut provider = envelope::Provider::new(NAME, "rust");
    provider.repository = Some(url.to_owned());
    let mut probe =
        Envelope::new(provider, sdk(), envelope::Tck::new(NAME, VERSION, "unknown"), Declaration::default());
    probe.results = envelope::Results::new("probe.ndjson");
    let is_sound = serde_json::to_vec(&probe).is_ok_and(|json| Envelope::check_slice(&json).is_ok());
    if is_sound { Ok(()) } else { Err(ConfigError::NotAUrl { text: url.to_owned() }) }
}

fn sdk() -> envelope::Sdk {
    envelope::Sdk::new("open-feature", SDK_VERSION)
}

/// Writes the report called `name`, and gives the absolute path of its envelope.
pub(crate) fn write(folder: &Path, name: &str, envelope: &Envelope, stream: &[u8]) -> Result<PathBuf, Error> {
    let made = fs::create_dir_all(folder).and_then(|()| path::absolute(folder));
    let folder = made.map_err(|source| Error::ReportFolder { path: folder.to_owned(), source })?;
    let path = folder.join(format!("{}.json", report_file_stem(name)));
    envelope.write_report(&path, stream)?;
    Ok(path)
}

#[test]
fn the_sdk_version_is_the_one_depended_on() {
    assert!(include_str!("../Cargo.toml").contains(&format!("open-feature = \"{SDK_VERSION}\"")));
}
