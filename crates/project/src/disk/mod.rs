//! The real file system, within the read boundary.

#![expect(
    clippy::disallowed_methods,
    reason = "this is the one module that reads a project from disk"
)]

mod archives;
mod boundary;
mod stamp;
#[cfg(target_os = "linux")]
mod watcher;
#[cfg(target_os = "linux")]
mod watching;

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::archives::{Archives, Member, without_virtual_part};
use self::boundary::Boundary;
use self::stamp::Stamped;
use crate::limits::MAX_BYTES;
use crate::marks::Mark;
use crate::{AllowedPlaces, Entry, Files, Kind, ReadErrorKind, Text, home};

/// A project's folder on disk.
///
/// It reads under the root, the repository or package workspace that holds the root, the packages
/// that those resolve, and the folders given to [`allow`](Self::allow). It never writes.
#[derive(Debug)]
pub struct Disk {
    root: PathBuf,
    top: PathBuf,
    boundary: Boundary,
    texts: Stamped<Text>,
    listings: Stamped<Listing>,
    archives: Archives,
    #[cfg(target_os = "linux")]
    watching: watching::Watching,
}

/// What a folder holds. What its links lead to can change while the folder does not.
#[derive(Debug, Clone)]
struct Listing {
    /// The files and the folders, sorted by name.
    entries: Arc<[Entry]>,
    links: Arc<[String]>,
}

impl Disk {
    /// Opens the folder `root`.
    pub fn open(root: impl AsRef<Path>) -> io::Result<Self> {
        let root = real_folder(root.as_ref())?;
        let boundary =
            Boundary::new(&root, &boundary::top_of(root.ancestors()).unwrap_or(root.clone()));
        // An installed package is a project by itself, and no part of the one that installed it.
        let own_holders = root.ancestors().take_while(|folder| !folder.ends_with("node_modules"));
        let top = boundary::top_of(own_holders).unwrap_or(root.clone());
        Ok(Self {
            root,
            top,
            boundary,
            texts: Stamped::default(),
            listings: Stamped::default(),
            archives: Archives::default(),
            #[cfg(target_os = "linux")]
            watching: watching::Watching::default(),
        })
    }

    /// Lets one more folder, or one file, be read. Returns its real path.
    pub fn allow(&mut self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let real = dunce::canonicalize(path)?;
        self.boundary.allow(real.clone());
        Ok(real)
    }

    /// From the second view on, looks again only at the paths of which the system reports a change.
    ///
    /// This is for a process that stays. Where the system is not Linux, every view looks at all that it needs.
    #[doc(hidden)]
    pub fn keep_watch(&mut self) {
        #[cfg(target_os = "linux")]
        self.watching.turn_on();
    }

    /// Whether the root is the file system's, or is or holds the user's home folder, and so no project.
    #[doc(hidden)]
    pub fn is_too_wide(&self) -> bool {
        home::is_too_wide(&self.root)
    }

    /// The place of `path` in one of Yarn's archives, which scripts may then read too.
    fn member(&self, path: &Path) -> Option<Member> {
        Member::at(path).filter(|member| self.boundary.admit_archive(&member.archive))
    }

    /// What is at `path`, which must be of the `wanted` kind.
    fn inspect(&self, path: &Path, wanted: Kind) -> Result<Metadata, ReadErrorKind> {
        let refusal = match fs::metadata(path) {
            Ok(metadata) if kind_of(&metadata) == Some(wanted) => return Ok(metadata),
            Ok(_) if wanted == Kind::File => {
                ReadErrorKind::Unreadable("it is not a file".to_owned())
            }
            Ok(_) => ReadErrorKind::Unreadable("it is not a folder".to_owned()),
            Err(error) => cause(&error),
        };
        Err(if self.boundary.is_near(path) { refusal } else { ReadErrorKind::Outside })
    }
}

impl Files for Disk {
    fn root(&self) -> &Path {
        &self.root
    }

    fn top(&self) -> &Path {
        &self.top
    }

    fn read(&self, path: &Path) -> Result<Text, ReadErrorKind> {
        if let Some(member) = self.member(path) {
            return self.archives.read(&member);
        }
        let metadata = self.inspect(path, Kind::File)?;
        self.texts.get(path, &metadata, || {
            let real = self.boundary.check(path)?;
            let size = usize::try_from(metadata.len())
                .ok()
                .filter(|&size| size <= MAX_BYTES)
                .ok_or(ReadErrorKind::TooLarge)?;
            let mut bytes = Vec::with_capacity(size + 1);
            File::open(&real)
                .and_then(|file| file.take(MAX_BYTES as u64).read_to_end(&mut bytes))
                .map_err(|error| cause(&error))?;
            let mut text = Text::decode(&bytes);
            text.mark = Mark::of_text(real);
            Ok((text, size))
        })
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        match self.member(path) {
            Some(member) => self.archives.kind(&member),
            None => {
                kind_of(&fs::metadata(without_virtual_part(path).as_deref().unwrap_or(path)).ok()?)
            }
        }
    }

    fn list(&self, folder: &Path) -> Result<Arc<[Entry]>, ReadErrorKind> {
        if let Some(member) = self.member(folder) {
            return self.archives.list(&member);
        }
        let Listing { entries, links } = self.listing(folder)?;
        if links.is_empty() {
            return Ok(entries);
        }
        let linked = links.iter().filter_map(|name| {
            Some(Entry { name: name.clone(), kind: self.kind(&folder.join(name))?, is_link: true })
        });
        let mut all: Vec<Entry> = entries.iter().cloned().chain(linked).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all.into())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let path = without_virtual_part(path).unwrap_or_else(|| path.to_path_buf());
        dunce::canonicalize(&path).unwrap_or(path)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        let archive = self.member(path).map(|member| member.archive);
        Some(stamp::number_of(&fs::metadata(archive.as_deref().unwrap_or(path)).ok()?))
    }

    #[cfg(target_os = "linux")]
    fn watch(&self, path: &Path) -> bool {
        Member::at(path).is_none()
            && without_virtual_part(path).is_none()
            && self.watching.watch(path)
    }

    fn watch_entries(&self, folder: &Path) -> bool {
        let watches_links =
            |listing: Listing| listing.links.iter().all(|name| self.watch(&folder.join(name)));
        self.watch(folder) && self.listing(folder).map_or(true, watches_links)
    }

    #[cfg(target_os = "linux")]
    fn changes(&self) -> crate::Changes {
        self.watching.changes()
    }

    fn drop_outdated(&self) {
        self.texts.drop_outdated();
        self.listings.drop_outdated();
    }

    fn allowed_places(&self) -> AllowedPlaces {
        self.boundary.places()
    }
}

impl Disk {
    /// Leaves out pipes and devices.
    fn listing(&self, folder: &Path) -> Result<Listing, ReadErrorKind> {
        let metadata = self.inspect(folder, Kind::Folder)?;
        self.listings.get(folder, &metadata, || {
            let (mut entries, mut links) = (Vec::new(), Vec::new());
            let all = fs::read_dir(self.boundary.check(folder)?).map_err(|error| cause(&error))?;
            for found in all.flatten() {
                let name = found.file_name().to_string_lossy().into_owned();
                match found.file_type() {
                    Ok(kind) if kind.is_file() => entries.push(Entry::new(name, Kind::File)),
                    Ok(kind) if kind.is_dir() => entries.push(Entry::new(name, Kind::Folder)),
                    Ok(kind) if kind.is_symlink() => links.push(name),
                    _ => {}
                }
            }
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            let size = (entries.len() + links.len()) * 64;
            Ok((Listing { entries: entries.into(), links: links.into() }, size))
        })
    }
}

fn real_folder(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    if real.is_dir() { Ok(real) } else { Err(io::ErrorKind::NotADirectory.into()) }
}

fn kind_of(metadata: &Metadata) -> Option<Kind> {
    if metadata.is_dir() { Some(Kind::Folder) } else { metadata.is_file().then_some(Kind::File) }
}

fn cause(error: &io::Error) -> ReadErrorKind {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadErrorKind::NotFound,
        _ => ReadErrorKind::Unreadable(error.to_string()),
    }
}
