//! One source of tokens, with its themes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Cascade;
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, MemoryFiles, View, suggest};

use crate::css::Sheets;
use crate::json::{Layers, Plan, Scripts, TokenFiles};
use crate::read_log::ReadLog;
use crate::{Definition, Problem, Theme, Tokens, combinations, theme};

/// The most choices of themes whose values a set keeps.
const MAX_KEPT: usize = 96;

/// One source of tokens, with its themes. A theme is evaluated when it is first asked for.
///
/// Reading never fails: what could be read answers, and [`validate`](Self::validate) tells the rest.
#[derive(Debug)]
pub struct TokenSet {
    format: Format,
    themes: Vec<Theme>,
    log: ReadLog,
    evaluated: Mutex<FxHashMap<Vec<usize>, Arc<Tokens>>>,
    combinations: OnceLock<(Vec<String>, bool)>,
}

#[derive(Debug)]
enum Format {
    Json(Layers),
    Css(Box<Sheets>),
    /// The default values, and those of each theme.
    Resolved(Arc<Tokens>, Vec<Arc<Tokens>>),
}

impl TokenSet {
    fn of_plan(view: &View, plan: &Plan, scripts: &Scripts) -> Self {
        let (layers, themes, log) = plan.read(view, scripts);
        Self::new(Format::Json(layers), themes, log)
    }

    fn new(format: Format, themes: Vec<Theme>, log: ReadLog) -> Self {
        Self { format, themes, log, evaluated: Mutex::default(), combinations: OnceLock::new() }
    }

    /// The tokens of one JSON document: DTCG, a self-contained resolver, Tokens Studio or Style Dictionary.
    pub fn from_json(text: &str) -> Self {
        const FILE: &str = "tokens.json";
        let view = View::from(MemoryFiles::from([(FILE, text)]));
        let path = view.absolute(FILE);
        let plan = Plan::of_file(&view, &path).unwrap_or(Plan::Loose {
            base: Vec::new(),
            files: vec![path],
            is_studio: false,
        });
        Self::of_plan(&view, &plan, &Scripts::new())
    }

    /// The sources that some JSON files make: each resolver, each Tokens Studio export, and all
    /// the other files together. Each is cached apart, and a file that stops parsing keeps its
    /// last good tokens.
    pub fn from_files(view: &View, files: &[PathBuf]) -> Vec<Arc<Self>> {
        Self::from_found(view, &TokenFiles { found: files.to_vec(), ..TokenFiles::default() })
    }

    /// As [`from_files`](Self::from_files), with the files that configs and packages name.
    #[doc(hidden)]
    pub fn from_found(view: &View, files: &TokenFiles) -> Vec<Arc<Self>> {
        static SETS: Cache<(Plan, Scripts), TokenSet> = Cache::new(64);
        let read = |plan: Plan| {
            let key = (plan, files.scripts.clone());
            SETS.get(view, &key, |view| Self::of_plan(view, &key.0, &key.1))
        };
        let is_studio = files.is_studio;
        let named: Vec<PathBuf> = files.configured.iter().flatten().cloned().collect();
        let mut loose: Vec<PathBuf> = files.found.iter().map(|path| view.absolute(path)).collect();
        let ordered = Plan::ordered_among(view, &[&named[..], &loose].concat());
        let mut sets: Vec<_> = ordered.into_iter().map(read).collect();
        let claimed: FxHashSet<PathBuf> =
            sets.iter().flat_map(|set| set.files()).cloned().collect();
        let unclaimed = |files: &[PathBuf]| -> Vec<PathBuf> {
            files.iter().filter(|it| !claimed.contains(*it)).cloned().collect()
        };
        let configured =
            files.configured.iter().map(|it| unclaimed(it)).filter(|it| !it.is_empty());
        sets.extend(
            configured.map(|base| read(Plan::Loose { base, files: Vec::new(), is_studio })),
        );
        loose.retain(|file| !claimed.contains(file) && !named.contains(file));
        if !loose.is_empty() || !files.of_packages.is_empty() {
            let base = [&files.of_packages[..], &unclaimed(&named)].concat();
            sets.push(read(Plan::Loose { base, files: loose, is_studio }));
        }
        sets
    }

    /// The custom properties that a stylesheet sets on the root or in a theme.
    pub fn from_css(text: &str) -> Self {
        let cascade = Cascade::from_css(text);
        let errors = cascade.diagnostics().iter().cloned().map(Problem::from).collect();
        let mut set = Self::from_cascade(cascade);
        set.log.errors = errors;
        set
    }

    /// The custom properties that some stylesheets set on the root or in a theme.
    pub fn from_cascade(cascade: Cascade) -> Self {
        Sheets::new(cascade).into()
    }

    /// Tokens that another tool has resolved: the default values, and all the values of each theme.
    #[doc(hidden)]
    pub fn from_resolved(default: Tokens, themes: Vec<(Theme, Tokens)>) -> Self {
        let (themes, values) = themes.into_iter().map(|(name, all)| (name, Arc::new(all))).unzip();
        Self::new(Format::Resolved(Arc::new(default), values), themes, ReadLog::default())
    }

    /// Its themes, in the order written.
    pub fn themes(&self) -> &[Theme] {
        &self.themes
    }

    /// A name for the axis of one of its themes, if it has several: its modifier's, else its first themes'.
    #[doc(hidden)]
    pub fn axis_of(&self, theme: &Theme) -> Option<String> {
        self.themes.iter().find(|other| other.axis != theme.axis)?;
        let names: Vec<&str> =
            self.themes.iter().filter(|it| it.axis == theme.axis).map(|it| &*it.name).collect();
        let of_themes = || {
            format!(
                "{}{}",
                names[..names.len().min(2)].join("|"),
                if names.len() > 2 { "|..." } else { "" }
            )
        };
        Some(theme.axis_name().map_or_else(of_themes, str::to_owned))
    }

    /// The first choices of several themes that are no defaults, such as `dark+coarse`, and whether there are more.
    #[doc(hidden)]
    pub fn combinations(&self) -> (Vec<String>, bool) {
        self.combinations.get_or_init(|| combinations::of(self)).clone()
    }

    /// The tokens that a theme sets, alone or together with others.
    pub(crate) fn names_set_by(&self, theme: &Theme) -> Vec<String> {
        match &self.format {
            Format::Css(sheets) => sheets.names_set_by(&theme.name),
            _ => self.own_values(&theme.name).into_iter().flat_map(IndexMap::into_keys).collect(),
        }
    }

    /// Whether `name`, or a part of a combination such as `dark+coarse`, is one of its themes.
    pub fn has_theme(&self, name: &str) -> bool {
        [name]
            .into_iter()
            .chain(name.split('+').map(str::trim))
            .any(|name| self.themes.iter().any(|theme| theme.is_named(name)))
    }

    /// Those parts of a combination that are its own themes.
    #[doc(hidden)]
    pub fn own_part_of(&self, name: &str) -> Option<String> {
        self.name_of(&theme::asked(&self.themes, Some(name)).ok()?)
    }

    fn name_of(&self, themes: &[usize]) -> Option<String> {
        let names: Vec<&str> = themes.iter().map(|&at| &*self.themes[at].name).collect();
        (!names.is_empty()).then(|| names.join("+"))
    }

    /// The themes to evaluate for a name. A page has its own defaults.
    fn in_force(&self, name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
        let choose = if self.sheets().is_some() { theme::asked } else { theme::choose };
        choose(&self.themes, name)
    }

    /// The default values.
    pub fn tokens(&self) -> Arc<Tokens> {
        self.evaluate(self.default_themes())
    }

    /// The values in a theme, or in several joined by `+`. Fails if none of them is this set's.
    pub fn tokens_in(&self, theme: &str) -> Result<Arc<Tokens>, Diagnostic> {
        if !self.has_theme(theme) {
            return Err(not_found("theme", theme, self.themes.iter().map(|theme| &theme.name)));
        }
        Ok(self.evaluate(self.in_force(Some(theme))?))
    }

    /// What a theme's own block or files set, resolved in that theme, with `light-dark()` kept.
    pub fn own_values(&self, theme: &str) -> Option<IndexMap<String, Option<String>>> {
        let place = self.themes.iter().position(|known| known.is_named(theme))?;
        let values = |names: &mut dyn Iterator<Item = &str>| {
            let tokens = self.tokens_in(theme).ok()?;
            Some(names.map(|name| (name.into(), tokens.value(name).map(Into::into))).collect())
        };
        match &self.format {
            Format::Json(layers) => values(&mut layers.own_names(place)),
            Format::Css(sheets) => Some(sheets.own_values(theme)),
            Format::Resolved(default, themes) => {
                let own = themes[place]
                    .iter()
                    .filter(|it| it.value.as_deref() != default.value(&it.name));
                values(&mut own.map(|token| &*token.name))
            }
        }
    }

    /// Every place that gives a token a value: in any theme and under any condition. In JSON, those of `theme` come last.
    pub fn definitions(&self, name: &str, theme: Option<&str>) -> Vec<Definition> {
        match &self.format {
            Format::Json(layers) => {
                let themes = theme::choose(&self.themes, theme).unwrap_or_default();
                let definition = |(value, source, theme): (_, _, Option<usize>)| Definition {
                    value,
                    selector: None,
                    theme: theme.map(|at| self.themes[at].name.clone()),
                    source,
                };
                layers.definitions(name, &themes).into_iter().map(definition).collect()
            }
            Format::Css(sheets) => sheets.definitions(name),
            Format::Resolved(..) => Vec::new(),
        }
    }

    /// This set with new default values: CSS text, or for JSON tokens anything that `$value` may hold.
    ///
    /// Each replaces the definition that gives the default, so a theme that overrides it keeps its own.
    pub fn with_values<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, &'a serde_json::Value)>,
    ) -> Result<Self, Diagnostic> {
        let tokens = self.tokens();
        let find = |(name, value)| match tokens.get(name) {
            Some(token) => Ok((token, value)),
            None => Err(not_found("token", name, tokens.iter().map(|token| &token.name))),
        };
        let values = values.into_iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let format = match &self.format {
            Format::Json(layers) => {
                Format::Json(layers.with_values(&self.default_themes(), &values)?)
            }
            Format::Css(sheets) => Format::Css(Box::new(sheets.with_values(&values)?)),
            Format::Resolved(..) => {
                let message =
                    "These tokens were resolved by another tool, which must evaluate the edit.";
                return Err(Diagnostic::of(Code::UnsupportedCandidate, message));
            }
        };
        Ok(Self::new(format, self.themes.clone(), self.log.clone()))
    }

    /// Every error at once: of its files, of its default values, and those particular to a theme or to
    /// a combination of themes.
    pub fn validate(&self) -> Vec<Problem> {
        let mut problems = [&self.log.errors, self.tokens().problems()].concat();
        let identity = |it: &Problem| (it.code.clone(), it.token.clone(), it.file.clone(), it.line);
        let mut known: FxHashSet<_> = problems.iter().map(identity).collect();
        for name in self.themes.iter().map(|theme| &theme.name).chain(&self.combinations().0) {
            let tokens = self.tokens_in(name).unwrap_or_default();
            let own = tokens.problems().iter().filter(|problem| known.insert(identity(problem)));
            problems.extend(own.map(|it| Problem { theme: Some(name.clone()), ..it.clone() }));
        }
        problems
    }

    /// What could not be read in full, whatever the theme.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let errors = self.log.errors.iter().cloned().map(Diagnostic::from);
        errors.chain(self.log.notes.iter().cloned())
    }

    /// Whether a file that no longer parses is represented by its last good tokens.
    pub fn is_stale(&self) -> bool {
        self.log.is_stale
    }

    /// The JSON files that belong to it.
    pub fn files(&self) -> &[PathBuf] {
        &self.log.files
    }

    /// The stylesheets behind it, if it is made of custom properties.
    #[doc(hidden)]
    pub fn sheets(&self) -> Option<&Sheets> {
        if let Format::Css(sheets) = &self.format { Some(sheets) } else { None }
    }

    fn default_themes(&self) -> Vec<usize> {
        self.in_force(None).unwrap_or_default()
    }

    fn evaluate(&self, themes: Vec<usize>) -> Arc<Tokens> {
        let evaluated = || self.evaluated.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tokens) = evaluated().get(&themes) {
            return tokens.clone();
        }
        let first = themes.first().copied();
        let tokens = match &self.format {
            Format::Json(layers) => Arc::new(layers.evaluate(&themes)),
            Format::Css(sheets) => Arc::new(sheets.evaluate(self.name_of(&themes).as_deref())),
            Format::Resolved(default, all) => return first.map_or(default, |at| &all[at]).clone(),
        };
        let mut evaluated = evaluated();
        if evaluated.len() >= MAX_KEPT {
            evaluated.clear();
        }
        evaluated.insert(themes, tokens.clone());
        tokens
    }
}

impl From<Sheets> for TokenSet {
    fn from(sheets: Sheets) -> Self {
        let themes = sheets.themes();
        let notes =
            sheets.unrecognised_themes().into_iter().chain(sheets.overridden_on_body()).collect();
        Self::new(Format::Css(Box::new(sheets)), themes, ReadLog { notes, ..ReadLog::default() })
    }
}

fn not_found<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Diagnostic {
    let suggestions = suggest::nearest(name, known);
    let message = format!("There is no {kind} `{name}`.{}", suggest::did_you_mean(&suggestions));
    Diagnostic::of(Code::NotFound, message).suggesting(suggestions)
}
