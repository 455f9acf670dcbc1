//! Matching the pseudo-classes that test a state, by
//! <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>.

use super::{Matcher, Verdict};
use crate::selector::Simple;

const DISABLEABLE: &[&str] =
    &["button", "fieldset", "input", "optgroup", "option", "select", "textarea"];
const FIELDS: &[&str] = &["input", "select", "textarea"];
const VALIDATED: &[&str] = &["button", "fieldset", "form", "input", "select", "textarea"];

/// The states that exclude each other.
const OPPOSITES: [[&str; 2]; 6] = [
    ["disabled", "enabled"],
    ["in-range", "out-of-range"],
    ["invalid", "valid"],
    ["link", "visited"],
    ["optional", "required"],
    ["read-only", "read-write"],
];

/// Whether markup leaves a state to the user, so that a query may assume it.
pub(crate) fn follows_the_user(state: &str) -> bool {
    !matches!(
        state,
        "any-link"
            | "checked"
            | "default"
            | "disabled"
            | "enabled"
            | "link"
            | "open"
            | "optional"
            | "read-only"
            | "read-write"
            | "required"
    )
}

/// The attribute that gives an element a state.
fn attribute_behind(state: &str) -> &str {
    match state {
        "any-link" | "link" | "visited" => "href",
        "enabled" => "disabled",
        "optional" => "required",
        "read-only" | "read-write" => "readonly",
        "placeholder-shown" => "value",
        other => other,
    }
}

impl Matcher<'_> {
    /// A state, as far as the element's attributes and the question settle it.
    pub(super) fn settled_state(&self, node: usize, name: &str) -> Verdict {
        let (verdict, element) = (self.state(node, name), &self.tree.nodes[node].element);
        let is_unsettled =
            element.unsettled_attributes.iter().any(|it| it == attribute_behind(name))
                || (self.tree.is_of_application()
                    && self.tree.is_open(node)
                    && !follows_the_user(name));
        match verdict {
            _ if is_unsettled => Verdict::currently(verdict.holds()),
            Verdict::If | Verdict::Unless
                if self.tree.is_still
                    && (node == self.tree.subject
                        || self.tree.is_whole
                        || follows_the_user(name)) =>
            {
                verdict.holds().into()
            }
            _ => verdict,
        }
    }

    fn state(&self, node: usize, name: &str) -> Verdict {
        let element = &self.tree.nodes[node].element;
        let has = |attribute| element.attribute(attribute).is_some();
        // The state of an element with no tag is open: it may yet be a control.
        let only = |tags: &[&str], verdict| match element.tag {
            None => Verdict::If,
            Some(_) if element.is(tags) => verdict,
            Some(_) => Verdict::Never,
        };
        let opposites = OPPOSITES.iter().filter(|pair| pair.contains(&name)).flatten();
        if opposites.into_iter().any(|other| self.claims_state(node, other)) {
            return Verdict::Never;
        }
        match name {
            "any-link" if self.claims_state(node, "link") || self.claims_state(node, "visited") => {
                Verdict::Always
            }
            "any-link" | "link" if element.tag.is_some() || has("href") => {
                only(&["a", "area"], self.feature(node, has("href")))
            }
            "visited" => only(&["a", "area"], Verdict::If),
            "disabled" => only(DISABLEABLE, self.disabled(node)),
            "enabled" => only(DISABLEABLE, !self.disabled(node)),
            "checked" => only(&["input", "option"], self.checked(node)),
            "required" => only(FIELDS, self.required(node)),
            "optional" => only(&["button", "input", "select", "textarea"], !self.required(node)),
            "open" if element.is(&["details", "dialog"]) => Verdict::currently(has("open")),
            "open" => only(&["input", "select"], Verdict::If),
            "read-write" => self.editable(node),
            "read-only" => !self.editable(node),
            "placeholder-shown" => only(&["input", "textarea"], self.placeholder_shown(node)),
            "valid" | "invalid" => only(VALIDATED, self.validity(node, name == "valid")),
            "in-range" | "out-of-range" => only(&["input"], self.range(node, name == "in-range")),
            "indeterminate"
                if element.tag.is_none()
                    && element.attribute("type") == Some("radio")
                    && !has("checked") =>
            {
                Verdict::Unknown
            }
            "indeterminate" => only(&["input", "progress"], self.indeterminate(node)),
            "autofill" | "user-valid" | "user-invalid" => only(FIELDS, Verdict::If),
            "default" => only(&["button", "input", "option"], self.default(node)),
            "defined" if element.tag.as_ref().is_some_and(|tag| !tag.contains('-')) => {
                Verdict::Always
            }
            "defined" => Verdict::Unknown,
            _ => Verdict::If,
        }
    }

    fn claims_state(&self, node: usize, name: &str) -> bool {
        self.tree.nodes[node]
            .claims
            .iter()
            .any(|claim| matches!(claim, Simple::State(state) if **state == *name))
    }

    pub(super) fn language(&self, node: usize, range: &str) -> Verdict {
        let language =
            self.inherited_attribute(node, "lang").unwrap_or_default().to_ascii_lowercase();
        self.surrounding(
            node,
            "lang",
            language
                .strip_prefix(range)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
        )
    }

    pub(super) fn direction(&self, node: usize, wanted: &str) -> Verdict {
        let is_rtl = self
            .inherited_attribute(node, "dir")
            .is_some_and(|direction| direction.eq_ignore_ascii_case("rtl"));
        self.surrounding(node, "dir", wanted == if is_rtl { "rtl" } else { "ltr" })
    }

    /// What rests on an attribute that any nearer ancestor may set.
    fn surrounding(&self, node: usize, attribute: &str, holds: bool) -> Verdict {
        let is_settled =
            self.tree.is_whole || self.tree.nodes[node].element.attribute(attribute).is_some();
        if is_settled { holds.into() } else { Verdict::currently(holds) }
    }

    fn inherited_attribute(&self, node: usize, name: &str) -> Option<&str> {
        self.tree.lineage(node).find_map(|node| self.tree.nodes[node].element.attribute(name))
    }
}
