//! Lowering JSX.

use std::sync::Arc;

use oxc_ast::ast::{JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName};
use oxc_span::GetSpan;

use super::lowering::Lowering;
use super::tree::{Expr, Field, Tag};

impl Lowering<'_> {
    pub(super) fn jsx_element(&mut self, element: &JSXElement<'_>) -> Expr {
        let opening = &element.opening_element;
        let name = self.name(opening.name.span().source_text(self.excerpt.text));
        let start = self.note_tag(&name, self.excerpt.range(element.span));
        let kind = match opening.name {
            JSXElementName::Identifier(_) | JSXElementName::NamespacedName(_) => {
                Expr::Text(name.clone(), start.0)
            }
            _ => self.path(&name),
        };
        let mut props: Vec<Field> =
            opening.attributes.iter().map(|item| self.jsx_attribute(item)).collect();
        let mut children = self.jsx_children(&element.children);
        let children = if children.len() > 1 { Some(Expr::list(children)) } else { children.pop() };
        props.extend(children.map(|children| Field::named("children", children)));
        Expr::Tag(Arc::new(Tag { name, kind, props, start }))
    }

    /// What a name such as `Card.Header` stands for.
    pub(super) fn path(&mut self, name: &str) -> Expr {
        let mut steps = name.split('.');
        let first = self.mention(steps.next().unwrap_or_default());
        steps.fold(first, Expr::member)
    }

    fn jsx_attribute(&mut self, item: &JSXAttributeItem<'_>) -> Field {
        let attribute = match item {
            JSXAttributeItem::SpreadAttribute(spread) => {
                return Field::Spread(self.expression(&spread.argument));
            }
            JSXAttributeItem::Attribute(attribute) => attribute,
        };
        let value = match &attribute.value {
            None => Expr::Bool(true),
            Some(JSXAttributeValue::StringLiteral(text)) => self.string(&text.value, text.span),
            Some(JSXAttributeValue::ExpressionContainer(it)) => {
                it.expression.as_expression().map_or(Expr::Undefined, |it| self.expression(it))
            }
            Some(JSXAttributeValue::Element(it)) => self.jsx_element(it),
            Some(JSXAttributeValue::Fragment(it)) => Expr::list(self.jsx_children(&it.children)),
        };
        Field::Keyed(
            self.string(attribute.name.span().source_text(self.excerpt.text), attribute.span),
            value,
        )
    }

    pub(super) fn jsx_children(&mut self, children: &[JSXChild<'_>]) -> Vec<Expr> {
        let child = |child: &JSXChild<'_>| match child {
            JSXChild::Text(text) => {
                (!text.value.trim().is_empty()).then(|| self.string(text.value.trim(), text.span))
            }
            JSXChild::Element(element) => Some(self.jsx_element(element)),
            JSXChild::Fragment(fragment) => Some(Expr::list(self.jsx_children(&fragment.children))),
            JSXChild::ExpressionContainer(it) => {
                Some(self.expression(it.expression.as_expression()?))
            }
            JSXChild::Spread(it) => Some(self.expression(&it.expression)),
        };
        children.iter().filter_map(child).collect()
    }
}
