use cukeproof_load::LoadedRun;

use crate::output::warning;

#[derive(Debug, clap::Args)]
pub struct Owner {
    /// Only the scenarios of these owners, from CODEOWNERS or an @owner: tag
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    owner: Vec<String>,
}

impl Owner {
    pub fn select(&self, loaded: &mut LoadedRun) {
        if self.owner.is_empty() {
            return;
        }
        let (LoadedRun { run, context, .. }, names) = (loaded, &self.owner);
        for name in names.iter().filter(|name| !run.all_scenarios().any(|it| context.is_owned_by(it, name))) {
            warning(format_args!("no scenario is owned by `{name}`"));
        }
        let known = run.warnings().len();
        run.select(|scenario| names.iter().any(|name| context.is_owned_by(scenario, name)));
        run.warnings()[known..].iter().for_each(warning);
    }
}
