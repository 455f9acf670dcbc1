//! A child process and its pipes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::error::RunError;
use super::protocol::MARK;
use crate::limits::MAX_BYTES;
use crate::lock;

const MAX_LINE_BYTES: u64 = 8 * MAX_BYTES as u64;
const KEPT_ERROR_BYTES: usize = 2000;
/// How long a child that has died gets to deliver its last words.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// A running child. Each pipe has a thread, so that none can block past a deadline.
///
/// Dropping it ends the child, and on Unix the processes that the child started.
pub(super) struct Running {
    child: Child,
    has_ended: bool,
    to_child: Sender<Vec<u8>>,
    from_child: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
    errors_ended: Receiver<()>,
    /// A folder that is deleted after the child has ended.
    pub(super) scratch: Option<TempDir>,
}

impl Running {
    /// Starts `command` by calling `spawn`.
    pub(super) fn start(
        command: &mut Command,
        spawn: impl FnOnce(&mut Command) -> io::Result<Child>,
    ) -> Result<Self, RunError> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        spawn(command).and_then(Self::connect).map_err(|error| RunError::NotStarted {
            program: command.get_program().to_string_lossy().into_owned(),
            reason: error.to_string(),
        })
    }

    fn connect(mut child: Child) -> io::Result<Self> {
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (to_child, outgoing) = mpsc::channel::<Vec<u8>>();
        let (incoming, from_child) = mpsc::channel();
        let (errors_open, errors_ended) = mpsc::channel();
        let errors = Arc::<Mutex<Vec<u8>>>::default();
        let running = Self {
            child,
            has_ended: false,
            to_child,
            from_child,
            errors: errors.clone(),
            errors_ended,
            scratch: None,
        };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        thread::Builder::new()
            .spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(&line)))?;
        thread::Builder::new().spawn(move || forward_messages(stdout, &incoming))?;
        thread::Builder::new().spawn(move || {
            keep_last_errors(stderr, &errors);
            drop(errors_open);
        })?;
        Ok(running)
    }

    /// Sends one line.
    pub(super) fn send(&self, mut line: Vec<u8>) {
        line.push(b'\n');
        // A child that no longer reads has died, which its other pipe shows.
        _ = self.to_child.send(line);
    }

    /// The child's next line, if it comes within `wait`.
    pub(super) fn receive(&mut self, wait: Duration) -> Result<Option<Vec<u8>>, RunError> {
        match self.from_child.recv_timeout(wait) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.crash()),
        }
    }

    fn crash(&mut self) -> RunError {
        _ = self.errors_ended.recv_timeout(LAST_WORDS);
        let status = self.end();
        let errors = String::from_utf8_lossy(&lock(&self.errors)).trim().to_owned();
        RunError::Crashed(if errors.contains("overflowed its stack") {
            "it ran out of stack. Look for endless recursion".to_owned()
        } else if errors.contains("memory allocation of") || errors.contains("heap out of memory") {
            "it ran out of memory".to_owned()
        } else if errors.is_empty() {
            status
        } else {
            errors
        })
    }

    /// Ends the child, and gives its exit status.
    fn end(&mut self) -> String {
        // Once a child has been waited for, its id may be another process's.
        if !std::mem::replace(&mut self.has_ended, true) {
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
            _ = self.child.kill();
        }
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end();
    }
}

fn forward_messages(stdout: impl Read, incoming: &Sender<Vec<u8>>) {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    loop {
        let mut line = Vec::new();
        if !stdout
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            return;
        }
        if let Some(mark) = line.iter().rposition(|&byte| byte == MARK) {
            line.drain(..=mark);
            if incoming.send(line).is_err() {
                return;
            }
        }
    }
}

fn keep_last_errors(mut stderr: impl Read, errors: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stderr.read(&mut chunk) {
        let mut errors = lock(errors);
        errors.extend_from_slice(&chunk[..length]);
        let excess = errors.len().saturating_sub(KEPT_ERROR_BYTES);
        errors.drain(..excess);
    }
}
