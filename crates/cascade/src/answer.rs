//! How answers report declarations.

use std::fmt;
use std::ops::Not;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use stylescope_project::{Diagnostic, Location};

use crate::selector::Specificity;

/// The answer of [`Cascade::resolve`](crate::Cascade::resolve).
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resolution {
    /// The answer in a sentence.
    pub summary: String,
    /// What to edit, and what to beware of.
    pub agent_note: String,
    /// The element, where a file and a line name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<ElementAt>,
    /// Each property that something sets.
    pub properties: IndexMap<String, Outcome>,
    /// The value that each property comes to, as Chromium's `computedStyleMap()` has it. One that needs what is unknown is left out.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub computed: IndexMap<String, String>,
    /// What else could change a computed value whose own winner is settled.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub computed_if: IndexMap<String, String>,
    /// Tags, ids, classes and attributes that would bring in more rules if the element had them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<String>,
    /// How many more of those there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_related: Option<usize>,
    /// The custom properties that the answer depends on.
    #[serde(skip)]
    pub variables: Vec<String>,
    /// What was left out of the sheets, or could not be resolved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The element that a tag in a template stands for.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ElementAt {
    /// Its tag, where that is known and always the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The classes that it always has.
    pub classes: Vec<String>,
    /// Those that it has at some places, or with some props or state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maybe_classes: Vec<String>,
    /// The template.
    pub file: String,
    /// The line on which the tag opens.
    pub line: u32,
}

/// How the declarations of one property stand on an element.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The declaration that applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Entry>,
    /// The declarations that apply and lose, strongest first.
    pub overridden: Vec<Entry>,
    /// The declarations that would win in another place, state or environment, strongest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditional: Vec<Entry>,
    /// For a shorthand that was asked for and that no one declaration wins: its longhands.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub longhands: IndexMap<String, Outcome>,
    /// How sure the winner is.
    pub confidence: Confidence,
    /// What was not read, or is a guess, and could change this. The confidence is then `possible`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

/// A declaration in an answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Entry {
    /// As written.
    pub value: String,
    /// The property's own value after `var()` substitution and shorthand expansion, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_value: Option<String>,
    /// What `inherit` brings, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited_value: Option<String>,
    /// Each variable that a winner's value rests on, with its own value and place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variable_chain: Vec<String>,
    /// The member of the selector list that matches.
    pub selector: String,
    /// That member's specificity.
    pub specificity: Specificity,
    /// The declaration's own line.
    pub source: Location,
    /// For a utility or a `style` attribute, the line of the template to edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written_at: Option<Location>,
    /// For a winner that does nothing, the cause and the cure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inactive: Option<String>,
    /// Whether it is `!important`.
    #[serde(skip_serializing_if = "Not::not")]
    pub important: bool,
    /// The dotted name of its layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<String>,
    /// The shorthand that it is written as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shorthand: Option<String>,
    /// The other longhand or alias that it is written as: `margin-inline-start` for `margin-left`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The at-rules around it, outermost first, unless `when` names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// The ancestor that it applies to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited_from: Option<String>,
    /// Whether it wins only by an order of sheets that is a guess.
    #[serde(skip_serializing_if = "Not::not")]
    pub order_guessed: bool,
    /// Why it loses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What it needs in order to win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

/// How sure an answer is. The surer is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Confidence {
    /// It needs something that the query does not say, or something unread could change it.
    Possible,
    /// The rule matches the query's minimal element.
    Likely,
    /// The rule has the queried selector itself, or was matched against markup.
    Certain,
    /// A browser reported it.
    Exact,
}

/// The step of the cascade at which a declaration loses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The winner is `!important`.
    NotImportant,
    /// The winner is in a `style` attribute.
    InlineStyle,
    /// The winner's layer is the stronger.
    LowerLayer,
    /// The winner's selector is more specific.
    LowerSpecificity,
    /// The root of the winner's `@scope` is nearer.
    FartherScope,
    /// The winner comes later.
    EarlierInSourceOrder,
    /// A script removes its class from the element.
    MergedAway,
    /// It is on the weaker side of a shadow boundary.
    WeakerContext,
}

impl Outcome {
    /// An outcome with no declarations yet.
    pub fn new(confidence: Confidence) -> Self {
        Self {
            winner: None,
            overridden: Vec::new(),
            conditional: Vec::new(),
            longhands: IndexMap::new(),
            confidence,
            doubt: None,
        }
    }
}

impl Entry {
    /// An entry with no optional field.
    pub fn new(
        value: impl Into<String>,
        selector: impl Into<String>,
        specificity: Specificity,
        source: Location,
    ) -> Self {
        Self {
            value: value.into(),
            resolved_value: None,
            inherited_value: None,
            variable_chain: Vec::new(),
            selector: selector.into(),
            specificity,
            source,
            written_at: None,
            inactive: None,
            important: false,
            layer: None,
            shorthand: None,
            property: None,
            conditions: Vec::new(),
            inherited_from: None,
            order_guessed: false,
            reason: None,
            when: None,
        }
    }

    /// The resolved value, or else the value.
    pub fn final_value(&self) -> &str {
        self.resolved_value.as_deref().unwrap_or(&self.value)
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
            Self::Exact => "exact",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotImportant => "not important",
            Self::InlineStyle => "inline style",
            Self::LowerLayer => "lower layer",
            Self::LowerSpecificity => "lower specificity",
            Self::FartherScope => "farther scope",
            Self::EarlierInSourceOrder => "earlier in source order",
            Self::MergedAway => "merged away",
            Self::WeakerContext => "weaker side of a shadow boundary",
        })
    }
}

impl Serialize for Confidence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
