//! A web server for a folder, on a free port of the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// Besides files, it has `/never`, which is not answered, and `/away`, which redirects to its foreign address.
#[derive(Debug)]
pub struct Site {
    /// Where it listens.
    pub port: u16,
    pub(crate) folder: PathBuf,
    /// The `Host` and path of each request so far.
    requests: Arc<Mutex<Vec<String>>>,
    thread: JoinHandle<()>,
}

impl Site {
    /// Starts to serve `folder`.
    pub fn of(folder: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
        let port = listener.local_addr().expect("the site is running").port();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let (root, log) = (folder.to_owned(), requests.clone());
        let thread = thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if log.lock().expect("the site is running").last().is_some_and(String::is_empty) {
                    return;
                }
                let (root, log) = (root.clone(), log.clone());
                thread::spawn(move || respond(&stream, &root, port, &log));
            }
        });
        Self { port, folder: folder.to_owned(), requests, thread }
    }

    /// The address of a file.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// An address of this same server that is no loopback address.
    pub fn foreign_url(&self, path: &str) -> String {
        format!("http://0.0.0.0:{}/{path}", self.port)
    }

    /// Whether the host and path of some request had this text.
    pub fn was_asked(&self, part: &str) -> bool {
        self.requests
            .lock()
            .expect("the site is running")
            .iter()
            .any(|request| request.contains(part))
    }

    /// Stops listening, and returns the port that is now closed.
    pub fn close(self) -> u16 {
        self.requests.lock().expect("the site is running").push(String::new());
        TcpStream::connect(("127.0.0.1", self.port)).expect("the site is running");
        self.thread.join().expect("the site is running");
        self.port
    }
}

fn respond(mut stream: &TcpStream, root: &Path, port: u16, log: &Mutex<Vec<String>>) -> Option<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1)?;
    let host = head.iter().find_map(|line| line.strip_prefix("Host: "))?;
    log.lock().expect("the site is running").push(format!("{host}{path}"));
    let name = path.trim_start_matches("/static").trim_start_matches('/');
    let spellings = [name.to_owned(), format!("{name}.html"), format!("{name}/index.html")];
    let file =
        spellings.into_iter().find_map(|name| Some((std::fs::read(root.join(&name)).ok()?, name)));
    let (status, body) = match (name, file) {
        ("never", _) => return lines.next().map(drop),
        ("away", _) => {
            (format!("302 Found\r\nLocation: http://0.0.0.0:{port}/index.html"), Vec::new())
        }
        (_, Some((body, name))) => {
            let kind =
                name.rsplit('.').next().map(|it| if it == "js" { "javascript" } else { it })?;
            (format!("200 OK\r\nContent-Type: text/{kind}"), body)
        }
        (_, None) => ("404 Not Found".to_owned(), b"Not found".to_vec()),
    };
    write!(
        stream,
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
        body.len()
    )
    .ok()?;
    stream.write_all(&body).ok()
}
