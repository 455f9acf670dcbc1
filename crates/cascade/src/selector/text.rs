//! Selectors as text.

use std::fmt;

use cssparser::serialize_identifier;

use super::{Combinator, Compound, CountedSiblings, List, Nth, Selector, Simple};

/// Some compounds of a selector, to be displayed.
pub(crate) struct Chain<'a>(pub(crate) &'a [Compound]);

/// Puts text on one line.
pub(super) fn on_one_line(text: &str) -> String {
    let lines: Vec<&str> =
        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ")
}

pub(super) fn of_list(list: &List) -> String {
    list.iter().map(Selector::text).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Chain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, compound) in self.0.iter().enumerate() {
            f.write_str(match compound.combinator {
                _ if index == 0 => "",
                Combinator::Descendant => " ",
                Combinator::Child => " > ",
                Combinator::NextSibling => " + ",
                Combinator::LaterSibling => " ~ ",
            })?;
            let text: String = compound.simples.iter().map(Simple::to_string).collect();
            f.write_str(if text.is_empty() { "*" } else { &text })?;
        }
        Ok(())
    }
}

impl fmt::Display for Simple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag(name) => serialize_identifier(name, f),
            Self::Id(name) => f.write_str("#").and_then(|()| serialize_identifier(name, f)),
            Self::Class(name, _) => f.write_str(".").and_then(|()| serialize_identifier(name, f)),
            Self::Attribute(attribute) => attribute.fmt(f),
            Self::State(name) => write!(f, ":{name}"),
            Self::Root => f.write_str(":root"),
            Self::Scope | Self::ImplicitScope => f.write_str(":scope"),
            Self::Empty => f.write_str(":empty"),
            Self::Nth(nth) => nth.fmt(f),
            Self::Only(edges) if edges[0].among == CountedSiblings::Type => {
                f.write_str(":only-of-type")
            }
            Self::Only(_) => f.write_str(":only-child"),
            Self::Lang(language) => write!(f, ":lang({language})"),
            Self::Dir(direction) => write!(f, ":dir({direction})"),
            Self::Is(list) => write!(f, ":is({})", of_list(list)),
            Self::Where(list) => write!(f, ":where({})", of_list(list)),
            Self::Not(list) => write!(f, ":not({})", of_list(list)),
            Self::Has(list) => write!(f, ":has({})", of_list(list)),
            Self::Host(_) => f.write_str(":host"),
            Self::Anchor | Self::Mark(_) | Self::Slotted(_) => Ok(()),
        }
    }
}

impl fmt::Display for Nth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.among == CountedSiblings::Type { "of-type" } else { "child" };
        let filter = match &self.among {
            CountedSiblings::Matching(list) => format!(" of {}", of_list(list)),
            CountedSiblings::Children | CountedSiblings::Type => String::new(),
        };
        let last = if self.from_end { "last-" } else { "" };
        match (self.step, self.offset) {
            (0, 1) if filter.is_empty() => {
                write!(f, ":{}-{kind}", if self.from_end { "last" } else { "first" })
            }
            (0, offset) => write!(f, ":nth-{last}{kind}({offset}{filter})"),
            (step, 0) => write!(f, ":nth-{last}{kind}({step}n{filter})"),
            (step, offset) => write!(f, ":nth-{last}{kind}({step}n{offset:+}{filter})"),
        }
    }
}
