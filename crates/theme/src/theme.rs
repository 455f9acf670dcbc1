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
    axis: usize,
    /// `modifier:context`, which always names it.
    #[serde(skip)]
    full_name: Option<String>,
    #[serde(skip)]
    is_default: bool,
}

impl Theme {
    /// A theme that excludes the others of its source.
    pub fn new(name: impl Into<String>, source: Location) -> Self {
        let (name, description) = (name.into(), String::new());
        Self { name, description, source, axis: 0, full_name: None, is_default: false }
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

/// The themes in force, by their places: those that `name` asks for, and the default of each other axis.
///
/// A part of `name` that is none of `themes` is passed over: it may be another source's.
pub(crate) fn choose(themes: &[Theme], name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
    let find = |name: &str| themes.iter().position(|theme| theme.is_named(name));
    let mut chosen: Vec<usize> = match name.map(|name| (name, find(name))) {
        None => Vec::new(),
        Some((_, Some(whole))) => vec![whole],
        Some((name, None)) => name.split('+').filter_map(|part| find(part.trim())).collect(),
    };
    chosen.sort_unstable_by_key(|&place| (themes[place].axis, place));
    chosen.dedup();
    if let Some([one, other]) =
        chosen.array_windows().find(|[a, b]| themes[*a].axis == themes[*b].axis)
    {
        let (one, other) = (&themes[*one].name, &themes[*other].name);
        let message =
            format!("The themes `{one}` and `{other}` cannot be combined. Name one of them.");
        return Err(Diagnostic::of(Code::InvalidArgument, message));
    }
    let is_open = |theme: &Theme| chosen.iter().all(|&place| themes[place].axis != theme.axis);
    let defaults: Vec<usize> =
        (0..themes.len()).filter(|&at| themes[at].is_default && is_open(&themes[at])).collect();
    chosen.extend(defaults);
    chosen.sort_unstable();
    Ok(chosen)
}

/// The first choices of two or more themes that are not their axes' defaults, and whether there are more.
pub(crate) fn combinations(themes: &[Theme]) -> (Vec<String>, bool) {
    const MOST: usize = 32;
    let defaults = choose(themes, None).unwrap_or_default();
    let others = themes.iter().enumerate().filter(|(at, _)| !defaults.contains(at));
    let (mut singles, mut several): (Vec<Vec<&Theme>>, Vec<Vec<&Theme>>) = Default::default();
    for (_, theme) in others {
        let fitting = singles
            .iter()
            .chain(&several)
            .filter(|it| it.iter().all(|other| other.axis != theme.axis));
        let longer: Vec<_> =
            fitting.take(MOST + 1 - several.len()).map(|it| [it, &[theme][..]].concat()).collect();
        several.extend(longer);
        singles.push(vec![theme]);
    }
    let name =
        |choice: &Vec<&Theme>| choice.iter().map(|it| &*it.name).collect::<Vec<_>>().join("+");
    (several.iter().take(MOST).map(name).collect(), several.len() > MOST)
}
