//! The packages that Yarn keeps in zip archives, under paths such as `cache/kit-1.zip/node_modules/kit`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pnp::fs::{FileType, LruZipCache, VPath, VPathInfo, ZipCache};

use crate::limits::MAX_BYTES;
use crate::{Entry, Kind, ReadErrorKind, Text};

/// How many archives are kept in memory.
const OPEN_ARCHIVES: u64 = 64;

/// A path inside an archive.
pub(super) struct Member {
    pub(super) archive: PathBuf,
    name: String,
}

/// The archives that have been opened. Yarn names one by its content, so it never changes.
#[derive(Debug)]
pub(super) struct Archives(LruZipCache<Vec<u8>>);

fn is_yarns(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(".zip") || text.contains("__virtual__"))
}

/// The real place of a path under `__virtual__`, by which Yarn gives one package several sets of peers.
pub(super) fn without_virtual_part(path: &Path) -> Option<PathBuf> {
    match is_yarns(path).then(|| VPath::from(path))? {
        Ok(VPath::Virtual(info)) => Some(info.physical_base_path()),
        _ => None,
    }
}

impl Member {
    /// Only the `node_modules` of an archive is read.
    pub(super) fn at(path: &Path) -> Option<Self> {
        let Ok(VPath::Zip(info)) = is_yarns(path).then(|| VPath::from(path))? else { return None };
        let archive = info.physical_base_path();
        info.zip_path.starts_with("node_modules").then_some(Self { archive, name: info.zip_path })
    }
}

impl Default for Archives {
    fn default() -> Self {
        Self(LruZipCache::new(OPEN_ARCHIVES, pnp::fs::open_zip_via_read_p))
    }
}

impl Archives {
    pub(super) fn kind(&self, member: &Member) -> Option<Kind> {
        Some(match self.0.file_type(&member.archive, &member.name).ok()? {
            FileType::File => Kind::File,
            FileType::Directory => Kind::Folder,
        })
    }

    pub(super) fn read(&self, member: &Member) -> Result<Text, ReadErrorKind> {
        let bytes = self.0.read(&member.archive, &member.name).map_err(|it| super::cause(&it))?;
        if bytes.len() > MAX_BYTES {
            Err(ReadErrorKind::TooLarge)
        } else {
            Ok(Text::decode(&bytes))
        }
    }

    pub(super) fn list(&self, folder: &Member) -> Result<Arc<[Entry]>, ReadErrorKind> {
        let start = format!("{}/", folder.name.trim_end_matches('/'));
        let child = |(path, kind): (&String, Kind)| {
            let name = path.strip_prefix(&start)?.trim_end_matches('/');
            (!name.is_empty() && !name.contains('/')).then(|| Entry::new(name, kind))
        };
        let listed = self.0.act(&folder.archive, |archive| {
            let files = archive.files.keys().map(|path| (path, Kind::File));
            files
                .chain(archive.dirs.iter().map(|path| (path, Kind::Folder)))
                .filter_map(child)
                .collect()
        });
        let mut entries: Vec<Entry> = listed.map_err(|it| super::cause(&it))?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        if entries.is_empty() { Err(ReadErrorKind::NotFound) } else { Ok(entries.into()) }
    }
}
