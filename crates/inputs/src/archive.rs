//! Reads a zip as a folder.

use std::io::{self, Read};

use zip::ZipArchive;

use crate::classify::Candidate;
use crate::contents::Contents;
use crate::error::FindError;
use crate::file::InputFile;
use crate::format::Format;
use crate::walk::is_left_out;

const MOST_MEMBERS: usize = 100_000;
const MOST_UNPACKED_BYTES: u64 = 8 << 30;
const DEEPEST_NESTING: usize = 3;

/// What a zip, with those inside it, may still unpack to.
struct Allowance {
    members: usize,
    bytes: u64,
}

/// The file as a candidate and, if it is a zip, its members after it.
pub(crate) fn with_members(candidate: Candidate) -> Result<Vec<Candidate>, FindError> {
    unpack(candidate, &mut Allowance { members: MOST_MEMBERS, bytes: MOST_UNPACKED_BYTES }, 0)
}

fn unpack(mut candidate: Candidate, allowance: &mut Allowance, depth: usize) -> Result<Vec<Candidate>, FindError> {
    if !matches!(candidate.format, Ok(Format::Zip)) {
        return Ok(vec![candidate]);
    }
    let listed = match depth {
        DEEPEST_NESTING.. => Err(io::Error::other("it lies within too many other zips")),
        _ => list_members(&candidate.file, allowance),
    };
    let mut members = Vec::new();
    match listed {
        Ok(listed) => {
            for member in listed {
                members.extend(unpack(member, allowance, depth + 1)?);
            }
        }
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            let path = candidate.file.name().to_owned();
            return Err(FindError::ZipTooLarge { path, files: MOST_MEMBERS, bytes: MOST_UNPACKED_BYTES });
        }
        Err(error) => candidate.format = Err(io::Error::other(format!("it is a zip that cannot be opened: {error}"))),
    }
    candidate.is_zip_of_results = members.iter().any(Candidate::holds_results);
    members.iter_mut().for_each(|member| member.is_in_other_zip |= !candidate.is_zip_of_results);
    members.insert(0, candidate);
    Ok(members)
}

fn list_members(zip: &InputFile, allowance: &mut Allowance) -> io::Result<Vec<Candidate>> {
    let mut archive = ZipArchive::new(zip.open_seekable()?)?;
    let too_large = || io::Error::from(io::ErrorKind::FileTooLarge);
    allowance.members = allowance.members.checked_sub(archive.len()).ok_or_else(too_large)?;
    let mut listed = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        allowance.bytes = allowance.bytes.checked_sub(member.size()).ok_or_else(too_large)?;
        // The name is only ever shown and compared. No file is made under it.
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
        let within: std::path::PathBuf = parts.iter().collect();
        if !member.is_dir() && !within.ancestors().any(|it| is_left_out(it, it != within)) {
            listed.push((zip.name().join(within), index, member.size()));
        }
    }
    listed.sort();
    let examine = |(name, index, size): (std::path::PathBuf, usize, u64)| {
        let mut extract = || {
            let format = Contents::new(archive.by_index(index)?.take(size))?.format_of_whole()?;
            let is_needed = format.is_read_as_results()
                || matches!(
                    format,
                    Format::Zip | Format::SignatureBundle | Format::EmptyList | Format::EnvelopeRemnant
                );
            let content = archive.by_index(index)?.take(size);
            Ok((InputFile::extracted(name.clone(), zip, Some(content).filter(|_| is_needed))?, format))
        };
        match extract() {
            Ok((file, format)) => Candidate::new(file, Ok(format)),
            Err(error) => Candidate::new(InputFile::in_memory(name, []), Err(error)),
        }
    };
    Ok(listed.into_iter().map(examine).collect())
}
