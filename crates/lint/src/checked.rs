//! One version of a project, with what the rules share of it.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::survey::classes_in;
use stylescope_cascade::{Declaration, Rule, Sheet};
use stylescope_model::compare::Edit;
use stylescope_model::elements::whole_applications;
use stylescope_model::themes::{TokenModel, token_model};
use stylescope_model::{Context, Error};
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{FileKind, Location, paths};

use crate::confined::confined_sheets;
use crate::mentions::Mentions;
use crate::site::Site;
use crate::tally::text_of;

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
    own_files: RefCell<FxHashMap<String, bool>>,
    lines: RefCell<FxHashMap<Arc<str>, Rc<[String]>>>,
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
        Ok(Self {
            sites: whole_applications(context, entry, needs_elements)?
                .into_iter()
                .map(Site::new)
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
            own_files: RefCell::default(),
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
        if let Some(known) = self.own_files.borrow().get(file) {
            return *known;
        }
        let is_own = !paths::is_installed(Path::new(file))
            && !paths::file_name(Path::new(file)).contains(".min.")
            && self.snippet.is_none_or(|sheet| sheet.name() == file);
        self.own_files.borrow_mut().insert(file.to_owned(), is_own);
        is_own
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
