//! The combinators and pseudo-classes that only a framework's build understands.

use std::sync::Arc;

use cssparser::{Parser, Token};

use super::{Draft, Grammar, Invalid, in_block};
use crate::selector::scoping::{ScopeExtent, ScopeKind, Scoping};
use crate::selector::{Combinator, Compound, Simple};

impl Grammar<'_> {
    /// Reads the rest of `>>>` or `/deep/`, if that is what `first` starts.
    pub(super) fn deep_combinator(
        self,
        input: &mut Parser<'_, '_>,
        first: &Token<'_>,
        draft: &mut Draft,
    ) -> bool {
        let rest = |input: &mut Parser<'_, '_>| match first {
            Token::Delim('>') => {
                input.expect_delim('>').and_then(|()| input.expect_delim('>')).map_err(drop)
            }
            _ => input
                .expect_ident_matching("deep")
                .and_then(|()| input.expect_delim('/'))
                .map_err(drop),
        };
        let is_deep = self.scoping.is_some() && input.try_parse(rest).is_ok();
        if is_deep {
            self.go_deep(draft);
        }
        is_deep
    }

    fn go_deep(self, draft: &mut Draft) {
        let is_vue = self.scoping.is_some_and(|scoping| scoping.kind == ScopeKind::Vue);
        let is_nested = matches!(self.relation, super::Relation::Nested(_));
        if is_vue && !is_nested && draft.compounds.is_empty() {
            draft.start();
        }
        draft.close();
        draft.extent = ScopeExtent::Onward;
    }

    /// Reads a pseudo-class or pseudo-element that only a build understands. False if it is none.
    pub(super) fn scoping_pseudo(
        self,
        input: &mut Parser<'_, '_>,
        name: &str,
        is_function: bool,
        draft: &mut Draft,
    ) -> Result<bool, Invalid> {
        let Some(Scoping { kind, owner }) = self.scoping else { return Ok(false) };
        let owner = || Arc::from(owner.as_str());
        match (name, kind) {
            ("global" | "v-global", ScopeKind::Vue) if is_function => {
                *draft = Draft { extent: ScopeExtent::Onward, ..Draft::default() };
                self.inline_argument(input, ScopeExtent::Onward, draft)?;
                // Vue keeps only the argument: `:global(.dark) .icon` styles `.dark`.
                while input.next().is_ok() {}
            }
            ("global", _) if is_function => {
                self.inline_argument(input, ScopeExtent::Global, draft)?;
            }
            ("global", _) => draft.extent = ScopeExtent::Onward,
            ("local", ScopeKind::Module) if is_function => {
                self.inline_argument(input, ScopeExtent::Scoped, draft)?;
            }
            ("local", ScopeKind::Module) => draft.extent = ScopeExtent::Scoped,
            ("deep" | "v-deep" | "ng-deep", ScopeKind::Vue | ScopeKind::Angular) => {
                self.go_deep(draft);
                if is_function {
                    self.inline_argument(input, ScopeExtent::Onward, draft)?;
                }
            }
            ("slotted" | "v-slotted", ScopeKind::Vue) if is_function => {
                self.inline_argument(input, ScopeExtent::Scoped, draft)?;
                draft.push(Simple::Slotted(owner()));
                draft.extent = ScopeExtent::Onward;
            }
            ("host", ScopeKind::Angular | ScopeKind::Shadow) => {
                draft.push(Simple::Host(Some(owner())));
                if is_function {
                    self.inline_argument(input, ScopeExtent::Global, draft)?;
                }
            }
            ("host-context", ScopeKind::Angular | ScopeKind::Shadow) if is_function => {
                let around = in_block(input, |input| self.argument(draft).list(input))?;
                let inside = around.iter().map(|member| {
                    let mut inside = member.clone();
                    inside.compounds.push(Compound {
                        combinator: Combinator::Descendant,
                        ..Compound::default()
                    });
                    inside.text = format!("{member} *").into();
                    inside
                });
                draft.push(Simple::Host(Some(owner())));
                draft.push(Simple::Is(around.iter().cloned().chain(inside).collect()));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads an argument as if it stood in the place of its pseudo-class, with another reach.
    fn inline_argument(
        self,
        input: &mut Parser<'_, '_>,
        extent: ScopeExtent,
        draft: &mut Draft,
    ) -> Result<(), Invalid> {
        let outer = std::mem::replace(&mut draft.extent, extent);
        in_block(input, |input| {
            let start = input.state();
            let is_list = std::iter::from_fn(|| input.next().ok().cloned())
                .any(|token| token == Token::Comma);
            input.reset(&start);
            if is_list {
                let list = self.argument(draft).list(input)?;
                draft.push(Simple::Is(list));
                return Ok(());
            }
            input.skip_whitespace();
            self.read(input, draft)
        })?;
        draft.extent = outer;
        Ok(())
    }
}
