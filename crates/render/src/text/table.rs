//! Columns that line up.

use std::io::{self, Write};

use crate::words;
use anstream::adapter::strip_str;
use cukeproof_rollup::Counts;
use unicode_width::UnicodeWidthStr;

use super::{BOLD, DIM, paint};

/// A longer cell does not widen its column, so that one long name cannot push every row off the screen.
const WIDEST_COLUMN: usize = 60;

/// Writes rows of [painted](paint) cells. Columns from `first_number` on align right.
pub fn write(rows: &[Vec<String>], indent: &str, first_number: usize, output: &mut dyn Write) -> io::Result<()> {
    let width = |cell: &str| strip_str(cell).map(str::width).sum::<usize>();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(width(cell).min(WIDEST_COLUMN));
    }
    for row in rows {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, wanted))| {
            let padding = " ".repeat(wanted.saturating_sub(width(cell)));
            if column < first_number { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        writeln!(output, "{indent}{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Writes a blank line, a header, and rows that end in their counts by status.
pub fn write_counts(titles: &[&str], rows: Vec<(Vec<String>, Counts)>, output: &mut dyn Write) -> io::Result<()> {
    let columns = words::status_columns(rows.iter().map(|(_, counts)| *counts));
    let header = titles.iter().copied().chain(columns.iter().map(|status| words::status(*status)));
    let mut table = vec![header.map(|title| paint(BOLD, title.to_lowercase())).collect()];
    for (mut cells, counts) in rows {
        let number = |count: usize| if count == 0 { paint(DIM, 0) } else { count.to_string() };
        cells.extend(columns.iter().map(|status| number(counts.of(*status))));
        table.push(cells);
    }
    writeln!(output)?;
    write(&table, "  ", titles.len(), output)
}
