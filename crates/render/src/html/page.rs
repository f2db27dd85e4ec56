use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::minified;

const BASE_STYLE: &str = include_str!("base.css");
const THEME_SCRIPT: &str = include_str!("theme.js");

/// The shell of a page that loads nothing but images beside it, and runs no script but its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page<'a> {
    pub title: &'a str,
    /// Style sheets of ours, which follow `base.css`.
    pub styles: &'a [&'a str],
    /// A script of ours, which runs after the body. Empty for none.
    pub script: &'a str,
}

impl Page<'_> {
    pub fn around(self, body: Markup) -> Markup {
        let [theme, script] = [THEME_SCRIPT, self.script].map(minified::script);
        let style = minified::style(&[&[BASE_STYLE], self.styles].concat().concat());
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy(&theme, &script));
                    meta name="viewport" content="width=device-width,initial-scale=1";
                    meta name="referrer" content="no-referrer";
                    meta name="generator" content="cukeproof";
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(style)) }
                    script { (PreEscaped(&theme)) }
                }
                body {
                    (body)
                    @if !script.is_empty() { script { (PreEscaped(&script)) } }
                }
            }
            "\n"
        }
    }
}

/// The switch between light and dark, which the shell's script shows and runs.
pub(crate) fn theme_button() -> Markup {
    html! { button #theme title="Switch between light and dark" { "◐ Theme" } }
}

fn policy(theme: &str, script: &str) -> String {
    let [theme, script] = [theme, script].map(|script| STANDARD.encode(Sha256::digest(script)));
    format!(
        "default-src 'none'; img-src 'self' file: data:; media-src 'self' file: data:; style-src 'unsafe-inline'; \
         script-src 'sha256-{theme}' 'sha256-{script}'; base-uri 'none'; form-action 'none'"
    )
}
