//! The markup of the pages.

mod attachments;
mod catalog;
mod conformance;
mod failures;
mod features;
mod filters;
mod header;
mod prose;
mod scenarios;
mod steps;

use maud::{Markup, html};

use super::book::Book;
use super::material::Material;
use super::paging::{Paging, Volume};
use crate::diagram;
use crate::html::{Page, plain};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

/// One page of a report.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'s, 'a> {
    pub material: &'s Material<'a>,
    pub book: &'s Book<'a>,
    pub paging: &'s Paging,
    pub has_traffic: bool,
    pub volume: Volume,
    /// None for the first page.
    pub part: Option<usize>,
}

impl Sheet<'_, '_> {
    pub fn page(self) -> Markup {
        let is_summary = self.volume == Volume::Results && self.part.is_none();
        let outside = self.material.joined.outside_any_test().filter(|_| is_summary);
        let body = html! {
            a.skip href="#features" { "Skip to the features" }
            (self.header())
            main.wrap.specs[self.volume == Volume::Specifications] {
                @if is_summary {
                    (self.conformance()) (self.failures()) (self.notes())
                }
                section #features {
                    h2.unseen[self.volume == Volume::Specifications] { "Features" }
                    (self.filters())
                    @if self.is_catalog() { (self.catalog()) } @else { (self.features()) }
                    (self.pager())
                }
                @if let Some(sequence) = outside {
                    section #outside-any-test {
                        h2 { (plain(self.material.outside_title)) }
                        p.soft { "This traffic belongs to no test, and counts for nothing." }
                        div.panel.padded { (diagram::traffic(sequence, "outside")) }
                    }
                }
                footer { "Made by cukeproof " (env!("CARGO_PKG_VERSION")) }
            }
        };
        let kind = if self.volume == Volume::Results { self.look().word } else { "specifications" };
        let styles = [STYLE, if self.has_traffic || outside.is_some() { diagram::STYLE } else { "" }];
        Page { title: &format!("{} – {kind}", plain(&self.title())), styles: &styles, script: SCRIPT }.around(body)
    }

    /// Whether it is a first page that leaves the scenarios to its parts.
    fn is_catalog(self) -> bool {
        self.part.is_none() && !self.paging.parts.is_empty()
    }

    /// The address of an anchor that lies with the case at this place.
    fn link(self, volume: Volume, place: usize, anchor: &str) -> String {
        let part = self.paging.part_of(place);
        let file = if (volume, part) == (self.volume, self.part) { String::new() } else { volume.file(part) };
        format!("{file}#{anchor}")
    }

    fn pager(self) -> Markup {
        html! {
            @if !self.paging.parts.is_empty() {
                nav.pager aria-label="Pages" {
                    a href=(self.volume.file(None)) aria-current=[self.part.is_none().then_some("page")] { "Overview" }
                    @for part in 0..self.paging.parts.len() {
                        a href=(self.volume.file(Some(part))) aria-current=[(self.part == Some(part)).then_some("page")] { (part + 1) }
                    }
                }
            }
        }
    }
}
