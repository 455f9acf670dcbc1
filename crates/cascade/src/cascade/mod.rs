//! Sheets in their order, with their imports followed and their layers merged.

mod guess;
mod index;
mod layers;
mod registry;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::{Code, Diagnostic, FileKind};

pub(crate) use guess::Guess;
pub use guess::Places;
pub(crate) use index::IndexedSelector;
pub(crate) use layers::{LayerId, Ranks};

use crate::element::Element;
use crate::property::Property;
use crate::selector::{ScopeKind, Selector, Simple};
use crate::sheet::{Declaration, Group, Rule, Sheet};
use crate::theme::Themes;
use index::Index;
use layers::Layers;
use registry::Registry;

/// The author sheets of a page, ready for questions.
#[derive(Debug)]
pub struct Cascade {
    links: Vec<Link>,
    pub(crate) placed: Vec<PlacedSheet>,
    pub(crate) layers: Layers,
    pub(crate) index: Index,
    pub(crate) registry: Registry,
    /// Whether just one sheet is scoped, so that every element is taken to be its component's.
    pub(crate) has_one_owner: bool,
    diagnostics: Vec<Diagnostic>,
    pub(crate) page: PageRoots,
    pub(crate) themes: OnceLock<Themes>,
    by_name: OnceLock<FxHashMap<Name, Vec<Position>>>,
    /// The places of the sheets of each CSS Module.
    modules: OnceLock<FxHashMap<String, Vec<usize>>>,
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

/// A property, standard or custom.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Name {
    Standard(Property),
    Custom(Arc<str>),
}

impl Cascade {
    /// Puts sheets in order: the later wins.
    pub fn new(sheets: impl IntoIterator<Item = impl Into<Link>>) -> Self {
        let mut cascade = Self {
            links: Vec::new(),
            placed: Vec::new(),
            layers: Layers::default(),
            index: Index::default(),
            registry: Registry::default(),
            has_one_owner: false,
            diagnostics: Vec::new(),
            page: PageRoots::default(),
            themes: OnceLock::new(),
            by_name: OnceLock::new(),
            modules: OnceLock::new(),
        };
        for link in sheets.into_iter().map(Into::into) {
            let guess = link.guess.map(|run| Guess { run, places: link.places.clone() });
            let outer = link.condition.iter().map(|condition| Group::loading(condition)).collect();
            cascade.place(&link, outer, LayerId::UNLAYERED, guess.as_ref());
            cascade.links.push(link);
        }
        Diagnostic::dedup(&mut cascade.diagnostics);
        cascade.layers.finish();
        cascade.index = Index::new(&cascade.placed);
        let owners: FxHashSet<&str> =
            cascade.sheets().filter_map(|sheet| Some(sheet.scoping()?.owner.as_str())).collect();
        cascade.has_one_owner = owners.len() == 1;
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
    pub fn links(&self) -> &[Link] {
        &self.links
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
        let modules = self.modules.get_or_init(|| {
            let mut modules: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (at, sheet) in self.sheets().enumerate() {
                if let Some(scoping) = sheet.scoping().filter(|it| it.kind == ScopeKind::Module) {
                    modules.entry(scoping.owner.clone()).or_default().push(at);
                }
            }
            modules
        });
        modules
            .get(owner)
            .into_iter()
            .flatten()
            .flat_map(|at| self.placed[*at].sheet.local_classes())
            .cloned()
            .collect()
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

    /// Other sheets in the same page.
    #[must_use]
    #[doc(hidden)]
    pub fn with_links(&self, links: impl IntoIterator<Item = Link>) -> Self {
        Self::new(links).on_page(self.page.clone())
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
            None => self.with_links(self.links.clone()),
        }
    }

    /// Replaces a declaration, or adds one just past the end of a rule. Positions stay as they are.
    pub(crate) fn with_declaration(&self, position: Position, declaration: Declaration) -> Self {
        fn replace(link: &mut Link, old: &Arc<Sheet>, new: &Arc<Sheet>) {
            if Arc::ptr_eq(&link.sheet, old) {
                link.sheet = new.clone();
            }
            link.imports.iter_mut().flatten().for_each(|link| replace(link, old, new));
        }
        let old = &self.placed[position.sheet].sheet;
        let mut sheet = Sheet::clone(old);
        let declarations = &mut sheet.rules[position.rule].declarations;
        match declarations.get_mut(position.index) {
            Some(replaced) => *replaced = declaration,
            None => declarations.push(declaration),
        }
        let (new, mut links) = (Arc::new(sheet), self.links.clone());
        for link in &mut links {
            replace(link, old, &new);
        }
        self.with_links(links)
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
        index::postings(&self.placed).map(|(posting, _)| posting)
    }

    /// The declarations by the property that they name, each in order. A sheet that is loaded twice counts once.
    pub(crate) fn by_name(&self) -> &FxHashMap<Name, Vec<Position>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<Name, Vec<Position>> = FxHashMap::default();
            let last: FxHashMap<_, usize> = self.sheets().map(Arc::as_ptr).zip(0..).collect();
            for (sheet, placed) in self
                .placed
                .iter()
                .enumerate()
                .filter(|(index, placed)| last[&Arc::as_ptr(&placed.sheet)] == *index)
            {
                for (rule, Rule { declarations, .. }) in placed.sheet.rules.iter().enumerate() {
                    for (index, name) in declarations
                        .iter()
                        .enumerate()
                        .filter_map(|(index, each)| Some((index, Name::of(each)?)))
                    {
                        by_name.entry(name).or_default().push(Position { sheet, rule, index });
                    }
                }
            }
            by_name
        })
    }

    /// How many other declarations were compiled from the same line of Sass, Less or Stylus, as a mixin's or a loop's are.
    pub(crate) fn copies_of(&self, declaration: &Declaration) -> usize {
        let source = declaration.source();
        let Some(name) =
            Name::of(declaration).filter(|_| FileKind::of(&*source.file).is_compiled())
        else {
            return 0;
        };
        self.declarations_of(&name)
            .iter()
            .filter(|position| self.declaration(**position).source() == source)
            .count()
            .saturating_sub(1)
    }

    /// Whether a rule sets a property on elements that have some name, apart from the root and its themes.
    pub(crate) fn is_set_by_some_class(&self, name: &Name) -> bool {
        let is_for_a_name = |selector: &Selector| {
            selector.needs_a_name()
                && selector.pseudo_element.is_none()
                && !selector.is_on_root()
                && !selector.is_on_body()
                && self.themes_of(selector).is_empty()
        };
        let is_set = |name: &Name| {
            self.declarations_of(name)
                .iter()
                .any(|it| self.rule(it.sheet, it.rule).selectors().iter().any(is_for_a_name))
        };
        let Name::Standard(longhand) = name else { return is_set(name) };
        let sets = |other: &&Name| matches!(other, Name::Standard(other) if longhand.logical_group().any(|it| other.longhands().contains(&it)));
        self.by_name().keys().filter(sets).any(is_set)
    }

    pub(crate) fn declarations_of(&self, name: &Name) -> &[Position] {
        self.by_name().get(name).map_or(&[], Vec::as_slice)
    }
}

impl PlacedSheet {
    fn layer_of(&self, mention: Option<usize>) -> LayerId {
        mention.map_or(self.layer, |mention| self.layers[mention])
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &Group> + Clone {
        Group::around_all(&self.outer)
    }
}

impl Name {
    /// Nothing, if Chromium knows no such property.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        if name.starts_with("--") {
            Some(Self::Custom(name.into()))
        } else {
            Property::from_name(name).map(Self::Standard)
        }
    }

    pub(crate) fn of(declaration: &Declaration) -> Option<Self> {
        if declaration.is_custom() {
            Some(Self::Custom(declaration.name.clone()))
        } else {
            declaration.property.map(Self::Standard)
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Standard(property) => property.name(),
            Self::Custom(name) => name,
        }
    }

    /// The longhands of a shorthand, or else itself.
    pub(crate) fn longhands(&self) -> Vec<Self> {
        match self {
            Self::Standard(property) => {
                property.longhands().iter().copied().map(Self::Standard).collect()
            }
            Self::Custom(_) => vec![self.clone()],
        }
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
