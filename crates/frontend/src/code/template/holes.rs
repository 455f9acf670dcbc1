//! The expressions inside a template.

use std::sync::Arc;

use oxc_ast::ast::Expression;

use crate::code::lowering::Lowering;
use crate::code::tree::{Expr, Function, Pattern, Statement};
use crate::markup::Dialect;
use crate::markup::tokens::closing_bracket;
use crate::script::Excerpt;

impl<'t> Lowering<'t> {
    pub(super) fn hole(&mut self, text: Excerpt<'t>) -> Expr {
        self.excerpt = text;
        text.parse_expression(|parsed| self.expression(parsed)).unwrap_or_else(Expr::unknown)
    }

    /// An expression whose text is not the file's, but has the same length.
    pub(super) fn rewritten_hole(&mut self, original: Excerpt<'t>, text: &str) -> Expr {
        let excerpt = original.with_text(text);
        let mut inner = Lowering::new(self.text, self.lines, self.module.dialect);
        (inner.excerpt, inner.stand_ins) = (excerpt, std::mem::take(&mut self.stand_ins));
        let lowered = excerpt.parse_expression(|parsed| inner.expression(parsed));
        // What does not parse may still render its markup.
        lowered.unwrap_or_else(|| {
            Expr::unknown()
                .call(inner.stand_ins.drain().map(|(_, markup)| markup).collect::<Vec<_>>())
        })
    }

    /// The patterns in a list such as `{ name }, index`.
    pub(super) fn patterns(&mut self, list: &str) -> Vec<Pattern> {
        let list = list.trim();
        let text = format!(
            "({})=>0",
            list.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(list)
        );
        let excerpt = self.excerpt.with_text(&text);
        let mut inner = Lowering::new(self.text, self.lines, self.module.dialect);
        inner.excerpt = excerpt;
        let patterns = excerpt.parse_expression(|parsed| match parsed {
            Expression::ArrowFunctionExpression(arrow) => {
                inner.head(&arrow.params, arrow.span).parameters
            }
            _ => Vec::new(),
        });
        patterns.unwrap_or_default()
    }

    /// A function of some `parameters` that gives some markup.
    pub(super) fn rendering(
        &mut self,
        parameters: &str,
        markup: impl FnOnce(&mut Self) -> Expr,
    ) -> Arc<Function> {
        Arc::new(self.function_of(true, |it| Function {
            parameters: if parameters.trim().is_empty() {
                Vec::new()
            } else {
                it.patterns(parameters)
            },
            body: vec![Statement::Return(markup(it))],
            ..Function::default()
        }))
    }

    /// An attribute's value or a text, with what its braces give. A value that is one hole is that hole's.
    pub(super) fn interpolated(&mut self, text: Excerpt<'t>, dialect: Dialect) -> Expr {
        let mark = if dialect.has_braces() { "{" } else { "{{" };
        let (mut parts, mut at) = (Vec::new(), 0);
        loop {
            let rest = &text.text[at..];
            let start = rest.find(mark);
            let end =
                start.and_then(|start| Some(start + 2 + closing_bracket(&rest[start + 1..])?));
            let words = &rest[..start.filter(|_| end.is_some()).unwrap_or(rest.len())];
            parts.extend(
                (!words.is_empty()).then(|| Expr::Text(self.name(words), text.line_at(at))),
            );
            let Some((start, end)) = start.zip(end) else { break };

            parts.push(
                self.hole(
                    text.slice(at + start + mark.len()..(at + end).saturating_sub(mark.len())),
                ),
            );
            at += end;
        }
        match (parts.pop(), parts.is_empty()) {
            (Some(only), true) => only,
            (last, _) => Expr::Join(parts.into_iter().chain(last).collect()),
        }
    }
}
