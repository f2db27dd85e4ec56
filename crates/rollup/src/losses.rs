//! Signs, outside a shard's messages, that some of its results are lost.

use cukeproof_envelope::{Digest, LineEnds};
use cukeproof_inputs::InputFile;

use crate::run_notes::RunNotes;
use crate::stream::StreamLog;
use crate::{FlawKind, Shard};

pub(crate) fn note_unread_parts(shard: &mut Shard, read: &StreamLog) {
    // An open run says the same in plainer words.
    if let Some(line) = read.cut_short_at.filter(|_| shard.starts.len() <= shard.finishes.len()) {
        note(shard, FlawKind::Unfinished, "stream", Some(line), "the stream was cut short");
    }
    if let Some(line) = read.lost_line {
        note(shard, FlawKind::LostMessage, "line", Some(line), "results may be lost with the lines that were not read");
    }
    if read.is_of_partial_run {
        shard.notes.doubt = Some("it was written from a partial run".to_owned());
    }
    if let Some(damage) = &read.damage {
        note(shard, FlawKind::LostMessage, "gzip", None, damage);
    }
}

pub(crate) fn note_wrong_digest(
    shard: &mut Shard,
    envelope: &InputFile,
    claimed: &str,
    actual: Digest,
    cause: Option<LineEnds>,
) {
    let message = match cause {
        Some(change) => format!("the stream does not have the digest that {envelope} gives it, because {change}"),
        None => format!("the stream's digest is {actual}, but {envelope} says {claimed}"),
    };
    note(shard, FlawKind::WrongDigest, "digest", None, &message);
}

/// A merged stream keeps what was missing from its inputs.
pub(crate) fn read_run_notes(shard: &mut Shard) {
    if shard.merged_runs().is_some() {
        let message = shard.finishes.iter().find_map(|(_, finish)| finish.message.as_deref());
        shard.notes = RunNotes::read(message.unwrap_or_default());
        for missing in shard.notes.missing.clone() {
            note(shard, FlawKind::LostMessage, "merged input", None, &missing);
        }
    }
}

/// A runner that died before its run began leaves its `meta`, or beside other shards an empty file.
pub(crate) fn note_shards_without_a_run(shards: &mut [Shard]) {
    let any_does = shards.iter().any(Shard::holds_run);
    // With nothing to rerun, a runner may leave an empty file.
    for shard in shards.iter_mut().filter(|shard| !shard.holds_run() && !shard.is_rerun) {
        let line = shard.meta().map(|(line, _)| line);
        if any_does || (line.is_some() && shard.merged_runs().is_none() && shard.parse_errors.is_empty()) {
            note(shard, FlawKind::Unfinished, "shard", line, "this shard holds no run");
        }
    }
}

fn note(shard: &mut Shard, kind: FlawKind, subject: &'static str, line: Option<u64>, message: &str) {
    shard.flaws.note(kind, subject, line, || message.to_owned()).hides_results = true;
}
