use std::path::PathBuf;

use cukeproof_envelope::{Declaration, Envelope, KnownDeviation, Provider, Sdk, Tck};
use cukeproof_rollup::{ExitStatus, OpenError};
use cukeproof_verify::{Sealer, UNKNOWN_VERSION};

use crate::output::Destination;

/// Write the envelope that makes a stream from any runner a conformance report
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cukeproof seal run.ndjson --provider acme --language go --sdk go-sdk --sdk-version 1.17.0 \\
      --control-api http --declare @object,@variants \\
      --deviation '@object: Nested lists arrive as text. https://example.com/issues/7'
  cukeproof seal run.ndjson --template claim.json -o reports/acme.json

It judges nothing: run `cukeproof verify` on the envelope.")]
pub struct Args {
    /// The stream, or `-` for standard input. One outside the envelope's folder is copied there
    stream: PathBuf,

    /// The envelope to write [default: STREAM with the extension .json]
    #[arg(long, short, value_name = "FILE", value_parser = crate::output::path_on_disk())]
    output: Option<PathBuf>,

    /// An envelope to take the claim from. Flags replace its values and add to its lists
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    /// The provider's name
    #[arg(long, value_name = "NAME", required_unless_present = "template")]
    provider: Option<String>,

    /// dotnet, go, java, javascript, kotlin, php, python, ruby, rust, swift or other
    #[arg(long, required_unless_present = "template")]
    language: Option<String>,

    /// The provider's version
    #[arg(long, value_name = "VERSION")]
    provider_version: Option<String>,

    /// The mode that was tested, such as flagd-rpc
    #[arg(long, value_name = "NAME")]
    configuration: Option<String>,

    /// The provider's source code
    #[arg(long, value_name = "URL")]
    repository: Option<String>,

    /// The OpenFeature SDK's package name
    #[arg(long, value_name = "NAME", required_unless_present = "template")]
    sdk: Option<String>,

    /// The SDK's version [default: unknown]
    #[arg(long, value_name = "VERSION")]
    sdk_version: Option<String>,

    /// The test kit's name [default: the runner that the stream names]
    #[arg(long, value_name = "NAME")]
    tck: Option<String>,

    /// The test kit's version [default: the runner's]
    #[arg(long, value_name = "VERSION")]
    tck_version: Option<String>,

    /// The commit that the features came from [default: unknown]
    #[arg(long, value_name = "COMMIT")]
    spec_revision: Option<String>,

    /// How the tests drove the backend
    #[arg(long, value_parser = ["http", "in-process"], required_unless_present = "template")]
    control_api: Option<String>,

    /// What served the flags
    #[arg(long, value_name = "TEXT")]
    backend: Option<String>,

    /// Capabilities that the provider has
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = parse_tag)]
    declare: Vec<String>,

    /// A capability that cannot apply, and why
    #[arg(long, value_name = "TAG=REASON", value_parser = parse_not_applicable)]
    not_applicable: Vec<(String, String)>,

    /// A known defect, as `[@TAG:] SUMMARY [URL]`. With no tag it covers the untagged scenarios
    #[arg(long, value_name = "TEXT", value_parser = parse_deviation)]
    deviation: Vec<KnownDeviation>,
}

fn parse_tag(text: &str) -> Result<String, String> {
    let name = text.trim().trim_start_matches('@');
    if name.is_empty() { Err("a tag needs a name".to_owned()) } else { Ok(format!("@{name}")) }
}

fn parse_not_applicable(text: &str) -> Result<(String, String), String> {
    let (tag, reason) = text.split_once('=').ok_or("give the reason too, as TAG=REASON")?;
    Ok((parse_tag(tag)?, reason.trim().to_owned()))
}

fn parse_deviation(text: &str) -> Result<KnownDeviation, String> {
    let (capability, rest) = match text.trim().split_once([':', '=', ' ']) {
        Some((tag, rest)) if tag.starts_with('@') => (Some(tag.to_owned()), rest.trim()),
        _ => (None, text.trim()),
    };
    let issue = rest.rsplit(' ').next().filter(|last| last.starts_with("https://") || last.starts_with("http://"));
    let summary = rest[..rest.len() - issue.map_or(0, str::len)].trim_end();
    if summary.is_empty() || (summary.starts_with('@') && !summary.contains(' ')) {
        return Err("say what the provider does wrong".to_owned());
    }
    let mut deviation = KnownDeviation::new(summary);
    (deviation.capability, deviation.issue) = (capability, issue.map(str::to_owned));
    Ok(deviation)
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let (sealer, output) = (Sealer::open(&args.stream)?, args.output.clone());
    let envelope = args.envelope(sealer.runner())?;
    let path = sealer.seal(envelope, output.as_deref())?;
    Destination::Stdout.write_text(|out| writeln!(out, "{}", path.display()))?;
    Ok(ExitStatus::Success)
}

impl Args {
    fn envelope(self, tck: Tck) -> anyhow::Result<Envelope> {
        let mut envelope = match &self.template {
            Some(path) => Envelope::read_template(path).map_err(|error| OpenError::envelope(path, error))?,
            None => Envelope::new(Provider::new("", ""), Sdk::new("", UNKNOWN_VERSION), tck, Declaration::default()),
        };
        let Envelope { provider, sdk, tck, backend, declaration, .. } = &mut envelope;
        let backend = backend.get_or_insert_default();
        let required = [
            (&mut provider.name, self.provider),
            (&mut provider.language, self.language),
            (&mut sdk.name, self.sdk),
            (&mut sdk.version, self.sdk_version),
            (&mut tck.implementation, self.tck),
            (&mut tck.version, self.tck_version),
            (&mut tck.spec_revision, self.spec_revision),
        ];
        required.into_iter().filter_map(|(field, flag)| Some((field, flag?))).for_each(|(field, flag)| *field = flag);
        let optional = [
            (&mut provider.version, self.provider_version),
            (&mut provider.configuration, self.configuration),
            (&mut provider.repository, self.repository),
            (&mut backend.control_api, self.control_api),
            (&mut backend.description, self.backend),
        ];
        optional.into_iter().for_each(|(field, flag)| *field = flag.or(field.take()));
        for tag in self.declare {
            if !declaration.declared.contains(&tag) {
                declaration.declared.push(tag);
            }
        }
        declaration.not_applicable.extend(self.not_applicable);
        envelope.known_deviations.extend(self.deviation);
        Ok(envelope)
    }
}
