//! Sheets that follow one another, with the tables that need no other sheet.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::index::Index;
use super::{Link, Name, Position};
use crate::selector::ScopeKind;
use crate::sheet::Sheet;

/// Some links that follow one another. Cascades share those that an edit leaves alone.
#[derive(Debug)]
pub struct Stretch {
    links: Vec<Link>,
    /// An imported sheet comes before its importer. The tables count sheets from the first of these.
    pub(super) sheets: Vec<Arc<Sheet>>,
    index: OnceLock<Index>,
    by_name: OnceLock<FxHashMap<Name, Vec<Position>>>,
    /// The sheets of each CSS Module.
    modules: OnceLock<FxHashMap<String, Vec<Arc<Sheet>>>>,
}

impl Stretch {
    /// Some links, in order.
    pub fn new(links: impl IntoIterator<Item = impl Into<Link>>) -> Arc<Self> {
        fn add(link: &Link, sheets: &mut Vec<Arc<Sheet>>) {
            let imported = link.imports.iter().take(link.sheet.imports().len()).flatten();
            imported.for_each(|link| add(link, sheets));
            sheets.push(link.sheet.clone());
        }
        let links: Vec<Link> = links.into_iter().map(Into::into).collect();
        let mut sheets = Vec::new();
        for link in &links {
            add(link, &mut sheets);
        }
        let (index, by_name, modules) = Default::default();
        Arc::new(Self { links, sheets, index, by_name, modules })
    }

    /// What it was made from.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.sheets))
    }

    /// The declarations by the property that they name, each in order.
    pub(super) fn by_name(&self) -> &FxHashMap<Name, Vec<Position>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<Name, Vec<Position>> = FxHashMap::default();
            for (sheet, each) in self.sheets.iter().enumerate() {
                for (rule, each) in each.rules.iter().enumerate() {
                    for (index, each) in each.declarations.iter().enumerate() {
                        if let Some(name) = Name::of(each) {
                            by_name.entry(name).or_default().push(Position { sheet, rule, index });
                        }
                    }
                }
            }
            by_name
        })
    }

    /// The sheets of the CSS Module with an `owner`.
    pub(super) fn module(&self, owner: &str) -> &[Arc<Sheet>] {
        let modules = self.modules.get_or_init(|| {
            let mut modules: FxHashMap<String, Vec<Arc<Sheet>>> = FxHashMap::default();
            for sheet in &self.sheets {
                if let Some(scoping) = sheet.scoping().filter(|it| it.kind == ScopeKind::Module) {
                    modules.entry(scoping.owner.clone()).or_default().push(sheet.clone());
                }
            }
            modules
        });
        modules.get(owner).map_or(&[], Vec::as_slice)
    }

    /// This stretch with a `new` sheet in each place of an `old` one.
    pub(super) fn replacing(self: &Arc<Self>, old: &Arc<Sheet>, new: &Arc<Sheet>) -> Arc<Self> {
        fn replace(link: &mut Link, old: &Arc<Sheet>, new: &Arc<Sheet>) {
            if Arc::ptr_eq(&link.sheet, old) {
                link.sheet = new.clone();
            }
            link.imports.iter_mut().flatten().for_each(|link| replace(link, old, new));
        }
        if !self.sheets.iter().any(|sheet| Arc::ptr_eq(sheet, old)) {
            return self.clone();
        }
        let mut links = self.links.clone();
        for link in &mut links {
            replace(link, old, new);
        }
        Self::new(links)
    }
}
