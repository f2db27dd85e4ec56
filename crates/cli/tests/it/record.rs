use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use cukeproof_test_support::{files, fixture};

use crate::support::{command, run, run_in};

fn post(address: &str, headers: &str, length: usize, body: &[u8]) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(
        stream,
        "POST /v1/traces HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n\r\n"
    )
    .unwrap();
    stream.write_all(body).unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    String::from_utf8_lossy(&status[9..]).into()
}

#[test]
fn it_saves_what_is_sent_refuses_what_is_bad_and_passes_on_a_signal() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("traces.jsonl");
    let script = "trap 'exit 7' TERM; echo $OTEL_EXPORTER_OTLP_ENDPOINT; for _ in $(seq 600); do sleep 0.1; done";
    let mut recorder =
        command("record --wait 0 -o", &[&file, &"--", &"sh", &"-c", &script]).stdout(Stdio::piped()).spawn().unwrap();
    let endpoint = BufReader::new(recorder.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (address, protobuf) = (endpoint.strip_prefix("http://").unwrap(), "Content-Type: application/x-protobuf");
    assert!(address.starts_with("127.0.0.1:"));

    assert_eq!(post(address, protobuf, 3, b"bad"), "400");
    assert_eq!(post(address, "Content-Type: text/plain", 0, b""), "415");
    assert_eq!(post(address, protobuf, 1 << 40, b""), "413");
    for body in
        files(fixture("cases/traces/otlp-python/bodies"), ".binpb").iter().map(|path| std::fs::read(path).unwrap())
    {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        let packed = packed.write_all(&body).and_then(|()| packed.finish()).unwrap();
        assert_eq!(post(address, &format!("{protobuf}\r\nContent-Encoding: gzip"), packed.len(), &packed), "200");
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", recorder.id())]).status().unwrap().success());
    assert_eq!(recorder.wait().unwrap().code(), Some(7));

    let traffic =
        |captures: &str| run_in("cases/traces/otlp-python", &format!("traffic behave.json --captures {captures}")).out;
    assert_eq!(traffic(file.to_str().unwrap()), traffic("bodies"));
}

#[test]
fn a_command_that_cannot_start_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run("record -o", &[&folder.path().join("traces.jsonl"), &"--", &"./absent"]);
    assert!(ran.code == 2 && ran.err.contains("cannot run ./absent"), "{}", ran.err);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
