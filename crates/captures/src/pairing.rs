//! Pairs each request with its response.

use std::collections::{HashMap, VecDeque};

use crate::call::Call;
use crate::event::Event;
use crate::lines::Time;
use crate::record::{Content, Record};

/// Where a line stands among an attempt's, once they are in order of time.
pub(crate) type Line = usize;

/// A call, from its request to its response.
pub(crate) struct Span {
    pub call: Call,
    /// Its first and last line, which stand in for times that are absent.
    pub lines: (Line, Line),
    pub times: Option<(Time, Time)>,
    /// Whether its recording says what caused it, so that `call.parent` is the place of that among the spans.
    pub knows_parent: bool,
}

/// Ties each response to its request before either is given to an attempt, and puts it after that in time.
pub(crate) fn follow_requests(records: &mut [Record]) {
    let mut alike: HashMap<_, [Vec<usize>; 2]> = HashMap::new();
    for (place, record) in records.iter().enumerate() {
        if let Content::Half(id, half) = &record.content {
            alike.entry((record.test_id.clone(), pair_key(id.clone(), half))).or_default()
                [usize::from(half.request.is_none())]
            .push(place);
        }
    }
    for ((_, key), [mut requests, mut responses]) in alike {
        requests.sort_by_key(|place| records[*place].at);
        responses.sort_by_key(|place| records[*place].at.unwrap_or(Time::MAX));
        let is_one_to_one = requests.len() == responses.len();
        for (number, response) in responses.into_iter().enumerate() {
            let answered_at = records[response].at;
            let sent_before = requests.partition_point(|it| records[*it].at <= answered_at.or(Some(Time::MAX)));
            // Where some are missing, the latest request is the likeliest.
            let request = if is_one_to_one && (key.is_ok() || number < sent_before) {
                Some(number)
            } else {
                sent_before.checked_sub(1)
            };
            let Some(Record { at, attempt, .. }) = request.map(|request| &records[requests[request]]) else { continue };
            let (at, attempt, response) = (*at, *attempt, &mut records[response]);
            (response.requested_at, response.attempt) = (at, response.attempt.or(attempt));
            response.at =
                answered_at.filter(|_| answered_at > at).or(at.map(|at| at.saturating_add(Time::from_nanos(1))));
        }
    }
}

/// With no id, a response answers a request that is like it.
fn pair_key(id: Option<String>, half: &Call) -> Result<String, [String; 3]> {
    id.ok_or_else(|| [&half.caller.name, &half.service.name, &half.uri].map(String::clone))
}

/// The calls in the order that they began, and the markers.
pub(crate) fn paired(mut records: Vec<Record>) -> (Vec<Span>, Vec<(Line, Event)>) {
    records.sort_by_key(|record| record.at);
    let (mut spans, mut markers) = (Vec::<Span>::new(), Vec::new());
    let mut unanswered: HashMap<_, VecDeque<usize>> = HashMap::new();
    let mut recorded = foldhash::HashMap::default();
    for (line, record) in records.into_iter().enumerate() {
        match record.content {
            Content::Marker(event) => markers.push((line, event)),
            Content::Opening(number, mut call) => {
                call.parent = call.parent.and_then(|parent| recorded.get(&parent).copied());
                recorded.insert(number, spans.len());
                spans.push(Span {
                    call: *call,
                    lines: (line, line),
                    times: record.at.zip(record.at),
                    knows_parent: true,
                });
            }
            Content::Closing(number) => {
                if let Some(span) = recorded.get(&number).map(|place| &mut spans[*place]) {
                    (span.lines.1, span.times) = (line, span.times.map(|(start, _)| start).zip(record.at));
                }
            }
            Content::Half(id, half) => {
                let open = unanswered.entry((record.test_id, pair_key(id, &half))).or_default();
                let mut end = record.at;
                if half.request.is_some() {
                    open.push_back(spans.len());
                    end = end.map(|at| at.saturating_add(half.duration.unwrap_or_default()));
                } else if let Some(request) = take_request(open, &spans, &half) {
                    spans[request].answer(*half, line);
                    continue;
                }
                spans.push(Span { call: *half, lines: (line, line), times: record.at.zip(end), knows_parent: false });
            }
        }
    }
    (spans, markers)
}

/// The oldest open request of the response's trace, or else the oldest.
fn take_request(open: &mut VecDeque<usize>, spans: &[Span], response: &Call) -> Option<usize> {
    let of_trace = response.trace_id().and_then(|id| open.iter().position(|it| spans[*it].call.trace_id() == Some(id)));
    open.remove(of_trace.unwrap_or(0))
}

impl Span {
    fn answer(&mut self, response: Call, line: Line) {
        let call = &mut self.call;
        self.lines.1 = line;
        self.times = call.started.zip(response.started).or(self.times);
        let elapsed = call.started.zip(response.started).map(|(sent, received)| received.saturating_sub(sent));
        call.duration = response.duration.or(call.duration).or(elapsed);
        call.phase = call.phase.or(response.phase);
        call.service.category = call.service.category.take().or(response.service.category);
        (call.response, call.status) = (response.response, response.status);
    }
}
