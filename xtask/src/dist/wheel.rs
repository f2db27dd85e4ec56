//! The wheel, which maturin builds.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::layout::{PROGRAM, TCK_PROGRAM, packages_in};
use crate::python;

const MATURIN: &str = "maturin==1.17.1";

/// Gives the wheel, and copies of the programs that it holds.
pub fn build(shell: &Shell, profile: &str, staging: &Path) -> Result<(PathBuf, [PathBuf; 2])> {
    let tools = python::tool(shell, MATURIN)?;
    let tck = crate::build_command(shell, "cukeproof-tck", profile)?;
    let _folder = shell.push_dir("packaging/python");
    // maturin builds one crate, and adds what is in this folder.
    shell.copy_file(tck, shell.create_dir("cukeproof.data/scripts")?)?;
    let built =
        cmd!(shell, "{tools}/maturin build --locked --profile {profile} --auditwheel check --out {staging}").run();
    shell.remove_path("cukeproof.data")?;
    built?;
    let [wheel] = packages_in(shell, staging, ".whl")?;

    // pip marks the program executable, as Python's plain unzipping would not.
    let unpacked = staging.join("unpacked-wheel");
    let unpack = cmd!(shell, "{tools}/python -m pip install -q --no-index --target {unpacked} {wheel}");
    unpack.env("PIP_DISABLE_PIP_VERSION_CHECK", "1").quiet().run()?;
    Ok((wheel, [PROGRAM, TCK_PROGRAM].map(|name| unpacked.join("bin").join(name))))
}
