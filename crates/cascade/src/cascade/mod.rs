//! Sheets in their order, with their imports followed and their layers merged.

mod guess;
mod index;
mod layers;
mod names;
mod registry;
mod stretch;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use stylescope_project::{Code, Diagnostic};

pub(crate) use guess::Guess;
pub use guess::Places;
pub(crate) use index::IndexedSelector;
pub(crate) use layers::{LayerId, Ranks};
pub(crate) use names::Name;
pub use stretch::Stretch;

use crate::element::Element;
use crate::selector::{Selector, Simple};
use crate::sheet::{Declaration, Group, Rule, Sheet};
use crate::theme::Themes;
use index::WholeIndex;
use layers::Layers;
use registry::Registry;

/// The author sheets of a page, ready for questions.
#[derive(Debug)]
pub struct Cascade {
    stretches: Vec<Arc<Stretch>>,
    whole: WholeIndex,
    pub(crate) placed: Vec<PlacedSheet>,
    pub(crate) layers: Layers,
    pub(crate) registry: Registry,
    /// Whether just one sheet is scoped, so that every element is taken to be its component's.
    pub(crate) has_one_owner: bool,
    diagnostics: Vec<Diagnostic>,
    pub(crate) page: PageRoots,
    pub(crate) themes: OnceLock<Themes>,
    by_name: OnceLock<FxHashMap<Name, Vec<Position>>>,
}

/// The `<html>` and the `<body>` of a page.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PageRoots {
    /// The root.
    pub root: Element,
    /// The body.
    pub body: Element,
}

/// A sheet as a page loads it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Link {
    /// The sheet.
    pub sheet: Arc<Sheet>,
    /// What each of [`Sheet::imports`] loads. One with no entry here is reported; `None` is passed over.
    pub imports: Vec<Option<Link>>,
    /// A media query list, as in `<link media>`.
    pub media: Option<String>,
    /// The order of two sheets is a guess if both have a number here, and the numbers differ.
    /// An imported sheet has its importer's.
    pub guess: Option<u32>,
    /// Where its run of sheets is in each possible order, which can settle such a guess.
    #[doc(hidden)]
    pub places: Places,
    /// What must have happened for the page to have it, in words.
    #[doc(hidden)]
    pub condition: Option<String>,
}

/// A sheet at one place in the order.
#[derive(Debug)]
pub(crate) struct PlacedSheet {
    pub(crate) sheet: Arc<Sheet>,
    /// The conditions on loading it, innermost first.
    pub(crate) outer: Vec<Arc<Group>>,
    pub(crate) guess: Option<Guess>,
    layer: LayerId,
    /// The layer of each of the sheet's mentions.
    layers: Vec<LayerId>,
}

/// Where a declaration is. Positions compare in the order of appearance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub(crate) sheet: usize,
    pub(crate) rule: usize,
    pub(crate) index: usize,
}

impl Cascade {
    /// Puts sheets in order: the later wins.
    pub fn new(sheets: impl IntoIterator<Item = impl Into<Link>>) -> Self {
        Self::of_stretches(vec![Stretch::new(sheets)])
    }

    /// The same, for sheets that come in stretches.
    #[doc(hidden)]
    pub fn of_stretches(stretches: Vec<Arc<Stretch>>) -> Self {
        let mut cascade = Self {
            stretches: Vec::new(),
            whole: WholeIndex::default(),
            placed: Vec::with_capacity(stretches.iter().map(|it| it.sheets.len()).sum()),
            layers: Layers::default(),
            registry: Registry::default(),
            has_one_owner: false,
            diagnostics: Vec::new(),
            page: PageRoots::default(),
            themes: OnceLock::new(),
            by_name: OnceLock::new(),
        };
        for link in stretches.iter().flat_map(|it| it.links()) {
            let guess = link.guess.map(|run| Guess { run, places: link.places.clone() });
            let outer = link.condition.iter().map(|condition| Group::loading(condition)).collect();
            cascade.place(link, outer, LayerId::UNLAYERED, guess.as_ref());
        }
        Diagnostic::dedup(&mut cascade.diagnostics);
        cascade.layers.finish();
        let sheets = stretches.iter().flat_map(|it| &it.sheets);
        let mut owners = sheets.filter_map(|sheet| Some(&sheet.scoping()?.owner));
        cascade.has_one_owner = owners.next().is_some_and(|first| owners.all(|it| it == first));
        cascade.stretches = stretches;
        cascade
    }

    /// One sheet, named `style.css`.
    pub fn from_css(css: &str) -> Self {
        Self::new([Sheet::parse("style.css", css)])
    }

    fn place(
        &mut self,
        link: &Link,
        mut outer: Vec<Arc<Group>>,
        layer: LayerId,
        guess: Option<&Guess>,
    ) {
        let sheet = &link.sheet;
        outer.splice(..0, link.media.iter().map(|media| Group::media(media, None)));
        let mut placed = PlacedSheet {
            sheet: sheet.clone(),
            outer,
            guess: guess.cloned(),
            layer,
            layers: Vec::new(),
        };
        for (index, import) in sheet.imports().iter().enumerate() {
            self.layers.mention(&mut placed, import.layers_before);
            match link.imports.get(index) {
                Some(Some(imported)) => {
                    let outer = import.group.iter().chain(&placed.outer).cloned().collect();
                    self.place(imported, outer, placed.layer_of(import.layer), guess);
                }
                Some(None) => {}
                None => {
                    let message = format!(
                        "`{}` is imported but was not loaded, so its rules are missing.",
                        import.url
                    );
                    self.diagnostics
                        .push(Diagnostic::of(Code::ImportNotFollowed, message).at(&import.source));
                }
            }
        }
        self.layers.mention(&mut placed, sheet.layers.len());
        self.registry.add(&placed);
        self.diagnostics.extend_from_slice(sheet.diagnostics());
        self.placed.push(placed);
    }

    /// What it was made from.
    #[doc(hidden)]
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.stretches.iter().flat_map(|it| it.links())
    }

    /// Each stretch, with the place of its first sheet.
    fn stretches(&self) -> impl Iterator<Item = (usize, &Stretch)> {
        self.stretches.iter().scan(0, |next, stretch| {
            Some((std::mem::replace(next, *next + stretch.sheets.len()), &**stretch))
        })
    }

    /// The sheets in order. An imported one comes before its importer.
    pub fn sheets(&self) -> impl Iterator<Item = &Arc<Sheet>> {
        self.placed.iter().map(|placed| &placed.sheet)
    }

    /// The rules of all the sheets, in order.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.sheets().flat_map(|sheet| sheet.rules())
    }

    /// The classes that some selector has, but for those of CSS Modules.
    #[doc(hidden)]
    pub fn global_classes(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for selector in self.rules().flat_map(Rule::selectors) {
            selector.walk(&mut |simple| {
                if let Simple::Class(name, None) = simple {
                    names.insert(&**name);
                }
            });
        }
        names.into_iter().map(str::to_owned).collect()
    }

    /// The classes of the CSS Module with an `owner`.
    #[doc(hidden)]
    pub fn local_classes(&self, owner: &str) -> Vec<String> {
        let sheets = self.stretches.iter().flat_map(|it| it.module(owner));
        sheets.flat_map(|sheet| sheet.local_classes()).cloned().collect()
    }

    /// A number that stands for its global classes and those of each CSS Module.
    #[doc(hidden)]
    pub fn classes_fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.sheets().for_each(|sheet| hasher.write_u64(sheet.digest().classes));
        hasher.finish()
    }

    /// What was left out of the sheets.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// These sheets in a page whose root and body have some classes and attributes.
    #[must_use]
    #[doc(hidden)]
    pub fn on_page(self, page: PageRoots) -> Self {
        Self { page, ..self }
    }

    /// What the page's root and body have.
    #[doc(hidden)]
    pub fn page(&self) -> &PageRoots {
        &self.page
    }

    /// The same sheets in the same page.
    #[must_use]
    #[doc(hidden)]
    pub fn copy(&self) -> Self {
        self.followed_by([])
    }

    /// These sheets and then some more, in the same page.
    #[must_use]
    #[doc(hidden)]
    pub fn followed_by(&self, links: impl IntoIterator<Item = Link>) -> Self {
        let stretches = self.stretches.iter().cloned().chain([Stretch::new(links)]);
        Self::of_stretches(stretches.collect()).on_page(self.page.clone())
    }

    /// The cascade as it would be if one of its own declarations had another value.
    #[must_use]
    #[doc(hidden)]
    pub fn with_value(&self, declaration: &Declaration, value: &str) -> Self {
        let positions = Name::of(declaration).map_or(&[][..], |name| self.declarations_of(&name));
        match positions
            .iter()
            .find(|position| std::ptr::eq(self.declaration(**position), declaration))
        {
            Some(&position) => self.with_declaration(position, declaration.with_value(value)),
            None => self.copy(),
        }
    }

    /// Replaces a declaration, or adds one just past the end of a rule. Positions stay as they are.
    pub(crate) fn with_declaration(&self, position: Position, declaration: Declaration) -> Self {
        let old = &self.placed[position.sheet].sheet;
        let new = Arc::new(old.with_declaration(position.rule, position.index, declaration));
        let stretches = self.stretches.iter().map(|it| it.replacing(old, &new));
        Self::of_stretches(stretches.collect()).on_page(self.page.clone())
    }

    pub(crate) fn rule(&self, sheet: usize, rule: usize) -> &Rule {
        &self.placed[sheet].sheet.rules[rule]
    }

    pub(crate) fn selector(&self, posting: IndexedSelector) -> &Selector {
        &self.rule(posting.sheet, posting.rule).selectors[posting.member]
    }

    pub(crate) fn declaration(&self, position: Position) -> &Declaration {
        &self.rule(position.sheet, position.rule).declarations[position.index]
    }

    /// The at-rules around a rule and the conditions on its sheet, innermost first.
    pub(crate) fn groups(&self, sheet: usize, rule: usize) -> impl Iterator<Item = &Group> + Clone {
        self.rule(sheet, rule).groups().chain(self.placed[sheet].groups())
    }

    pub(crate) fn layer(&self, sheet: usize, rule: usize) -> LayerId {
        self.placed[sheet].layer_of(self.rule(sheet, rule).layer)
    }

    /// Every member of every selector list, in order.
    pub(crate) fn postings(&self) -> impl Iterator<Item = IndexedSelector> {
        index::postings(self.sheets()).map(|(posting, _)| posting)
    }
}

impl PlacedSheet {
    fn layer_of(&self, mention: Option<usize>) -> LayerId {
        mention.map_or(self.layer, |mention| self.layers[mention])
    }

    /// The layers that its rules can be in.
    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.layers.iter().copied().chain([self.layer])
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &Group> + Clone {
        Group::around_all(&self.outer)
    }
}

impl From<Arc<Sheet>> for Link {
    fn from(sheet: Arc<Sheet>) -> Self {
        Self {
            sheet,
            imports: Vec::new(),
            media: None,
            guess: None,
            places: Places::default(),
            condition: None,
        }
    }
}

impl From<Sheet> for Link {
    fn from(sheet: Sheet) -> Self {
        Arc::new(sheet).into()
    }
}
