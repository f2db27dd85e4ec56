mod adoption;
mod broken_providers;
mod control_api;
mod deviations;
mod extensions;
mod lifecycle;
mod reports;
mod suites;
#[path = "../support/mod.rs"]
mod support;
