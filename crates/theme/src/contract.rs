//! A token contract: the custom properties that a library's themes must or may set.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use stylescope_project::{Code, Diagnostic, Location};

use crate::json::Json;
use crate::{Problem, Theme, TokenSet};

/// The tokens that a library's themes must or may set.
///
/// ```
/// use stylescope_theme::Contract;
///
/// let contract = Contract::parse("contract.json", r#"{"required": ["--ink"], "optional": ["--halo"]}"#)?;
/// assert_eq!(contract.is_required("--ink"), Some(true));
/// assert_eq!(contract.is_required("--other"), None);
/// # Ok::<(), stylescope_theme::Diagnostic>(())
/// ```
#[derive(Debug, Clone)]
pub struct Contract {
    /// Whether each token is required, and the line that lists it.
    tokens: IndexMap<String, (bool, u32)>,
    file: Arc<str>,
}

impl Contract {
    /// Reads `{"required": [names], "optional": [names]}`, the content of `file`.
    pub fn parse(file: &str, text: &str) -> Result<Self, Diagnostic> {
        let root = Json::parse(text, file)?;
        let invalid = |line| {
            let message = format!(
                "`{file}` is no token contract: it needs `required` or `optional`, each a list of names."
            );
            Diagnostic::of(Code::InvalidValue, message).in_file(file).at_line(line)
        };
        let lists = root.members().iter().filter(|it| matches!(&*it.key, "required" | "optional"));
        lists.clone().next().ok_or_else(|| invalid(1))?;
        let mut tokens = IndexMap::new();
        for list in lists {
            let Json::List(names) = &list.value else { return Err(invalid(list.line)) };
            for name in names.iter() {
                let name = name.as_text().ok_or_else(|| invalid(list.line))?;
                let entry = tokens.entry(name.to_owned()).or_insert((false, list.line));
                entry.0 |= &*list.key == "required";
            }
        }
        Ok(Self { tokens, file: file.into() })
    }

    /// Whether a token is required; nothing if the contract does not have it.
    pub fn is_required(&self, name: &str) -> Option<bool> {
        Some(self.tokens.get(name)?.0)
    }

    /// Each token, with the place of its list.
    pub fn tokens(&self) -> impl Iterator<Item = (&str, Location)> {
        self.tokens
            .iter()
            .map(|(name, (_, line))| (&**name, Location::new(self.file.clone(), *line)))
    }

    /// A `missing_required` problem for each required token that the default values or a theme lack.
    ///
    /// A theme that sets none of the contract's tokens is another library's, and default values
    /// that set none leave them to the themes. Neither is held to it.
    pub fn check(&self, set: &TokenSet) -> Vec<Problem> {
        let is_listed = |name: &str| self.tokens.contains_key(name);
        let sets_any = |theme: &&Theme| {
            set.own_values(&theme.name).is_some_and(|own| own.keys().any(|name| is_listed(name)))
        };
        let themes: Vec<&Theme> = set.themes().iter().filter(sets_any).collect();
        let default = set.tokens();
        let checks_default =
            themes.is_empty() || default.iter().any(|token| is_listed(&token.name));

        let standalone: Vec<_> =
            themes.iter().map(|it| set.sheets()?.standalone_names(&it.name)).collect();

        let mut problems = Vec::new();
        for (name, source) in self.tokens().filter(|(name, _)| self.tokens[*name].0) {
            let lacks = |(theme, names): &(&&Theme, &Option<FxHashSet<&str>>)| match names {
                Some(names) => !names.contains(name),
                None => set.tokens_in(&theme.name).is_ok_and(|all| all.get(name).is_none()),
            };
            let problem = |subject: &str, source: &Location| {
                let message = format!("{subject} `{name}`, which `{}` requires.", self.file);
                Problem::of(Code::MissingRequired, message).of_token(name, source)
            };
            if checks_default && default.get(name).is_none() {
                problems.push(problem("The root does not set", &source));
                continue;
            }
            problems.extend(themes.iter().zip(&standalone).filter(lacks).map(|(theme, _)| {
                Problem {
                    theme: Some(theme.name.clone()),
                    ..problem(&format!("The theme `{}` does not set", theme.name), &theme.source)
                }
            }));
        }
        problems
    }
}
