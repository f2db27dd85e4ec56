//! Makes a sequence of an attempt's records, in the order captured.

use crate::call::{Call, Phase};
use crate::event::Event;
use crate::pairing::{Line, Span, paired};
use crate::record::Record;
use crate::sequence::Sequence;
use crate::{loops, nest};

/// A line, or a place just after one: `[4]` comes before `[4, 2]`, and that before `[5]`.
type Position = Vec<Line>;

pub(crate) fn sequence(records: Vec<Record>, collapse: bool) -> Sequence {
    let (spans, markers) = paired(records);
    let parents = nest::parents(&spans);
    let bars: Vec<_> =
        markers.iter().filter(|(_, event)| matches!(event, Event::Step(_))).map(|(line, _)| *line).collect();
    let step_at = |line: Line| bars.partition_point(|bar| *bar <= line);
    let mut rows: Vec<_> = markers.into_iter().map(|(line, event)| ((step_at(line), vec![line]), event)).collect();
    let positions = positions(&spans, &parents);
    let first_lines: Vec<_> = positions.iter().map(|(start, _)| start[0]).collect();
    for (index, (start, end)) in positions.into_iter().enumerate().filter(|(it, _)| !spans[*it].call.is_asset) {
        // Clocks differ, so an answer may be stamped after the next step began. It stays with the step that asked.
        let awaiting =
            std::iter::successors(Some(index), |at| parents[*at].filter(|it| spans[*it].call.response.is_some()));
        let step = step_at(first_lines[awaiting.last().unwrap_or(index)]);
        rows.extend(spans[index].call.request.is_some().then_some(((step, start), Event::Request(index))));
        rows.extend(spans[index].call.response.is_some().then_some(((step, end), Event::Response(index))));
    }
    rows.sort_by(|(one, _), (two, _)| one.cmp(two));
    let mut events = without_idle_hooks(rows.into_iter().map(|(_, event)| event));
    let calls = numbered(spans, &parents, &mut events);
    let mut sequence = Sequence { calls, events };
    give_phases(&mut sequence);
    if collapse {
        sequence.events = loops::collapsed(&sequence);
    }
    sequence.events.shrink_to_fit();
    sequence
}

/// Each call's lines. Where the clock cannot tell them from its parent's, they go between those.
fn positions(spans: &[Span], parents: &[Option<usize>]) -> Vec<(Position, Position)> {
    let mut positions: Vec<_> = spans.iter().map(|span| (vec![span.lines.0], vec![span.lines.1])).collect();
    let mut children: Vec<_> = parents.iter().enumerate().filter_map(|(child, it)| Some((child, (*it)?))).collect();
    children.sort_by_cached_key(|(child, _)| std::iter::successors(Some(*child), |at| parents[*at]).count());
    for (child, parent) in children.iter().copied() {
        let opening = positions[parent].0.clone();
        let (start, end) = &mut positions[child];
        [start, end].into_iter().filter(|it| **it < opening).for_each(|it| *it = [&opening[..], it].concat());
    }
    for (child, parent) in children.into_iter().rev() {
        let ends_in_time = spans[child].times.zip(spans[parent].times).is_some_and(|(inner, outer)| inner.1 <= outer.1);
        if ends_in_time && positions[child].0 > positions[parent].1 {
            positions[parent].1 = [&positions[child].1[..], &[Line::MAX]].concat();
        }
    }
    positions
}

fn without_idle_hooks(events: impl Iterator<Item = Event>) -> Vec<Event> {
    let mut events = events.peekable();
    let mut kept = Vec::new();
    while let Some(event) = events.next() {
        let is_hook = matches!(&event, Event::Step(bar) if bar.is_hook);
        if !is_hook || events.peek().is_some_and(|next| !matches!(next, Event::Step(_))) {
            kept.push(event);
        }
    }
    kept
}

/// The calls in the order of their first arrows, with `events` and their parents renumbered to match.
fn numbered(spans: Vec<Span>, parents: &[Option<usize>], events: &mut [Event]) -> Vec<Call> {
    let (mut numbers, mut count) = (vec![None; spans.len()], 0);
    for event in events {
        if let Event::Request(call) | Event::Response(call) = event {
            *call = *numbers[*call].get_or_insert(count);
            count = count.max(*call + 1);
        }
    }
    let call =
        |(at, span): (usize, Span)| (numbers[at], Call { parent: parents[at].and_then(|it| numbers[it]), ..span.call });
    let mut calls: Vec<_> = spans.into_iter().enumerate().map(call).collect();
    calls.sort_by_key(|(number, _)| number.unwrap_or(usize::MAX));
    let mut calls: Vec<_> = calls.into_iter().map(|(_, call)| call).collect();
    calls.shrink_to_fit();
    calls
}

/// A call that names no phase has that of the marker or step before it. Before the action begins comes the setup.
fn give_phases(sequence: &mut Sequence) {
    let mut marked = sequence.events.contains(&Event::Phase(Phase::Action)).then_some(Phase::Setup);
    let mut of_step = None;
    for event in &sequence.events {
        match event {
            Event::Step(bar) => of_step = bar.phase,
            Event::Phase(phase) => marked = Some(*phase),
            Event::Request(call) | Event::Response(call) => {
                let phase = &mut sequence.calls[*call].phase;
                *phase = phase.or(marked).or(of_step);
            }
            _ => {}
        }
    }
}
