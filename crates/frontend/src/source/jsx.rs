//! The elements that a script renders with JSX.

use oxc_ast::ast::{
    ArrowFunctionExpression, CallExpression, Declaration, ExportDefaultDeclarationKind, Expression,
    Function, FunctionBody, JSXAttribute, JSXAttributeItem, JSXAttributeValue, JSXChild,
    JSXElement, JSXElementName, JSXFragment, LogicalOperator, MethodDefinition, Program,
    ReturnStatement, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::Source;
use super::classes::{ClassReader, Classes};
use super::template::{DEFAULT_EXPORT, NodeId, Role};
use crate::script::literal::Constants;
use crate::script::{Excerpt, last_name, plain_text};

/// Adds a definition for each top-level statement of `program` that holds JSX.
pub(super) fn read<'a>(
    program: &'a Program<'a>,
    excerpt: Excerpt<'_>,
    constants: &Constants<'a>,
    source: &mut Source,
) {
    let mut jsx = Jsx { excerpt, constants, source, parent: 0, returns: None };
    for statement in &program.body {
        match statement {
            Statement::ExportDeclaration(export) => jsx.declaration(&export.declaration),
            Statement::ExportDefaultDeclaration(export) => jsx.default_export(&export.declaration),
            other => match other.as_declaration() {
                Some(declaration) => jsx.declaration(declaration),
                None => jsx.define("", |jsx| jsx.visit_statement(other)),
            },
        }
    }
}

struct Jsx<'a, 'r> {
    excerpt: Excerpt<'r>,
    constants: &'r Constants<'a>,
    source: &'r mut Source,
    parent: NodeId,
    /// Whether a `return` here is rendered in `parent`, and then whether it is the only one.
    returns: Option<bool>,
}

impl<'a> Jsx<'a, '_> {
    fn define(&mut self, name: &str, read: impl FnOnce(&mut Self)) {
        self.parent = self.source.template.add(Role::Definition(name.to_owned()), None);
        read(self);
        let nodes = &mut self.source.template.nodes;
        let renders =
            |role: &Role| matches!(role, Role::Element(_) | Role::Component(_) | Role::Slot);
        if !nodes[self.parent..].iter().any(|node| renders(&node.role)) {
            nodes.truncate(self.parent);
        }
    }

    fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        let name = declaration.id().map_or("", |id| id.name.as_str());
        match declaration {
            Declaration::FunctionDeclaration(function) => {
                self.define(name, |it| it.function(function));
            }
            Declaration::ClassDeclaration(class) => self.define(name, |jsx| jsx.visit_class(class)),
            Declaration::VariableDeclaration(variables) => {
                for variable in &variables.declarations {
                    let name = variable.id.get_identifier_name().map_or("", |name| name.as_str());
                    if let Some(value) = &variable.init {
                        self.define(name, |jsx| jsx.component(value));
                    }
                }
            }
            _ => {}
        }
    }

    fn default_export(&mut self, export: &'a ExportDefaultDeclarationKind<'a>) {
        match export {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                let name = function.name().map_or(DEFAULT_EXPORT, |name| name.as_str());
                self.define(name, |jsx| jsx.function(function));
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                let name = class.id.as_ref().map_or(DEFAULT_EXPORT, |id| id.name.as_str());
                self.define(name, |jsx| jsx.visit_class(class));
            }
            other => {
                if let Some(value) = other.as_expression() {
                    self.define(DEFAULT_EXPORT, |jsx| jsx.component(value));
                }
            }
        }
    }

    /// Reads a function whose result is rendered here, through `memo` and the like.
    fn component(&mut self, value: &'a Expression<'a>) {
        match value.get_inner_expression() {
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::CallExpression(call)
                if matches!(last_name(&call.callee), Some("memo" | "forwardRef" | "observer")) =>
            {
                self.callback(call);
            }
            other => self.visit_expression(other),
        }
    }

    fn callback(&mut self, call: &'a CallExpression<'a>) {
        if let Some(function) = call.arguments.first().and_then(|it| it.as_expression()) {
            self.component(function);
        }
    }

    fn function(&mut self, function: &'a Function<'a>) {
        if let Some(body) = &function.body {
            self.body(body);
        }
    }

    fn arrow(&mut self, arrow: &'a ArrowFunctionExpression<'a>) {
        if let Some(result) = arrow.get_expression() {
            self.rendered(result);
        } else if let Some(body) = arrow.body.as_function_body() {
            self.body(body);
        }
    }

    fn body(&mut self, body: &'a FunctionBody<'a>) {
        let is_straight = body.statements.iter().all(|statement| {
            statement.is_declaration()
                || matches!(
                    statement,
                    Statement::ExpressionStatement(_) | Statement::ReturnStatement(_)
                )
        });
        let outer = self.returns.replace(is_straight);
        walk::walk_function_body(self, body);
        self.returns = outer;
    }

    fn add(&mut self, role: Role) -> NodeId {
        self.source.template.add(role, Some(self.parent))
    }

    fn under(&mut self, role: Role, read: impl FnOnce(&mut Self)) {
        let node = self.add(role);
        let outer = std::mem::replace(&mut self.parent, node);
        read(self);
        self.parent = outer;
    }

    /// Reads an expression whose value is rendered here.
    fn rendered(&mut self, expression: &'a Expression<'a>) {
        match expression.get_inner_expression() {
            Expression::JSXElement(element) => self.element(element),
            Expression::JSXFragment(fragment) => self.children(&fragment.children),
            Expression::ConditionalExpression(it) => {
                self.under(Role::Branch, |jsx| jsx.rendered(&it.consequent));
                self.under(Role::Branch, |jsx| jsx.rendered(&it.alternate));
            }
            Expression::LogicalExpression(it) => {
                if it.operator != LogicalOperator::And {
                    self.under(Role::Branch, |jsx| jsx.rendered(&it.left));
                }
                self.under(Role::Branch, |jsx| jsx.rendered(&it.right));
            }
            Expression::CallExpression(call) if last_name(&call.callee) == Some("map") => {
                let callback = call.arguments.first().and_then(|it| it.as_expression());
                self.under(Role::Loop, |jsx| match callback.and_then(component_named) {
                    Some(passed) => _ = jsx.add(passed),
                    None => jsx.callback(call),
                });
            }
            other if last_name(other) == Some("children") => _ = self.add(Role::Slot),
            other if other.is_literal() => {}
            other => self.under(Role::Opaque, |jsx| jsx.visit_expression(other)),
        }
    }

    fn children(&mut self, children: &'a [JSXChild<'a>]) {
        for child in children {
            match child {
                JSXChild::Element(element) => self.element(element),
                JSXChild::Fragment(fragment) => self.children(&fragment.children),
                JSXChild::ExpressionContainer(container) => {
                    if let Some(expression) = container.expression.as_expression() {
                        self.rendered(expression);
                    }
                }
                JSXChild::Spread(_) => _ = self.add(Role::Opaque),
                JSXChild::Text(_) => {}
            }
        }
    }

    fn element(&mut self, element: &'a JSXElement<'a>) {
        let opening = &element.opening_element;
        let name = opening.name.span().source_text(self.excerpt.text);
        let role = match (&opening.name, name.rsplit('.').next()) {
            (JSXElementName::Identifier(_), _) => Role::Element(name.to_ascii_lowercase()),
            (_, Some("Fragment" | "StrictMode" | "Provider")) => {
                return self.children(&element.children);
            }
            _ => Role::Component(name.to_owned()),
        };
        self.under(role, |jsx| {
            for item in &opening.attributes {
                match item {
                    JSXAttributeItem::Attribute(attribute) => jsx.attribute(attribute),
                    JSXAttributeItem::SpreadAttribute(_) => {
                        let classes = &mut jsx.source.template.node_mut(jsx.parent).classes;
                        classes.is_open = true;
                        classes.is_replaceable = !classes.names.is_empty() && !classes.takes_given;
                    }
                }
            }
            let is_spread =
                |item: &JSXAttributeItem<'_>| matches!(item, JSXAttributeItem::SpreadAttribute(_));
            if element.children.is_empty() && opening.attributes.iter().any(is_spread) {
                // `<div {...props} />` renders the children among them.
                jsx.add(Role::Slot);
            }
            jsx.children(&element.children);
        });
    }

    fn attribute(&mut self, attribute: &'a JSXAttribute<'a>) {
        let name = attribute.name.span().source_text(self.excerpt.text);
        let (expression, text) = match &attribute.value {
            None => (None, Some(if name.contains('-') { "true" } else { "" })),
            Some(JSXAttributeValue::StringLiteral(text)) => (None, Some(text.value.as_str())),
            Some(JSXAttributeValue::ExpressionContainer(container)) => {
                let expression = container.expression.as_expression();
                (expression, expression.and_then(plain_text))
            }
            Some(_) => (None, None),
        };
        if matches!(name, "className" | "class" | "classList") {
            let reader = ClassReader {
                excerpt: self.excerpt,
                constants: self.constants,
                source: self.source,
            };
            let mut classes = expression.map_or_else(Classes::default, |it| reader.read(it));
            if let (None, Some(text)) = (expression, text) {
                classes.add_words(text, self.excerpt.line(attribute.span), true);
            }
            return self.source.template.node_mut(self.parent).classes.merge(classes);
        }
        if let Some(style) = expression.filter(|_| name == "style") {
            let named =
                style.get_identifier_reference().and_then(|it| self.constants.value(&it.name));
            let line = self.excerpt.line(attribute.span);
            let style = named.unwrap_or(style);
            let node = self.source.template.node_mut(self.parent);
            node.add_style(style.span().source_text(self.excerpt.text), line);
            node.inline.extend(has_unknown_keys(style).then_some(("*", line)));
        }
        self.source.template.node_mut(self.parent).has_style_prop |=
            matches!(name, "css" | "sx" | "tw");
        if let Some(passed) = expression.and_then(component_named) {
            self.under(Role::Elsewhere, |jsx| _ = jsx.add(passed));
        }
        match text {
            Some(text) if name != "key" => {
                let name =
                    if name == "htmlFor" { "for".to_owned() } else { name.to_ascii_lowercase() };
                self.source.template.node_mut(self.parent).attributes.push((name, text.to_owned()));
            }
            _ => walk::walk_jsx_attribute(self, attribute),
        }
    }
}

/// Whether the value of a `style` may have properties that its text does not name.
fn has_unknown_keys(style: &Expression<'_>) -> bool {
    match style.get_inner_expression() {
        Expression::ObjectExpression(object) => {
            object.properties.iter().any(|it| it.as_property().is_none())
        }
        Expression::ConditionalExpression(it) => {
            has_unknown_keys(&it.consequent) || has_unknown_keys(&it.alternate)
        }
        Expression::LogicalExpression(it) if it.operator == LogicalOperator::And => {
            has_unknown_keys(&it.right)
        }
        other => !other.is_literal() && !other.is_undefined(),
    }
}

/// The use of a component that is passed by its name, as in `items.map(Row)` and `as={Row}`.
fn component_named(expression: &Expression<'_>) -> Option<Role> {
    let name = expression.get_identifier_reference()?.name.as_str();
    let is_component = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_component.then(|| Role::Component(name.to_owned()))
}

/// The walk through code whose values are not rendered in place.
impl<'a> Visit<'a> for Jsx<'a, '_> {
    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        let element = self.alloc(element);
        self.under(Role::Elsewhere, |jsx| jsx.element(element));
    }

    fn visit_jsx_fragment(&mut self, fragment: &JSXFragment<'a>) {
        let fragment = self.alloc(fragment);
        self.under(Role::Elsewhere, |jsx| jsx.children(&fragment.children));
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if last_name(&call.callee) != Some("createPortal") {
            return walk::walk_call_expression(self, call);
        }
        if let Some(content) = self.alloc(call).arguments.first().and_then(|it| it.as_expression())
        {
            self.under(Role::Portal, |jsx| jsx.rendered(content));
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        let outer = self.returns.take();
        walk::walk_function_body(self, body);
        self.returns = outer;
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        if method.key.is_specific_static_name("render") {
            self.function(&self.alloc(method).value);
        } else {
            walk::walk_method_definition(self, method);
        }
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        match (self.returns, &self.alloc(statement).argument) {
            (Some(true), Some(result)) => self.rendered(result),
            (Some(false), Some(result)) => self.under(Role::Branch, |jsx| jsx.rendered(result)),
            _ => walk::walk_return_statement(self, statement),
        }
    }
}
