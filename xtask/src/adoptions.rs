use std::path::Path;

pub fn run(_: &xshell::Shell, _: Option<&Path>) -> anyhow::Result<()> {
    anyhow::bail!("there are no adoptions")
}
