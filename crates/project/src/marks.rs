//! A small set that stands for many paths, to tell at a glance that a change is to none of them.

use std::ffi::OsStr;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

const WORDS: usize = 8;
/// The marks of texts are apart from the others, and have most bits: most changes are to a text, and most questions are not for one.
const TEXT_BITS: u16 = 448;
const OTHER_BITS: u16 = 64;

/// Stands for a question about a path. Many share one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Mark(u16);

impl Mark {
    /// For the text of the file at a `real` path.
    #[cfg(feature = "disk")]
    pub(crate) fn of_text(real: impl AsRef<OsStr>) -> Self {
        Self(hash_of(real) % TEXT_BITS)
    }

    /// For all else that can be asked of a path.
    pub(crate) fn of_path(path: impl AsRef<OsStr>) -> Self {
        Self(TEXT_BITS + hash_of(path) % OTHER_BITS)
    }

    fn place(self) -> (usize, u64) {
        (usize::from(self.0 / 64), 1 << (self.0 % 64))
    }
}

fn hash_of(path: impl AsRef<OsStr>) -> u16 {
    let [low, high, ..] = FxBuildHasher.hash_one(path.as_ref()).to_le_bytes();
    u16::from_le_bytes([low, high])
}

/// Some marks. Two sets that do not meet stand for nothing in common.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Marks([u64; WORDS]);

impl Marks {
    pub(crate) fn add(&mut self, mark: Mark) {
        let (word, bit) = mark.place();
        self.0[word] |= bit;
    }

    pub(crate) fn has(&self, mark: Mark) -> bool {
        let (word, bit) = mark.place();
        self.0[word] & bit != 0
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(one, other)| one & other != 0)
    }

    #[must_use]
    pub(crate) fn and(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}
