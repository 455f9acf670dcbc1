//! Hearing from Linux which paths have changed, so that the others need not be looked at again.
//!
//! The kernel queues an event before the call that caused it returns. So whoever has emptied the
//! queue has heard of every edit made until then, with no waiting.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use crate::Kind;
use crate::files::Changes;

/// The file systems that only this kernel writes to, by the numbers of `statfs(2)`: ext4, XFS,
/// Btrfs, F2FS, ZFS, bcachefs, tmpfs and overlayfs. Network and FUSE mounts change unheard.
const LOCAL: [u32; 8] = [
    0xEF53,
    0x5846_5342,
    0x9123_683E,
    0xF2F5_2010,
    0x2FC1_2FC1,
    0xCA45_1A4E,
    0x0102_1994,
    0x794C_7630,
];
/// The user's editor and dev server draw on the same limit of watches, so we take one in this many.
const SHARE_OF_WATCHES: usize = 4;
/// With more changed paths than this, it is quicker to look at everything.
const MOST_CHANGES: usize = 64;
const MOST_LINKS: usize = 16;

const OF_ITSELF: WatchFlags =
    WatchFlags::ATTRIB.union(WatchFlags::DELETE_SELF).union(WatchFlags::MOVE_SELF);
const OF_NAMES: WatchFlags = WatchFlags::CREATE.union(WatchFlags::DELETE).union(WatchFlags::MOVE);
/// A file has a watch of its own, which hears of a write through any hard link.
const OF_TEXT: WatchFlags = WatchFlags::MODIFY.union(WatchFlags::CLOSE_WRITE);

#[derive(Debug)]
pub(super) struct Watcher {
    queue: OwnedFd,
    most_watches: usize,
    /// The paths that lead to each watched file or folder.
    paths: FxHashMap<i32, Vec<PathBuf>>,
    watched: FxHashMap<PathBuf, Watched>,
    is_local: FxHashMap<u64, bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Watched {
    There(Kind),
    /// A symbolic link to one.
    Link(Kind),
    /// Nothing is there, and the folder that would hold it is watched.
    Missing,
}

impl Watcher {
    pub(super) fn start() -> Option<Self> {
        let limit = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok()?;
        Some(Self {
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?,
            most_watches: limit.trim().parse::<usize>().ok()? / SHARE_OF_WATCHES,
            paths: FxHashMap::default(),
            watched: FxHashMap::default(),
            is_local: FxHashMap::default(),
        })
    }

    /// Whether every change to what is at `path` will be heard of from now on.
    pub(super) fn watch(&mut self, path: &Path) -> bool {
        self.follow(path, 0).is_some()
    }

    /// Watches a path and all that leads to it, outermost first.
    fn follow(&mut self, path: &Path, links: usize) -> Option<Watched> {
        if let Some(known) = self.watched.get(path) {
            return Some(*known);
        }
        if let Some(parent) = path.parent()
            && self.follow(parent, links)?.kind() != Some(Kind::Folder)
        {
            return Some(Watched::Missing);
        }
        let is_link = match fs::symlink_metadata(path) {
            Ok(metadata) => metadata.is_symlink(),
            Err(error) => return (error.kind() == ErrorKind::NotFound).then_some(Watched::Missing),
        };
        if is_link {
            let target = path.parent()?.join(fs::read_link(path).ok()?);
            (links < MOST_LINKS).then(|| self.follow(&target, links + 1))??.kind()?;
        }
        let kind = self.add(path, &fs::metadata(path).ok()?)?;
        let watched = if is_link { Watched::Link(kind) } else { Watched::There(kind) };
        self.watched.insert(path.to_path_buf(), watched);
        Some(watched)
    }

    fn add(&mut self, path: &Path, metadata: &Metadata) -> Option<Kind> {
        let is_local = *self.is_local.entry(metadata.dev()).or_insert_with(|| {
            let number = rustix::fs::statfs(path).ok().and_then(|it| u32::try_from(it.f_type).ok());
            number.is_some_and(|number| LOCAL.contains(&number))
        });
        let kind = super::kind_of(metadata)
            .filter(|_| is_local && self.paths.len() < self.most_watches)?;
        let events = OF_ITSELF | if kind == Kind::Folder { OF_NAMES } else { OF_TEXT };
        let paths = self.paths.entry(inotify::add_watch(&self.queue, path, events).ok()?);
        let paths = paths.or_default();
        if paths.iter().all(|known| known != path) {
            paths.push(path.to_path_buf());
        }
        Some(kind)
    }

    /// What has changed since the last call. Once that is unknown, this watcher is of no more use.
    pub(super) fn changes(&mut self) -> Changes {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let (mut changed, mut folders) = (Vec::new(), Vec::new());
        loop {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return Changes::At { paths: changed, folders },
                Err(_) => return Changes::Unknown,
            };
            if event.events().intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) {
                return Changes::Unknown;
            }
            let name = event.file_name().map(|name| OsStr::from_bytes(name.to_bytes()));
            for watched in self.paths.get(&event.wd()).into_iter().flatten() {
                let path = name.map_or_else(|| watched.clone(), |name| watched.join(name));
                // The watches below a folder, or behind a link, may now be on something else.
                let leads_on =
                    self.watched.remove(&path).is_some_and(|it| it != Watched::There(Kind::File));
                if leads_on || changed.len() > MOST_CHANGES {
                    return Changes::Unknown;
                }
                if name.is_some() && !folders.contains(watched) {
                    folders.push(watched.clone());
                }
                if !changed.contains(&path) {
                    changed.push(path);
                }
            }
            if event.events().contains(ReadFlags::IGNORED) {
                self.paths.remove(&event.wd());
            }
        }
    }
}

impl Watched {
    fn kind(self) -> Option<Kind> {
        match self {
            Self::There(kind) | Self::Link(kind) => Some(kind),
            Self::Missing => None,
        }
    }
}
