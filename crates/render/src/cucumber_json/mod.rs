//! Cucumber JSON in Cucumber-JVM's dialect, which most CI plug-ins read.
//!
//! ```
//! use cukeproof_render::cucumber_json::{self, AttachmentBodies};
//! use cukeproof_render::rollup::RunBuilder;
//!
//! let behave = r#"[{"name": "Till", "location": "till.feature:1", "elements": [
//!     {"name": "Pay", "location": "till.feature:3", "status": "hook_error", "steps": []}
//! ]}]"#;
//! let mut bodies = AttachmentBodies::new();
//! let mut builder = RunBuilder::new().keep_match_arguments(true).attachments(&mut bodies);
//! builder.add_reader("behave.json", behave.as_bytes())?;
//! let run = builder.finish();
//!
//! let mut written = Vec::new();
//! cucumber_json::write(&run, bodies, &mut written)?;
//! let features: serde_json::Value = serde_json::from_slice(&written)?;
//! assert_eq!(features[0]["elements"][0]["before"][0]["result"]["status"], "failed");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bodies;
mod element;
mod model;
mod step;

use std::cell::RefCell;
use std::io::{self, BufWriter, Write};

use cukeproof_rollup::{Run, Scenario};
use cukeproof_text::LogSafeWriter;
use serde::Serializer;

pub use self::bodies::AttachmentBodies;

/// Writes the attempt that decides each scenario that started, with the attachments that `bodies` was given.
///
/// Failures of the run itself, and results that are missing, become failed scenarios of a feature named `Test run`.
/// Steps have their matched arguments if the run [kept them](cukeproof_rollup::RunBuilder::keep_match_arguments).
///
/// # Errors
/// When `output` fails, or the bodies could not be kept.
pub fn write(run: &Run, bodies: AttachmentBodies, mut output: impl Write) -> io::Result<()> {
    write_features(run, bodies, &mut output)
}

/// Not generic, so that it is optimised with this crate and not with its caller.
fn write_features(run: &Run, bodies: AttachmentBodies, output: &mut dyn Write) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, LogSafeWriter::json(output));
    let bodies = RefCell::new(bodies.complete()?);
    let mut scenarios: Vec<Scenario<'_>> = run.scenarios().collect();
    scenarios.sort_by_cached_key(|scenario| (element::uri(*scenario), scenario.line()));
    let by_feature = scenarios.chunk_by(|one, other| element::uri(*one) == element::uri(*other));
    let features = by_feature.map(|scenarios| element::feature(scenarios, &bodies));
    serde_json::Serializer::pretty(&mut output).collect_seq(features.chain(element::run_feature(run)))?;
    writeln!(output).and_then(|()| output.flush())
}
