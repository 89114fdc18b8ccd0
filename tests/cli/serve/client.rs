//! A server of the test's own, and as much HTTP as it takes to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};

use crate::common::{command, root};

pub struct Server {
    pub child: Child,
    pub port: u16,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    body: Vec<u8>,
}

impl Response {
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Server {
    pub fn start(args: &[&str]) -> Self {
        Self::start_in(&root(), args)
    }

    pub fn start_in(folder: &Path, args: &[&str]) -> Self {
        let args = [&["serve", "--port", "0", "--no-open"], args].concat();
        let mut server = Self { child: command(folder, &args).spawn().unwrap(), port: 0 };
        let mut url = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        server.port = port.expect("the server did not start").parse().unwrap();
        server
    }

    pub fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn send_with(&self, head: &str, body: &str) -> TcpStream {
        self.send(&format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }

    pub fn exchange(&self, head: &str, body: &str) -> Response {
        receive(self.send_with(head, body))
    }

    /// Sends a request without waiting for its answer.
    pub fn post(&self, route: &str, request: Value) -> TcpStream {
        let head = format!(
            "POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
        );
        self.send_with(&head, &request.to_string())
    }

    pub fn call(&self, route: &str, request: Value) -> Value {
        receive(self.post(route, request)).json()
    }

    pub fn sample(&self, name: &str) -> Value {
        self.call("sample", json!({"name": name}))["draft"].take()
    }

    pub fn view(&self, draft: &Value) -> Value {
        let mut answer = self.call("open", json!({"draft": draft}));
        assert!(answer["view"].is_object(), "{answer}");
        answer["view"].take()
    }

    /// The id of a problem with this text.
    pub fn open(&self, text: &str) -> Value {
        self.view(&draft("test", text))["problem"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn receive(stream: TcpStream) -> Response {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0, "{head}");
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    Response { status: head[9..12].parse().unwrap(), head, body }
}

pub fn draft(name: &str, text: &str) -> Value {
    json!({"name": name, "text": text, "data": {}, "places": {}})
}

/// The first message of a refusal.
pub fn error(answer: &Value) -> &str {
    answer["errors"][0]["message"].as_str().unwrap_or_else(|| panic!("not refused: {answer}"))
}
