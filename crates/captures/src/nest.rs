//! Pairs requests with responses, and puts each call inside the one that caused it.

use std::collections::{HashMap, VecDeque};

use crate::lines::Time;
use crate::record::{Content, Record};
use crate::{Call, CallKind, Event};

/// Looking for parents takes time that grows with the square of the calls, so beyond this they stay flat.
const MOST_NESTED: usize = 5000;
const DEEPEST: usize = 32;

pub(crate) enum Part {
    Call(Box<Call>),
    Marker(Event),
}

pub(crate) struct Node {
    pub part: Part,
    pub children: Vec<Node>,
}

/// A part with the places of its first and last line, which stand in for times that are absent.
struct Span {
    part: Part,
    lines: (usize, usize),
    times: Option<(Time, Time)>,
}

impl Node {
    /// Whether both are the same call with the same answer, and caused the same calls.
    pub fn is_like(&self, other: &Node) -> bool {
        let (Part::Call(one), Part::Call(two)) = (&self.part, &other.part) else { return false };
        let route = |call: &Call| (call.kind, call.request.is_some(), call.response.is_some(), call.operation());
        (&one.caller.name, &one.service.name, &one.method, one.target(), &one.status)
            == (&two.caller.name, &two.service.name, &two.method, two.target(), &two.status)
            && route(one) == route(two)
            && self.children.len() == other.children.len()
            && self.children.iter().zip(&other.children).all(|(one, two)| one.is_like(two))
    }
}

pub(crate) fn nest(records: Vec<Record>) -> Vec<Node> {
    let spans = pair(records);
    let mut parents = vec![None; spans.len()];
    for child in (0..spans.len()).filter(|_| spans.len() <= MOST_NESTED) {
        // Clocks are coarse, so a parent may be listed after a child that started in the same instant.
        let start = |span: &Span| span.times.map(|(start, _)| start);
        let tied =
            spans[child..].iter().take_while(|it| it.times.is_some() && start(it) == start(&spans[child])).count();
        let is_below = |parent| std::iter::successors(Some(parent), |at: &usize| parents[*at]).any(|at| at == child);
        let mut candidates = (0..child).rev().chain(child + 1..child + tied);
        parents[child] = candidates.find(|parent| holds(&spans[*parent], &spans[child]) && !is_below(*parent));
    }

    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    for (child, parent) in parents.iter().enumerate() {
        let too_deep = std::iter::successors(*parent, |at| parents[*at]).nth(DEEPEST).is_some();
        children.entry(parent.filter(|_| !too_deep)).or_default().push(child);
    }
    grow(None, &children, &mut spans.into_iter().map(|span| Some(span.part)).collect::<Vec<_>>())
}

fn grow(parent: Option<usize>, children: &HashMap<Option<usize>, Vec<usize>>, parts: &mut [Option<Part>]) -> Vec<Node> {
    let node = |at: &usize| Some(Node { part: parts[*at].take()?, children: grow(Some(*at), children, parts) });
    children.get(&parent).into_iter().flatten().filter_map(node).collect()
}

fn holds(parent: &Span, child: &Span) -> bool {
    let Part::Call(outer) = &parent.part else { return false };
    let follows = parent.lines.0 < child.lines.0;
    let may_hold = match &child.part {
        Part::Call(inner) => {
            inner.caller.name == outer.service.name && (follows || inner.service.name != outer.caller.name)
        }
        Part::Marker(_) => outer.kind == CallKind::Action && follows,
    };
    may_hold
        && match parent.times.zip(child.times) {
            Some((outer, inner)) => outer.0 <= inner.0 && inner.1 <= outer.1,
            None => follows && child.lines.1 < parent.lines.1,
        }
}

fn pair(mut records: Vec<Record>) -> Vec<Span> {
    records.sort_by_key(|record| record.at);
    let mut spans: Vec<Span> = Vec::new();
    let mut unanswered: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (line, record) in records.into_iter().enumerate() {
        let mut end = record.at;
        let part = match record.content {
            Content::Bar(bar) => Part::Marker(Event::Step(bar)),
            Content::Assertion(assertion) => Part::Marker(Event::Assertion(assertion)),
            Content::Note(text) => Part::Marker(Event::Note(text)),
            Content::Half(id, half) => {
                // With no id, a response answers the oldest open request that is like it.
                let id = id.ok_or_else(|| [&half.caller.name, &half.service.name, &half.uri].map(String::clone));
                let open = unanswered.entry((record.test_id, id)).or_default();
                if half.request.is_some() {
                    open.push_back(spans.len());
                    end = end.map(|at| at.saturating_add(half.duration.unwrap_or_default()));
                } else if let Some(request) = open.pop_front() {
                    answer(&mut spans[request], *half, line);
                    continue;
                }
                Part::Call(half)
            }
        };
        spans.push(Span { part, lines: (line, line), times: record.at.zip(end) });
    }
    spans
}

fn answer(span: &mut Span, response: Call, line: usize) {
    span.lines.1 = line;
    let Part::Call(call) = &mut span.part else { return };
    span.times = call.started.zip(response.started).or(span.times);
    let elapsed = call.started.zip(response.started).map(|(sent, received)| received.saturating_sub(sent));
    call.duration = response.duration.or(call.duration).or(elapsed);
    call.phase = call.phase.or(response.phase);
    call.service.category = call.service.category.take().or(response.service.category);
    (call.response, call.status) = (response.response, response.status);
}
