//! The release build against Cucumber's JavaScript libraries. It prints the tables of docs/performance.md.

mod cucumber_json;
mod history;
mod many_files;
pub mod measure;
mod traces;
mod workloads;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::Value;
use xshell::{Cmd, Shell, cmd};

use self::measure::{in_turn, median};

/// Our arguments and the peer's, for one job.
const AGAINST_PEERS: &[(&str, &str)] = &[
    ("verify large/run.json --suite large", "verify large/run.json"),
    ("summary large/run.ndjson", "summary large/run.ndjson"),
    ("verify screenshots/run.json --suite screenshots", "verify screenshots/run.json"),
    ("junit large/run.ndjson", "junit large/run.ndjson"),
    ("report large/run.ndjson -o site-large", "html large/run.ndjson"),
    ("report screenshots/run.ndjson -o site-screenshots", "html screenshots/run.ndjson"),
];

const AGAINST_OURSELVES: &[(&str, &str)] = &[
    ("verify usual/run.json", "verify large/run.json"),
    ("verify rows-2k/run.json", "verify rows-20k/run.json"),
    ("verify steps-1k/run.json", "verify steps-10k/run.json"),
    ("verify large/run.json", "verify large/run.json -j 1"),
    ("summary large/run.ndjson", "summary large.ndjson.gz"),
    ("report large/run.ndjson -o site-large", "ci large/run.ndjson -o ci-large"),
    ("verify reports-1000", "verify reports-1000 -j 1"),
    ("matrix reports-200 -o site-matrix", "matrix reports-200 -o site-matrix -j 1"),
];

const PAGES: &[&str] = &["site-large/index.html", "site-large/results-1.html", "site-matrix/index.html"];

struct Bench<'a> {
    shell: &'a Shell,
    cukeproof: PathBuf,
    runs: usize,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The tables to print [default: all]
    #[arg(value_enum)]
    tables: Vec<Table>,
    /// How many times to run each job
    #[arg(long, default_value = "9")]
    runs: NonZeroUsize,
    /// The cargo profile: `release` is what `cargo install` builds, and `dist` what the packages hold
    #[arg(long, default_value = "release")]
    profile: String,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Table {
    Peers,
    CucumberJson,
    Hash,
    Ourselves,
    ManyFiles,
    Traces,
    History,
    Pages,
}

pub fn run(shell: &Shell, args: &Args) -> Result<()> {
    let bench = Bench { shell, cukeproof: crate::build_cli(shell, &args.profile)?, runs: args.runs.get() };
    let _folder = shell.push_dir(shell.create_dir("target/bench")?);
    workloads::prepare(shell, &bench.cukeproof)?;
    bench.check_answers()?;
    let tables = if args.tables.is_empty() { Table::value_variants() } else { &args.tables };
    tables.iter().try_for_each(|table| match table {
        Table::Peers => bench.against_peers(),
        Table::CucumberJson => bench.cucumber_json(),
        Table::Hash => bench.against_the_hash(),
        Table::Ourselves => bench.against_ourselves(),
        Table::ManyFiles => bench.many_files(),
        Table::Traces => traces::run(&bench),
        Table::History => history::run(&bench),
        Table::Pages => bench.pages(),
    })
}

impl Bench<'_> {
    fn ours(&self, words: &str) -> Cmd<'_> {
        self.shell.cmd(&self.cukeproof).args(words.split(' '))
    }

    fn peer(&self, words: &str) -> Cmd<'_> {
        self.shell.cmd("node").args(["--max-old-space-size=8192", "peers.js"]).args(words.split(' '))
    }

    /// A fast wrong answer is no result.
    fn check_answers(&self) -> Result<()> {
        for workload in ["large", "screenshots"] {
            let ours: Value =
                serde_json::from_str(&self.ours(&format!("summary {workload}/run.json -f json")).read()?)?;
            let peer: Value = serde_json::from_str(&self.peer(&format!("verify {workload}/run.json")).read()?)?;
            for (status, count) in peer.as_object().context("the peer gave no counts")? {
                ensure!(
                    ours["scenarios"][status.to_lowercase()] == *count,
                    "{workload}: the peer has {count} {status}"
                );
            }
            let bytes = self.shell.current_dir().join(workload).join("run.ndjson").metadata()?.len();
            println!("{workload}: {} scenarios, {} MB", ours["scenarios"]["total"], bytes / 1_000_000);
        }
        let [alone, together] =
            ["verify reports-1000 -j 1", "verify reports-1000"].map(|words| self.ours(words).read());
        ensure!(alone? == together?, "the output depends on the threads");
        Ok(())
    }

    fn against_peers(&self) -> Result<()> {
        println!("\n| Job | cukeproof | Peer | Times faster |\n|---|---|---|---|");
        for (job, peer) in AGAINST_PEERS {
            let [ours, peer] = in_turn(self.shell, self.runs, [self.ours(job), self.peer(peer)])?;
            println!("| `{job}` | {ours} | {peer} | {:.1} |", peer.seconds / ours.seconds);
        }
        Ok(())
    }

    /// No verifier can be quicker than the digest alone.
    fn against_the_hash(&self) -> Result<()> {
        println!("\n| Workload | `verify` | `openssl dgst -sha256` | Times as long |\n|---|---|---|---|");
        for workload in ["screenshots", "large"] {
            let verify = self.ours(&format!("verify {workload}/run.json --suite {workload}"));
            let hash = cmd!(self.shell, "openssl dgst -sha256 {workload}/run.ndjson");
            let [ours, hash] = in_turn(self.shell, self.runs, [verify, hash])?;
            println!("| {workload} | {ours} | {hash} | {:.2} |", ours.seconds / hash.seconds);
        }
        Ok(())
    }

    fn against_ourselves(&self) -> Result<()> {
        println!("\n| Job | Takes | Compared with | Takes | Times as long |\n|---|---|---|---|---|");
        for (job, other) in AGAINST_OURSELVES {
            let [first, second] = in_turn(self.shell, self.runs, [self.ours(job), self.ours(other)])?;
            println!("| `{job}` | {first} | `{other}` | {second} | {:.1} |", second.seconds / first.seconds);
        }
        Ok(())
    }

    /// Of the large run's site and single file, when it is read from this input.
    fn sizes(&self, input: &str, site: &str) -> Result<()> {
        self.ours(&format!("report {input} --single-file -o large.html")).read()?;
        let size = |path: PathBuf| anyhow::Ok(self.shell.current_dir().join(path).metadata()?.len() as f64);
        let site = self.shell.read_dir(site)?.into_iter().map(size).sum::<Result<f64>>()?;
        let single_file = size("large.html".into())? / f64::from(1 << 20);
        println!("\nThe site of {input} is {:.1} MB, and its single file {single_file:.1} MiB.", site / 1e6);
        Ok(())
    }

    fn pages(&self) -> Result<()> {
        for job in ["report large/run.ndjson -o site-large", "matrix reports-200 -o site-matrix"] {
            self.ours(job).quiet().ignore_stdout().ignore_stderr().run()?;
        }
        self.sizes("large/run.ndjson", "site-large")?;
        println!("\n| Page | Opens in | Filters in |\n|---|---|---|");
        for page in PAGES {
            let path = self.shell.current_dir().join(page);
            let timing = cmd!(self.shell, "cargo run -q -p cukeproof-browser-tests --example timing -- {path}");
            let runs =
                (0..self.runs).map(|_| Ok(serde_json::from_str(&timing.read()?)?)).collect::<Result<Vec<Value>>>()?;
            let seconds = |field| {
                let each: Option<Vec<_>> = runs.iter().map(|run| run[field].as_f64()).collect();
                each.map(|mut each| median(&mut each)).with_context(|| format!("{page} gave no {field}"))
            };
            println!("| `{page}` | {:.2} s | {:.2} s |", seconds("openSeconds")?, seconds("filterSeconds")?);
        }
        Ok(())
    }
}
