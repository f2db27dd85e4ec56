use std::io::{self, Write};

use cukeproof_verify::{Code, Effect};

use super::{BAD, BOLD, WARN, paint, table};

fn effect(code: Code) -> String {
    paint(if code.effect() == Effect::Warning { WARN } else { BAD }, code.effect())
}

/// Writes what a finding means, and what to do about it.
pub fn write_code(code: Code, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "{} ({})\n\n{}\n\nWhat to do: {}", paint(BOLD, code), effect(code), code.meaning(), code.advice())
}

/// Lists the codes of all findings.
pub fn write_codes(output: &mut dyn Write) -> io::Result<()> {
    let first_sentence = |code: Code| code.meaning().split_inclusive(". ").next().unwrap_or_default().to_owned();
    let rows = Code::ALL.iter().map(|&code| vec![paint(BOLD, code), effect(code), first_sentence(code)]);
    table::write(&rows.collect::<Vec<_>>(), "", usize::MAX, output)
}
