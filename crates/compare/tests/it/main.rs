mod diff;
#[allow(dead_code, reason = "other crates' tests use the rest")]
mod gallery;
mod matrix;
mod stored;
