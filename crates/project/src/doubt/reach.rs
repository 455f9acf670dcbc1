//! What something that was not read could change.

/// The answers that a doubt could change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reach {
    /// Any answer. This is the reach of a doubt about which nothing more is known.
    Everything,
    /// No answer, as with a sheet of web fonts.
    Nothing,
    /// What these rules could set.
    Rules(Vec<UnreadRule>),
    /// The elements that the diagnostic's packages render or style.
    PackageElements,
    /// What depends on this custom property, since it is read where no sheet shows.
    Readers(String),
    /// The tokens of a source that no page loads as a sheet.
    Tokens,
    /// Which themes there are, and so any claim about all of them.
    Themes,
    /// Which names there are and where they are used, but no value of one that is found.
    Names,
}

/// A rule whose values are not known.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnreadRule {
    /// The elements that it may apply to.
    pub target: Target,
    /// The properties that it may set. A `*` stands for any part of a name.
    pub properties: Vec<String>,
}

/// The elements that an [`UnreadRule`] may apply to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// Any element.
    Any,
    /// The element that a question is about, and none of its ancestors.
    Subject,
    /// Those that have a class with this name. A `*` stands for any part of it.
    Class(String),
    /// The one that has this id.
    Id(String),
    /// Those that have this tag.
    Tag(String),
}

impl Reach {
    /// Some properties, of the elements that `target` selects.
    pub fn properties(target: Target, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let properties = names.into_iter().map(Into::into).collect();
        Self::Rules(vec![UnreadRule { target, properties }])
    }

    /// What either could change.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Rules(mut rules), Self::Rules(more)) => {
                rules.extend(more);
                Self::Rules(rules)
            }
            (Self::Nothing, reach) | (reach, Self::Nothing) => reach,
            (one, other) if one == other => one,
            _ => Self::Everything,
        }
    }

    /// Whether it could give some custom property a value.
    pub fn sets_variables(&self) -> bool {
        let mut patterns = self.rules().iter().flat_map(|rule| &rule.properties);
        *self == Self::Everything || patterns.any(|it| it.starts_with("--") || it == "*")
    }

    /// Its rules, where it is no wider than those.
    pub fn rules(&self) -> &[UnreadRule] {
        if let Self::Rules(rules) = self { rules } else { &[] }
    }

    /// Whether it could give the custom property `name` a value on some element.
    pub fn sets_variable(&self, name: &str) -> bool {
        *self == Self::Everything || self.rules().iter().any(|rule| rule.names(name))
    }
}

impl UnreadRule {
    /// Whether one of its properties is, or may be, written as `name`.
    pub fn names(&self, name: &str) -> bool {
        self.properties.iter().any(|pattern| matches_pattern(pattern, name))
    }
}

/// Whether `name` fits a `pattern` in which all from the first `*` to the last is unknown.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    match (pattern.split_once('*'), pattern.rsplit_once('*')) {
        (Some((start, _)), Some((_, end))) => {
            name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
        }
        _ => pattern == name,
    }
}
