mod capabilities;
mod compact;
mod copies;
mod corpus;
mod damaged;
mod gate;
mod inputs;
mod keys;
mod merge;
mod outcomes;
mod properties;
mod results_checksum;
mod retries;

use cukeproof_rollup::{Input, Run, RunBuilder, Scenario};
use cukeproof_test_support::Stream;

/// Most fixtures are parts of a suite, which is accepted here.
fn run_of(stream: &Stream) -> Run {
    RunBuilder::new()
        .gate(cukeproof_rollup::Gate::new().all_ran(false))
        .open(&[Input::bytes("run", stream.text())])
        .unwrap()
}

fn named<'a>(run: &'a Run, name: &str) -> Scenario<'a> {
    run.all_scenarios().find(|scenario| scenario.key().contains(name)).unwrap()
}

fn input(name: &str) -> Input {
    Input::bytes(name, Stream::fixture(&format!("runs/{name}")).text())
}

fn open(inputs: &[Input]) -> Run {
    RunBuilder::new().open(inputs).unwrap()
}

fn warns_of(run: &Run, text: &str) -> bool {
    run.warnings().iter().any(|warning| warning.to_string().contains(text))
}
