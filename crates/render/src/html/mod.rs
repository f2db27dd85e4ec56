//! What every page shares: the shell and its style, status marks, and the way times and users' text are shown.

mod marks;
mod minified;
mod page;
mod text;
mod time;

pub(crate) use marks::{Look, Tone, bar, present, tally};
pub(crate) use page::{Page, theme_button};
pub(crate) use text::{cell_width, count, grouped, is_web_url, nothing, plain, web_link};
pub(crate) use time::{duration, moment, period};
