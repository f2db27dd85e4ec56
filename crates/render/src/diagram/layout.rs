//! Where each participant stands, and what each row says.

use cukeproof_captures::{Call, CallKind, Event, Participant, Phase, Sequence};
use indexmap::IndexMap;

use super::numbering::Numbering;
use crate::html::{Look, cell_width, duration, plain};

/// The diagram's text is monospaced, so its width is known without a font.
const CHARACTER: usize = 7;
const NAME_CHARACTERS: usize = 24;
const LABEL_CHARACTERS: usize = 38;
const BAR_CHARACTERS: usize = 84;
const LABEL_PADDING: usize = 28;
pub(super) const MARGIN: usize = 14;

pub(super) struct Column<'a> {
    pub participant: &'a Participant,
    pub name: String,
    pub centre: usize,
    pub width: usize,
}

impl<'a> Column<'a> {
    pub fn of(participant: &'a Participant) -> Self {
        let name = fitted(&participant.name, NAME_CHARACTERS);
        let width = width_of(&name).max(width_of(&category(participant))) + 24;
        Column { participant, name, centre: 0, width }
    }
}

pub(super) struct Layout<'a> {
    pub columns: IndexMap<&'a str, Column<'a>>,
    pub width: usize,
    pub numbering: Numbering,
}

impl<'a> Layout<'a> {
    pub fn new(sequence: &'a Sequence, events: &[Event]) -> Self {
        let column = |participant: &'a Participant| (participant.name.as_str(), Column::of(participant));
        let numbering = Numbering::new(sequence, events);
        let mut columns: IndexMap<_, _> = sequence.participants().into_iter().map(column).collect();

        // For each column, the columns to its left that an arrow joins it to, and the room that the label needs.
        let mut needs = vec![Vec::new(); columns.len() + 1];
        let mut width = 0;
        for event in events {
            let (call, label) = match event {
                Event::Request(call) => (&sequence.calls[*call], request_label(sequence, &numbering, *call)),
                Event::Response(call) => (&sequence.calls[*call], response_label(sequence, &numbering, *call)),
                _ => {
                    let text = fitted(&remark(sequence, event), BAR_CHARACTERS);
                    width = width.max(width_of(&text) + 4 * MARGIN);
                    continue;
                }
            };
            let [from, to] = [&call.caller, &call.service].map(|it| columns.get_index_of(&*it.name).unwrap_or(0));
            let room = width_of(&label) + LABEL_PADDING + numbering.label_shift();
            needs[if from == to { to + 1 } else { from.max(to) }].push((from.min(to), room));
        }
        let mut edge = 0;
        for (place, needs) in needs.iter().enumerate() {
            let needed = needs.iter().map(|(left, room)| columns[*left].centre + room).max().unwrap_or(0);
            let Some((_, column)) = columns.get_index_mut(place) else {
                width = width.max(needed).max(edge + MARGIN);
                break;
            };
            column.centre = needed.max(edge + MARGIN + column.width / 2);
            edge = column.centre + column.width / 2;
        }

        // Room that only the bars need is shared between the gaps.
        let spare = width.saturating_sub(edge + MARGIN) * usize::from(needs[columns.len()].is_empty());
        let gaps = columns.len().saturating_sub(1).max(1);
        columns.values_mut().enumerate().for_each(|(place, column)| column.centre += spare * place / gaps);
        Layout { columns, width, numbering }
    }

    /// The centres of a call's caller and service.
    pub fn ends(&self, call: &Call) -> [usize; 2] {
        [&call.caller, &call.service].map(|it| self.columns.get(&*it.name).map_or(0, |column| column.centre))
    }

    /// Text cut to fit across the diagram.
    pub fn across(&self, text: &str) -> String {
        fitted(text, self.width.saturating_sub(4 * MARGIN) / CHARACTER)
    }
}

/// A participant's category, if it says more than its name.
pub(super) fn category(participant: &Participant) -> String {
    let category = participant.category.as_deref().filter(|it| !it.eq_ignore_ascii_case(&participant.name));
    fitted(category.unwrap_or_default(), NAME_CHARACTERS)
}

/// What a call asks for, in full.
pub(crate) fn request_text(call: &Call) -> String {
    match call.operation() {
        _ if call.kind == CallKind::Action => call.method.clone(),
        Some(operation) => format!("{} {} ({operation})", call.method, call.target()),
        None => format!("{} {}", call.method, call.target()).trim_end().to_owned(),
    }
}

pub(super) fn request_label(sequence: &Sequence, numbering: &Numbering, index: usize) -> String {
    numbering.prefix(index) + &fitted(&request_text(&sequence.calls[index]), LABEL_CHARACTERS)
}

pub(super) fn response_label(sequence: &Sequence, numbering: &Numbering, index: usize) -> String {
    let call = &sequence.calls[index];
    let status = fitted(call.status.as_deref().unwrap_or("response"), NAME_CHARACTERS);
    let time = call.duration.map_or(String::new(), |time| format!(" · {}", duration(time)));
    format!("{}{}{status}{time}", numbering.prefix(index), if call.is_error() { "✕ " } else { "" })
}

/// The text of a row that is not an arrow.
pub(super) fn remark(sequence: &Sequence, event: &Event) -> String {
    match event {
        Event::Step(bar) => bar.status.map_or(bar.label.clone(), |it| format!("{} {}", Look::from(it).sign, bar.label)),
        Event::Assertion(it) => {
            let why = it.message.as_ref().map_or(String::new(), |message| format!(": {message}"));
            format!("{} {}{why}", Look::from(it.status).sign, it.text)
        }
        Event::Note(text) | Event::Row(text) => text.clone(),
        Event::Phase(phase) => if *phase == Phase::Setup { "Setup" } else { "Action" }.to_owned(),
        Event::Loop(rounds) => match sequence.spread(rounds).map(|(least, most)| (duration(least), duration(most))) {
            Some((least, most)) if least != most => format!("loop ×{} · {least} to {most}", rounds.len()),
            Some((each, _)) => format!("loop ×{} · {each} each", rounds.len()),
            None => format!("loop ×{}", rounds.len()),
        },
        _ => String::new(),
    }
}

pub(super) fn width_of(text: &str) -> usize {
    text.chars().map(cell_width).sum::<usize>() * CHARACTER
}

/// One line of at most so many cells.
pub(super) fn fitted(text: &str, most: usize) -> String {
    let line = plain(text).split_whitespace().take(most).collect::<Vec<_>>().join(" ");
    if width_of(&line) <= most * CHARACTER {
        return line;
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += cell_width(*character);
        used < most
    };
    line.chars().take_while(fits).chain(['…']).collect()
}
