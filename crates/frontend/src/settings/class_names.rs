//! The names by which a script reaches the classes of a CSS Module.

/// A build's `localsConvention`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum ClassNames {
    /// Any of the others may hold.
    #[default]
    Unknown,
    AsWritten,
    /// `card-title` is `cardTitle` too.
    Dashes,
    /// `card-title` and `card__title` are `cardTitle` too.
    CamelCase,
}

impl ClassNames {
    pub(super) fn under(convention: Option<&str>) -> Self {
        match convention {
            Some(name) if name.starts_with("camel") => Self::CamelCase,
            Some(name) if name.starts_with("dashes") => Self::Dashes,
            Some("asIs" | "as-is") => Self::AsWritten,
            _ => Self::Unknown,
        }
    }

    /// Whether `styles[key]` is the module's `class`.
    pub(crate) fn reaches(self, key: &str, class: &str) -> bool {
        let by_dashes = || joined(class.split('-')) == key;
        let by_words = || joined(class.split(['-', '_']).filter(|word| !word.is_empty())) == key;
        key == class
            || match self {
                Self::AsWritten => false,
                Self::Dashes => by_dashes(),
                Self::CamelCase => by_words(),
                Self::Unknown => by_dashes() || by_words(),
            }
    }
}

/// `user-card` as `userCard`.
pub(crate) fn camel_case(name: &str) -> String {
    joined(name.split('-'))
}

fn joined<'a>(mut words: impl Iterator<Item = &'a str>) -> String {
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut joined, word| {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|initial| initial.to_ascii_uppercase()));
        joined + letters.as_str()
    })
}
