//! What the packages are called, and what each holds beside the program.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::Shell;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const PROGRAM: &str = if cfg!(windows) { "cukeproof.exe" } else { "cukeproof" };

pub const TCK_PROGRAM: &str = if cfg!(windows) { "cukeproof-tck.exe" } else { "cukeproof-tck" };

/// A platform that releases are built for, in Node's words. It displays as `linux-x64`.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub os: &'static str,
    pub cpu: &'static str,
}

/// Each with Rust's names for it. The release workflow and the action's `install.sh` list them too.
const PLATFORMS: [((&str, &str), Platform); 5] = [
    (("linux", "x86_64"), Platform { os: "linux", cpu: "x64" }),
    (("linux", "aarch64"), Platform { os: "linux", cpu: "arm64" }),
    (("macos", "x86_64"), Platform { os: "darwin", cpu: "x64" }),
    (("macos", "aarch64"), Platform { os: "darwin", cpu: "arm64" }),
    (("windows", "x86_64"), Platform { os: "win32", cpu: "x64" }),
];

impl Platform {
    pub fn all() -> [Platform; PLATFORMS.len()] {
        PLATFORMS.map(|(_, platform)| platform)
    }

    pub fn of_this_machine() -> Result<Platform> {
        let found = PLATFORMS.into_iter().find(|(names, _)| *names == (OS, ARCH));
        found.map(|(_, platform)| platform).with_context(|| format!("there are no packages for {OS} on {ARCH}"))
    }

    /// The archive's name without `.tar.gz`, and the folder that it holds.
    pub fn archive_stem(self) -> String {
        format!("cukeproof-{VERSION}-{self}")
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.os, self.cpu)
    }
}

/// Makes a package's folder, with the licences and the short README.
pub fn start_package(shell: &Shell, folder: PathBuf) -> Result<PathBuf> {
    shell.create_dir(&folder)?;
    for file in ["LICENSE-APACHE", "LICENSE-MIT", "packaging/README.md"] {
        shell.copy_file(crate::root().join(file), &folder)?;
    }
    Ok(folder)
}

/// The files of a folder that belong to this version and whose names end so. There must be `N`.
pub fn packages_in<const N: usize>(shell: &Shell, folder: &Path, ending: &str) -> Result<[PathBuf; N]> {
    let is_wanted = |name: &str| name.contains(&format!("-{VERSION}")) && name.ends_with(ending);
    let mut paths = shell.read_dir(folder)?;
    paths.retain(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_wanted));
    let found = paths.len();
    paths.try_into().ok().with_context(|| format!("{} holds {found} *{ending} files, not {N}", folder.display()))
}
