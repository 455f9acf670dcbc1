//! The values that can be read from a script without running it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use oxc_ast::ast::{
    Argument, ArrayExpressionElement, BinaryOperator, BindingIdentifier, CallExpression,
    Expression, FormalParameters, Function, FunctionBody, MemberExpression, ObjectExpression,
    ObjectPropertyKind, Program, SimpleAssignmentTarget, Statement, TemplateLiteral,
    VariableDeclarator,
};
use oxc_ast_visit::Visit;
use rustc_hash::FxHashMap;
use serde_json::Value;
use stylescope_project::limits::{MAX_BYTES, MAX_DEPTH};
use stylescope_project::paths;

use super::last_name;

/// How many expressions one script may have evaluated: constants can double at each step.
const FUEL: usize = 100_000;

/// The value of an expression.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Literal {
    Text(String),
    /// The source of a regular expression.
    Pattern(String),
    List(Vec<Literal>),
    /// A spread that cannot be read is an `Unknown` under the key `...`.
    Object(Vec<(String, Literal)>),
    /// A boolean, a number or `null`.
    Scalar(Value),
    Unknown,
}

impl Literal {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(entries) = self else { return None };
        entries.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The items of a list or the values of an object; anything else is its own one item.
    pub(crate) fn items(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().collect(),
            Self::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
            other => vec![other],
        }
    }

    /// Nothing, if a part of it is unknown or is no JSON.
    pub(crate) fn to_json(&self) -> Option<Value> {
        Some(match self {
            Self::Text(text) => text.as_str().into(),
            Self::Scalar(value) => value.clone(),
            Self::List(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Self::Object(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| Some((key.clone(), value.to_json()?)));
                Value::Object(entries.collect::<Option<_>>()?)
            }
            Self::Pattern(_) | Self::Unknown => return None,
        })
    }

    fn path(path: &Path) -> Self {
        Self::Text(paths::normalize(path).to_string_lossy().into_owned())
    }
}

/// The variables and functions of a script, by name. A name that is bound twice is left out.
#[derive(Default)]
pub(crate) struct Constants<'a> {
    values: FxHashMap<&'a str, Option<&'a Expression<'a>>>,
    functions: FxHashMap<&'a str, &'a Function<'a>>,
}

impl<'a> Constants<'a> {
    pub(crate) fn of(program: &'a Program<'a>) -> Self {
        let mut constants = Self::default();
        constants.visit_program(program);
        for statement in &program.body {
            if let Statement::FunctionDeclaration(function) = statement {
                constants
                    .functions
                    .extend(function.name().map(|name| (name.as_str(), &**function)));
            }
        }
        constants
    }

    pub(crate) fn value(&self, name: &str) -> Option<&'a Expression<'a>> {
        *self.values.get(name)?
    }

    /// The parameters and the result of a function that only returns.
    fn formula(&self, name: &str) -> Option<(&'a FormalParameters<'a>, &'a Expression<'a>)> {
        let returned = |body: &'a FunctionBody<'a>| match body.statements.as_slice() {
            [Statement::ReturnStatement(statement)] => statement.argument.as_ref(),
            _ => None,
        };
        if let Some(function) = self.functions.get(name) {
            return Some((&function.params, returned(function.body.as_ref()?)?));
        }
        let Expression::ArrowFunctionExpression(arrow) = self.value(name)? else { return None };
        let result = arrow.get_expression().or_else(|| returned(arrow.body.as_function_body()?))?;
        Some((&arrow.params, result))
    }
}

impl<'a> Visit<'a> for Constants<'a> {
    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let declarator = self.alloc(declarator);
        let name = declarator.id.get_identifier_name().map(|name| name.as_str());
        let first = name.filter(|name| !self.values.contains_key(name));
        self.visit_binding_pattern(&declarator.id);
        self.values.extend(first.map(|name| (name, declarator.init.as_ref())));
        if let Some(value) = &declarator.init {
            self.visit_expression(value);
        }
    }

    fn visit_binding_identifier(&mut self, identifier: &BindingIdentifier<'a>) {
        self.values.insert(identifier.name.as_str(), None);
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier) = target {
            self.values.insert(identifier.name.as_str(), None);
        }
    }
}

/// Evaluates the expressions of a configuration file, which is run in its own folder.
pub(crate) struct Evaluator<'a> {
    constants: Constants<'a>,
    file: &'a Path,
    fuel: Cell<usize>,
}

/// The arguments of the function being evaluated, and how deep the evaluation is.
#[derive(Clone, Copy, Default)]
struct Frame<'f> {
    arguments: &'f [(&'f str, Literal)],
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(program: &'a Program<'a>, file: &'a Path) -> Self {
        Self { constants: Constants::of(program), file, fuel: Cell::new(FUEL) }
    }

    pub(crate) fn evaluate(&self, expression: &'a Expression<'a>) -> Literal {
        self.value(expression, Frame::default())
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(self.file)
    }

    fn value(&self, expression: &'a Expression<'a>, frame: Frame<'_>) -> Literal {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        if self.fuel.get() == 0 || frame.depth > MAX_DEPTH {
            return Literal::Unknown;
        }
        let frame = Frame { depth: frame.depth + 1, ..frame };
        let value = self.known(expression.get_inner_expression(), frame);
        let fits = |value: &Literal| value.text().is_none_or(|text| text.len() <= MAX_BYTES);
        value.filter(fits).unwrap_or(Literal::Unknown)
    }

    fn text(&self, expression: &'a Expression<'a>, frame: Frame<'_>) -> Option<String> {
        if let Literal::Text(text) = self.value(expression, frame) { Some(text) } else { None }
    }

    fn known(&self, expression: &'a Expression<'a>, frame: Frame<'_>) -> Option<Literal> {
        Some(match expression {
            Expression::StringLiteral(text) => Literal::Text(text.value.to_string()),
            Expression::RegExpLiteral(it) => Literal::Pattern(it.regex.pattern.text.to_string()),
            Expression::TemplateLiteral(template) => Literal::Text(self.template(template, frame)?),
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                Literal::Text(self.text(&sum.left, frame)? + &self.text(&sum.right, frame)?)
            }
            Expression::Identifier(identifier) => self.variable(&identifier.name, frame)?,
            Expression::ArrayExpression(array) => Literal::List(
                array.elements.iter().flat_map(|element| self.elements(element, frame)).collect(),
            ),
            Expression::ObjectExpression(object) => self.object(object, frame),
            Expression::CallExpression(call) => self.call(call, frame)?,
            Expression::NewExpression(new) if new.callee.is_specific_id("URL") => {
                match self.texts(&new.arguments, frame)?.as_slice() {
                    [way, base] => Literal::path(&Path::new(base).parent()?.join(way)),
                    _ => return None,
                }
            }
            Expression::StaticMemberExpression(member) => {
                match (&member.object, member.property.name.as_str()) {
                    (Expression::ImportMeta(_), "url" | "filename") => Literal::path(self.file),
                    (Expression::ImportMeta(_), "dirname") => Literal::path(self.folder()),
                    (url, "pathname") => Literal::Text(self.text(url, frame)?),
                    (object, key) => self.value(object, frame).get(key)?.clone(),
                }
            }
            Expression::BooleanLiteral(it) => Literal::Scalar(it.value.into()),
            Expression::NumericLiteral(it) => {
                Literal::Scalar(serde_json::from_str(&it.value.to_string()).ok()?)
            }
            other if other.is_literal() => Literal::Scalar(Value::Null),
            _ => return None,
        })
    }

    fn variable(&self, name: &str, frame: Frame<'_>) -> Option<Literal> {
        if let Some((_, value)) = frame.arguments.iter().find(|(parameter, _)| *parameter == name) {
            return Some(value.clone());
        }
        Some(match name {
            "__dirname" => Literal::path(self.folder()),
            "__filename" => Literal::path(self.file),
            _ => self.value(self.constants.value(name)?, Frame { arguments: &[], ..frame }),
        })
    }

    fn template(&self, template: &'a TemplateLiteral<'a>, frame: Frame<'_>) -> Option<String> {
        let mut text = String::new();
        for (at, quasi) in template.quasis.iter().enumerate() {
            text += quasi.value.cooked.as_ref()?;
            if let Some(expression) = template.expressions.get(at) {
                text += &self.text(expression, frame)?;
            }
        }
        Some(text)
    }

    fn elements(&self, element: &'a ArrayExpressionElement<'a>, frame: Frame<'_>) -> Vec<Literal> {
        let ArrayExpressionElement::SpreadElement(spread) = element else {
            return element
                .as_expression()
                .map(|item| self.value(item, frame))
                .into_iter()
                .collect();
        };
        match self.value(&spread.argument, frame) {
            Literal::List(items) => items,
            _ => vec![Literal::Unknown],
        }
    }

    fn object(&self, object: &'a ObjectExpression<'a>, frame: Frame<'_>) -> Literal {
        let unknown = || ("...".to_owned(), Literal::Unknown);
        let mut entries = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => {
                    let key = property.key.static_name().map(String::from);
                    let key = key.or_else(|| self.text(property.key.as_expression()?, frame));
                    let entry = key.map(|key| (key, self.value(&property.value, frame)));
                    entries.push(entry.unwrap_or_else(unknown));
                }
                ObjectPropertyKind::SpreadProperty(spread) => {
                    match self.value(&spread.argument, frame) {
                        Literal::Object(more) => entries.extend(more),
                        _ => entries.push(unknown()),
                    }
                }
            }
        }
        Literal::Object(entries)
    }

    fn texts(&self, arguments: &'a [Argument<'a>], frame: Frame<'_>) -> Option<Vec<String>> {
        arguments.iter().map(|argument| self.text(argument.as_expression()?, frame)).collect()
    }

    fn call(&self, call: &'a CallExpression<'a>, frame: Frame<'_>) -> Option<Literal> {
        let name = last_name(&call.callee)?;
        let texts = self.texts(&call.arguments, frame)?;
        let object = call.callee.as_member_expression().map(MemberExpression::object);
        if let Some((parameters, result)) =
            self.constants.formula(name).filter(|_| object.is_none())
        {
            let names = parameters.items.iter().filter_map(|it| it.pattern.get_identifier_name());
            let arguments: Vec<_> =
                names.map(|name| name.as_str()).zip(texts.into_iter().map(Literal::Text)).collect();
            return Some(self.value(result, Frame { arguments: &arguments, ..frame }));
        }
        Some(match (object.map(|object| self.value(object, frame)), name, texts.as_slice()) {
            (Some(Literal::List(items)), "join", [separator]) => {
                let items: Option<Vec<_>> = items.iter().map(Literal::text).collect();
                Literal::Text(items?.join(separator))
            }
            (Some(Literal::Text(text)), "trim", []) => Literal::Text(text.trim().to_owned()),
            (Some(Literal::Text(_) | Literal::List(_)), ..) => return None,
            _ if object.is_some_and(|object| object.is_specific_id("require")) => return None,
            (_, "resolve", parts) => {
                Literal::path(&self.folder().join(parts.iter().collect::<PathBuf>()))
            }
            (_, "join", parts) => Literal::path(&self.folder().join(parts.join("/"))),
            (_, "dirname", [path]) => Literal::path(Path::new(path).parent()?),
            (_, "cwd", []) => Literal::path(self.folder()),
            (_, "fileURLToPath" | "normalizePath" | "normalize", [path]) => {
                Literal::Text(path.clone())
            }
            _ => return None,
        })
    }
}
