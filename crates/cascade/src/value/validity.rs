//! Whether Chromium keeps a declaration.

use cssparser::Token;
use rustc_hash::FxHashMap;

use super::component::{self, Component};
use super::template::{self, Template};
use super::{WideKeyword, grammar, matcher};
use crate::property::Property;

/// Whether Chromium keeps `property: value`.
///
/// A value with a well-formed `var()` or another substitution is kept, whatever it will turn out to be.
pub fn is_valid(property: Property, value: &str) -> bool {
    if WideKeyword::parse(value).is_some() {
        return true;
    }
    let Some(items) = component::parse(value) else { return false };
    if template::has_substitution(value) {
        // Next to anything else, a `{}` block makes a nested rule.
        let has_block = items.iter().any(|item| item.token == Token::CurlyBracketBlock);
        return !has_block || items.len() == 1;
    }
    is_specified_value(property, &items)
}

/// Whether Chromium keeps a custom property with this value.
pub fn is_valid_custom(value: &str) -> bool {
    Template::parse(value).is_some()
}

/// Whether `items` are a value of `property` as they stand.
pub(super) fn is_specified_value(property: Property, items: &[Component<'_>]) -> bool {
    let is_number = |item: &Component<'_>| matches!(item.token, Token::Number { .. });
    !items.is_empty()
        && matcher::matches(grammar::of_property(property), items)
        && match (property.name(), items) {
            ("grid" | "grid-template" | "grid-template-areas", _) => {
                are_areas(items.iter().filter_map(Component::string))
            }
            // A zero is the basis only after both factors.
            ("flex", [first, _, last]) if is_number(first) && is_number(last) => {
                matches!(last.token, Token::Number { value: 0.0, .. })
            }
            _ => true,
        }
}

/// Whether rows of [grid areas](https://drafts.csswg.org/css-grid/#grid-template-areas-property) are of one
/// length, and each name in them fills a rectangle.
fn are_areas<'a>(rows: impl Iterator<Item = &'a str>) -> bool {
    let Some(grid) = rows.map(cells).collect::<Option<Vec<_>>>() else { return false };
    // For each name: its first and last row, its first and last column, and its number of cells.
    let mut areas: FxHashMap<&str, ([usize; 4], usize)> = FxHashMap::default();
    for (y, row) in grid.iter().enumerate() {
        for (x, name) in row.iter().enumerate().filter(|(_, name)| !name.starts_with('.')) {
            let ([_, bottom, left, right], count) = areas.entry(name).or_insert(([y, y, x, x], 0));
            (*bottom, *left, *right) = (y, x.min(*left), x.max(*right));
            *count += 1;
        }
    }
    grid.iter().all(|row| !row.is_empty() && row.len() == grid[0].len())
        && areas.values().all(|&([top, bottom, left, right], count)| {
            (bottom - top + 1) * (right - left + 1) == count
        })
}

/// The names and the runs of dots in a row.
fn cells(row: &str) -> Option<Vec<&str>> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii();
    let mut cells = Vec::new();
    for mut word in row.split_ascii_whitespace() {
        while !word.is_empty() {
            let is_dots = word.starts_with('.');
            let end = word.find(|c| if is_dots { c != '.' } else { !is_name(c) });
            let cell;
            (cell, word) = word.split_at(end.unwrap_or(word.len()));
            cells.push(Some(cell).filter(|cell| !cell.is_empty())?);
        }
    }
    Some(cells)
}
