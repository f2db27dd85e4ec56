//! The programs in a `.tar.gz`, with its checksum beside it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use super::layout::{Platform, start_package};

pub fn pack(shell: &Shell, platform: Platform, programs: &[PathBuf], staging: &Path) -> Result<[PathBuf; 2]> {
    let stem = platform.archive_stem();
    let folder = start_package(shell, staging.join(&stem))?;
    programs.iter().try_for_each(|program| shell.copy_file(program, &folder))?;

    // GNU tar would take the drive of an absolute Windows path for a host, and macOS's would add `._` files.
    let _folder = shell.push_dir(staging);
    let name = format!("{stem}.tar.gz");
    cmd!(shell, "tar -czf {name} {stem}").env("COPYFILE_DISABLE", "1").quiet().run()?;

    let checksum = staging.join(format!("{name}.sha256"));
    shell.write_file(&checksum, checksum_line(shell, &name)?)?;
    Ok([staging.join(name), checksum])
}

/// What `sha256sum` prints for this file of the shell's folder.
pub fn checksum_line(shell: &Shell, name: &str) -> Result<String> {
    let hex: String = Sha256::digest(shell.read_binary_file(name)?).iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(format!("{hex}  {name}\n"))
}
