use cukeproof_compare::{Column, Matrix};
use maud::{Markup, html};

use super::heading::Heading;
use super::notes::Notes;

/// The style of the matrix and of the providers' pages.
pub(super) const STYLE: &str = include_str!("matrix.css");

/// Keeps headings and the focus in sight in their tables.
pub(super) const TABLES_SCRIPT: &str = include_str!("tables.js");

/// With more reports than this in view, columns get narrow and their headings turn sideways.
pub(super) const FEW_REPORTS: usize = 10;

/// What each part of a page draws from.
pub(super) struct View<'a> {
    pub matrix: &'a Matrix,
    /// The reports that the page shows.
    pub headings: Vec<Heading<'a>>,
    pub notes: Notes<'a>,
    /// The way from the page to the site's root.
    pub root: &'static str,
}

impl<'a> View<'a> {
    pub fn new(matrix: &'a Matrix, reports: &[&'a Column], root: &'static str) -> Self {
        View { matrix, headings: Heading::list(matrix, reports), notes: Notes::default(), root }
    }

    /// The address of a file of the site.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    pub fn footer(&self) -> Markup {
        html! {
            footer {
                "Made by cukeproof. A verdict says whether a report's results match what it claims: it is no grade, "
                "and the order here is no ranking. " a href=(self.link("matrix.json")) { "matrix.json" } " holds the same data."
            }
        }
    }
}
