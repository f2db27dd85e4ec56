mod compile;
mod docs;
mod exit_status;
mod junit;
mod merge;
mod outputs;
mod seal;
#[path = "../support/mod.rs"]
mod support;
mod users_text;
