//! The addresses of a tag's ticket, and of a line on the Git host.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const PART: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const PATH: &AsciiSet = &PART.remove(b'/');

/// Addresses for tags.
///
/// ```
/// let mut links = cukeproof_load::TagLinks::default();
/// assert!(links.add("@JIRA-*", "https://tracker.example/browse/JIRA-{}"));
/// assert_eq!(links.url_of("@JIRA-12").unwrap(), "https://tracker.example/browse/JIRA-12");
/// ```
#[derive(Clone, Debug, Default)]
pub struct TagLinks(Vec<(String, String)>);

impl TagLinks {
    /// What a pattern's `*` matches takes the place of `{}` in its address. Returns false, and adds nothing, unless
    /// the address is http or https.
    pub fn add(&mut self, pattern: &str, address: &str) -> bool {
        let is_web = ["http://", "https://"].iter().any(|scheme| address.to_ascii_lowercase().starts_with(scheme));
        self.0.extend(is_web.then(|| (format!("@{}", pattern.trim_start_matches('@')), address.to_owned())));
        is_web
    }

    /// By the longest pattern that matches.
    pub fn url_of(&self, tag: &str) -> Option<String> {
        let matching = self.0.iter().filter_map(|(pattern, address)| match pattern.split_once('*') {
            Some((start, end)) => Some((
                pattern.len() - 1,
                address,
                tag.strip_prefix(start)?.strip_suffix(end).filter(|it| !it.is_empty())?,
            )),
            None => (pattern == tag).then(|| (pattern.len(), address, &tag[1..])),
        });
        let (_, address, matched) = matching.max_by_key(|(length, ..)| *length)?;
        Some(address.replace("{}", &utf8_percent_encode(matched, PART).to_string()))
    }
}

/// A service that shows a repository's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GitHost {
    /// GitHub, and GitHub Enterprise.
    GitHub,
    /// GitLab.
    GitLab,
    /// Bitbucket Cloud.
    Bitbucket,
    /// Azure Repos.
    Azure,
}

impl GitHost {
    /// The one that a host's or a CI service's name mentions.
    pub fn named_in(name: &str) -> Option<GitHost> {
        use GitHost::*;
        let words = [
            ("github", GitHub),
            ("gitlab", GitLab),
            ("bitbucket", Bitbucket),
            ("azure", Azure),
            ("visualstudio", Azure),
        ];
        words.into_iter().find(|(word, _)| name.to_ascii_lowercase().contains(word)).map(|(_, host)| host)
    }
}

/// A repository at one commit.
#[derive(Clone, Debug)]
pub(crate) struct SourceLinks {
    host: GitHost,
    /// Its web address, without credentials.
    repository: String,
    commit: String,
}

impl SourceLinks {
    /// `given` outranks the remote's own name, and `of_ci` is for a remote whose name does not tell.
    pub fn new(remote: &str, commit: &str, given: Option<GitHost>, of_ci: Option<GitHost>) -> Option<SourceLinks> {
        let (scheme, rest) = remote.trim().split_once("://").unwrap_or(("", remote.trim()));
        let (authority, path) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
        let (name, is_web) = (authority.rsplit('@').next()?, ["http", "https"].contains(&scheme));
        let name = if is_web { name } else { name.split(':').next()? };
        let path = path.split(['?', '#']).next()?.trim_matches('/').trim_end_matches(".git");
        let is_name = !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b".-:".contains(&it));
        (is_name && (is_web || ["", "ssh", "git"].contains(&scheme))).then_some(())?;
        let host = given.or(GitHost::named_in(name)).or(of_ci)?;
        let repository = match path.split('/').collect::<Vec<_>>()[..] {
            ["v3", organization, project, name] if host == GitHost::Azure => {
                format!("https://dev.azure.com/{organization}/{project}/_git/{name}")
            }
            _ => format!("{}://{name}/{path}", if is_web { scheme } else { "https" }),
        };
        Some(SourceLinks { host, repository, commit: utf8_percent_encode(commit, PART).to_string() })
    }

    pub fn url_of(&self, path: &str, line: Option<u32>) -> String {
        let (SourceLinks { repository, commit, .. }, path) = (self, utf8_percent_encode(path, PATH));
        let at = |before: &str| line.map(|line| format!("{before}{line}")).unwrap_or_default();
        match self.host {
            GitHost::GitHub => format!("{repository}/blob/{commit}/{path}{}", at("#L")),
            GitHost::GitLab => format!("{repository}/-/blob/{commit}/{path}{}", at("#L")),
            GitHost::Bitbucket => format!("{repository}/src/{commit}/{path}{}", at("#lines-")),
            GitHost::Azure => {
                let range = line.map(|line| {
                    format!("&line={line}&lineEnd={}&lineStartColumn=1&lineEndColumn=1", line.saturating_add(1))
                });
                format!("{repository}?path=/{path}&version=GC{commit}{}", range.unwrap_or_default())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_has_its_own_address_for_a_line() {
        let table = [
            ("git@github.com:acme/shop.git", "https://github.com/acme/shop/blob/c0ffee/top%20up.feature#L7"),
            ("https://ci:x1@gitlab.com/a/b/shop.git", "https://gitlab.com/a/b/shop/-/blob/c0ffee/top%20up.feature#L7"),
            (
                "ssh://git@bitbucket.org:22/acme/shop",
                "https://bitbucket.org/acme/shop/src/c0ffee/top%20up.feature#lines-7",
            ),
            (
                "git@ssh.dev.azure.com:v3/acme/web/shop",
                "https://dev.azure.com/acme/web/_git/shop?path=/top%20up.feature&version=GCc0ffee&line=7&lineEnd=8\
                 &lineStartColumn=1&lineEndColumn=1",
            ),
        ];
        for (remote, expected) in table {
            assert_eq!(
                SourceLinks::new(remote, "c0ffee", None, None).unwrap().url_of("top up.feature", Some(7)),
                expected
            );
        }
        for remote in ["javascript://github.com/%0aalert(1)", "file:///github/shop", "https://git.example/shop"] {
            assert!(SourceLinks::new(remote, "c0ffee", None, None).is_none(), "{remote}");
        }
    }
}
