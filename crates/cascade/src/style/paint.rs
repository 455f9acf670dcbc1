//! What a measure of contrast needs to know of an element, beside its values.

use std::rc::Rc;

use cssparser::{Parser, ParserInput, Token};
use indexmap::IndexMap;
use stylescope_project::Diagnostic;

use super::Style;
use crate::cascade::Name;
use crate::condition::{self, Environment, MediaQueryList, Truth};
use crate::element::Element;
use crate::selector::Simple;
use crate::sheet::media_of;

/// The font size that `em` has in a media query.
const PIXELS_IN_EM: f64 = 16.0;

#[doc(hidden)]
impl Style<'_> {
    /// What is known of the element, or of the one that it is a pseudo-element of.
    pub fn element(&self) -> &Element {
        let page = &self.evaluation.page;
        &page.tree.nodes[page.node(self.element)].element
    }

    /// Why there may be unknown elements between it and its parent.
    pub fn unknown_wrappers(&self) -> Option<&Diagnostic> {
        self.evaluation.page.tree.nodes.get(self.element)?.notes.as_ref()?.unknown_wrappers.as_ref()
    }

    /// The style of its `::before` or its `::after`.
    pub fn pseudo_element(&self, name: &str) -> Option<Self> {
        let page = &self.evaluation.page;
        let last = page.tree.nodes.len();
        if self.element == last {
            return None;
        }
        let evaluation = self.evaluation.of_pseudo_element(self.element, name);
        Some(Self { evaluation: Rc::new(evaluation), element: last })
    }

    /// Whether it, or an ancestor, is a control that cannot be used.
    pub fn is_disabled(&self) -> bool {
        let says_so =
            |simple: &Simple| matches!(simple, Simple::State(name) if &**name == "disabled");
        let page = &self.evaluation.page;
        page.tree.lineage(page.node(self.element)).map(|node| &page.tree.nodes[node]).any(|node| {
            let element = &node.element;
            let is_marked = |name| element.attribute(name).is_some_and(|value| value != "false");
            let is_named = |class: &str| {
                class.rsplit(['-', '_']).next() == Some("disabled")
                    && !class.contains("not-")
                    && !class.contains(':')
            };
            node.claims.iter().any(says_so)
                || ["disabled", "aria-disabled", "data-disabled"].into_iter().any(is_marked)
                || element.classes.iter().any(|class| is_named(&class.name))
        })
    }

    /// The media queries on the viewport's width that could change some `longhands`, here, on an
    /// ancestor or in a variable behind them. Each has a width at which it holds.
    pub fn other_widths(&self, longhands: &[&str]) -> Vec<(String, f64)> {
        let (evaluation, page) = (&self.evaluation, &self.evaluation.page);
        let mut names: Vec<Name> = longhands.iter().filter_map(|name| Name::parse(name)).collect();
        let mut widths = IndexMap::new();
        let mut at = 0;
        while let Some(name) = names.get(at).cloned() {
            at += 1;
            for candidate in
                page.lineage(self.element).flat_map(|element| evaluation.ranked(element, &name))
            {
                let Some(hit) = candidate.hit.filter(|hit| hit.fit.verdict.holds()) else {
                    continue;
                };
                for variable in crate::value::references(page.declaration(&candidate).value()) {
                    let variable = Name::Custom(variable.into());
                    if !names.contains(&variable) {
                        names.push(variable);
                    }
                }
                let groups = page.cascade.groups(hit.posting.sheet, hit.posting.rule);
                let texts =
                    groups.clone().map(|group| &*group.text).filter(|text| text.contains("width"));
                let text = texts.collect::<Vec<_>>().join(" ");
                if hit.verdict.holds() || text.is_empty() || widths.contains_key(&text) {
                    continue;
                }
                let width = width_where(&text, &media_of(groups.clone()), &page.environment);
                widths.insert(text, width);
            }
        }
        widths.into_iter().filter_map(|(text, width)| Some((text, width?))).collect()
    }
}

/// A width at which some `media` queries hold, near one of the lengths in their `text`.
pub(crate) fn width_where(
    text: &str,
    media: &[&MediaQueryList],
    environment: &Environment,
) -> Option<f64> {
    let holds = |width: &f64| {
        condition::evaluate_all(media, &Environment { width: Some(*width), ..environment.clone() })
            == Truth::True
    };
    let mut bounds = Vec::new();
    lengths_in(&mut Parser::new(&mut ParserInput::new(text)), &mut bounds);
    bounds.into_iter().flat_map(|it| [it, it + 1.0, it - 1.0]).filter(|it| *it >= 0.0).find(holds)
}

/// Adds each length in a media query, in pixels.
fn lengths_in(parser: &mut Parser<'_, '_>, lengths: &mut Vec<f64>) {
    while let Ok(token) = parser.next() {
        match token {
            Token::Dimension { value, unit, .. } => {
                lengths.push(
                    f64::from(*value) * if unit.ends_with("em") { PIXELS_IN_EM } else { 1.0 },
                );
            }
            Token::ParenthesisBlock | Token::Function(_) => {
                _ = parser.parse_nested_block(|inner| {
                    lengths_in(inner, lengths);
                    Ok::<_, cssparser::ParseError<'_, ()>>(())
                });
            }
            _ => {}
        }
    }
}
