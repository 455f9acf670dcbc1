//! What one pass over the sheets tells, for the questions that are asked of each token or theme.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Rule;

use super::{COLOR_SCHEME, Sheets};

const COLOR_FUNCTIONS: [&str; 9] =
    ["rgb", "rgba", "hsl", "hsla", "hwb", "oklab", "oklch", "lab", "lch"];

#[derive(Debug, Default)]
pub(super) struct Readings {
    /// The first colour function that each variable is passed to.
    color_functions: FxHashMap<String, &'static str>,
    /// The variables that are read other than as the first argument of a function.
    bare: FxHashSet<String>,
    /// For each selector that gives the body tokens, the themes that it needs.
    pub(super) on_body: Vec<Vec<String>>,
}

impl Sheets {
    pub(super) fn readings(&self) -> &Readings {
        self.readings.get_or_init(|| {
            let mut readings = Readings::default();
            for rule in self.cascade.rules() {
                readings.add_uses(rule);
                if !rule.declarations().iter().any(|it| it.is_custom() || it.name() == COLOR_SCHEME)
                {
                    continue;
                }
                for selector in rule.selectors() {
                    let themes = self.cascade.themes_of(selector);
                    if selector.is_on_body()
                        || themes.last().is_some_and(|theme| theme.is_on_body())
                    {
                        let names =
                            themes.iter().map(|theme| &*theme.name).chain(rule.color_scheme());
                        readings.on_body.push(names.map(str::to_owned).collect());
                    }
                }
            }
            readings
        })
    }

    /// The colour function that the sheets pass a variable to, as `hsl` in `hsl(var(--name) / 50%)`.
    pub fn color_function_of(&self, name: &str) -> Option<&'static str> {
        self.widest().readings().color_functions.get(name).copied()
    }

    /// Whether some declaration reads a variable other than as the first argument of a function.
    pub fn reads_bare(&self, name: &str) -> bool {
        self.widest().readings().bare.contains(name)
    }
}

impl Readings {
    fn add_uses(&mut self, rule: &Rule) {
        for value in rule.declarations().iter().map(stylescope_cascade::Declaration::value) {
            for (at, call) in value.match_indices("var(") {
                let Some((name, _)) = value[at + call.len()..].split_once(')') else { continue };
                let Some(before) = value[..at].strip_suffix('(') else {
                    self.bare.insert(name.to_owned());
                    continue;
                };
                let function = before
                    .rsplit(|letter: char| !letter.is_ascii_alphabetic())
                    .next()
                    .unwrap_or_default();
                if let Some(known) =
                    COLOR_FUNCTIONS.into_iter().find(|known| known.eq_ignore_ascii_case(function))
                {
                    self.color_functions.entry(name.to_owned()).or_insert(known);
                }
            }
        }
    }
}
