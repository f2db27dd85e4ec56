//! A sequence as a Mermaid diagram.

use cukeproof_captures::{CallKind, Event, Sequence};

use super::layout::{fitted, remark, request_text};

const LABEL_CHARACTERS: usize = 80;

/// None if nothing would be drawn.
pub(crate) fn diagram(sequence: &Sequence) -> Option<String> {
    let participants = sequence.participants();
    let last = participants.len().checked_sub(1)?;
    let ends = |call: usize| {
        let call = &sequence.calls[call];
        [&call.caller, &call.service].map(|end| participants.iter().position(|it| it.name == end.name).unwrap_or(0))
    };
    let mut source = "sequenceDiagram\n".to_owned();
    source.extend(participants.iter().enumerate().map(|(place, it)| {
        format!(
            "    participant p{place} as {}
",
            text(&it.name)
        )
    }));
    for event in &sequence.events {
        let line = match event {
            Event::Request(call) => {
                let ([from, to], call) = (ends(*call), &sequence.calls[*call]);
                format!(
                    "p{from}{}p{to}: {}",
                    if call.kind == CallKind::Event { "-)" } else { "->>" },
                    text(&request_text(call))
                )
            }
            Event::Response(call) => {
                let ([to, from], call) = (ends(*call), &sequence.calls[*call]);
                format!(
                    "p{from}{}p{to}: {}",
                    if call.is_error() { "--x" } else { "-->>" },
                    text(call.status.as_deref().unwrap_or("response"))
                )
            }
            Event::Loop(rounds) => format!("loop {} times", rounds.len()),
            Event::LoopEnd => "end".to_owned(),
            _ if last == 0 => format!("Note over p0: {}", text(&remark(sequence, event))),
            _ => format!("Note over p0,p{last}: {}", text(&remark(sequence, event))),
        };
        source.extend(["    ", &line, "\n"]);
    }
    Some(source)
}

/// Text on one line, with an entity for whatever Mermaid or Markdown could take for syntax.
fn text(text: &str) -> String {
    let mut escaped = String::new();
    for character in fitted(text, LABEL_CHARACTERS).chars() {
        let is_plain = match character {
            ':' => {
                !(escaped.ends_with("wrap")
                    || escaped.ends_with(':')
                    || escaped.contains("style")
                    || escaped.contains("classDef"))
            }
            _ => character.is_alphanumeric() || " /?=.,_-+*'()[]!✓✕–…×·".contains(character),
        };
        if is_plain { escaped.push(character) } else { escaped += &format!("#{};", u32::from(character)) }
    }
    if escaped.is_empty() { "#32;".to_owned() } else { escaped }
}
