use std::fs;

use cukeproof_render::report::Reporter;
use cukeproof_test_support::Stream;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::support::*;

/// One scenario, whose step has these attachments.
fn attaching(attachments: impl IntoIterator<Item = Value>) -> Stream {
    let mut stream = one_scenario();
    let at = stream.position("testStepFinished", "");
    let step = stream.0[at]["testStepFinished"].clone();
    let message = |fields: Value| {
        let mut attachment = json!({"body": "", "contentEncoding": "IDENTITY", "mediaType": "text/plain",
            "testCaseStartedId": step["testCaseStartedId"], "testStepId": step["testStepId"]});
        attachment.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        json!({"attachment": attachment})
    };
    stream.0.splice(at..at, attachments.into_iter().map(message));
    stream
}

fn extensions(site: &Site) -> Vec<String> {
    let mut found: Vec<_> =
        site.files("attachments").iter().map(|it| it.split_once('.').unwrap().1.to_owned()).collect();
    found.sort();
    found
}

#[test]
fn a_screenshot_is_a_file_that_shows_inline() {
    let site = toolshed(Reporter::new());
    let page = site.results();
    let sources = page.case("A late fee").attributes("img", "src");
    assert_eq!(sources.len(), 2);
    assert!(fs::read(site.path(sources[0])).unwrap().starts_with(b"\x89PNG"));
    assert!(!site.source("index.html").contains("kronikol-test-id"));
}

#[test]
fn one_content_is_one_file_whose_name_owes_nothing_to_the_input() {
    let names = ["../../up.png", "C:\\CON", "a\u{0}b", "page.html"];
    let image =
        |name| json!({"fileName": name, "mediaType": "IMAGE/PNG; q=1", "body": "aGk=", "contentEncoding": "BASE64"});
    let site = Site::of(&attaching(names.map(image)));
    assert_eq!(site.files("attachments"), ["8f434346648f6b96df89dda9.png"]);
    assert_eq!(site.results().attributes("img", "src"), ["attachments/8f434346648f6b96df89dda9.png"; 4]);
    assert_eq!(site.source("attachments/8f434346648f6b96df89dda9.png"), "hi");
}

#[test]
fn the_extension_comes_from_the_media_type_and_markup_is_saved_as_text() {
    let types = "image/jpeg image/gif image/webp image/svg+xml application/pdf application/json application/zip \
        video/webm video/mp4 text/html text/markdown text/plain application/xml application/x-unheard-of";
    let site = Site::of(&attaching(types.split_whitespace().map(|it| json!({"mediaType": it, "body": it}))));
    assert_eq!(extensions(&site).join(" "), "bin gif html.txt jpg json md mp4 pdf svg txt webm webp xml.txt zip");
    assert_eq!(site.results().all("a[href$='.svg'], iframe, object, embed").len(), 0);
}

#[test]
fn logs_links_and_short_texts_are_in_the_page() {
    let site = Site::of(&attaching([
        json!({"mediaType": "text/x.cucumber.log+plain", "body": "\u{1b}[32mready\u{1b}[0m"}),
        json!({"mediaType": "text/uri-list", "body": "# traces\r\nhttps://ci.test/1\r\njavascript:go()"}),
        json!({"fileName": "long.txt", "body": "é".repeat(5000)}),
    ]));
    let page = site.results();
    assert_eq!(page.texts("pre.log"), ["ready"]);
    assert_eq!(page.attributes(".attachments p a", "href"), ["https://ci.test/1"]);
    assert_eq!(page.texts(".attachments pre.doc"), ["é".repeat(2048) + "…"]);
    assert_eq!(site.source(page.attributes(".attachments details a", "href")[0]), "é".repeat(5000));
}

#[test]
fn a_body_that_is_not_base64_is_a_warning() {
    let site = Site::of(&attaching([json!({"fileName": "shot", "body": "!?", "contentEncoding": "BASE64"})]));
    assert_eq!(site.written.warnings, [r#"the attachment "shot" is left out, because its body is not Base64"#]);
}

/// What is copied when a stream beside `shots/a.txt` and `.env` names each of these. `ELSEWHERE` holds `b.txt`.
fn copied(urls: &[&str], allows_elsewhere: bool) -> (Vec<String>, Vec<String>) {
    let (folder, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    fs::create_dir(folder.path().join("shots")).unwrap();
    fs::write(folder.path().join("shots/a b.txt"), "inside").unwrap();
    fs::write(folder.path().join(".env"), "hidden").unwrap();
    fs::write(elsewhere.path().join("b.txt"), "outside").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(elsewhere.path().join("b.txt"), folder.path().join("link.txt")).unwrap();

    let named = |url: &&str| {
        let url = url.replace("ELSEWHERE", elsewhere.path().to_str().unwrap());
        let url = url.replace("SIBLING", elsewhere.path().file_name().unwrap().to_str().unwrap());
        json!({"url": url.replace("HERE", folder.path().to_str().unwrap())})
    };
    let stream = attaching(urls.iter().map(named));
    let reporter = if allows_elsewhere {
        Reporter::with_loader(Loader::new().attachments_base(elsewhere.path()))
    } else {
        Reporter::new()
    };
    let site = Site::within(folder, reporter, &stream);
    let contents = site.files("attachments").iter().map(|name| site.source(&format!("attachments/{name}"))).collect();
    (contents, site.written.warnings)
}

#[test]
fn a_named_file_is_copied_from_the_inputs_folder() {
    for url in ["shots/a b.txt", "shots\\a b.txt", "HERE/shots/a b.txt", "file://HERE/shots/a%20b.txt"] {
        assert_eq!(copied(&[url], false), (vec!["inside".into()], vec![]), "{url}");
    }
}

#[test]
fn a_file_elsewhere_is_copied_only_from_the_attachments_base() {
    for url in ["ELSEWHERE/b.txt", "file://ELSEWHERE/b.txt", "../SIBLING/b.txt", "b.txt"] {
        let warning = r#"the attachment "b.txt" is left out, because its file is not within the input's folder or the attachments base"#;
        assert_eq!(copied(&[url], false), (vec![], vec![warning.into()]), "{url}");
        assert_eq!(copied(&[url], true), (vec!["outside".into()], vec![]), "{url}");
    }
    let (contents, warnings) = copied(&["link.txt", ".env", "shots"], false);
    assert_eq!((contents.len(), warnings.len()), (0, 2));
}

#[test]
fn a_web_address_is_only_linked() {
    let site = Site::of(&attaching([json!({"url": "https://ci.test/shot.png", "mediaType": "image/png"})]));
    assert_eq!(site.results().attributes(".attachments a", "href"), ["https://ci.test/shot.png"]);
    assert_eq!((site.results().all("img").len(), site.files("attachments").len()), (0, 0));
}

#[test]
fn an_external_attachment_is_copied_too() {
    let mut stream = attaching([json!({"url": "shot.png", "mediaType": "image/png"})]);
    let at = stream.position("attachment", "");
    stream.0[at] = json!({"externalAttachment": stream.0[at]["attachment"]});
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("shot.png"), "a picture").unwrap();
    let site = Site::within(folder, Reporter::new(), &stream);
    assert_eq!(site.source(site.results().attributes(".steps img", "src")[0]), "a picture");
}

#[test]
fn of_two_attachments_with_one_name_the_logs_wins() {
    let stream = attaching([
        json!({"fileName": "kronikol-test-id", "body": "t"}),
        json!({"fileName": "Page.txt", "body": "from the stream"}),
    ]);
    let folder = TempDir::new().unwrap();
    let log = folder.path().join("tests.ndjson");
    fs::write(folder.path().join("page.txt"), "from the log").unwrap();
    fs::write(&log, json!({"event": "attachment", "testId": "t", "path": "page.txt", "step": 0}).to_string()).unwrap();
    let site = Site::within(folder, Reporter::new().tests([log]), &stream);
    assert_eq!(site.results().texts(".steps .attachments pre"), ["from the log"]);
}
