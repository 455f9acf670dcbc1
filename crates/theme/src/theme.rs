//! A named set of values, and how a name such as `dark+coarse` chooses among them.

use rustc_hash::FxHashMap;
use serde::Serialize;
use stylescope_project::{Code, Diagnostic, Location};

/// A named set of values: a `[data-theme]` block, a colour scheme, a resolver's context, a Tokens Studio theme.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Theme {
    /// Its name. Where two modifiers share one, it is `modifier:context`.
    pub name: String,
    /// What its source says about it.
    pub description: String,
    /// Where it is first named.
    pub source: Location,
    /// Themes on one axis exclude one another.
    #[serde(skip)]
    pub(crate) axis: usize,
    /// `modifier:context`, which always names it.
    #[serde(skip)]
    full_name: Option<String>,
    #[serde(skip)]
    is_default: bool,
    /// Whether it is a user's preference too, which goes with any other theme of its axis.
    #[serde(skip)]
    pub(crate) is_preference: bool,
    /// Whether it may change more than tokens, as `.dark a { color: white }` does.
    #[serde(skip)]
    pub(crate) styles_elements: bool,
}

impl Theme {
    /// A theme that excludes the others of its source.
    pub fn new(name: impl Into<String>, source: Location) -> Self {
        let (name, description) = (name.into(), String::new());
        Self {
            name,
            description,
            source,
            axis: 0,
            full_name: None,
            is_default: false,
            is_preference: false,
            styles_elements: false,
        }
    }

    /// Whether `name` is its name, with or without its modifier's.
    #[doc(hidden)]
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.full_name.as_deref() == Some(name)
    }

    /// Whether it is in force when no theme is asked for.
    pub fn is_default(&self) -> bool {
        self.is_default
    }

    pub(crate) fn axis_name(&self) -> Option<&str> {
        Some(self.full_name.as_ref()?.split_once(':')?.0)
    }

    pub(crate) fn excludes(&self, other: &Self) -> bool {
        self.axis == other.axis && self.is_preference == other.is_preference
    }

    pub(crate) fn on_axis(self, axis: usize, axis_name: &str, is_default: bool) -> Self {
        let full_name = (!axis_name.is_empty()).then(|| format!("{axis_name}:{}", self.name));
        Self { axis, full_name, is_default, ..self }
    }

    /// Gives themes that share a name their full names.
    pub(crate) fn name_apart(themes: &mut [Self]) {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for theme in &*themes {
            *counts.entry(theme.name.clone()).or_default() += 1;
        }
        for theme in themes.iter_mut().filter(|theme| counts[&theme.name] > 1) {
            theme.name = theme.full_name.clone().unwrap_or_else(|| theme.name.clone());
        }
    }
}

/// The themes that `name` asks for, by their places.
///
/// A part of `name` that is none of `themes` is passed over: it may be another source's.
pub(crate) fn asked(themes: &[Theme], name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
    let find = |name: &str| themes.iter().position(|theme| theme.is_named(name));
    let mut chosen: Vec<usize> = match name.map(|name| (name, find(name))) {
        None => Vec::new(),
        Some((_, Some(whole))) => vec![whole],
        Some((name, None)) => name.split('+').filter_map(|part| find(part.trim())).collect(),
    };
    chosen.sort_unstable_by_key(|&place| (themes[place].axis, themes[place].is_preference, place));
    chosen.dedup();
    if let Some([one, other]) =
        chosen.array_windows().find(|[a, b]| themes[*a].excludes(&themes[*b]))
    {
        let (one, other) = (&themes[*one].name, &themes[*other].name);
        let message =
            format!("The themes `{one}` and `{other}` cannot be combined. Name one of them.");
        return Err(Diagnostic::of(Code::InvalidArgument, message));
    }
    Ok(chosen)
}

/// The themes in force, by their places: those that `name` asks for, and the default of each other axis.
pub(crate) fn choose(themes: &[Theme], name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
    let mut chosen = asked(themes, name)?;
    let is_open = |theme: &Theme| chosen.iter().all(|&place| themes[place].axis != theme.axis);
    let defaults: Vec<usize> =
        (0..themes.len()).filter(|&at| themes[at].is_default && is_open(&themes[at])).collect();
    chosen.extend(defaults);
    chosen.sort_unstable();
    Ok(chosen)
}
