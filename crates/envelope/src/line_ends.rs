use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest as _, Sha256};

use crate::Digest;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// A longer line is hashed in pieces.
const PIECE: u64 = 64 << 10;

/// What a checkout or an editor did to a stream after its digest was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnds {
    /// Its line ends were converted from LF to CRLF.
    LfToCrlf,
    /// Its line ends were converted from CRLF to LF.
    CrlfToLf,
    /// A UTF-8 byte order mark was added.
    BomAdded,
    /// A UTF-8 byte order mark was added and its line ends were converted from LF to CRLF.
    BomAddedAndLfToCrlf,
}

impl fmt::Display for LineEnds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::LfToCrlf => "its line ends were converted from LF to CRLF",
            Self::CrlfToLf => "its line ends were converted from CRLF to LF",
            Self::BomAdded => "a byte order mark was added to it",
            Self::BomAddedAndLfToCrlf => {
                "a byte order mark was added to it and its line ends were converted from LF to CRLF"
            }
        })
    }
}

/// Finds the conversion that turned bytes with the `expected` digest into `input`, in one pass
/// and bounded memory. `None` means that none did, or that `input` matches as it is.
pub fn detect_line_ending_change(input: impl Read, expected: &Digest) -> io::Result<Option<LineEnds>> {
    let mut input = BufReader::new(input);
    let mut piece = Vec::new();
    input.by_ref().take(BOM.len() as u64).read_to_end(&mut piece)?;

    // The input as it is goes first, so that a conversion that changes nothing is never blamed.
    let mut originals = vec![
        Original::new(None, None),
        Original::new(Some(LineEnds::LfToCrlf), Some(b"\n")),
        Original::new(Some(LineEnds::CrlfToLf), Some(b"\r\n")),
    ];
    if piece == BOM {
        originals.iter_mut().for_each(|original| original.hasher.update(BOM));
        originals.push(Original::new(Some(LineEnds::BomAdded), None));
        originals.push(Original::new(Some(LineEnds::BomAddedAndLfToCrlf), Some(b"\n")));
        piece.clear();
    }

    let mut input = io::Cursor::new(std::mem::take(&mut piece)).chain(input);
    loop {
        let at_end = input.by_ref().take(PIECE).read_until(b'\n', &mut piece)? == 0;
        // A final CR may be half of a CRLF, so it waits for the next piece.
        let ready = piece.len() - usize::from(!at_end && piece.ends_with(b"\r"));
        originals.iter_mut().for_each(|original| original.feed(&piece[..ready]));
        piece.drain(..ready);
        if at_end {
            break;
        }
    }
    let mut digests = originals.into_iter().map(|original| (original.change, Digest::from_hasher(original.hasher)));
    Ok(digests.find(|(_, digest)| digest == expected).and_then(|(change, _)| change))
}

/// One guess at the bytes that were hashed.
struct Original {
    change: Option<LineEnds>,
    /// `None` if each line ended as it does now.
    line_end: Option<&'static [u8]>,
    hasher: Sha256,
}

impl Original {
    fn new(change: Option<LineEnds>, line_end: Option<&'static [u8]>) -> Self {
        Self { change, line_end, hasher: Sha256::new() }
    }

    fn feed(&mut self, piece: &[u8]) {
        if let (Some(line), Some(line_end)) = (piece.strip_suffix(b"\n"), self.line_end) {
            self.hasher.update(line.strip_suffix(b"\r").unwrap_or(line));
            self.hasher.update(line_end);
        } else {
            self.hasher.update(piece);
        }
    }
}
