//! The answer to a question about an edit.

use std::ops::Not;

use serde::Serialize;
use stylescope_project::{Diagnostic, Location};

use crate::answer::Confidence;

/// The answer of [`Cascade::impact`](crate::Cascade::impact).
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Preview {
    /// The answer in a sentence.
    pub summary: String,
    /// What to edit, and what to beware of.
    pub agent_note: String,
    /// The edit.
    pub change: Change,
    /// The impacts, counted.
    pub blast_radius: BlastRadius,
    /// How far the edit reaches.
    pub risk_level: RiskLevel,
    /// Whether it can change only the elements of the edited rule, and nothing unread could make that untrue.
    pub safe_to_change: bool,
    /// Whether only a doubt keeps it from being safe.
    #[serde(skip_serializing_if = "Not::not")]
    pub incomplete: bool,
    /// The sure changes first.
    pub impacts: Vec<Impact>,
    /// The custom properties that carry the edit.
    #[serde(skip)]
    pub variables: Vec<String>,
    /// What was left out of the sheets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// An edit to one declaration.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// The selector of its rule.
    pub selector: String,
    /// Its property.
    pub property: String,
    /// Nothing, if the rule does not declare the property yet.
    pub current_value: Option<String>,
    /// Nothing, for any other value.
    pub new_value: Option<String>,
    /// Whether it is `!important`.
    #[serde(skip_serializing_if = "Not::not")]
    pub important: bool,
    /// The declaration, or the rule that it is added to.
    pub source: Location,
}

/// What an edit does to the minimal element of one selector.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Impact {
    /// How the edit reaches it.
    #[serde(rename = "type")]
    pub kind: ImpactKind,
    /// The selector.
    pub affected_selector: String,
    /// `possible` where the change needs a place, a state or an environment.
    pub confidence: Confidence,
    /// The first longhand or custom property that is affected.
    pub property: String,
    /// Its value now, where it changes or is shielded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// Its value after the edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// What the change needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

impl Impact {
    /// Whether the element changes as it stands.
    pub(super) fn is_certain(&self) -> bool {
        self.kind != ImpactKind::Shielded && self.confidence != Confidence::Possible
    }

    /// Sure changes come first, and shields last.
    pub(super) fn rank(&self) -> (bool, bool, ImpactKind) {
        (self.kind == ImpactKind::Shielded, self.confidence == Confidence::Possible, self.kind)
    }
}

/// How an edit reaches an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ImpactKind {
    /// The edited declaration wins on it.
    ValueChange,
    /// A declaration of its own uses the edited variable.
    VariableDownstream,
    /// It inherits the change.
    InheritanceDownstream,
    /// The edited declaration would win on it in some place or state.
    CascadeRisk,
    /// Another declaration keeps the edit from it.
    Shielded,
}

/// The impacts of an edit, counted by their kind.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BlastRadius {
    /// The `value-change` entries.
    pub value_changes: usize,
    /// The `variable-downstream` entries.
    pub variable_downstream: usize,
    /// The `inheritance-downstream` entries.
    pub inheritance_downstream: usize,
    /// The `cascade-risk` entries.
    pub cascade_risks: usize,
    /// The `shielded` entries.
    pub shielded: usize,
}

/// How far an edit reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RiskLevel {
    /// No selector but the edited one can change.
    Low,
    /// Up to ten others can.
    Medium,
    /// More can.
    High,
}
