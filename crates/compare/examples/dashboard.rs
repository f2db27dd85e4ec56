//! A dashboard in the terminal, from the libraries alone.
//!
//! `cargo run -p cukeproof-compare --example dashboard -- fixtures/reports`

use std::error::Error;

use cukeproof_compare::{Agreement, CapabilityCell, Input, Matrix, Verifier};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    if paths.is_empty() {
        return Err("name some reports, or a folder of them".into());
    }
    let verifier = Verifier::new().threads(std::thread::available_parallelism()?);
    let matrix = Matrix::verify(&verifier, &Input::find(paths)?);

    for report in &matrix.reports {
        // A report's text is its author's, and may hold terminal codes.
        let name = report.provider.name.escape_debug();
        println!("{} ({name}): {}, completeness {}", report.id, report.verdict, report.completeness);
        print_capability("mandatory", &report.mandatory);
        report.capabilities.iter().for_each(|(tag, capability)| print_capability(tag, capability));
    }
    for row in matrix.scenarios.iter().filter(|row| row.agreement == Agreement::Disagreement) {
        println!("\nProviders disagree on {}", row.key);
        for (id, state) in row.comparable() {
            println!("  {state:16} {id}");
        }
    }
    for input in &matrix.uncounted {
        println!("\n{} is not counted: {}", input.id, input.explanation().escape_debug());
    }
    Ok(())
}

fn print_capability(name: &str, capability: &CapabilityCell) {
    let (name, scenarios) = (name.escape_debug().to_string(), capability.scenarios);
    println!("  {name:24} {:16} {} of {} passed", capability.state, scenarios.passed, scenarios.total);
}
