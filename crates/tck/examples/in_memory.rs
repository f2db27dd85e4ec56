//! A whole adoption. In a provider's own crate this would be a `#[test]`.
//!
//! `cargo run -p cukeproof-tck --example in_memory`, with `TCK_REPORT_DIR` to keep the report and `TCK_SUITE_DIR` to
//! run another suite.

use cukeproof_tck::{InMemoryProvider, MemoryBackend, Tck};

fn main() {
    Tck::new("in-memory", MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)))
        .provider_version(env!("CARGO_PKG_VERSION"))
        .backend_description("flags held in memory")
        .all_capabilities()
        .not_applicable("@outage", "there is no connection to lose")
        .test();
}
