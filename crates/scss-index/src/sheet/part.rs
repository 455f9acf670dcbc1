//! A file's top-level statements, as pieces of its text that can be left out of a compile.

use std::ops::Range;

use oxc_css_parser::ast;

use super::{Declaration, Reference, Sheet, Statement};
use crate::Kind;

/// One top-level statement, with all that is nested in it.
#[derive(Debug)]
pub(crate) struct Part {
    /// Its bytes, up to the start of the next part.
    pub(crate) span: Range<usize>,
    /// Its place among the sheet's [`Statement`]s.
    pub(super) statements: Range<usize>,
    pub(crate) role: Role,
    /// Whether it has a CSS declaration outside a placeholder's rule.
    pub(crate) has_css: bool,
}

/// What a [`Part`] does when its file is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It declares a mixin or a function.
    Callable(Kind),
    /// It loads a stylesheet or assigns a module's variable, if only in a nested block.
    Setup,
    /// It writes CSS or a message, and changes variables only through what it calls.
    Output,
}

impl Role {
    /// The role of a statement that was lowered to `steps`.
    pub(super) fn of(steps: &[Statement]) -> Self {
        match steps.last() {
            Some(last @ Statement::Declare(callable)) if last.is_deferred() => {
                Self::Callable(callable.kind())
            }
            _ if steps.iter().all(|step| matches!(step, Statement::Refer(_))) => Self::Output,
            _ => Self::Setup,
        }
    }
}

/// Whether a statement is a placeholder's rule, which writes nothing unless it is extended.
pub(super) fn is_placeholder(statement: &ast::Statement, text: &str) -> bool {
    matches!(statement, ast::Statement::QualifiedRule(rule) if text.as_bytes().get(rule.span.start as usize) == Some(&b'%'))
}

impl Sheet {
    /// Its text up to its last load rule, less what writes CSS. That loads the same modules, in
    /// the same configuration. It is `None` if the sheet loads nothing.
    #[doc(hidden)]
    pub fn loads_alone(&self) -> Option<String> {
        let loads = |part: &Part| self.steps_of(part).iter().any(|step| step.load().is_some());
        let parts = &self.parts[..=self.parts.iter().rposition(loads)?];
        let kept = parts.iter().filter(|part| part.role != Role::Output);
        Some(kept.map(|part| self.text_of(part)).collect::<String>().trim_end().to_owned())
    }

    pub(crate) fn text_of(&self, part: &Part) -> &str {
        self.text.get(part.span.clone()).unwrap_or_default()
    }

    pub(crate) fn steps_of(&self, part: &Part) -> &[Statement] {
        &self.statements[part.statements.clone()]
    }

    pub(crate) fn references_in(&self, part: &Part) -> impl Iterator<Item = &Reference> {
        self.steps_of(part).iter().flat_map(Statement::references)
    }

    /// The part that holds a declaration of this sheet.
    pub(crate) fn part_with(&self, declaration: &Declaration) -> Option<&Part> {
        let after = self.parts.partition_point(|part| part.span.start <= declaration.span.start);
        self.parts.get(after.checked_sub(1)?)
    }
}
