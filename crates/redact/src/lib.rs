//! Hides the secrets in a run before any of it is published. Nothing else in cukeproof says what a secret is.
//!
//! A [`Redaction`] says which names are secret. A [`Redactor`] first learns the values that a run holds under them,
//! and then hides those values wherever else they occur.
//!
//! ```
//! use cukeproof_redact::{Redaction, Redactor, TextKind};
//!
//! let mut redactor = Redactor::new(Redaction::standard());
//! redactor.learn(TextKind::Output, "Authorization: Bearer 4f9c1b7e22");
//! let shown = redactor.redact(TextKind::Feature, "Given the token 4f9c1b7e22 is revoked");
//! assert_eq!(shown.as_deref(), Some("Given the token [REDACTED] is revoked"));
//! ```
#![deny(missing_docs)]

mod attachments;
mod files;
mod redaction;
mod redactor;
mod scan;
mod survey;
mod values;

pub use attachments::{HeldAttachments, decode_body};
pub use cukeproof_rollup as rollup;
#[doc(no_inline)]
pub use cukeproof_rollup::TextKind;
pub use files::UnsafeFile;
pub use redaction::Redaction;
pub use redactor::{Pass, Redactor};
