//! One version of a project, with what the rules share of it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::condition::Environment;
use stylescope_cascade::document::Notes;
use stylescope_cascade::survey::classes_in;
use stylescope_cascade::{Cascade, Declaration, Rule, Sheet};
use stylescope_model::compare::Edit;
use stylescope_model::elements::{Document, WholeApplication, whole_applications};
use stylescope_model::sheets::Styles;
use stylescope_model::themes::{TokenModel, token_model};
use stylescope_model::{Context, Error};
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{FileKind, Location, paths};

use crate::confined::confined_sheets;
use crate::mentions::Mentions;
use crate::tally::{Tally, text_of};

/// The most themes, and combinations of them, that elements are evaluated in.
const MOST_THEMES: usize = 12;
pub(crate) const STACK_BYTES: usize = 16 << 20;

pub(crate) struct Checked<'a> {
    pub(crate) context: &'a Context,
    pub(crate) sites: Vec<Site>,
    /// The files of an edit. Without one, everything is checked.
    pub(crate) changed: Option<&'a [PathBuf]>,
    /// The sheets that an edit changes, if it is confined to them. The others then have no new fault of their own.
    confined: Option<Vec<Arc<Sheet>>>,
    /// A version that has the same tokens, and may have them ready.
    with_same_tokens: &'a Context,
    /// One sheet that is checked in place of the project's.
    pub(crate) snippet: Option<&'a Sheet>,
    mentions: OnceCell<Mentions>,
    selectors: OnceCell<FxHashMap<Location, String>>,
    lines: RefCell<FxHashMap<Arc<str>, Rc<[String]>>>,
}

/// One application.
pub(crate) struct Site {
    pub(crate) whole: WholeApplication,
    pub(crate) document: Option<Arc<Document>>,
    /// The elements that an edit can reach. Without one, it is all of them.
    pub(crate) reached: Option<Vec<usize>>,
    pub(crate) tallies: OnceCell<Vec<Tally>>,
    by_file: RefCell<FxHashMap<PathBuf, Arc<Styles>>>,
    own_classes: OnceCell<IndexMap<String, IndexSet<Location>>>,
    global_classes: OnceCell<BTreeSet<String>>,
}

/// A declaration that the project's people wrote, in a sheet or as a utility.
pub(crate) struct Written<'s> {
    pub(crate) rule: &'s Rule,
    pub(crate) declaration: &'s Declaration,
    /// The line to edit.
    pub(crate) source: Location,
    /// The declaration, or the class.
    pub(crate) text: String,
    pub(crate) is_utility: bool,
}

impl<'a> Checked<'a> {
    pub(crate) fn of_sheets(context: &'a Context, entry: Option<&str>) -> Result<Self, Error> {
        Self::read(context, entry, false)
    }

    pub(crate) fn with_elements(context: &'a Context, entry: Option<&str>) -> Result<Self, Error> {
        Self::read(context, entry, true)
    }

    fn read(
        context: &'a Context,
        entry: Option<&str>,
        needs_elements: bool,
    ) -> Result<Self, Error> {
        let site = |whole: WholeApplication| Site {
            document: whole.document.clone(),
            whole,
            reached: None,
            tallies: OnceCell::new(),
            by_file: RefCell::default(),
            own_classes: OnceCell::new(),
            global_classes: OnceCell::new(),
        };
        Ok(Self {
            sites: whole_applications(context, entry, needs_elements)?
                .into_iter()
                .map(site)
                .collect(),
            ..Self::of_nothing(context)
        })
    }

    /// The project before an `edit`, and after it.
    pub(crate) fn around(edit: &'a Edit, entry: Option<&str>) -> Result<[Self; 2], Error> {
        // The two versions are read side by side. Where only sheets differ, they share one rendering.
        let has_own_elements = edit.files.iter().any(|file| !FileKind::of(file).is_stylesheet());
        let read_before = || drop(Checked::read(&edit.before, entry, has_own_elements));
        let after = thread::scope(|scope| {
            // What a thread that cannot start would have done is done below.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, read_before);
            Self::with_elements(&edit.after, entry)
        })?;
        // An entry may be as new as the edit.
        let before = Self::with_elements(&edit.before, entry)
            .unwrap_or_else(|_| Self::of_nothing(&edit.before));
        Ok([before, after].map(|checked| Self { changed: Some(&edit.files), ..checked }))
    }

    /// Leaves the sheets that an edit cannot have changed out of the checks of each sheet by itself.
    pub(crate) fn confine(before: &mut Self, after: &mut Self) {
        if let Some([old, new]) = confined_sheets([before, after]) {
            (before.confined, after.confined) = (Some(old), Some(new));
            after.with_same_tokens = before.context;
        }
    }

    /// Whether an edit leaves the elements, the tokens, and all that one sheet uses of another as they were.
    pub(crate) fn is_confined(&self) -> bool {
        self.confined.is_some()
    }

    pub(crate) fn tokens(&self) -> Result<TokenModel, Error> {
        token_model(self.with_same_tokens)
    }

    pub(crate) fn of_nothing(context: &'a Context) -> Self {
        Self {
            context,
            sites: Vec::new(),
            changed: None,
            confined: None,
            with_same_tokens: context,
            snippet: None,
            mentions: OnceCell::new(),
            selectors: OnceCell::new(),
            lines: RefCell::default(),
        }
    }

    pub(crate) fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| Mentions::in_project(&self.context.view))
    }

    /// The selector of the rule that has a declaration at a line.
    pub(crate) fn selector_at(&self, source: &Location) -> Option<&str> {
        let all = self.selectors.get_or_init(|| {
            let selector =
                |rule: &Rule| rule.selectors().first().map(ToString::to_string).unwrap_or_default();
            self.own_declarations()
                .map(|(_, rule, it)| (it.source().clone(), selector(rule)))
                .collect()
        });
        all.get(source).map(String::as_str)
    }

    /// The text of a line, which is empty if there is none.
    pub(crate) fn line(&self, source: &Location) -> String {
        self.lines_of(&source.file)
            .get((source.line as usize).wrapping_sub(1))
            .cloned()
            .unwrap_or_default()
    }

    pub(crate) fn lines_of(&self, file: &Arc<str>) -> Rc<[String]> {
        let read = || {
            self.context
                .view
                .read(&**file)
                .iter()
                .flat_map(|text| text.lines())
                .map(str::to_owned)
                .collect()
        };
        self.lines.borrow_mut().entry(file.clone()).or_insert_with(read).clone()
    }

    /// Whether the project's people write a file. A minified one is some other project's.
    pub(crate) fn is_own_file(&self, file: &str) -> bool {
        !paths::is_installed(Path::new(file))
            && !paths::file_name(Path::new(file)).contains(".min.")
            && self.snippet.is_none_or(|sheet| sheet.name() == file)
    }

    /// Whether a line is one that they wrote, and not one at which CSS is generated.
    pub(crate) fn is_own(&self, source: &Location) -> bool {
        let is_directive = || {
            let lines = self.lines_of(&source.file);
            let line = lines
                .get((source.line as usize).wrapping_sub(1))
                .map_or("", |line| line.trim_start());
            ["@tailwind", "@import", "@plugin", "@config", "@unocss", "import "]
                .iter()
                .any(|start| line.starts_with(start))
                && !line.contains('{')
        };
        self.is_own_file(&source.file)
            && !self.sites.iter().any(|site| site.styles().utilities.directives.contains(source))
            && !is_directive()
    }

    /// Whether an edit, if there is one, is to this file.
    pub(crate) fn is_in_scope(&self, file: &str) -> bool {
        self.changed.is_none_or(|changed| changed.contains(&self.context.view.absolute(file)))
    }

    /// Every sheet that is loaded, each once.
    pub(crate) fn sheets(&self) -> Vec<&Sheet> {
        let mut seen = FxHashSet::default();
        let loaded = self
            .sites
            .iter()
            .flat_map(|site| site.cascade().sheets())
            .filter(|sheet| seen.insert(Arc::as_ptr(sheet)));
        loaded.map(AsRef::as_ref).chain(self.snippet).collect()
    }

    /// Those that may have a new fault of their own.
    pub(crate) fn checked_sheets(&self) -> Vec<&Sheet> {
        self.confined
            .as_ref()
            .map_or_else(|| self.sheets(), |it| it.iter().map(AsRef::as_ref).collect())
    }

    /// The rules in those that the project's people wrote.
    pub(crate) fn own_rules(&self) -> impl Iterator<Item = (&Sheet, &Rule)> {
        let all = self
            .checked_sheets()
            .into_iter()
            .flat_map(|sheet| sheet.rules().iter().map(move |rule| (sheet, rule)));
        all.filter(|(_, rule)| self.is_own(rule.source()))
    }

    /// The declarations that they wrote.
    pub(crate) fn own_declarations(&self) -> impl Iterator<Item = (&Sheet, &Rule, &Declaration)> {
        let rules = self
            .checked_sheets()
            .into_iter()
            .flat_map(|sheet| sheet.rules().iter().map(move |rule| (sheet, rule)));
        rules
            .flat_map(|(sheet, rule)| rule.declarations().iter().map(move |it| (sheet, rule, it)))
            .filter(|(.., it)| self.is_own(it.source()))
    }

    /// Those of one application, and a utility's at each line that has it.
    pub(crate) fn written_declarations<'s>(&'s self, site: &'s Site) -> Vec<Written<'s>> {
        let mut all = Vec::new();
        let is_checked = |sheet: &&Arc<Sheet>| {
            self.confined.as_ref().is_none_or(|all| all.iter().any(|it| Arc::ptr_eq(it, sheet)))
        };
        let sheets = site.cascade().sheets().filter(is_checked).map(AsRef::as_ref);
        for rule in sheets.chain(self.snippet).flat_map(Sheet::rules) {
            // Of the classes in a utility's selector, the others are parts of its own.
            let class = site
                .styles()
                .utilities
                .directives
                .contains(rule.source())
                .then(|| {
                    rule.selectors().iter().flat_map(classes_in).max_by_key(|it| it.name.len())
                })
                .flatten();
            let uses = class.and_then(|class| site.own_classes().get_key_value(&class.name));
            for declaration in rule.declarations() {
                let written = |source: &Location, text, is_utility| Written {
                    rule,
                    declaration,
                    source: source.clone(),
                    text,
                    is_utility,
                };
                match uses {
                    Some((name, lines)) => {
                        all.extend(lines.iter().map(|line| written(line, name.clone(), true)));
                    }
                    None => all.extend(
                        self.is_own(declaration.source())
                            .then(|| written(declaration.source(), text_of(declaration), false)),
                    ),
                }
            }
        }
        all
    }

    /// Whether the build may make something else of a file than was read.
    pub(crate) fn is_doubted(&self, file: &str) -> bool {
        let is_over_it = |doubt: &Doubt<'_>| {
            *doubt.reach == Reach::Everything || doubt.diagnostic.file.as_deref() == Some(file)
        };
        self.doubts().any(|doubt| {
            is_over_it(&doubt) && doubt.diagnostic.code != stylescope_project::Code::SetByScript
        })
    }

    pub(crate) fn doubts(&self) -> impl Iterator<Item = Doubt<'_>> {
        self.sites.iter().flat_map(|site| {
            site.styles()
                .doubts
                .iter()
                .chain(site.cascade().diagnostics().iter().filter_map(Doubt::of))
        })
    }

    /// Whether some CSS that the page has was not read, so that it could define any name.
    pub(crate) fn has_unread_css(&self) -> bool {
        self.doubts().any(|doubt| match doubt.reach {
            Reach::Everything => true,
            Reach::Rules(_) => doubt.diagnostic.code != stylescope_project::Code::SetByScript,
            _ => false,
        })
    }

    /// Whether a package that is not read may give elements classes and variables.
    pub(crate) fn has_unread_packages(&self) -> bool {
        self.doubts().any(|doubt| *doubt.reach == Reach::PackageElements)
    }
}

impl Site {
    pub(crate) fn styles(&self) -> &Arc<Styles> {
        &self.whole.styles
    }

    pub(crate) fn cascade(&self) -> &Cascade {
        &self.whole.styles.cascade
    }

    /// What the templates say of its elements, each once.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &Notes> {
        let mut seen = FxHashSet::default();
        self.document
            .iter()
            .flat_map(|it| it.nodes.iter())
            .filter(move |node| seen.insert(Arc::as_ptr(&node.notes)))
            .map(|node| &*node.notes)
    }

    /// The classes that its rules name, outside CSS Modules.
    pub(crate) fn global_classes(&self) -> &BTreeSet<String> {
        self.global_classes.get_or_init(|| self.cascade().global_classes())
    }

    /// The lines at which the project's templates give each class, outside CSS Modules.
    pub(crate) fn own_classes(&self) -> &IndexMap<String, IndexSet<Location>> {
        self.own_classes.get_or_init(|| {
            let mut lines: IndexMap<String, IndexSet<Location>> = IndexMap::new();
            for written in self
                .notes()
                .flat_map(|it| &it.classes)
                .filter(|it| it.is_own && !it.is_built && it.class.module.is_none())
            {
                lines.entry(written.class.name.clone()).or_default().insert(written.source.clone());
            }
            lines
        })
    }

    /// The elements to check: of those that are alike and have like parents, one.
    pub(crate) fn sample(&self) -> Vec<usize> {
        let Some(document) = &self.document else { return Vec::new() };
        let (mut nodes, mut seen) = (
            self.reached.clone().unwrap_or_else(|| (0..document.nodes.len()).collect()),
            FxHashSet::default(),
        );
        nodes.retain(|node| seen.insert(likeness(document, *node)));
        nodes
    }

    /// The sheets of the pages that show an element.
    pub(crate) fn styles_at(&self, context: &Context, node: usize) -> Arc<Styles> {
        let Some(source) =
            self.document.as_ref().and_then(|it| it.nodes[node].notes.source.as_ref())
        else {
            return self.styles().clone();
        };
        let load = |file: &PathBuf| {
            self.whole.styles_in(context, file).unwrap_or_else(|_| self.styles().clone())
        };
        self.by_file
            .borrow_mut()
            .entry(context.view.absolute(&*source.file))
            .or_insert_with_key(load)
            .clone()
    }

    /// Some elements, in groups that have the same sheets.
    pub(crate) fn by_styles(
        &self,
        context: &Context,
        nodes: &[usize],
    ) -> Vec<(Arc<Styles>, Vec<usize>)> {
        let mut groups: IndexMap<*const Styles, (Arc<Styles>, Vec<usize>)> = IndexMap::new();
        for &node in nodes {
            let styles = self.styles_at(context, node);
            groups.entry(Arc::as_ptr(&styles)).or_insert((styles, Vec::new())).1.push(node);
        }
        groups.into_values().collect()
    }
}

/// Stands for an element and its two nearest ancestors.
pub(crate) fn likeness(document: &Document, node: usize) -> [usize; 3] {
    let mut lineage = std::iter::successors(Some(node), |at| document.nodes[*at].parent)
        .map(|at| Arc::as_ptr(&document.nodes[at].notes).addr());
    [(); 3].map(|()| lineage.next().unwrap_or_default())
}

/// The themes of some sheets besides their default, and each palette in the dark.
pub(crate) fn themes_of(cascade: &Cascade) -> Vec<String> {
    let (all, dark) =
        (cascade.themes(), cascade.themes().iter().find(|theme| theme.name == "dark"));
    let mut names: Vec<String> = all.iter().map(|theme| theme.name.clone()).collect();
    names.extend((dark.is_none() && cascade.follows_color_scheme()).then(|| "dark".to_owned()));
    names.sort_by_key(|name| name != "dark");
    names.extend(
        all.iter()
            .filter(|theme| dark.is_some_and(|dark| dark.axis != theme.axis))
            .map(|theme| format!("{}+dark", theme.name)),
    );
    names.truncate(MOST_THEMES);
    names
}

/// The environment of a theme, or of the default one.
pub(crate) fn in_theme(theme: Option<&str>) -> Environment {
    let mut environment = Environment::default();
    environment.theme = theme.map(str::to_owned);
    environment
}
