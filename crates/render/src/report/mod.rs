//! A run as living documentation: `index.html` to find what went wrong, and `specifications.html` to read.
//!
//! [`ReportData`] holds a run and what else is known of it, and draws them into a [`FileSink`]. An
//! [`AttachmentWriter`] saves attachments to the same sink while the run is read. A [`Reporter`] does all of that
//! for inputs that are yet to be read.
//!
//! ```
//! use cukeproof_render::load::Loader;
//! use cukeproof_render::report::{AttachmentWriter, MemorySink, ReportData};
//! use cukeproof_render::rollup::{Input, Outcome};
//!
//! # let upload = &include_bytes!("../../../../fixtures/runs/mixed.ndjson")[..];
//! let sink = MemorySink::new();
//! let mut writer = AttachmentWriter::new(&sink);
//! let inputs = [Input::bytes("upload", upload)];
//! let loaded = Loader::new().load_with_attachments(&inputs, &mut writer, false)?;
//! let saved = writer.finish(&loaded)?;
//!
//! let written = ReportData::of(&loaded).attachments(&saved).title("The shop").draw(&sink)?;
//! assert_eq!(written.outcome, Outcome::Failed);
//! assert!(str::from_utf8(&sink.into_files()["index.html"])?.contains("expected 13, found 12"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attachments;
mod attempt_view;
mod case;
mod cause;
mod data;
mod environments;
mod error;
mod feature_tree;
mod inferred_outlines;
mod jobs;
mod listed;
mod logged;
mod node;
mod overview;
mod paging;
mod publish;
mod reporter;
mod short_names;
mod step_view;
mod tags;
mod view;

pub use attachments::{AttachmentWriter, EmbeddedFiles, SavedAttachments};
pub(crate) use attachments::{Content, ShownAs};
pub(crate) use case::scenario_link;
#[doc(no_inline)]
pub use cukeproof_envelope::WriteError;
#[doc(no_inline)]
pub use cukeproof_sink::{FileSink, FolderSink, MemorySink, OneFileSink, Subfolder};
pub use data::ReportData;
pub use error::ReportError;
pub(crate) use listed::{Listing, REGISTRY_WARNINGS, draw_listed, read_listed};
pub use publish::Written;
pub(crate) use publish::remove_report;
pub use reporter::Reporter;
