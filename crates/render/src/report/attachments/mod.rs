//! Attachments: decoded, named for their content, and written to `attachments/`.

mod embedded;
mod media;
mod saved;
mod saver;
mod svg;
mod wrapped;
mod writer;

pub use embedded::EmbeddedFiles;
pub(super) use embedded::{Embedded, Embedding};
pub(super) use media::Format;
pub(crate) use media::ShownAs;
pub(crate) use saved::Content;
pub use saved::SavedAttachments;
pub use writer::AttachmentWriter;
