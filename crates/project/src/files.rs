//! What a source of files provides.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::limits::MAX_MEGABYTES;
use crate::marks::Mark;
use crate::{AllowedPlaces, Code, Diagnostic, fingerprint};

/// A source of files. Every path that it is given starts at a file-system root and has no `.` or `..`.
pub trait Files: Send + Sync {
    /// The project's folder. Answers give paths relative to it.
    fn root(&self) -> &Path;

    /// The repository or package workspace that holds the root, else the root.
    fn top(&self) -> &Path {
        self.root()
    }

    /// The text of a file.
    fn read(&self, path: &Path) -> Result<Text, ReadErrorKind>;

    /// What is at a path, through links.
    fn kind(&self, path: &Path) -> Option<Kind>;

    /// The entries of a folder, sorted by name.
    fn list(&self, folder: &Path) -> Result<Arc<[Entry]>, ReadErrorKind>;

    /// The path with its links resolved.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_path_buf()
    }

    /// A number that changes whenever the file does, if there is one. It may cost less than a read.
    #[doc(hidden)]
    fn stamp(&self, path: &Path) -> Option<u64> {
        self.read(path).ok().map(|text| text.fingerprint)
    }

    /// Whether [`changes`](Self::changes) will tell of every change to what is at a path from now on.
    #[doc(hidden)]
    fn watch(&self, _path: &Path) -> bool {
        false
    }

    /// The same for the entries of a folder, with what its links lead to.
    #[doc(hidden)]
    fn watch_entries(&self, folder: &Path) -> bool {
        self.watch(folder)
    }

    /// What has happened to the watched paths since this was last called.
    #[doc(hidden)]
    fn changes(&self) -> Changes {
        Changes::Unwatched
    }

    /// Frees what it keeps of files that have changed or gone.
    #[doc(hidden)]
    fn drop_outdated(&self) {}

    /// Where on disk the project's JavaScript may read.
    #[doc(hidden)]
    fn allowed_places(&self) -> AllowedPlaces {
        let is_folder = self.top().parent().is_some();
        let named = is_folder.then(|| self.top().to_path_buf()).into_iter().collect();
        AllowedPlaces { named, installers: Vec::new() }
    }
}

/// What a source of files has heard of its watched paths.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Changes {
    /// It watches nothing.
    Unwatched,
    /// Anything may have changed, and no earlier watch counts.
    Unknown,
    /// Only these have changed.
    At {
        /// What is at or under each of these.
        paths: Vec<PathBuf>,
        /// The names in each of these. With none, the paths are files whose text or attributes changed.
        folders: Vec<PathBuf>,
    },
}

/// The decoded text of a file, with each line ending in `\n` however it was saved. Clones share it.
#[derive(Debug, Clone)]
pub struct Text {
    content: Arc<str>,
    fingerprint: u64,
    is_utf8: bool,
    /// Stands for the real path of its file on disk, so that it is the same under each name.
    pub(crate) mark: Mark,
}

impl Text {
    #[cfg(feature = "disk")]
    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(bytes);
        Self::new(&text, encoding == encoding_rs::UTF_8 && !had_errors)
    }

    fn new(text: &str, is_utf8: bool) -> Self {
        let text: Arc<str> = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            text.into()
        };
        Self {
            fingerprint: fingerprint(&(&text, is_utf8)),
            content: text,
            is_utf8,
            mark: Mark::default(),
        }
    }

    /// Whether the file was valid UTF-8, the only encoding that dart-sass reads.
    pub fn is_utf8(&self) -> bool {
        self.is_utf8
    }

    /// The text, shared and not copied.
    pub fn shared(&self) -> Arc<str> {
        self.content.clone()
    }

    /// A hash of the text, for use in a cache key.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text.strip_prefix('\u{feff}').unwrap_or(text), true)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.content
    }
}

/// What a path leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
}

/// One name in a folder.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Entry {
    /// The name, without its folder.
    pub name: String,
    /// What it leads to.
    pub kind: Kind,
    /// Whether it is a symbolic link.
    pub is_link: bool,
}

impl Entry {
    /// An entry that is no link.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, is_link: false }
    }
}

/// Why a file or folder was not read.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// Nothing is at that path.
    #[error("does not exist. Paths are relative to the project's root")]
    NotFound,
    /// The path leads out of the read boundary.
    #[error("is outside the project. Pass `--allow DIR` to read its folder")]
    Outside,
    /// The file is past the size limit.
    #[error("is larger than {MAX_MEGABYTES} MB, so it was not read")]
    TooLarge,
    /// The system refused, for the given reason.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The question was cancelled.
    #[error("was not read, because the call was cancelled")]
    Cancelled,
}

/// A file or folder that was not read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{file}` {kind}.")]
#[non_exhaustive]
pub struct ReadError {
    /// The path, relative to the root.
    pub file: String,
    /// The cause.
    pub kind: ReadErrorKind,
}

impl ReadError {
    /// The stable code of the cause.
    pub fn code(&self) -> &'static str {
        self.registered_code().as_str()
    }

    fn registered_code(&self) -> Code {
        match self.kind {
            ReadErrorKind::NotFound => Code::FileNotFound,
            ReadErrorKind::Outside => Code::OutsideRoot,
            ReadErrorKind::TooLarge => Code::TooLarge,
            ReadErrorKind::Unreadable(_) => Code::Unreadable,
            ReadErrorKind::Cancelled => Code::Cancelled,
        }
    }
}

impl From<ReadError> for Diagnostic {
    fn from(error: ReadError) -> Self {
        Self::of(error.registered_code(), error.to_string()).in_file(error.file)
    }
}
