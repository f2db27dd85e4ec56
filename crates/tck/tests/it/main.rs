#[cfg(unix)]
mod adapter;
mod adoption;
mod broken_providers;
#[cfg(unix)]
mod compose;
mod control_api;
mod corpus;
mod deviations;
mod extensions;
mod first_run;
mod late_start;
mod lifecycle;
mod provider_status;
mod reports;
mod suites;
mod support;
