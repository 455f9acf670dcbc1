//! Lowering the expressions of a script.

use std::sync::Arc;

use oxc_ast::ast::{
    Argument, ArrayExpressionElement, AssignmentExpression, AssignmentOperator, BinaryExpression,
    BinaryOperator, CallExpression, ChainElement, Expression, LogicalOperator, MemberExpression,
    ObjectExpression, ObjectPropertyKind, PropertyKey, PropertyKind, SimpleAssignmentTarget,
    TemplateElementValue, TemplateLiteral, UnaryExpression, UnaryOperator,
};
use oxc_span::{GetSpan, Span};

use super::lowering::Lowering;
use super::tree::{Change, ChangeKind, Expr, Field, Item, Logic, Name, Operator};
use crate::script::{last_name, plain_text};

/// The methods that call their function at once.
const ITERATING: [&str; 8] =
    ["every", "filter", "find", "flatMap", "forEach", "map", "reduce", "some"];
/// The other methods that change their list, set or map.
const MUTATING: [&str; 9] =
    ["add", "clear", "delete", "pop", "reverse", "set", "shift", "splice", "unshift"];
/// The most bytes of an expression that name it.
const LONGEST_LABEL: usize = 48;

impl Lowering<'_> {
    pub(super) fn unknown(&mut self, span: Span) -> Expr {
        let text =
            self.excerpt.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        Expr::Unknown(if text.len() <= LONGEST_LABEL { self.name(text) } else { Name::default() })
    }

    pub(super) fn string(&mut self, text: &str, span: Span) -> Expr {
        Expr::Text(self.name(text), self.excerpt.line(span))
    }

    pub(super) fn mention(&mut self, name: &str) -> Expr {
        if let Some(markup) = self.stand_ins.get(name) {
            return markup.clone();
        }
        let name = self.name(name);
        self.mentions.insert(name.clone());
        if &*name == "undefined" { Expr::Undefined } else { Expr::Name(name) }
    }

    pub(super) fn expression(&mut self, expression: &Expression<'_>) -> Expr {
        let pair =
            |it: &mut Self, left, right| Box::new([it.expression(left), it.expression(right)]);
        match expression.get_inner_expression() {
            Expression::BooleanLiteral(it) => Expr::Bool(it.value),
            Expression::NullLiteral(_) => Expr::Null,
            Expression::NumericLiteral(it) => Expr::Number(it.value),
            Expression::StringLiteral(it) => self.string(&it.value, it.span),
            Expression::TemplateLiteral(it) => self.template_literal(it),
            Expression::TaggedTemplateExpression(it)
                if matches!(last_name(&it.tag), Some("html" | "svg"))
                    && ["\"lit", "'lit"].iter().any(|it| self.text.contains(it)) =>
            {
                self.script_template(&it.quasi)
            }
            Expression::TaggedTemplateExpression(it)
                if it.tag.is_specific_member_access("String", "raw") =>
            {
                self.joined(&it.quasi, |part| &part.raw)
            }
            // A tag gets its strings and its values as one, which is all that a library of styles needs.
            Expression::TaggedTemplateExpression(it) => {
                self.expression(&it.tag).call([self.template_literal(&it.quasi)])
            }
            Expression::Super(_) => Expr::name("$super"),
            Expression::Identifier(it) => self.mention(&it.name),
            Expression::ThisExpression(_) => self.mention("this"),
            Expression::ArrayExpression(it) => Expr::Array(
                it.elements
                    .iter()
                    .map(|item| match item {
                        ArrayExpressionElement::SpreadElement(spread) => {
                            Item::Spread(self.expression(&spread.argument))
                        }
                        other => Item::One(
                            other.as_expression().map_or(Expr::Undefined, |it| self.expression(it)),
                        ),
                    })
                    .collect(),
            ),
            Expression::ObjectExpression(it) => Expr::Object(self.fields(it)),
            Expression::ArrowFunctionExpression(it) => {
                Expr::Function(Arc::new(self.arrow(it, false)))
            }
            Expression::FunctionExpression(it) => {
                Expr::Function(Arc::new(self.function(it, false)))
            }
            Expression::ClassExpression(it) => self.class(it),
            Expression::AwaitExpression(it) => self.expression(&it.argument),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => self.change_of(&it.argument, |_| Expr::unknown()),
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::LogicalExpression(it) => {
                Expr::Logical(logic(it.operator), pair(self, &it.left, &it.right))
            }
            Expression::ConditionalExpression(it) => self
                .expression(&it.test)
                .choose(self.expression(&it.consequent), self.expression(&it.alternate)),
            Expression::UnaryExpression(it) => self.unary(it),
            Expression::SequenceExpression(it) => {
                Expr::Sequence(it.expressions.iter().map(|it| self.expression(it)).collect())
            }
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => {
                let made = self.expression(&it.callee).member("$new");
                Expr::Call(Box::new(made), self.arguments(&it.arguments, false))
            }
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
                other => other
                    .as_member_expression()
                    .map_or_else(Expr::unknown, |member| self.member(member)),
            },
            Expression::ImportExpression(it) => {
                plain_text(&it.source).map_or_else(Expr::unknown, |it| Expr::Import(it.into()))
            }
            Expression::JSXElement(it) => self.jsx_element(it),
            Expression::JSXFragment(it) => Expr::list(self.jsx_children(&it.children)),
            Expression::ImportMeta(_) => Expr::name("import.meta"),
            other => match other.as_member_expression() {
                Some(member) => self.member(member),
                None => self.unknown(other.span()),
            },
        }
    }

    fn template_literal(&mut self, literal: &TemplateLiteral<'_>) -> Expr {
        self.joined(literal, |part| part.cooked.as_deref().unwrap_or(&part.raw))
    }

    fn joined(
        &mut self,
        literal: &TemplateLiteral<'_>,
        text: for<'p> fn(&'p TemplateElementValue<'_>) -> &'p str,
    ) -> Expr {
        let mut parts = Vec::new();
        for (at, quasi) in literal.quasis.iter().enumerate() {
            parts.push(self.string(text(&quasi.value), quasi.span));
            parts.extend(literal.expressions.get(at).map(|hole| self.expression(hole)));
        }
        Expr::Join(parts)
    }

    pub(super) fn key(&mut self, key: &PropertyKey<'_>) -> Expr {
        match (key.static_name(), key.as_expression()) {
            (Some(name), _) => self.string(&name, key.span()),
            (None, computed) => computed.map_or_else(Expr::unknown, |it| self.expression(it)),
        }
    }

    pub(super) fn fields(&mut self, object: &ObjectExpression<'_>) -> Vec<Field> {
        let field = |property: &ObjectPropertyKind<'_>| match property {
            ObjectPropertyKind::SpreadProperty(it) => Field::Spread(self.expression(&it.argument)),
            ObjectPropertyKind::ObjectProperty(it) if it.kind == PropertyKind::Init => {
                Field::Keyed(self.key(&it.key), self.expression(&it.value))
            }
            ObjectPropertyKind::ObjectProperty(it) => {
                Field::Keyed(self.key(&it.key), Expr::unknown())
            }
        };
        object.properties.iter().map(field).collect()
    }

    fn member_key(&mut self, member: &MemberExpression<'_>) -> Expr {
        match member {
            MemberExpression::StaticMemberExpression(it) => {
                self.string(&it.property.name, it.property.span)
            }
            MemberExpression::ComputedMemberExpression(it) => self.expression(&it.expression),
            MemberExpression::PrivateFieldExpression(_) => Expr::unknown(),
        }
    }

    fn member(&mut self, member: &MemberExpression<'_>) -> Expr {
        Expr::Member(Box::new(self.expression(member.object())), Box::new(self.member_key(member)))
    }

    fn arguments(&mut self, arguments: &[Argument<'_>], are_inline: bool) -> Vec<Item> {
        let item = |argument: &Argument<'_>| match (
            argument,
            argument.as_expression().map(Expression::get_inner_expression),
        ) {
            (Argument::SpreadElement(it), _) => Item::Spread(self.expression(&it.argument)),
            (_, Some(Expression::ArrowFunctionExpression(it))) => {
                Item::One(Expr::Function(Arc::new(self.arrow(it, are_inline))))
            }
            (_, Some(Expression::FunctionExpression(it))) => {
                Item::One(Expr::Function(Arc::new(self.function(it, are_inline))))
            }
            (_, other) => Item::One(other.map_or_else(Expr::unknown, |it| self.expression(it))),
        };
        arguments.iter().map(item).collect()
    }

    fn call(&mut self, call: &CallExpression<'_>) -> Expr {
        let name = last_name(&call.callee).unwrap_or_default();
        let object =
            call.callee.get_inner_expression().as_member_expression().map(MemberExpression::object);
        let mut arguments =
            self.arguments(&call.arguments, object.is_some() && ITERATING.contains(&name));
        if let Some(list) = object
            .filter(|it| matches!(name, "add" | "toggle") && last_name(it) == Some("classList"))
        {
            self.note_page_classes(
                list.span(),
                &arguments[..if name == "add" { arguments.len() } else { arguments.len().min(1) }],
            );
        }
        if let Some(object) = object.filter(|_| name == "push" || MUTATING.contains(&name)) {
            let is_push = name == "push" && object.is_identifier_reference();
            let (kind, value) = if is_push {
                (ChangeKind::Push, Expr::Array(arguments))
            } else {
                (ChangeKind::Whole, Expr::unknown().call([Expr::Array(arguments)]))
            };
            return self.change(object, kind, value);
        }
        if name == "defineProps"
            && let Some(types) = &call.type_arguments
        {
            arguments =
                types.params.iter().map(|it| Item::One(Expr::Object(self.props_of(it)))).collect();
        }
        let called = Expr::Call(Box::new(self.expression(&call.callee)), arguments);
        let target = call
            .arguments
            .first()
            .and_then(Argument::as_expression)
            .filter(|it| it.is_identifier_reference());
        match target
            .filter(|_| name == "assign" && object.is_some_and(|it| it.is_specific_id("Object")))
        {
            Some(target) => self.change(target, ChangeKind::Whole, called),
            None => called,
        }
    }

    /// Notes some `classes` that are added to a class `list`, if that is the root's or the body's.
    fn note_page_classes(&mut self, list: Span, classes: &[Item]) {
        let owner = list
            .source_text(self.excerpt.text)
            .trim_end_matches("classList")
            .trim_end_matches(['.', '?', '!']);
        let is = |part: &str| {
            owner.ends_with(part)
                || ["", "window."]
                    .iter()
                    .any(|start| self.text.contains(&format!("{owner} = {start}{part}")))
        };
        if let Some(is_body) = [false, true]
            .into_iter()
            .find(|is_body| is(if *is_body { "document.body" } else { "document.documentElement" }))
        {
            self.module.page_classes.push((is_body, Expr::Array(classes.to_vec())));
        }
    }

    /// A change to the variable that `target` is, or is a part of. A deeper part leaves it unknown.
    fn change(&mut self, target: &Expression<'_>, kind: ChangeKind, value: Expr) -> Expr {
        match target.get_inner_expression() {
            Expression::Identifier(it) => {
                let variable = self.name(&it.name);
                self.note_change(&variable);
                Expr::Change(Box::new(Change { variable, kind, value }))
            }
            other => match other.as_member_expression() {
                Some(member) => {
                    let key = ChangeKind::Key(self.member_key(member));
                    Expr::Sequence(vec![self.change(member.object(), key, Expr::unknown()), value])
                }
                None => value,
            },
        }
    }

    fn change_of(
        &mut self,
        target: &SimpleAssignmentTarget<'_>,
        value_from: impl FnOnce(Expr) -> Expr,
    ) -> Expr {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(it) = target {
            let (variable, value) = (self.name(&it.name), value_from(self.mention(&it.name)));
            self.note_change(&variable);
            self.frame().reassigned.push(variable.clone());
            return Expr::Change(Box::new(Change { variable, kind: ChangeKind::Whole, value }));
        }
        let Some(member) = target.as_member_expression() else {
            return value_from(Expr::unknown());
        };
        let (key, value) = (self.member_key(member), value_from(self.member(member)));
        self.change(member.object(), ChangeKind::Key(key), value)
    }

    fn assignment(&mut self, assignment: &AssignmentExpression<'_>) -> Expr {
        let new = self.expression(&assignment.right);
        let Some(target) = assignment.left.as_simple_assignment_target() else {
            // Any name in a pattern may get any value.
            let text = assignment.left.span().source_text(self.excerpt.text);
            for word in text.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it)) {
                let name = self.name(word);
                self.frame().changed_later.insert(name);
            }
            return new;
        };
        self.change_of(target, |old| {
            match (assignment.operator, assignment.operator.to_logical_operator()) {
                (AssignmentOperator::Assign, _) => new,
                (AssignmentOperator::Addition, _) => {
                    Expr::Binary(Operator::Add, Box::new([old, new]))
                }
                (_, Some(operator)) => Expr::Logical(logic(operator), Box::new([old, new])),
                _ => Expr::unknown(),
            }
        })
    }

    fn binary(&mut self, binary: &BinaryExpression<'_>) -> Expr {
        let (operator, is_negated) = match binary.operator {
            BinaryOperator::Addition => (Operator::Add, false),
            BinaryOperator::Subtraction => (Operator::Subtract, false),
            BinaryOperator::Multiplication => (Operator::Multiply, false),
            BinaryOperator::Division => (Operator::Divide, false),
            BinaryOperator::StrictEquality => (Operator::Same, false),
            BinaryOperator::StrictInequality => (Operator::Same, true),
            BinaryOperator::Equality => (Operator::Equal, false),
            BinaryOperator::Inequality => (Operator::Equal, true),
            BinaryOperator::LessThan => (Operator::Less, false),
            BinaryOperator::GreaterEqualThan => (Operator::Less, true),
            BinaryOperator::GreaterThan => (Operator::Greater, false),
            BinaryOperator::LessEqualThan => (Operator::Greater, true),
            BinaryOperator::In => (Operator::In, false),
            _ => return self.unknown(binary.span),
        };
        let plain = Expr::Binary(
            operator,
            Box::new([self.expression(&binary.left), self.expression(&binary.right)]),
        );
        if is_negated { Expr::Not(Box::new(plain)) } else { plain }
    }

    fn unary(&mut self, unary: &UnaryExpression<'_>) -> Expr {
        match (unary.operator, unary.argument.get_inner_expression()) {
            (UnaryOperator::LogicalNot, argument) => Expr::Not(Box::new(self.expression(argument))),
            (UnaryOperator::Typeof, argument) => Expr::TypeOf(Box::new(self.expression(argument))),
            (UnaryOperator::Void, argument) => {
                Expr::Sequence(vec![self.expression(argument), Expr::Undefined])
            }
            (UnaryOperator::UnaryNegation, Expression::NumericLiteral(it)) => {
                Expr::Number(-it.value)
            }
            (UnaryOperator::UnaryNegation, argument) => Expr::Binary(
                Operator::Subtract,
                Box::new([Expr::Number(0.0), self.expression(argument)]),
            ),
            (UnaryOperator::Delete, argument)
                if let Some(member) = argument.as_member_expression() =>
            {
                let key = self.member_key(member);
                self.change(member.object(), ChangeKind::Delete(key), Expr::Undefined)
            }
            _ => self.unknown(unary.span),
        }
    }
}

fn logic(operator: LogicalOperator) -> Logic {
    match operator {
        LogicalOperator::And => Logic::And,
        LogicalOperator::Or => Logic::Or,
        LogicalOperator::Coalesce => Logic::Otherwise,
    }
}
