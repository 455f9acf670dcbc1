//! Joining a selector to what it starts from: a parent rule, a scope, or the anchor of `:has()`.

use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput, Token};

use super::{Combinator, Compound, Grammar, List, Relation, Selector, Simple, Specificity, text};

/// The longest parent, in bytes, that is copied into a nested selector. A longer one stays `&`, and
/// is shared, so that nesting cannot multiply a sheet's size.
const LONGEST_PARENT: usize = 1000;

impl Grammar<'_> {
    /// Makes a selector absolute. Nothing, if it starts with a combinator where none is allowed.
    pub(super) fn relate(self, mut selector: Selector) -> Option<Selector> {
        let is_relative = selector.compounds[0].combinator != Combinator::Descendant;
        match self.relation {
            _ if self.place.is_anchored => selector.prepend(Simple::Anchor),
            _ if self.place.is_argument => return (!is_relative).then_some(selector),
            Relation::Absolute => return (!is_relative).then_some(selector),
            Relation::Scoped => {
                if is_relative
                    || !selector
                        .mentions(|simple| matches!(simple, Simple::Scope | Simple::ImplicitScope))
                {
                    selector.prepend(Simple::ImplicitScope);
                }
            }
            Relation::Nested(parents) => {
                if is_relative || ampersands(&selector.text).is_empty() {
                    selector.prepend(Simple::Is(parents.clone()));
                    selector.text = format!("& {}", selector.text).into();
                }
                selector.flatten(parents);
            }
        }
        Some(selector)
    }
}

impl Selector {
    fn prepend(&mut self, simple: Simple) {
        self.specificity = self.specificity + Specificity::of_simple(&simple);
        self.compounds.insert(0, Compound { simples: vec![simple], ..Compound::default() });
    }

    /// Writes the parent in the place of each `&`.
    fn flatten(&mut self, parents: &List) {
        let offsets = ampersands(&self.text);
        let length =
            parents.iter().take(LONGEST_PARENT).map(|parent| parent.text.len()).sum::<usize>();
        if length.saturating_mul(offsets.len()) > LONGEST_PARENT {
            return;
        }
        let only = match &**parents {
            [only] if only.pseudo_element.is_none() => Some(only),
            _ => None,
        };
        let mut flat = self.text.to_string();
        for &offset in offsets.iter().rev() {
            let follows_simple = flat[..offset].ends_with(|last: char| !" (>+~,".contains(last));
            let fits = |parent: &&Selector| {
                offset == 0
                    || (parent.is_one_compound()
                        && (!follows_simple || parent.text.starts_with(['.', '#', '[', ':'])))
            };
            let parent = only
                .filter(fits)
                .map_or_else(|| format!(":is({})", text::of_list(parents)), Selector::to_string);
            flat.replace_range(offset..=offset, &parent);
        }
        self.text = flat.into();
        if let Some(parent) = only {
            self.splice(parents, parent);
        }
    }

    /// Replaces the first `&` by the compounds of the one parent, where that means the same.
    fn splice(&mut self, parents: &List, parent: &Selector) {
        let is_parent =
            |simple: &Simple| matches!(simple, Simple::Is(list) if Arc::ptr_eq(list, parents));
        let found = self.compounds.iter().enumerate().find_map(|(index, compound)| {
            Some((index, compound.simples.iter().position(is_parent)?))
        });
        let (Some((index, position)), Some((last, before))) =
            (found, parent.compounds.split_last())
        else {
            return;
        };
        if index == 0 || before.is_empty() {
            let compound = &mut self.compounds[index];
            compound.extent = if compound.simples.len() == 1 {
                last.extent
            } else {
                compound.extent.min(last.extent)
            };
            compound.simples.splice(position..=position, last.simples.iter().cloned());
            if index == 0 {
                compound.combinator = last.combinator;
                self.compounds.splice(..0, before.iter().cloned());
            }
        }
    }
}

/// The offset of each `&` that is a selector, and not part of a string or a name.
fn ampersands(text: &str) -> Vec<usize> {
    fn collect(input: &mut Parser<'_, '_>, offsets: &mut Vec<usize>) {
        while let Ok(token) = input.next() {
            match token {
                Token::Delim('&') => offsets.push(input.position().byte_index() - 1),
                Token::Function(_) => {
                    _ = input.parse_nested_block(|input| {
                        collect(input, offsets);
                        Ok::<_, ParseError<'_, ()>>(())
                    });
                }
                _ => {}
            }
        }
    }
    let mut offsets = Vec::new();
    collect(&mut Parser::new(&mut ParserInput::new(text)), &mut offsets);
    offsets
}
