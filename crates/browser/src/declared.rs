//! The declarations that match one element, in the order of the cascade.
//!
//! Chromium lists matching rules from the weakest to the strongest, but leaves `!important` to its reader.

use std::cmp::Reverse;

use stylescope_cascade::property::{Flow, Property};
use stylescope_cascade::{Reason, Specificity};

use crate::protocol::{self, Fragment, Position, Rule, RuleMatch, Style, Styles};

/// What answers call a `style` attribute.
const INLINE: &str = "element.style";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The browser's own sheet, or a presentational attribute.
    #[default]
    Browser,
    Rule,
    Inline,
}

/// What the declarations of one rule or attribute share.
#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub(crate) origin: Origin,
    pub(crate) selector: String,
    pub(crate) specificity: Specificity,
    pub(crate) layer: Option<String>,
    pub(crate) conditions: Vec<String>,
    pub(crate) sheet: Option<String>,
    /// The ranks of its shadow tree and of its layer, for declarations that are not `!important`.
    tier: (usize, usize),
}

#[derive(Debug, Clone)]
pub(crate) struct ServedDeclaration {
    pub(crate) name: String,
    /// Nothing for a custom property.
    pub(crate) property: Option<Property>,
    pub(crate) value: String,
    pub(crate) is_important: bool,
    pub(crate) position: Option<Position>,
    pub(crate) block: Block,
}

impl ServedDeclaration {
    /// The physical longhands, or the custom property, that it sets.
    pub(crate) fn targets(&self, flow: Flow) -> Vec<&str> {
        match self.property {
            Some(property) => {
                property.longhands().iter().map(|it| it.physical(flow).name()).collect()
            }
            None => vec![&self.name],
        }
    }

    /// Why it loses to `winner`.
    pub(crate) fn reason(&self, winner: &Self) -> Reason {
        let scopes = |it: &Self| -> Vec<String> {
            it.block.conditions.iter().filter(|it| it.starts_with("@scope")).cloned().collect()
        };
        if winner.is_important != self.is_important {
            Reason::NotImportant
        } else if winner.block.origin == Origin::Inline && self.block.origin != Origin::Inline {
            Reason::InlineStyle
        } else if winner.block.tier != self.block.tier {
            Reason::LowerLayer
        } else if winner.block.specificity != self.block.specificity {
            Reason::LowerSpecificity
        } else if scopes(winner) != scopes(self) {
            Reason::FartherScope
        } else {
            Reason::EarlierInSourceOrder
        }
    }
}

/// Every valid declaration of `styles`, the strongest first.
pub(crate) fn ranked(styles: &Styles) -> Vec<ServedDeclaration> {
    let is_browsers = |it: &&RuleMatch| it.rule.origin == "user-agent";
    let rules = styles.rules.iter().filter(|it| it.rule.starting_styles.is_empty());
    let (browsers, authors): (Vec<_>, Vec<_>) = rules.partition(is_browsers);

    let mut all = Vec::new();
    for style in browsers.iter().map(|it| &it.rule.style).chain([&styles.attributes_style]) {
        all.extend(declarations(style, &Block::default()));
    }
    // The rules of one tree are together in the list, and so are those of one of its layers.
    let mut tier = (0, 0);
    for (index, matched) in authors.iter().enumerate() {
        let (rule, before) = (&matched.rule, &authors[index.saturating_sub(1)].rule);
        if rule.origin_tree_scope_node_id != before.origin_tree_scope_node_id {
            tier = (tier.0 + 1, 0);
        } else if layer_identity(rule) != layer_identity(before) {
            tier.1 += 1;
        }
        all.extend(declarations(&rule.style, &Block { tier, ..block(matched) }));
    }
    // A `:host` rule is from a tree inside the element's own, whose `style` attribute it is.
    let is_inner = authors.last().is_some_and(|it| block(it).selector.starts_with(":host"));
    let inline = Block {
        origin: Origin::Inline,
        selector: INLINE.to_owned(),
        specificity: Specificity::INLINE,
        tier: (tier.0 + usize::from(is_inner), 0),
        ..Block::default()
    };
    all.extend(declarations(&styles.inline_style, &inline));

    all.reverse();
    all.sort_by_key(|it| {
        let Block { origin, tier: (tree, layer), .. } = it.block;
        // Among `!important` declarations, origins, trees and layers count the other way round.
        let reversed =
            (origin == Origin::Browser, Reverse(tree), origin == Origin::Inline, Reverse(layer));
        Reverse(it.is_important.then_some(reversed))
    });
    all
}

/// A layer's names, and the places of those that have none.
fn layer_identity(rule: &Rule) -> Vec<impl PartialEq> {
    let parts = rule.layers.iter().flat_map(|layer| {
        let place = layer.text.is_empty().then_some((&layer.style_sheet_id, layer.range));
        layer.text.split('.').map(move |name| (name, place))
    });
    parts.collect()
}

fn block(RuleMatch { rule, matching_selectors }: &RuleMatch) -> Block {
    let specificity = |it: &Fragment| {
        let protocol::Specificity { a, b, c } = it.specificity;
        Specificity::new(a, b, c)
    };
    let matching =
        matching_selectors.iter().filter_map(|&index| rule.selector_list.selectors.get(index));
    let selector = matching.max_by_key(|it| specificity(it));
    let names: Vec<_> = rule
        .layers
        .iter()
        .map(|it| if it.text.is_empty() { "<anonymous>" } else { &it.text })
        .collect();
    let at_rules = [
        ("media", &rule.media),
        ("supports", &rule.supports),
        ("container", &rule.container_queries),
        ("scope", &rule.scopes),
    ];
    let conditions = at_rules.into_iter().flat_map(|(name, preludes)| {
        preludes.iter().rev().map(move |it| format!("@{name} {}", it.text))
    });
    Block {
        origin: Origin::Rule,
        selector: flattened(selector.map_or("&", |it| &it.text), &rule.nesting_selectors),
        specificity: selector.map(specificity).unwrap_or_default(),
        layer: (!names.is_empty()).then(|| names.join(".")),
        conditions: conditions.collect(),
        sheet: rule.style_sheet_id.clone(),
        tier: (0, 0),
    }
}

/// A nested selector with its parents in the place of `&`, unless that makes it unreadably long.
fn flattened(selector: &str, parents: &[String]) -> String {
    parents.iter().fold(selector.to_owned(), |inner, parent| {
        let parent = if parent.contains(',') { format!(":is({parent})") } else { parent.clone() };
        let mut flat = String::new();
        let (mut is_escaped, mut in_brackets) = (false, false);
        for c in inner.chars() {
            match c {
                '&' if !is_escaped && !in_brackets && flat.len() < 1000 => flat.push_str(&parent),
                _ => flat.push(c),
            }
            if !is_escaped && matches!(c, '[' | ']') {
                in_brackets = c == '[';
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        flat
    })
}

fn declarations<'a>(
    style: &'a Style,
    block: &'a Block,
) -> impl Iterator<Item = ServedDeclaration> + 'a {
    let has_text = style.css_properties.iter().any(|it| it.range.is_some());
    // Without source text, a shorthand with `var()` has longhands with no value.
    let pending =
        style.shorthand_entries.iter().filter(move |it| !has_text && it.value.contains("var("));
    let is_own = move |it: &&protocol::Property| {
        if has_text {
            it.range.is_some()
        } else {
            !it.value.is_empty() || it.name.starts_with("--")
        }
    };
    let all = pending.chain(style.css_properties.iter().filter(is_own));
    all.filter(|it| !it.disabled && it.parsed_ok != Some(false)).filter_map(|it| {
        let is_custom = it.name.starts_with("--");
        let value = it
            .value
            .rsplit_once('!')
            .filter(|_| it.important)
            .map_or(&*it.value, |(value, _)| value);
        Some(ServedDeclaration {
            name: if is_custom { it.name.clone() } else { it.name.to_ascii_lowercase() },
            property: if is_custom { None } else { Some(Property::from_name(&it.name)?) },
            value: value.trim().to_owned(),
            is_important: it.important,
            position: it.range,
            block: block.clone(),
        })
    })
}
