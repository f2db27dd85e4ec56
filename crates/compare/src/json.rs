use std::io::{self, Write};

use serde::Serialize;

pub(crate) fn write(value: &impl Serialize, mut output: impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut output, value)?;
    writeln!(output)
}
