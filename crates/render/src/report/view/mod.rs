//! The markup of the pages.

mod assets;
mod attachments;
mod catalog;
mod conformance;
mod entries;
mod environments;
mod failures;
mod features;
mod filters;
mod header;
mod notes;
mod page;
mod page_view;
mod print;
mod prose;
mod scenarios;
mod services;
mod steps;

pub(super) use page_view::PageView;
