//! Changing some files together, so that a failure leaves each as it was.

#![expect(
    clippy::disallowed_methods,
    reason = "a file that is rewritten must be read as it is, undecoded"
)]

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use stylescope_analysis::{Code, Error};
use tempfile::NamedTempFile;

/// The new texts of some files. Names that lead to one file share one text.
#[derive(Debug, Default)]
pub(super) struct Drafts(Vec<Draft>);

#[derive(Debug)]
struct Draft {
    /// The first name that led to it, as messages give it.
    name: String,
    /// Where the links lead.
    path: PathBuf,
    /// Nothing, for a new file.
    metadata: Option<Metadata>,
    old: String,
    new: String,
}

/// A change for which the disk has room.
enum Staged {
    /// A new file, to be renamed over the old one.
    Beside(NamedTempFile),
    /// The file itself, grown to its new length. Renaming would part it from its other hard links.
    InPlace(File),
}

impl Drafts {
    /// The text of the file `name` in `root`, to be edited. That of a missing file is empty.
    pub(super) fn text(&mut self, root: &Path, name: &str) -> Result<&mut String, Error> {
        let draft = Draft::read(&root.join(name), name).map_err(|error| {
            Error::of(Code::Unreadable, format!("{name} cannot be read: {error}."))
        })?;
        let at = self.0.iter().position(|other| other.is_same_file(&draft)).unwrap_or_else(|| {
            self.0.push(draft);
            self.0.len() - 1
        });
        Ok(&mut self.0[at].new)
    }

    /// Writes each file that has changed. None is replaced until all have been written out.
    pub(super) fn save(&self) -> Result<(), Error> {
        let changed: Vec<&Draft> = self.0.iter().filter(|draft| draft.new != draft.old).collect();
        let staged = changed.iter().map(|draft| draft.stage().map_err(|it| draft.failure(&it)));
        let staged = staged.collect::<Result<Vec<_>, _>>()?;
        let mut pairs = changed.into_iter().zip(staged);
        pairs.try_for_each(|(draft, staged)| draft.commit(staged).map_err(|it| draft.failure(&it)))
    }
}

impl Draft {
    fn read(path: &Path, name: &str) -> io::Result<Self> {
        let path = target_of(path)?;
        let metadata = path.try_exists()?.then(|| fs::metadata(&path)).transpose()?;
        let old = match &metadata {
            None => String::new(),
            Some(metadata) if metadata.is_file() => fs::read_to_string(&path)?,
            Some(_) => return Err(io::Error::other("it is not a file")),
        };
        Ok(Self { name: name.to_owned(), path, metadata, new: old.clone(), old })
    }

    fn is_same_file(&self, other: &Self) -> bool {
        self.path == other.path
            || self.shared_inode().is_some_and(|it| other.shared_inode() == Some(it))
    }

    /// The file's identity, if it has several hard links.
    #[cfg(unix)]
    fn shared_inode(&self) -> Option<(u64, u64)> {
        use std::os::unix::fs::MetadataExt;
        self.metadata.as_ref().filter(|it| it.nlink() > 1).map(|it| (it.dev(), it.ino()))
    }

    #[cfg(not(unix))]
    fn shared_inode(&self) -> Option<(u64, u64)> {
        None
    }

    fn stage(&self) -> io::Result<Staged> {
        if let Some(metadata) = &self.metadata {
            // A rename would get round the file's own permissions.
            if metadata.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            let file = File::options().write(true).open(&self.path)?;
            if self.shared_inode().is_some() {
                return self.grow(file).map(Staged::InPlace);
            }
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder)?;
        // Unlike a temporary file's, its mode starts as any new file's does.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(metadata) = &self.metadata {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root can give a file away, and only root needs to.
                _ = fchown(&draft, Some(metadata.uid()), Some(metadata.gid()));
            }
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.as_file_mut().write_all(self.new.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(Staged::Beside(draft))
    }

    /// Takes the room that the new text needs, with blanks that JSON and TOML ignore.
    fn grow(&self, mut file: File) -> io::Result<File> {
        let length = file.seek(io::SeekFrom::End(0))?;
        let blanks = " ".repeat(self.new.len().saturating_sub(self.old.len()));
        file.write_all(blanks.as_bytes()).inspect_err(|_| _ = file.set_len(length))?;
        Ok(file)
    }

    fn commit(&self, staged: Staged) -> io::Result<()> {
        match staged {
            Staged::Beside(draft) => Ok(draft.persist(&self.path).map(drop)?),
            Staged::InPlace(mut file) => {
                file.rewind()?;
                file.write_all(self.new.as_bytes())?;
                file.set_len(self.new.len() as u64)
            }
        }
    }

    fn failure(&self, error: &io::Error) -> Error {
        let message = format!("{} cannot be written, and is left as it was: {error}.", self.name);
        Error::of(Code::Unwritable, message)
    }
}

/// Where a path leads through links, even if nothing is there yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == io::ErrorKind::NotFound => {
            match fs::read_link(path) {
                Ok(target) => target_of(&folder.join(target)),
                Err(_) => Ok(target_of(folder)?.join(name)),
            }
        }
        (found, _) => found,
    }
}
