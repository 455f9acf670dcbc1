//! From the parser's tree to [`Statement`]s. Names that are local to a block are settled here, so
//! that only references to members of modules remain.

use std::ops::Range;
use std::sync::Arc;

use oxc_css_parser::Span;
use oxc_css_parser::ast::{self, AtRulePrelude, FunctionName, InterpolableIdent};
use rustc_hash::FxHashMap;

use super::comments::Comments;
use super::declaration::Callable;
use super::part::is_placeholder;
use super::script::Scanner;
use super::{Part, Reach, Reference, Role, Source, Statement, range};
use crate::{Kind, canonical_name};

pub(super) struct Lowering<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) comments: &'a Comments<'a>,
    pub(super) statements: Vec<Statement>,
    /// The blocks around the current statement, outermost first.
    pub(super) blocks: Vec<Block>,
    pub(super) open: Option<Open>,
    keyframes: Vec<(String, u32)>,
    /// The CSS declarations so far, less those of placeholders.
    properties: usize,
    /// Whether the current statement does nothing but give a message.
    is_in_message: bool,
}

/// What a file comes to.
pub(super) struct Lowered {
    pub(super) statements: Vec<Statement>,
    pub(super) parts: Vec<Part>,
    pub(super) keyframes: Vec<(String, u32)>,
}

/// The top-level mixin or function that is being read.
pub(super) struct Open {
    pub(super) callable: Callable,
    pub(super) references: Vec<Reference>,
}

pub(super) struct Block {
    pub(super) kind: BlockKind,
    pub(super) reach: Reach,
    /// Each name declared here, and whether it surely hides a global one.
    locals: FxHashMap<(Kind, String), bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// A style rule or a CSS at-rule.
    Rule,
    /// `@if` or a loop.
    Control,
    /// The body of a mixin or a function, or a content block.
    Body,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(source: &'a Arc<Source>, comments: &'a Comments<'a>) -> Self {
        Self {
            source,
            comments,
            statements: Vec::new(),
            blocks: Vec::new(),
            open: None,
            keyframes: Vec::new(),
            properties: 0,
            is_in_message: false,
        }
    }

    pub(super) fn run(mut self, tree: &ast::Stylesheet) -> Lowered {
        let start_of = |statement: &ast::Statement| statement.span().start as usize;
        let ends = tree.statements.iter().skip(1).map(start_of).chain([self.source.text.len()]);
        let mut parts = Vec::with_capacity(tree.statements.len());
        for (statement, end) in tree.statements.iter().zip(ends) {
            let (first, properties) = (self.statements.len(), self.properties);
            self.statement(statement);
            parts.push(Part {
                span: start_of(statement)..end,
                statements: first..self.statements.len(),
                role: Role::of(&self.statements[first..]),
                has_css: self.properties > properties,
            });
        }
        Lowered { statements: self.statements, parts, keyframes: self.keyframes }
    }

    fn all(&mut self, statements: &[ast::Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &ast::Statement) {
        let (properties, was_in_message) = (self.properties, self.is_in_message);
        self.is_in_message = is_message(statement);
        match statement {
            ast::Statement::AtRule(rule) => self.at_rule(rule),
            ast::Statement::Declaration(declaration) => self.property(declaration),
            ast::Statement::SassVariableDeclaration(rule) => self.variable(rule),
            ast::Statement::SassIfAtRule(rule) => self.conditional(rule),
            ast::Statement::QualifiedRule(rule) => self.rule(rule.span, Some(&rule.block)),
            ast::Statement::KeyframeBlock(rule) => self.rule(rule.span, Some(&rule.block)),
            ast::Statement::UnknownSassAtRule(rule) => self.rule(rule.span, rule.block.as_ref()),
            _ => {}
        }
        self.is_in_message = was_in_message;
        if is_placeholder(statement, &self.source.text) {
            self.properties = properties;
        }
    }

    /// A rule whose head is text with interpolation.
    fn rule(&mut self, span: Span, block: Option<&ast::SimpleBlock>) {
        self.refer(Scanner::text(self.source, head(span, block), self.reach()));
        self.block(BlockKind::Rule, Reach::Always, &[], block);
    }

    fn property(&mut self, declaration: &ast::Declaration) {
        self.properties += 1;
        let nested = declaration.value.iter().find_map(|value| match value {
            ast::ComponentValue::SassNestingDeclaration(nested) => Some(&nested.block),
            _ => None,
        });
        let name = range(declaration.name.span());
        let value = name.end..head(declaration.span, nested).end;
        let is_custom = self.code(name.clone()).starts_with("--");
        self.refer(Scanner::text(self.source, name, self.reach()));
        let scan = if is_custom { Scanner::text } else { Scanner::script };
        self.refer(scan(self.source, value, self.reach()));
        self.block(BlockKind::Rule, Reach::Always, &[], nested);
    }

    fn conditional(&mut self, rule: &ast::SassIfAtRule) {
        let mut reach = Reach::Always;
        for clause in std::iter::once(&rule.if_clause).chain(&rule.else_if_clauses) {
            let condition = range(clause.condition.span());
            let is_guard = self.code(condition.clone()).contains("exists(");
            self.script(condition, reach);
            reach = reach.max(if is_guard { Reach::Guarded } else { Reach::Maybe });
            self.block(BlockKind::Control, reach, &[], Some(&clause.block));
        }
        self.block(BlockKind::Control, reach, &[], rule.else_clause.as_ref());
    }

    fn at_rule(&mut self, rule: &ast::AtRule) {
        let block = rule.block.as_ref();
        let prelude = rule.name.span.end as usize..head(rule.span, block).end;
        let is_css_function = rule.name.name.eq_ignore_ascii_case("function")
            && self.code(prelude.clone()).trim_start().starts_with("--");
        match &rule.prelude {
            _ if is_css_function => self.block(BlockKind::Rule, Reach::Guarded, &[], block),
            Some(AtRulePrelude::SassUse(load)) => self.use_rule(load, rule.span),
            Some(AtRulePrelude::SassForward(load)) => self.forward_rule(load, rule.span),
            Some(AtRulePrelude::Import(import)) => self.import_rule(import),
            Some(AtRulePrelude::SassImport(import)) => {
                import.paths.iter().for_each(|url| self.import(url));
            }
            Some(AtRulePrelude::SassMixin(mixin)) => {
                self.callable(Kind::Mixin, mixin.name.name, mixin.parameters.as_ref(), rule);
            }
            Some(AtRulePrelude::SassFunction(function)) => {
                self.callable(Kind::Function, function.name.name, Some(&function.parameters), rule);
            }
            Some(AtRulePrelude::SassInclude(include)) => self.include(include, rule),
            Some(AtRulePrelude::SassEach(each)) => {
                self.script(range(each.expr.span()), Reach::Always);
                self.block(BlockKind::Control, Reach::Maybe, &each.bindings, block);
            }
            Some(AtRulePrelude::SassFor(count)) => {
                self.script(count.from_span.end as usize..prelude.end, Reach::Always);
                let bindings = std::slice::from_ref(&count.binding);
                self.block(BlockKind::Control, Reach::Maybe, bindings, block);
            }
            Some(AtRulePrelude::SassExpr(_)) => {
                self.script(prelude, Reach::Always);
                self.block(BlockKind::Control, Reach::Maybe, &[], block);
            }
            _ if rule.name.name == "content" => {
                self.refer(Scanner::call(self.source, prelude, self.reach()).1);
                if let Some(open) = &mut self.open {
                    open.callable.accepts_content = true;
                }
            }
            _ if matches!(rule.name.name, "media" | "supports") => {
                // Sass evaluates only some parts of a query.
                self.script(prelude, Reach::Maybe);
                self.block(BlockKind::Rule, Reach::Always, &[], block);
            }
            _ => {
                if rule.name.name.eq_ignore_ascii_case("keyframes") {
                    let name = self.code(prelude).trim().trim_matches(['"', '\'']).to_owned();
                    self.keyframes.push((name, self.source.lines.line_of(range(rule.span).start)));
                }
                self.rule(rule.span, block);
            }
        }
    }

    fn include(&mut self, include: &ast::SassInclude, rule: &ast::AtRule) {
        let (namespace, name) = match &include.name {
            FunctionName::Ident(InterpolableIdent::Literal(name)) => (None, name),
            FunctionName::SassQualifiedName(qualified) => match &qualified.member {
                ast::SassModuleMemberName::Ident(name) => (Some(qualified.module.name), name),
                ast::SassModuleMemberName::Variable(_) => return,
            },
            _ => return,
        };
        let after_name = name.span.end as usize..head(rule.span, rule.block.as_ref()).end;
        let (arguments, mut references) = Scanner::call(self.source, after_name, self.reach());
        references.push(Reference {
            kind: Kind::Mixin,
            namespace: namespace.map(str::to_owned),
            name: self.source.name(name.name, range(name.span)),
            line: self.source.lines.line_of(rule.span.start as usize),
            arguments,
            has_content: rule.block.is_some(),
            reach: self.reach(),
            is_for_message: false,
        });
        self.refer(references);
        if let Some(block) = &rule.block {
            self.body(include.content_block_params.as_ref().map(|using| &using.params), block);
        }
    }

    fn block(
        &mut self,
        kind: BlockKind,
        reach: Reach,
        bindings: &[ast::SassVariable],
        block: Option<&ast::SimpleBlock>,
    ) {
        let Some(block) = block else { return };
        self.enter(kind, reach);
        for binding in bindings {
            self.bind(Kind::Variable, &variable_name(binding), true);
        }
        self.all(&block.statements);
        self.blocks.pop();
    }

    pub(super) fn body(
        &mut self,
        parameters: Option<&ast::SassParameters>,
        block: &ast::SimpleBlock,
    ) {
        self.enter(BlockKind::Body, Reach::Maybe);
        for param in parameters.iter().flat_map(|parameters| &parameters.params) {
            if let Some(default) = &param.default_value {
                self.script(range(default.value.span()), Reach::Maybe);
            }
            self.bind(Kind::Variable, &variable_name(&param.name), true);
        }
        if let Some(rest) = parameters.and_then(|parameters| parameters.arbitrary_param.as_ref()) {
            self.bind(Kind::Variable, &variable_name(&rest.name), true);
        }
        self.all(&block.statements);
        self.blocks.pop();
    }

    fn enter(&mut self, kind: BlockKind, reach: Reach) {
        let reach = reach.max(self.reach());
        self.blocks.push(Block { kind, reach, locals: FxHashMap::default() });
    }

    pub(super) fn reach(&self) -> Reach {
        self.blocks.last().map_or(Reach::Always, |block| block.reach)
    }

    pub(super) fn code(&self, span: Range<usize>) -> &'a str {
        self.source.code.get(span).unwrap_or_default()
    }

    pub(super) fn bind(&mut self, kind: Kind, name: &str, hides_global: bool) {
        if let Some(block) = self.blocks.last_mut() {
            *block.locals.entry((kind, canonical_name(name).into_owned())).or_default() |=
                hides_global;
        }
    }

    /// Whether the name has a local binding, and if so whether that surely hides a global one.
    fn local(&self, kind: Kind, name: &str) -> Option<bool> {
        let key = (kind, canonical_name(name).into_owned());
        self.blocks.iter().filter_map(|block| block.locals.get(&key).copied()).max()
    }

    pub(super) fn is_local(&self, kind: Kind, name: &str) -> bool {
        self.local(kind, name) == Some(true)
    }

    fn script(&mut self, span: Range<usize>, reach: Reach) {
        self.refer(Scanner::script(self.source, span, reach.max(self.reach())));
    }

    /// Files the references that are not to locals.
    pub(super) fn refer(&mut self, references: Vec<Reference>) {
        for mut reference in references {
            reference.is_for_message = self.is_in_message;
            if reference.namespace.is_none() {
                if let Some(open) = &mut self.open {
                    open.callable.rest_mentions += usize::from(open.is_rest(&reference.name.text));
                }
                match self.local(reference.kind, &reference.name.text) {
                    Some(true) => continue,
                    Some(false) => reference.reach = Reach::Guarded,
                    None => {}
                }
            }
            match &mut self.open {
                Some(open) => open.references.push(reference),
                None => self.statements.push(Statement::Refer(reference)),
            }
        }
    }
}

/// Whether a statement is a `@warn`, a `@debug`, or an `@if` around nothing else.
fn is_message(statement: &ast::Statement) -> bool {
    match statement {
        ast::Statement::AtRule(rule) => matches!(rule.name.name, "warn" | "debug"),
        ast::Statement::SassIfAtRule(rule) => {
            let clauses = std::iter::once(&rule.if_clause).chain(&rule.else_if_clauses);
            let blocks = clauses.map(|clause| &clause.block).chain(&rule.else_clause);
            blocks.flat_map(|block| &block.statements).all(is_message)
        }
        _ => false,
    }
}

/// The part of a rule before its block.
fn head(rule: Span, block: Option<&ast::SimpleBlock>) -> Range<usize> {
    rule.start as usize..block.map_or(rule.end, |block| block.span.start) as usize
}

pub(super) fn variable_name(variable: &ast::SassVariable) -> String {
    format!("${}", variable.name.name)
}
