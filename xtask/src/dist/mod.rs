//! The packages that install cukeproof without Rust, and the checks on every way to install it.

mod archive;
mod check_action;
pub mod check_cargo_install;
pub mod check_packages;
mod exercise;
mod layout;
pub mod lint_workflows;
mod npm;
mod wheel;

use std::path::PathBuf;

use anyhow::Result;
use xshell::Shell;

use self::layout::Platform;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder for the packages
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The cargo profile to build in
    #[arg(long, default_value = "dist")]
    profile: String,

    /// Let the npm launcher depend on every platform's package, as a release does, and not only on this machine's
    #[arg(long)]
    for_release: bool,
}

pub fn run(shell: &Shell, args: Args) -> Result<()> {
    let platform = Platform::of_this_machine()?;
    npm::require(shell)?;
    let out = shell.create_dir(std::path::absolute(&args.out)?)?;
    let staging = tempfile::tempdir()?;

    // The others take their programs from the wheel, so that each is compiled once and the same in all.
    let (wheel, programs) = wheel::build(shell, &args.profile, staging.path())?;
    let archives = archive::pack(shell, platform, &programs, staging.path())?;
    // `npm ci` fails on a dependency that exists nowhere, even an optional one.
    let launched = if args.for_release { &Platform::all()[..] } else { &[platform] };
    let tarballs = npm::pack(shell, platform, launched, &programs, staging.path())?;
    for package in archives.into_iter().chain(tarballs).chain([wheel]) {
        shell.copy_file(&package, &out)?;
        println!("{}", args.out.join(package.file_name().unwrap_or_default()).display());
    }
    Ok(())
}
