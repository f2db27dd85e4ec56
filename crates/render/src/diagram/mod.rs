//! An attempt's traffic as a sequence diagram in inline SVG, with each call's payloads beside it.

mod calls;
mod json;
mod layout;
mod map;
pub(crate) mod mermaid;
mod numbering;
mod svg;

use cukeproof_captures::Sequence;
use maud::{Markup, html};

use crate::html::count;
use layout::Layout;
pub(crate) use layout::request_text;
pub(crate) use map::draw as service_map;

pub(crate) const STYLE: &str = include_str!("diagram.css");

/// No one reads a longer diagram, and a browser labours to draw it.
pub(crate) const MOST_ROWS: usize = 2000;

/// `id` starts the ids of its calls, and must be unique in the page.
pub(crate) fn traffic(sequence: &Sequence, id: &str) -> Markup {
    let (drawn, left_out) = sequence.events.split_at(sequence.events.len().min(MOST_ROWS));
    let layout = Layout::new(sequence, drawn);
    let assets = sequence.calls.iter().filter(|call| call.is_asset).count();
    html! {
        div.traffic lang="en" {
            div.scroll style={ "--width:" (layout.width) "px" } { (svg::draw(sequence, drawn, &layout, id)) }
            div.calls { (calls::list(sequence, drawn, &layout.numbering, id)) }
        }
        @if assets > 0 { p.soft.assets { "Not drawn: " (count(assets, "call")) " for scripts, styles and pictures." } }
        @if !left_out.is_empty() { p.soft { "The diagram leaves out its last " (count(left_out.len(), "row")) "." } }
    }
}
