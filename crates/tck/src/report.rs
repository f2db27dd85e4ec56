//! The envelope of a run, and writing it with its stream.

use std::fs;
use std::path::{self, Path, PathBuf};

use cukeproof_envelope::{self as envelope, Envelope, KnownDeviation, report_file_stem};
use cukeproof_messages::PROTOCOL_VERSION;

use crate::claims::Gate;
use crate::suite::{Origin, Suite};
use crate::world::RunContext;
use crate::{Error, Tck, provenance};

pub(crate) const NAME: &str = env!("CARGO_PKG_NAME");
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn envelope(
    tck: &Tck,
    gate: &Gate<'_>,
    suite: &Suite,
    shared: &RunContext,
    deviations: Vec<KnownDeviation>,
) -> Envelope {
    let mut provider = envelope::Provider::new(shared.provider_name.get().unwrap_or(&tck.name), &gate.sdk.language);
    provider.configuration = Some(tck.name.clone());
    provider.version.clone_from(&tck.provider_version);
    provider.repository.clone_from(&tck.repository);
    let revision = match suite.origin {
        Origin::Embedded => format!("cukeproof-suite-{VERSION}"),
        Origin::Official(release) => release.commit().to_owned(),
        Origin::Unrecognized => "unknown".to_owned(),
    };
    let mut backend = envelope::Backend::new(shared.backend.kind.as_str());
    backend.description.clone_from(&tck.backend_description);

    let mut envelope = Envelope::new(
        provider,
        gate.sdk.sdk.clone(),
        envelope::Tck::new(NAME, VERSION, revision),
        // A report may not declare a tag that none of its canonical scenarios carries.
        gate.declaration(|tag| suite.examines(tag)),
    );
    envelope.backend = Some(backend);
    envelope.provenance = tck.provenance.clone().map(provenance::dated_now);
    envelope.known_deviations = deviations;
    envelope.results.format_version = Some(PROTOCOL_VERSION.to_owned());
    envelope
}

/// Writes the report called `name`, and gives the absolute path of its envelope.
pub(crate) fn write(folder: &Path, name: &str, envelope: &Envelope, stream: &[u8]) -> Result<PathBuf, Error> {
    let made = fs::create_dir_all(folder).and_then(|()| path::absolute(folder));
    let folder = made.map_err(|source| Error::ReportFolder { path: folder.to_owned(), source })?;
    let path = folder.join(format!("{}.json", report_file_stem(name)));
    envelope.write_report(&path, stream)?;
    Ok(path)
}
