//! A package's source folder, as the standard that its installed copy is held to.

use std::path::Path;

use stylescope_analysis::{Analysis, Error, Options, Snapshot};
use stylescope_project::{Code, Disk, View};

use crate::consumer::Consumer;
use crate::manifest::Manifest;
use crate::omissions::{Omissions, Publishable};

#[derive(Debug)]
pub(crate) struct Checkout {
    /// With every file.
    pub(crate) whole: Snapshot,
    /// Without what is left out on purpose.
    pub(crate) publishable: Snapshot,
    pub(crate) omissions: Omissions,
    /// As its author wrote it.
    pub(crate) manifest: Manifest,
}

impl Checkout {
    pub(crate) fn open(
        folder: &Path,
        consumer: &Consumer,
        options: &Options,
    ) -> Result<Self, Error> {
        let whole = Analysis::open(folder, options.clone())?.snapshot();
        let manifest = Manifest::read(whole.view(), whole.view().root())?;
        let omissions = Omissions::new(&whole, &manifest, consumer)?;

        let unreadable =
            |error| Error::of(Code::Unreadable, format!("The checkout cannot be read: {error}."));
        let mut disk = Disk::open(folder).map_err(unreadable)?;
        let mut options = options.clone();
        for path in options.allow.iter_mut().chain(&mut options.config) {
            *path = disk.allow(&*path).map_err(unreadable)?;
        }
        let files = Publishable { disk, omissions: omissions.clone() };
        Ok(Self {
            whole,
            publishable: Analysis::new(files, options).snapshot(),
            omissions,
            manifest,
        })
    }

    pub(crate) fn view(&self) -> &View {
        self.whole.view()
    }
}
