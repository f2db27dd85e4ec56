//! The awkward inputs of `fixtures/cases`, and their right results.

mod gate;
mod history;
mod identity;
mod pages;
mod runners;
mod secrets;
mod traces;
