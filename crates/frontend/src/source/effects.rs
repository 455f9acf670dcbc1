//! What a script does to styles as it runs: the modules that it loads, the variables that it sets.

use oxc_ast::ast::{
    BindingPattern, CallExpression, ConditionalExpression, Expression, IdentifierReference,
    IfStatement, ImportExpression, JSXAttributeItem, JSXAttributeValue, JSXElement,
    JSXOpeningElement, LogicalExpression, MemberExpression, ObjectExpression, ObjectProperty,
    StringLiteral, TemplateElement, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use stylescope_cascade::property::Property;

use super::classes::{ClassName, ClassReader, JOINERS};
use super::template::DEFAULT_EXPORT;
use super::{
    Binding, Content, Import, Load, Position, Source, Style, VariableWrite, angular, not_modelled,
};
use crate::markup::pascal_case;
use crate::resolve::is_font_sheet;
use crate::script::literal::Constants;
use crate::script::mode::in_production;
use crate::script::{Excerpt, last_name, plain_text, starred};

pub(super) struct Effects<'a, 'r> {
    pub(super) excerpt: Excerpt<'r>,
    pub(super) constants: &'r Constants<'a>,
    pub(super) source: &'r mut Source,
    /// The calls that make a `<style>` element.
    pub(super) made_styles: Vec<Span>,
}

impl<'a> Effects<'a, '_> {
    /// The text of an expression, or of the constant that it names, with `*` for what is computed.
    fn text(&self, expression: &Expression<'a>) -> String {
        let named =
            expression.get_identifier_reference().and_then(|it| self.constants.value(&it.name));
        starred(named.unwrap_or(self.alloc(expression)))
    }

    fn import(&mut self, specifier: &Expression<'a>, is_lazy: bool) {
        let (line, specifier) = (self.excerpt.line(specifier.span()), self.text(specifier));
        if !specifier.contains('*') {
            self.source
                .loads
                .push(Load::Import(Import { is_lazy, ..Import::new(&specifier, line) }));
        } else if !specifier.starts_with('*') && specifier.contains('/') {
            self.source.loads.push(Load::Glob {
                patterns: vec![specifier],
                is_lazy,
                is_hoisted: false,
            });
        }
    }

    /// Reads `import.meta.glob(patterns, options)`.
    fn glob(&mut self, patterns: &Expression<'a>, options: Option<&Expression<'a>>) {
        let option = |name: &str| {
            let Some(Expression::ObjectExpression(options)) = options else { return None };
            let mut all = options.properties.iter().filter_map(|property| property.as_property());
            all.find(|property| property.key.is_specific_static_name(name)).map(|it| &it.value)
        };
        let patterns = match patterns {
            Expression::ArrayExpression(list) => {
                list.elements.iter().filter_map(|it| Some(self.text(it.as_expression()?))).collect()
            }
            one => vec![self.text(one)],
        };
        let is_eager = matches!(option("eager"), Some(Expression::BooleanLiteral(it)) if it.value);
        if option("query").or(option("as")).is_none() {
            self.source.loads.push(Load::Glob {
                patterns,
                is_lazy: !is_eager,
                is_hoisted: is_eager,
            });
        }
    }

    fn set_variable(&mut self, name: &Expression<'a>) {
        let (line, name) = (self.excerpt.line(name.span()), self.text(name));
        let name = if name.starts_with('*') { "--*".to_owned() } else { name };
        if name.starts_with("--") {
            self.source.variable_writes.push(VariableWrite::new(name, line));
        }
    }

    /// Visits code that runs if `test` is `when`. A production build leaves out what cannot.
    fn guarded(&mut self, test: &Expression<'a>, when: bool, visit: impl FnOnce(&mut Self)) {
        let before = self.source.loads.len();
        visit(self);
        if in_production(test, self.excerpt.text) == Some(!when) {
            self.source.loads.truncate(before);
        }
    }

    /// Reads `const { title } = styles`.
    fn destructure(&mut self, declarator: &VariableDeclarator<'a>) {
        let whole = declarator.init.as_ref().and_then(Expression::get_identifier_reference);
        let module = whole.and_then(|it| self.source.sheet_bound_to(&it.name)).map(str::to_owned);
        let (BindingPattern::ObjectPattern(pattern), Some(module)) = (&declarator.id, module)
        else {
            return;
        };
        for property in &pattern.properties {
            if let (Some(name), Some(local)) =
                (property.key.static_name(), property.value.get_identifier_name())
            {
                self.source.bindings.insert(local.to_string(), Binding::new(&module, &name));
                let class = self.source.class_bound_to(&local, self.excerpt.line(property.span));
                self.source.loose_classes.extend(class);
            }
        }
    }

    fn unmodelled(&mut self, what: &str, span: Span) {
        self.source.diagnostics.push(not_modelled(what).at_line(self.excerpt.line(span)));
    }

    /// Reads a `<style>` element, whose rules exist only while it is rendered.
    fn style_element(&mut self, span: Span) {
        let text = span.source_text(self.excerpt.text);
        self.source.variable_writes.extend(VariableWrite::all_in(text, self.excerpt.line(span)));
        if sets_property(text) || !text.contains("--") {
            self.unmodelled("A `<style>` that a script renders", span);
        }
    }

    /// Reads the `<style>` elements that the script makes. Their text is taken to come from its strings.
    pub(super) fn finish(mut self) {
        let start = self.excerpt.extent().start;
        let ranges = self.source.strings.iter().filter(|_| !self.made_styles.is_empty());
        let strings: Vec<&str> = ranges
            .filter_map(|it| self.excerpt.text.get(it.start.checked_sub(start)?..it.end - start))
            .collect();
        let sets_only_variables =
            strings.iter().any(|it| it.trim_start_matches(['"', '\'']).starts_with("--"))
                && !strings.iter().any(|it| sets_property(it));
        for span in std::mem::take(&mut self.made_styles) {
            if sets_only_variables {
                self.source
                    .variable_writes
                    .push(VariableWrite::in_made_sheet(self.excerpt.line(span)));
            } else {
                self.unmodelled("A `<style>` that a script makes", span);
            }
        }
    }

    fn link(&mut self, url: String, media: Option<String>, span: Span) {
        let style = Style::new(Content::Link(url), self.excerpt.line(span));
        self.source.loads.push(Load::Style(Style { media, position: Position::Unknown, ..style }));
    }

    /// Reads `{ rel: "stylesheet", href }`, as `useHead` and the `links` of a route take it.
    fn link_object(&mut self, object: &ObjectExpression<'a>) {
        let get = |name: &str| {
            let mut all = object.properties.iter().filter_map(|property| property.as_property());
            all.find(|property| property.key.is_specific_static_name(name)).map(|it| &it.value)
        };
        let Some(href) =
            get("href").filter(|_| get("rel").and_then(plain_text) == Some("stylesheet"))
        else {
            return;
        };
        // A sheet that is imported for its URL is followed as that import.
        let is_imported =
            last_name(href).is_some_and(|name| self.source.bindings.contains_key(name));
        match self.text(href) {
            url if !url.contains('*') => {
                self.link(url, get("media").and_then(plain_text).map(str::to_owned), object.span);
            }
            _ if is_imported => {}
            url if is_font_sheet(&url) => {}
            _ => self.unmodelled("A sheet whose URL is computed", object.span),
        }
    }

    fn link_element(&mut self, link: &JSXOpeningElement<'a>) {
        let get = |name: &str| {
            link.attributes.iter().find_map(|item| match item {
                JSXAttributeItem::Attribute(it) if it.is_identifier(name) => match &it.value {
                    Some(JSXAttributeValue::StringLiteral(text)) => Some(text.value.to_string()),
                    _ => None,
                },
                _ => None,
            })
        };
        match (get("rel").as_deref(), get("href")) {
            (Some("stylesheet"), Some(url)) => {
                self.link(url, get("media"), link.span);
            }
            (Some("stylesheet"), None) => {
                self.unmodelled("A sheet whose URL is computed", link.span);
            }
            _ => {}
        }
    }
}

/// Whether some text declares a property that is no custom one.
fn sets_property(text: &str) -> bool {
    let declarations = text
        .split(['{', ';', '`', '"', '\''])
        .filter_map(|clause| clause.trim_start().split_once(':'));
    declarations.into_iter().any(|(name, _)| Property::from_name(name.trim_end()).is_some())
}

impl<'a> Visit<'a> for Effects<'a, '_> {
    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.import(&import.source, true);
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.visit_expression(&it.test);
        self.guarded(&it.test, true, |this| this.visit_statement(&it.consequent));
        if let Some(alternate) = &it.alternate {
            self.guarded(&it.test, false, |this| this.visit_statement(alternate));
        }
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        self.visit_expression(&it.test);
        self.guarded(&it.test, true, |this| this.visit_expression(&it.consequent));
        self.guarded(&it.test, false, |this| this.visit_expression(&it.alternate));
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        self.visit_expression(&it.left);
        self.guarded(&it.left, it.operator.is_and(), |this| this.visit_expression(&it.right));
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let class = self.source.class_bound_to(&it.name, self.excerpt.line(it.span));
        self.source.loose_classes.extend(class);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let call = self.alloc(call);
        let argument = |at: usize| call.arguments.get(at).and_then(|it| it.as_expression());
        let object = call.callee.as_member_expression().map(MemberExpression::object);
        match (last_name(&call.callee).unwrap_or_default(), object, argument(0)) {
            ("require", None, Some(specifier)) => self.import(specifier, false),
            ("glob", Some(Expression::ImportMeta(_)), Some(patterns)) => {
                self.glob(patterns, argument(1));
            }
            ("setProperty", Some(owner), Some(name))
                if last_name(owner).is_some_and(|it| it.to_ascii_lowercase().contains("style"))
                    || self.text(name).starts_with("--") =>
            {
                self.set_variable(name);
            }
            ("resolveComponent", None, Some(name)) => {
                self.source.resolved_components.extend(plain_text(name).map(pascal_case));
            }
            ("useCssVar", None, Some(name)) => self.set_variable(name),
            ("setStyle" | "css" | "style", Some(_), _) | ("HostBinding", None, _) => {
                let line = self.excerpt.line(call.span);
                let names = call.arguments.iter().filter_map(|it| plain_text(it.as_expression()?));
                self.source
                    .variable_writes
                    .extend(names.filter_map(|it| VariableWrite::bound_by(it, line)));
            }
            ("insertRule", Some(_), _) => {
                self.unmodelled("A rule that a script inserts", call.span);
            }
            ("createElement", Some(_), Some(tag)) if plain_text(tag) == Some("style") => {
                self.made_styles.push(call.span);
            }
            (
                "Component" | "ɵɵngDeclareComponent",
                _,
                Some(Expression::ObjectExpression(metadata)),
            ) => {
                angular::read(metadata, self.excerpt, self.constants, self.source);
            }
            (name, None, _) if JOINERS.contains(&name) => {
                let reader = ClassReader {
                    excerpt: self.excerpt,
                    constants: self.constants,
                    source: self.source,
                };
                let classes = reader.read_call(call);
                self.source.loose_classes.extend(classes.names);
            }
            _ => {}
        }
        walk::walk_call_expression(self, call);
    }

    /// Binds the name in `const Page = lazy(() => import("./Page"))`.
    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let before = self.source.loads.len();
        walk::walk_variable_declarator(self, declarator);
        self.destructure(declarator);
        if let (Some(name), Some(Expression::CallExpression(_)), [Load::Import(import)]) =
            (declarator.id.get_identifier_name(), &declarator.init, &self.source.loads[before..])
        {
            let binding = Binding::new(&import.specifier, DEFAULT_EXPORT);
            self.source.bindings.insert(name.to_string(), binding);
        }
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        self.link_object(object);
        walk::walk_object_expression(self, object);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let Some(key) = property.key.as_expression() {
            let write = VariableWrite::bound_by(&self.text(key), self.excerpt.line(property.span));
            self.source.variable_writes.extend(write);
        }
        // Next's font loader defines the variable that it is given.
        if property.key.is_specific_static_name("variable")
            && self.source.bindings.values().any(|it| it.specifier.contains("next/font"))
        {
            self.set_variable(&property.value);
        }
        walk::walk_object_property(self, property);
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        let object = member.object().get_identifier_reference();
        if let Some(module) = object.and_then(|it| self.source.sheet_bound_to(&it.name)) {
            let key = match member {
                MemberExpression::ComputedMemberExpression(it) => self.text(&it.expression),
                _ => member.static_property_name().unwrap_or_default().to_owned(),
            };
            let name = key.split('*').next().unwrap_or_default();
            self.source.loose_classes.push(ClassName {
                name: name.to_owned(),
                module: Some(module.to_owned()),
                line: self.excerpt.line(member.span()),
                always: false,
                is_prefix: name != key,
            });
        }
        walk::walk_member_expression(self, member);
    }

    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        match element.opening_element.name.span().source_text(self.excerpt.text) {
            "style" => self.style_element(element.span),
            "link" => self.link_element(&element.opening_element),
            _ => {}
        }
        walk::walk_jsx_element(self, element);
    }

    fn visit_string_literal(&mut self, text: &StringLiteral<'a>) {
        self.source.strings.push(self.excerpt.range(text.span));
    }

    fn visit_template_element(&mut self, text: &TemplateElement<'a>) {
        self.source.strings.push(self.excerpt.range(text.span));
    }
}
