//! The calls of a diagram as a list that opens to their headers and bodies.

use cukeproof_captures::{Call, CallKind, Event, Payload, Phase, Sequence};
use maud::{Markup, html};

use super::json::indented;
use super::layout::request_text;
use crate::html::{duration, grouped, plain};

/// Of a loop's later rounds, so many are listed: the last of those whose bodies differ from the round before.
const ROUNDS_LISTED: usize = 10;

pub(super) fn list(sequence: &Sequence, events: &[Event], id: &str) -> Markup {
    let mut rounds: &[usize] = &[];
    let mut entries = Vec::new();
    for event in events {
        match event {
            Event::Loop(all) => rounds = all,
            Event::Response(index) if sequence.calls[*index].request.is_some() => {}
            Event::Request(index) | Event::Response(index) => {
                entries.push(entry(sequence, *index, std::mem::take(&mut rounds), id));
            }
            _ => {}
        }
    }
    html! { @for entry in entries { (entry) } }
}

fn entry(sequence: &Sequence, index: usize, rounds: &[usize], id: &str) -> Markup {
    let call = &sequence.calls[index];
    let bodies = |at: usize| {
        [&sequence.calls[at].request, &sequence.calls[at].response].map(|it| it.as_ref().map(|it| &it.body))
    };
    let changed: Vec<_> = rounds.windows(2).zip(2..).filter(|(pair, _)| bodies(pair[0]) != bodies(pair[1])).collect();
    let unanswered = call.response.is_none() && call.kind == CallKind::Exchange;
    html! {
        details.call {
            summary {
                code { (plain(&request_text(call))) }
                @if rounds.len() > 1 { " " span.tag { "×" (grouped(rounds.len())) } }
                @if let Some(status) = &call.status { " " span.word.bad[call.is_error()] { (plain(status)) } }
                @if unanswered { " " span.word.warn { "no response" } }
            }
            div id={ (id) "-" (index) } {
                (exchange(call))
                @for (pair, number) in &changed[changed.len().saturating_sub(ROUNDS_LISTED)..] {
                    details { summary.soft { "Round " (number) " differs" } (exchange(&sequence.calls[pair[1]])) }
                }
            }
        }
    }
}

fn exchange(call: &Call) -> Markup {
    html! {
        p.route {
            (plain(&call.caller.name)) " → " (plain(&call.service.name))
            @if let Some(time) = call.duration { " · " (duration(time)) }
            @if call.phase == Some(Phase::Setup) { " · setup" }
            br; (plain(&call.uri))
            @for (name, value) in &call.trace { br; (name) " " (plain(value)) }
        }
        (payload("Request", call.request.as_ref())) (payload("Response", call.response.as_ref()))
    }
}

fn payload(title: &str, payload: Option<&Payload>) -> Markup {
    html! {
        @if let Some(payload) = payload.filter(|it| it.body.is_some() || !it.headers.is_empty()) {
            h6 { (title) }
            @if !payload.headers.is_empty() {
                pre.headers { @for (name, value) in &payload.headers { b { (plain(name)) ": " } (plain(value)) "\n" } }
            }
            @if let Some(body) = &payload.body { pre.doc { (plain(indented(body).as_ref().unwrap_or(body))) } }
        }
    }
}
