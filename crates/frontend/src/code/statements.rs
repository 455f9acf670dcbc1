//! Lowering the statements, functions and classes of a script.

use std::sync::Arc;

use oxc_ast::ast::{
    self, ArrowFunctionExpression, BindingPattern, Class, ClassElement, Declaration, Expression,
    ForStatementInit, ForStatementLeft, FormalParameters, MethodDefinitionKind, SwitchStatement,
    TSSignature, TSType, VariableDeclaration,
};
use oxc_span::{GetSpan, Span};

use super::lowering::Lowering;
use super::tree::{Expr, Field, Function, Logic, Name, Operator, Pattern, Statement};

impl Lowering<'_> {
    pub(super) fn lines_of(&self, span: Span) -> (u32, u32) {
        (self.excerpt.line(span), self.excerpt.line_at(span.end as usize))
    }

    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'_>) -> Pattern {
        match pattern {
            BindingPattern::BindingIdentifier(it) => Pattern::Name(self.name(&it.name)),
            BindingPattern::AssignmentPattern(it) => {
                Pattern::WithDefault(Box::new(self.pattern(&it.left)), self.expression(&it.right))
            }
            BindingPattern::ObjectPattern(it) => Pattern::Object(
                it.properties
                    .iter()
                    .map(|it| (self.key(&it.key), self.pattern(&it.value)))
                    .collect(),
                it.rest.as_ref().and_then(|rest| self.rest(&rest.argument)),
            ),
            BindingPattern::ArrayPattern(it) => Pattern::Array(
                it.elements.iter().map(|it| Some(self.pattern(it.as_ref()?))).collect(),
                it.rest.as_ref().and_then(|rest| self.rest(&rest.argument)),
            ),
        }
    }

    fn rest(&mut self, pattern: &BindingPattern<'_>) -> Option<Name> {
        Some(self.name(&pattern.get_identifier_name()?))
    }

    pub(super) fn head(&mut self, parameters: &FormalParameters<'_>, span: Span) -> Function {
        let all =
            parameters.items.iter().map(|it| match (self.pattern(&it.pattern), &it.initializer) {
                (pattern, Some(default)) => {
                    Pattern::WithDefault(Box::new(pattern), self.expression(default))
                }
                (pattern, None) => pattern,
            });
        Function {
            parameters: all.collect(),
            rest: parameters.rest.as_ref().and_then(|it| self.rest(&it.rest.argument)),
            lines: self.lines_of(span),
            ..Function::default()
        }
    }

    pub(super) fn function(&mut self, function: &ast::Function<'_>, is_inline: bool) -> Function {
        self.function_of(is_inline, |it| {
            let head = it.head(&function.params, function.span);
            let body = function
                .body
                .as_ref()
                .filter(|_| !function.generator)
                .map(|body| it.block(&body.statements));
            Function {
                body: body.unwrap_or_else(|| vec![Statement::Return(Expr::unknown())]),
                ..head
            }
        })
    }

    pub(super) fn arrow(
        &mut self,
        arrow: &ArrowFunctionExpression<'_>,
        is_inline: bool,
    ) -> Function {
        self.function_of(is_inline, |it| {
            let head = it.head(&arrow.params, arrow.span);
            let body = match arrow.get_expression() {
                Some(result) => vec![Statement::Return(it.expression(result))],
                None => arrow
                    .body
                    .as_function_body()
                    .map(|body| it.block(&body.statements))
                    .unwrap_or_default(),
            };
            Function { body, ..head }
        })
    }

    /// Only its functions and its static fields are kept, since any other field may change.
    pub(super) fn class(&mut self, class: &Class<'_>) -> Expr {
        let base = class
            .heritage
            .as_ref()
            .map(|base| Field::named("$super", self.expression(&base.expression)));
        let fields = class.body.body.iter().filter_map(|element| match element {
            ClassElement::MethodDefinition(it) if it.kind == MethodDefinitionKind::Method => {
                Some(Field::Keyed(
                    self.key(&it.key),
                    Expr::Function(Arc::new(self.function(&it.value, false))),
                ))
            }
            ClassElement::MethodDefinition(it)
                if it.kind == MethodDefinitionKind::Get && it.r#static =>
            {
                Some(Field::Keyed(
                    self.key(&it.key),
                    Expr::Function(Arc::new(self.function(&it.value, false))).call([]),
                ))
            }
            ClassElement::PropertyDefinition(it) => {
                let value = it.value.as_ref().filter(|value| value.is_function() || it.r#static)?;
                Some(Field::Keyed(self.key(&it.key), self.expression(value)))
            }
            _ => None,
        });
        Expr::Class(base.into_iter().chain(fields).collect())
    }

    /// The functions that it declares come first.
    pub(super) fn block(&mut self, statements: &[ast::Statement<'_>]) -> Vec<Statement> {
        let (functions, others): (Vec<_>, Vec<_>) =
            statements.iter().partition(|it| matches!(it, ast::Statement::FunctionDeclaration(_)));
        functions.into_iter().chain(others).flat_map(|it| self.statement(it)).collect()
    }

    fn variables(&mut self, variables: &VariableDeclaration<'_>) -> Vec<Statement> {
        let declared = variables.declarations.iter().map(|it| {
            let (pattern, value) = (
                self.pattern(&it.id),
                it.init.as_ref().map_or(Expr::Undefined, |it| self.expression(it)),
            );
            self.declared(pattern, value)
        });
        declared.collect()
    }

    pub(super) fn declared(&mut self, pattern: Pattern, value: Expr) -> Statement {
        self.declare(&pattern);
        Statement::Declare(pattern, value)
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration<'_>) -> Vec<Statement> {
        let value = match declaration {
            Declaration::VariableDeclaration(it) if !it.declare => return self.variables(it),
            Declaration::FunctionDeclaration(it) if it.body.is_some() => {
                Expr::Function(Arc::new(self.function(it, false)))
            }
            Declaration::ClassDeclaration(it) => self.class(it),
            Declaration::TSEnumDeclaration(it) => Expr::Object(
                it.body
                    .members
                    .iter()
                    .map(|member| {
                        Field::named(
                            &member.id.static_name(),
                            member
                                .initializer
                                .as_ref()
                                .map_or_else(Expr::unknown, |it| self.expression(it)),
                        )
                    })
                    .collect(),
            ),
            _ => return Vec::new(),
        };
        let name = declaration.id().map(|id| Pattern::Name(self.name(&id.name)));
        name.map(|name| self.declared(name, value)).into_iter().collect()
    }

    pub(super) fn statement(&mut self, statement: &ast::Statement<'_>) -> Vec<Statement> {
        use ast::Statement as Written;
        vec![match statement {
            Written::BlockStatement(it) => Statement::Block(self.block(&it.body)),
            Written::ExpressionStatement(it) => Statement::Do(self.expression(&it.expression)),
            Written::ReturnStatement(it) => Statement::Return(
                it.argument.as_ref().map_or(Expr::Undefined, |it| self.expression(it)),
            ),
            Written::ThrowStatement(_) => Statement::Throw,
            Written::BreakStatement(_) | Written::ContinueStatement(_) => Statement::Leave,
            Written::IfStatement(it) => Statement::If(
                self.expression(&it.test),
                self.statement(&it.consequent),
                it.alternate.as_ref().map(|it| self.statement(it)).unwrap_or_default(),
            ),
            Written::SwitchStatement(it) => self.switch(it),
            Written::TryStatement(it) => match &it.handler {
                Some(handler) => Statement::If(
                    Expr::Unknown("it throws".into()),
                    self.block(&handler.body.body),
                    self.block(&it.block.body),
                ),
                None => Statement::Block(self.block(&it.block.body)),
            },
            Written::LabeledStatement(it) => return self.statement(&it.body),
            Written::ForOfStatement(it) => {
                let list = self.expression(&it.right);
                self.repeated(list, Some(&it.left), &it.body, None)
            }
            Written::ForInStatement(it) => {
                let keys = Expr::name("Object").member("keys").call([self.expression(&it.right)]);
                self.repeated(keys, Some(&it.left), &it.body, None)
            }
            Written::ForStatement(it) => {
                let start = match &it.init {
                    Some(ForStatementInit::VariableDeclaration(variables)) => {
                        self.variables(variables)
                    }
                    _ => Vec::new(),
                };
                Statement::Block(
                    [
                        start,
                        vec![self.repeated(Expr::unknown(), None, &it.body, it.update.as_ref())],
                    ]
                    .concat(),
                )
            }
            Written::WhileStatement(it) => {
                self.repeated(Expr::unknown(), None, &it.body, Some(&it.test))
            }
            Written::DoWhileStatement(it) => {
                self.repeated(Expr::unknown(), None, &it.body, Some(&it.test))
            }
            other => {
                return other.as_declaration().map(|it| self.declaration(it)).unwrap_or_default();
            }
        }]
    }

    /// A loop. One that may end early runs an unknown number of times, and may return anything.
    fn repeated(
        &mut self,
        list: Expr,
        variable: Option<&ForStatementLeft<'_>>,
        body: &ast::Statement<'_>,
        step: Option<&Expression<'_>>,
    ) -> Statement {
        let text = body.span().source_text(self.excerpt.text);
        let (returns, breaks) = (text.contains("return"), text.contains("break"));
        let function = self.function_of(true, |it| {
            let parameter = match variable {
                Some(ForStatementLeft::VariableDeclaration(variables)) => {
                    variables.declarations.first().map(|first| it.pattern(&first.id))
                }
                _ => None,
            };
            let step = step.map(|step| Statement::Do(it.expression(step)));
            Function {
                parameters: parameter.into_iter().collect(),
                body: it.statement(body).into_iter().chain(step).collect(),
                ..Function::default()
            }
        });
        let is_plain = !returns && !breaks && !function.parameters.is_empty();
        let all = Statement::Do(Expr::Each(
            Box::new(if is_plain { list } else { Expr::unknown() }),
            Arc::new(function),
        ));
        let early = returns.then(|| {
            Statement::If(Expr::unknown(), vec![Statement::Return(Expr::unknown())], Vec::new())
        });
        Statement::Block([all].into_iter().chain(early).collect())
    }

    /// Each case runs on through those after it, until one leaves.
    fn switch(&mut self, switch: &SwitchStatement<'_>) -> Statement {
        let subject = self.name("$switch");
        let start = Statement::Declare(
            Pattern::Name(subject.clone()),
            self.expression(&switch.discriminant),
        );
        let cases: Vec<_> = switch
            .cases
            .iter()
            .map(|it| (it.test.as_ref().map(|it| self.expression(it)), self.block(&it.consequent)))
            .collect();
        let leaves = |body: &[Statement]| {
            let last = std::iter::successors(body.last(), |it| {
                if let Statement::Block(inner) = it { inner.last() } else { None }
            })
            .last();
            matches!(last, Some(Statement::Leave | Statement::Return(_) | Statement::Throw))
        };
        let from = |at: usize| -> Vec<Statement> {
            let end = cases[at..]
                .iter()
                .position(|(_, body)| leaves(body))
                .map_or(cases.len(), |last| at + last + 1);
            cases[at..end].iter().flat_map(|(_, body)| body.clone()).collect()
        };
        let mut rest =
            cases.iter().position(|(test, _)| test.is_none()).map(from).unwrap_or_default();
        let mut at = cases.len();
        while at > 0 {
            let last = at - 1;
            at = cases[..last]
                .iter()
                .rposition(|(_, body)| !body.is_empty())
                .map_or(0, |before| before + 1);
            let tests = cases[at..=last].iter().filter_map(|(test, _)| test.clone());
            let tests = tests.map(|test| {
                Expr::Binary(Operator::Same, Box::new([Expr::Name(subject.clone()), test]))
            });
            if let Some(test) =
                tests.reduce(|one, other| Expr::Logical(Logic::Or, Box::new([one, other])))
            {
                rest = vec![Statement::If(test, from(last), rest)];
            }
        }
        Statement::Switch([vec![start], rest].concat())
    }

    /// The props that a type declares, as Vue's `defineProps` takes them. A spread stands for those that are not seen.
    pub(super) fn props_of(&mut self, written: &TSType<'_>) -> Vec<Field> {
        let local = match written {
            TSType::TSTypeLiteral(it) => return Self::props_in(&it.members),
            TSType::TSIntersectionType(it) => {
                return it.types.iter().flat_map(|it| self.props_of(it)).collect();
            }
            other => self.types.get(other.span().source_text(self.excerpt.text)).cloned(),
        };
        local.unwrap_or_else(|| vec![Field::Spread(Expr::unknown())])
    }

    pub(super) fn props_in(members: &[TSSignature<'_>]) -> Vec<Field> {
        let prop = |member: &TSSignature<'_>| {
            let TSSignature::TSPropertySignature(it) = member else { return None };
            let is_flag =
                matches!(it.type_annotation.as_ref()?.type_annotation, TSType::TSBooleanKeyword(_));
            Some(Field::named(
                &it.key.static_name()?,
                if is_flag { Expr::name("Boolean") } else { Expr::Null },
            ))
        };
        members.iter().filter_map(prop).collect()
    }
}
