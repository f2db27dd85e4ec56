//! An error's message gives its cause, and a reporter that walks `source()` prints it only once.

use std::fs::File;
use std::io::{self, Read};

use cukeproof_captures::{Captures, Redaction};
use cukeproof_compare::Matrix;
use cukeproof_envelope::Envelope;
use cukeproof_render::matrix::Site;
use cukeproof_render::report::Reporter;
use cukeproof_rollup::cucumber_json::Converter;
use cukeproof_rollup::{Input, Report, Run};
use cukeproof_test_support::fixture;

#[track_caller]
fn assert_said_once(error: Option<impl Into<anyhow::Error>>, cause: &str) {
    let error = error.expect("an error").into();
    let chain = format!("{error:#}");
    assert!(error.to_string().contains(cause) && chain.matches(cause).count() == 1, "{chain}");
}

struct Unplugged;

impl Read for Unplugged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("unplugged"))
    }
}

#[test]
fn when_a_reader_fails() {
    assert_said_once(Run::read(Unplugged).err(), "unplugged");
    assert_said_once(Converter::new().convert(Unplugged, |_, _| {}).err(), "unplugged");
    assert_said_once(Matrix::read_json(Unplugged).err(), "unplugged");
    assert_said_once(Captures::new(Redaction::default()).read_traffic("traffic", Unplugged).err(), "unplugged");
}

#[test]
fn when_a_file_is_absent() {
    let cause = &File::open(fixture("absent")).unwrap_err().to_string();
    assert_said_once(Report::open(fixture("absent")).err(), cause);
    assert_said_once(Envelope::read(fixture("absent")).err(), cause);
    assert_said_once(Input::find([fixture("absent")]).err(), cause);
}

#[test]
fn when_a_folder_cannot_be_made() {
    let (inputs, under_a_file) = (Input::find([fixture("reports/sound.json")]).unwrap(), fixture("README.md/site"));
    assert_said_once(Site::new().write(&inputs, &under_a_file).err(), "did not write it");
    assert_said_once(Reporter::new().write(&inputs, &under_a_file).err(), "did not write it");
}
