//! The conformance suite that a Rust OpenFeature provider adopts.
