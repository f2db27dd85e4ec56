//! HAR files, and Playwright's traces, whose lines hold the same entries.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cukeproof_rollup::AttachmentId;
use cukeproof_rollup::inputs::InputFile;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use zip::ZipArchive;

use super::{TESTS, address_of};
use crate::{Call, Participant, Payload};

/// A longer body is not kept. Cutting it could leave half a secret that is no longer known for one.
const LONGEST_BODY: usize = 64 << 10;
/// Of a zip, and of all that is read from it.
const MOST_BYTES: u64 = 1 << 30;
const ASSET_TYPES: [&str; 6] = ["script", "stylesheet", "image", "font", "media", "manifest"];
const ASSET_MEDIA: [&str; 7] = ["javascript", "ecmascript", "text/css", "image/", "font", "video/", "audio/"];
const ASSET_EXTENSIONS: [&str; 12] =
    ["js", "mjs", "css", "map", "png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "woff2"];

/// The calls of one recording, in the order that they began.
#[derive(Debug, Default)]
pub(super) struct Archive {
    pub calls: Vec<Call>,
    /// The name of the test that a trace is of.
    pub title: Option<String>,
    pub attachment: Option<AttachmentId>,
    /// Whether it is a trace that was told to record no network.
    pub lacks_network: bool,
}

#[derive(Deserialize)]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    #[serde(default, deserialize_with = "each_as_call")]
    entries: Vec<Pending>,
}

#[derive(Deserialize)]
struct TraceLine {
    snapshot: Entry,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    started_date_time: String,
    time: Option<f64>,
    request: Half,
    response: Option<Half>,
    #[serde(rename = "_resourceType")]
    resource_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Half {
    method: String,
    url: String,
    status: Option<i64>,
    headers: Option<Vec<Pair>>,
    #[serde(alias = "postData")]
    content: Option<Content>,
    #[serde(rename = "_failureText", alias = "_error")]
    failure: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content {
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
    params: Option<Vec<Pair>>,
    #[serde(rename = "_file")]
    file: Option<String>,
    #[serde(rename = "_sha1")]
    sha1: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pair {
    name: String,
    value: Option<String>,
}

/// A call, and the members of a zip that hold its request's and its response's body.
struct Pending(Call, [Option<String>; 2]);

impl Archive {
    pub fn of_har(file: &InputFile) -> io::Result<Archive> {
        Ok(Archive::of(read_har(file.open()?)?.into_iter().map(|Pending(call, _)| call).collect()))
    }

    pub fn of_zip(file: &InputFile) -> io::Result<Archive> {
        let (mut zip, mut pending, mut allowance) = (open_zip(file)?, Vec::new(), MOST_BYTES);
        let (names, mut title) = (member_names(&zip), None);
        for name in &names {
            let mut member = zip.by_name(name)?.take(allowance);
            if name.ends_with(".har") {
                pending.extend(read_har(&mut member)?);
            } else if name.ends_with(".network") {
                for line in BufReader::new(&mut member).split(b'\n') {
                    pending.extend(
                        serde_json::from_slice::<TraceLine>(&line?).ok().and_then(|it| it.snapshot.into_call()),
                    );
                }
            } else if name.ends_with(".trace") && title.is_none() {
                let first = BufReader::new(&mut member).split(b'\n').next().transpose()?.unwrap_or_default();
                let options: Value = serde_json::from_slice(&first).unwrap_or_default();
                title = options["title"].as_str().and_then(|it| it.rsplit(" › ").next()).map(str::to_owned);
            }
            allowance = Some(member.limit()).filter(|left| *left > 0).ok_or_else(too_large)?;
        }
        let with_bodies = |Pending(mut call, members)| {
            for (payload, member) in [&mut call.request, &mut call.response].into_iter().zip(members) {
                if let Some((payload, Ok(member))) = payload.as_mut().zip(member.as_ref().map(|name| zip.by_name(name)))
                {
                    let mut bytes = Vec::new();
                    payload.body =
                        member.take(LONGEST_BODY as u64 + 1).read_to_end(&mut bytes).ok().and_then(|_| body(bytes));
                }
            }
            call
        };
        let lacks_network = pending.is_empty() && names.iter().any(|name| name.ends_with(".network"));
        Ok(Archive { title, lacks_network, ..Archive::of(pending.into_iter().map(with_bodies).collect()) })
    }

    fn of(mut calls: Vec<Call>) -> Archive {
        calls.sort_by_key(|call| call.started);
        Archive { calls, ..Archive::default() }
    }
}

pub(super) fn is_recording(file: &InputFile) -> bool {
    let is_ours = |name: &String| [".har", ".network", ".trace"].iter().any(|end| name.ends_with(end));
    open_zip(file).is_ok_and(|zip| member_names(&zip).iter().any(is_ours))
}

fn open_zip(file: &InputFile) -> io::Result<ZipArchive<Cursor<Vec<u8>>>> {
    let mut bytes = Vec::new();
    if file.size() > Some(MOST_BYTES) {
        return Err(too_large());
    }
    file.open_raw()?.read_to_end(&mut bytes)?;
    Ok(ZipArchive::new(Cursor::new(bytes))?)
}

fn member_names(zip: &ZipArchive<Cursor<Vec<u8>>>) -> Vec<String> {
    zip.file_names().flatten().map(|name| name.into_owned()).filter(|name| !name.contains('/')).collect()
}

fn too_large() -> io::Error {
    io::Error::other("a zip of recorded calls may take 1 GiB")
}

fn read_har(input: impl Read) -> io::Result<Vec<Pending>> {
    let har = serde_json::from_reader::<_, Har>(BufReader::new(cukeproof_text::decode(input)));
    // The parser's own message may quote a secret.
    har.map(|har| har.log.entries)
        .map_err(|error| io::Error::other(format!("it is not a whole HAR at line {}", error.line())))
}

/// Only one entry is held at a time, since a picture's body may be large.
fn each_as_call<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Pending>, D::Error> {
    struct Entries;
    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<Pending>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("entries")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let all = std::iter::from_fn(|| entries.next_element::<Entry>().transpose());
            all.filter_map(|entry| entry.map(Entry::into_call).transpose()).collect()
        }
    }
    input.deserialize_seq(Entries)
}

impl Entry {
    /// None for an address with no host, such as `data:`.
    fn into_call(self) -> Option<Pending> {
        let (request, response) = (self.request, self.response.unwrap_or_default());
        let service = Participant::named(address_of(&request.url).filter(|_| !request.url.starts_with("blob:"))?);
        let mut call = Call::new(Participant::named(TESTS), service, request.method.clone(), request.url.clone());
        call.started =
            self.started_date_time.parse::<jiff::Timestamp>().ok().and_then(|it| it.as_duration().try_into().ok());
        call.duration = self.time.and_then(|time| Duration::try_from_secs_f64(time / 1000.0).ok());
        let status = response.status.filter(|status| *status > 0).map(|status| status.to_string());
        call.status = status.or(response.failure.as_ref().map(|why| format!("failed: {why}")));
        let is_asset = is_asset(&call, self.resource_type.as_deref(), &response);
        call.is_asset = is_asset && (!call.is_error() || call.path() == "/favicon.ico");
        let [(sent, of_request), (received, of_response)] =
            [request, response].map(|half| if is_asset { Default::default() } else { half.into_payload() });
        (call.request, call.response) = (Some(sent), call.status.is_some().then_some(received));
        Some(Pending(call, [of_request, of_response]))
    }
}

fn is_asset(call: &Call, resource_type: Option<&str>, response: &Half) -> bool {
    let media_type = response.content.as_ref().and_then(|it| it.mime_type.as_deref()).unwrap_or_default();
    let by_media = ASSET_MEDIA.iter().any(|it| media_type.contains(it));
    let by_name = call.path().rsplit_once('.').is_some_and(|(_, extension)| ASSET_EXTENSIONS.contains(&extension));
    call.method == "GET"
        && resource_type.filter(|it| *it != "other").map_or(by_media || by_name, |it| ASSET_TYPES.contains(&it))
}

impl Half {
    /// With the member of a zip that holds its body.
    fn into_payload(self) -> (Payload, Option<String>) {
        let pairs =
            |pairs: Option<Vec<Pair>>| pairs.into_iter().flatten().map(|it| (it.name, it.value.unwrap_or_default()));
        let Content { text, encoding, params, file, sha1, .. } = self.content.unwrap_or_default();
        let form = pairs(params).map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("&");
        let text = text.filter(|text| !text.is_empty()).unwrap_or(form);
        let bytes =
            if encoding.as_deref() == Some("base64") { STANDARD.decode(text).unwrap_or_default() } else { text.into() };
        (
            Payload { headers: pairs(self.headers).collect(), body: body(bytes) },
            file.or(sha1.map(|name| format!("resources/{name}"))),
        )
    }
}

fn body(bytes: Vec<u8>) -> Option<String> {
    if bytes.len() > LONGEST_BODY {
        return Some("(a body of more than 64 KiB)".to_owned());
    }
    String::from_utf8(bytes).ok().filter(|text| !text.is_empty())
}
