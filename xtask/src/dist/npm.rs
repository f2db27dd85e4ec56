//! Two npm packages: one holds the program for a platform, and `cukeproof` runs whichever of those npm installed.
//!
//! Neither has an install script, and with a release a lock file made on one platform serves the others.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use xshell::{Shell, cmd};

use super::layout::{Platform, VERSION, packages_in, start_package};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Fails now, and not after minutes of compiling.
pub fn require(shell: &Shell) -> Result<()> {
    cmd!(shell, "{NPM} --version").quiet().read().map(drop).context("the npm packages need Node.js and npm")
}

/// The launcher depends on the packages of the `launched` platforms.
pub fn pack(
    shell: &Shell,
    platform: Platform,
    launched: &[Platform],
    programs: &[PathBuf],
    staging: &Path,
) -> Result<[PathBuf; 2]> {
    let launcher = crate::root().join("packaging/npm/cukeproof.js");
    // The launcher runs the program that has its own name.
    let launchers = ["cukeproof.js", "cukeproof-tck.js"].map(|name| (&launcher, OsStr::new(name))).into();
    let programs = Vec::from_iter(programs.iter().map(|program| (program, program.file_name().unwrap_or_default())));
    for (folder, manifest, executables) in [
        ("npm-platform", platform_manifest(platform), programs),
        ("npm-launcher", launcher_manifest(launched), launchers),
    ] {
        let _folder = shell.push_dir(start_package(shell, staging.join(folder))?);
        let bin = shell.create_dir("bin")?;
        executables.into_iter().try_for_each(|(source, name)| shell.copy_file(source, bin.join(name)))?;
        shell.write_file("package.json", format!("{manifest:#}\n"))?;
        cmd!(shell, "{NPM} pack --offline --loglevel error --pack-destination {staging}").quiet().read()?;
    }
    packages_in(shell, staging, ".tgz")
}

fn package_name(platform: Platform) -> String {
    format!("@cukeproof/{platform}")
}

fn platform_manifest(platform: Platform) -> Value {
    let mut manifest = json!({
        "name": package_name(platform),
        "version": VERSION,
        "description": format!("The cukeproof program for {platform}. Install `cukeproof`, which runs it"),
        "license": env!("CARGO_PKG_LICENSE"),
        "os": [platform.os],
        "cpu": [platform.cpu],
        // Yarn would otherwise keep it in a zip file, from which it cannot be run.
        "preferUnplugged": true,
    });
    if platform.os == "linux" {
        manifest["libc"] = json!([if cfg!(target_env = "musl") { "musl" } else { "glibc" }]);
    }
    manifest
}

fn launcher_manifest(launched: &[Platform]) -> Value {
    let platforms: Map<_, _> = launched.iter().map(|it| (package_name(*it), VERSION.into())).collect();
    json!({
        "name": "cukeproof",
        "version": VERSION,
        "description": "Gate, compare and publish Cucumber runs, and verify OpenFeature conformance reports",
        "keywords": ["cucumber", "gherkin", "openfeature", "conformance", "testing"],
        "license": env!("CARGO_PKG_LICENSE"),
        "bin": { "cukeproof": "bin/cukeproof.js", "cukeproof-tck": "bin/cukeproof-tck.js" },
        "engines": { "node": ">=18" },
        "optionalDependencies": platforms,
    })
}
