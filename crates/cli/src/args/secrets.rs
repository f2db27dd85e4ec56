use cukeproof_load::redact::Redaction;

use crate::settings::Settings;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Secrets")]
pub struct Secrets {
    /// Also hide the value of any header, parameter or field with this word in its name
    #[arg(long, alias = "redact-header", value_name = "NAME", value_delimiter = ',')]
    redact: Vec<String>,
    /// Publish secrets as they are, apart from those that --redact names
    #[arg(long)]
    no_redact: bool,
}

impl Secrets {
    /// The names of the flags add to those of the settings, so that a flag never uncovers one by accident.
    pub fn redaction(&self, settings: &Settings) -> Redaction {
        let base = if self.no_redact || settings.no_redact { Redaction::none() } else { Redaction::standard() };
        let of_settings = settings.redact.0.iter().filter(|_| !self.no_redact);
        self.redact.iter().chain(of_settings).fold(base, Redaction::with)
    }
}
