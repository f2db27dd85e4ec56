//! Secrets that are known by their own form or by the word before them, with no sign between.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::extent::quoted;
use super::mask::pattern;
use super::names::{Names, is_shopping_list};
use super::prose::looks_generated;

/// The group in each is the secret.
const SHAPES: [&str; 7] = [
    r"hooks\.slack\.com/(?:services|workflows|triggers)/([0-9A-Za-z/]{20,})",
    r"(?:^|[^A-Za-z])Basic +((?:[0-9A-Za-z+/]{4}){2,}(?:[0-9A-Za-z+/]{2}==|[0-9A-Za-z+/]{3}=))",
    r#"://(?:[^/?#@: \r\n"]*:)?([^/?# \r\n"]+)@"#,
    r"(?:^|[^A-Za-z])Bearer +([A-Za-z._~+/-]*[0-9][0-9A-Za-z._~+/=-]*|[A-Za-z._~+/=-]{20,})",
    r"(eyJ[0-9A-Za-z_-]{8,}\.[0-9A-Za-z_-]*\.[0-9A-Za-z_.-]*)",
    r"PRIVATE KEY-----\r?\n((?:[^-]|-[^-])*[^-\r\n])",
    r"^AUTH ([^\r\n]+)",
];
/// What the tokens of well-known services start with, and the fewest characters that follow.
const TOKEN_PREFIXES: [(&str, usize); 4] = [
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- npm_ pypi- rubygems_ dckr_pat_ ATATT", 20),
    (
        "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- sk-ant- sk-proj- GOCSPX-",
        10,
    ),
    (
        "AIza ya29. SG. hf_ sk- dop_v1_ doo_v1_ shpat_ shpss_ shpca_ hvs. hvb. glsa_ glc_ sntrys_ sntryu_ PMAK- lin_api_ \
      sq0atp- sq0csp- dp.pt. pul- NRAK- xkeysib- AGE-SECRET-KEY-1",
        24,
    ),
    ("AKIA ASIA ABIA ACCA", 16),
];
static BY_SHAPE: LazyLock<Regex> = LazyLock::new(|| pattern(&SHAPES.join("|")));
static BY_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = TOKEN_PREFIXES.map(|(prefixes, fewest)| {
        let prefixes: Vec<_> = prefixes.split(' ').map(regex::escape).collect();
        format!(r"(?:{})[0-9A-Za-z_-]{{{fewest},}}(?:\.[0-9A-Za-z_-]{{8,}})*", prefixes.join("|"))
    });
    pattern(&format!(r"(?-u:\b)(?:{})", tokens.join("|")))
});
/// `curl -u key:`, where the name is the whole credential.
static KEY_AS_USER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)(?:^| )(?:-u|--user)[ =]["']?([^ :"'\r\n]+):(?:[ "'\r]|$)"#));
/// These names are as often harmless, so only a value that looks generated is hidden, and only where it stands.
static DOUBTFUL_PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[?&#]|&amp;)(?i:key|code)=([^&#\s"'<>]+)"#));
/// `curl -u name:password`. It is apart from the shapes because the name may be one of them.
static USER_OPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^| )(?:-u|--user|--proxy-user)[ =]["']?[^ :"'\r\n]+:([^/ "'\r\n][^ "'\r\n]*)"#));
/// `--password x` in a command.
static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^| )--(NAME) +([^- \r\n][^ \r\n]*)"));
/// `('Cookie', '…')`, as a tuple or as arguments.
static TUPLE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[(\[] *b?["'](NAME)["'] *, *b?(["'])"#));

/// A text that has none of these has no secret of a known form.
pub(super) fn clues() -> impl Iterator<Item = &'static str> {
    TOKEN_PREFIXES.iter().flat_map(|(prefixes, _)| prefixes.split(' ')).chain(["eyJ", "hooks.slack"])
}

pub(super) fn find(text: &str, names: &Names) -> Vec<Range<usize>> {
    let searched = if names.has_standard { text } else { "" };
    let shaped = [&BY_SHAPE, &USER_OPTION, &KEY_AS_USER].into_iter().flat_map(|shape| shape.captures_iter(searched));
    // Names such as `npm_config_user_agent_string` have the prefixes too, but are made of words.
    let is_random = |token: &str| {
        token
            .split(['_', '-'])
            .any(|part| part.len() >= 16 || looks_generated(part) || part.parse::<u64>().is_ok_and(|it| it > 9_999))
    };
    let prefixed = BY_PREFIX.find_iter(searched).filter(|token| is_random(token.as_str())).map(|token| token.range());
    shaped.filter_map(|it| Some(it.iter().skip(1).flatten().next()?.range())).chain(prefixed).collect()
}

pub(super) fn find_doubtful(text: &str, names: &Names) -> Vec<Range<usize>> {
    let values =
        DOUBTFUL_PARAMETER.captures_iter(if names.has_standard { text } else { "" }).filter_map(|it| it.get(1));
    let is_generated = |value: &str| looks_generated(value) || (value.len() >= 12 && !value.contains(['-', '_', '.']));
    values.filter(|value| is_generated(value.as_str())).map(|value| value.range()).collect()
}

pub(super) fn find_by_name(text: &str, names: &Names) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for named in [&OPTION, &TUPLE] {
        let mut done = 0;
        for found in named.captures_iter(text).filter(|it| names.is_secret(&it[1])) {
            let Some(value) = found.get(2).filter(|value| value.start() >= done) else { continue };
            let secret = quoted(text, value.start()).map_or(value.range(), |(within, _)| within);
            done = secret.end;
            secrets.extend(Some(secret).filter(|secret| !is_shopping_list(&found[1], &text[secret.clone()])));
        }
    }
    secrets
}
