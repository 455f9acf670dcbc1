//! Lowering a whole file: its imports, exports and definitions, and a component's own script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_ast::ast::{
    self, Class, Declaration, ExportDefaultDeclarationKind, Expression, ImportDeclarationSpecifier,
    Program,
};
use oxc_span::GetSpan;
use stylescope_project::cache::Cache;
use stylescope_project::lines::Lines;
use stylescope_project::{FileKind, View};

use super::lowering::{AngularTemplate, Definition, Lowering, Module};
use super::template::{self, Piece};
use super::tree::{ChangeKind, Expr, Field, Function, Item, Name, Pattern, Statement};
use crate::markup::Dialect;
use crate::script::{Excerpt, Flavor, last_name, plain_text};
use crate::server::Syntax;

const DEFAULT: &str = "default";

/// The file at an absolute `path`.
pub(crate) fn read_module(view: &View, path: &Path) -> Arc<Module> {
    static MODULES: Cache<PathBuf, Module> = Cache::new(65_536);
    MODULES.get(view, &path.to_path_buf(), |view| {
        let text = match view.read(path) {
            Ok(text) if FileKind::of(path) == FileKind::Json => {
                format!("export default {}", &*text).into()
            }
            Ok(text) => text.shared(),
            Err(error) => return Module { fault: Some(error.into()), ..Module::default() },
        };
        let mut module = lower(&text, Dialect::of(path), Syntax::of(path, &text), Flavor::of(path));
        module.fault = module.fault.map(|fault| fault.in_file(view.display(path)));
        module
    })
}

/// A script that is no file.
pub(crate) fn lower_script(text: &str) -> Module {
    lower(text, None, None, Flavor::Jsx)
}

fn lower(text: &str, dialect: Option<Dialect>, syntax: Option<Syntax>, flavor: Flavor) -> Module {
    let lines = Lines::new(text);
    let mut lowering = Lowering::new(text, &lines, dialect);
    match dialect {
        _ if let Some(syntax) = syntax => lowering.server_template(syntax),
        Some(dialect) => lowering.component(dialect),
        None => lowering.script(lowering.excerpt, flavor, Lowering::top_statement),
    }
    let changed = std::mem::take(&mut lowering.frame().changed_later);
    let mut module = lowering.module;
    module.mentions.extend(lowering.mentions);
    for name in changed {
        module.definitions.entry(name).and_modify(|it| it.statements.clear());
    }
    module
}

/// The tag and the class of each `customElements.define` among some statements.
fn defined_elements(statements: &[Statement]) -> Vec<(Name, Expr)> {
    let defined = |statement: &Statement| match statement {
        Statement::If(_, inner, _) | Statement::Block(inner) => defined_elements(inner),
        Statement::Do(Expr::Call(callee, arguments)) => match (&**callee, &arguments[..]) {
            (Expr::Member(_, key), [Item::One(Expr::Text(tag, _)), Item::One(class)])
                if tag.contains('-')
                    && matches!(&**key, Expr::Text(key, _) if &**key == "define") =>
            {
                vec![(tag.clone(), class.clone())]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    statements.iter().flat_map(defined).collect()
}

impl Module {
    /// Takes in a `require` as an import, and makes a declaration of an assignment to `exports`.
    fn without_common_js(&mut self, statement: Statement) -> Option<Statement> {
        match &statement {
            Statement::Declare(Pattern::Name(name), Expr::Call(callee, arguments))
                if let (Expr::Name(callee), [Item::One(Expr::Text(specifier, _))]) =
                    (&**callee, &arguments[..])
                    && &**callee == "require"
                    && !specifier.starts_with('.') =>
            {
                self.imports.insert(name.clone(), (specifier.clone(), "*".into()));
                None
            }
            Statement::Do(Expr::Change(change))
                if let ChangeKind::Key(Expr::Text(key, _)) = &change.kind
                    && &*change.variable == "exports"
                    && matches!(change.value, Expr::Name(_)) =>
            {
                let local = Name::from(format!("exports.{key}"));
                self.exports.insert(key.clone(), (Name::default(), local.clone()));
                Some(Statement::Declare(Pattern::Name(local), change.value.clone()))
            }
            _ => Some(statement),
        }
    }
}

impl<'t> Lowering<'t> {
    /// Takes in a script's imports, and gives `read` each of its other statements.
    fn script(
        &mut self,
        excerpt: Excerpt<'t>,
        flavor: Flavor,
        mut read: impl FnMut(&mut Self, &ast::Statement<'_>) + Send,
    ) {
        self.excerpt = excerpt;
        let lowered = excerpt.parse(flavor, |program| {
            self.note_types(program);
            let is_function =
                |it: &&ast::Statement<'_>| matches!(it, ast::Statement::FunctionDeclaration(_));
            let others = program.body.iter().filter(|it| !is_function(it));
            for statement in program.body.iter().filter(is_function).chain(others) {
                if !self.link(statement) {
                    read(self, statement);
                }
            }
        });
        self.module.fault = self.module.fault.take().or(lowered.err());
    }

    fn note_types(&mut self, program: &Program<'_>) {
        for statement in &program.body {
            let exported = if let ast::Statement::ExportDeclaration(it) = statement {
                Some(&it.declaration)
            } else {
                None
            };
            let (name, props) = match exported
                .or(statement.as_declaration())
                .filter(|_| self.module.dialect == Some(Dialect::Vue))
            {
                Some(Declaration::TSTypeAliasDeclaration(it)) => {
                    (it.id.name, self.props_of(&it.type_annotation))
                }
                Some(Declaration::TSInterfaceDeclaration(it)) => {
                    let inherited = it.extends.iter().map(|_| Field::Spread(Expr::unknown()));
                    (it.id.name, inherited.chain(Self::props_in(&it.body.body)).collect())
                }
                _ => continue,
            };
            self.types.insert(name.to_string(), props);
        }
    }

    /// Takes in a statement that only imports or exports, and says whether it is one.
    fn link(&mut self, statement: &ast::Statement<'_>) -> bool {
        let module = &mut self.module;
        let pair = |specifier: &str, name: &str| (Name::from(specifier), Name::from(name));
        match statement {
            ast::Statement::ImportDeclaration(import) => {
                for specifier in import.specifiers.iter().flatten() {
                    let imported = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(it) => {
                            it.imported.name().as_str()
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => DEFAULT,
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => "*",
                    };
                    module.imports.insert(
                        specifier.local().name.as_str().into(),
                        pair(&import.source.value, imported),
                    );
                }
            }
            ast::Statement::ExportFromDeclaration(export) => {
                let items = export.specifiers.iter();
                module.exports.extend(items.map(|it| {
                    (
                        it.exported.name().as_str().into(),
                        pair(&export.source.value, &it.local.name()),
                    )
                }));
            }
            ast::Statement::ExportNamedDeclaration(export) => {
                module.exports.extend(
                    export
                        .specifiers
                        .iter()
                        .map(|it| (it.exported.name().as_str().into(), pair("", &it.local.name()))),
                );
            }
            ast::Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => {
                    _ = module
                        .exports
                        .insert(name.name().as_str().into(), pair(&export.source.value, "*"));
                }
                None => module.forwards.push(export.source.value.as_str().into()),
            },
            _ => return false,
        }
        true
    }

    fn top_statement(&mut self, statement: &ast::Statement<'_>) {
        let lowered = match statement {
            ast::Statement::ExportDeclaration(export) => self.declaration(&export.declaration),
            ast::Statement::ExportDefaultDeclaration(export) => {
                self.default_export(&export.declaration)
            }
            other => self.statement(other),
        };
        match statement {
            ast::Statement::ExportDeclaration(export)
                if let Declaration::ClassDeclaration(class) = &export.declaration =>
            {
                self.decorated(class);
            }
            ast::Statement::ExportDefaultDeclaration(export)
                if let ExportDefaultDeclarationKind::ClassDeclaration(class) =
                    &export.declaration =>
            {
                self.decorated(class);
            }
            ast::Statement::ClassDeclaration(class) => self.decorated(class),
            ast::Statement::ExpressionStatement(_) | ast::Statement::IfStatement(_) => {
                self.module.custom_elements.extend(defined_elements(&lowered));
            }
            _ => {}
        }
        let mentions = std::mem::take(&mut self.mentions);
        let (lines, module) = (self.lines_of(statement.span()), &mut self.module);
        for lowered in lowered {
            let Some(lowered) = module.without_common_js(lowered) else { continue };
            match &lowered {
                Statement::Declare(pattern, _) => pattern.each_name(&mut |name| {
                    let definition = Definition {
                        statements: vec![lowered.clone()],
                        mentions: mentions.clone(),
                        lines,
                    };
                    module.definitions.insert(name.clone(), definition);
                    if matches!(statement, ast::Statement::ExportDeclaration(_)) {
                        module.exports.insert(name.clone(), (Name::default(), name.clone()));
                    }
                }),
                Statement::Do(Expr::Change(change))
                    if let Some(definition) = module.definitions.get_mut(&change.variable) =>
                {
                    definition.mentions.extend(mentions.iter().cloned());
                    // These are for tools, and make most of a library's text.
                    let is_for_tools = matches!(&change.kind, ChangeKind::Key(Expr::Text(key, _)) if matches!(&**key, "displayName" | "propTypes"));
                    definition.statements.extend((!is_for_tools).then_some(lowered));
                }
                _ => {
                    module.mentions.extend(mentions.iter().cloned());
                    module.effects.push(lowered);
                }
            }
        }
    }

    fn default_export(&mut self, export: &ExportDefaultDeclarationKind<'_>) -> Vec<Statement> {
        let (name, value) = match export {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                (it.id.as_ref(), Expr::Function(Arc::new(self.function(it, false))))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(it) => (it.id.as_ref(), self.class(it)),
            other => {
                (None, other.as_expression().map_or_else(Expr::unknown, |it| self.expression(it)))
            }
        };
        let name = self.name(name.map_or(DEFAULT, |it| &it.name));
        self.module.exports.insert(DEFAULT.into(), (Name::default(), name.clone()));
        vec![Statement::Declare(Pattern::Name(name), value)]
    }

    fn decorated(&mut self, class: &Class<'_>) {
        let tag = class.decorators.iter().find_map(|decorator| {
            let Expression::CallExpression(call) = &decorator.expression else { return None };
            plain_text(call.arguments.first()?.as_expression()?)
                .filter(|_| last_name(&call.callee) == Some("customElement"))
        });
        self.module.custom_elements.extend(
            tag.map(|tag| {
                (tag.into(), Expr::name(class.id.as_ref().map_or(DEFAULT, |it| &it.name)))
            }),
        );
        self.angular(class);
    }

    fn angular(&mut self, class: &Class<'_>) {
        let metadata = class.decorators.iter().find_map(|decorator| {
            let Expression::CallExpression(call) = &decorator.expression else { return None };
            let Expression::ObjectExpression(object) = call.arguments.first()?.as_expression()?
            else {
                return None;
            };
            (last_name(&call.callee) == Some("Component")).then_some(object)
        });
        let Some(metadata) = metadata else { return };
        let get = |key: &str| {
            metadata
                .properties
                .iter()
                .filter_map(|it| it.as_property())
                .find(|it| it.key.is_specific_static_name(key))
                .map(|it| &it.value)
        };
        let script = self.excerpt;
        let template = match get("template").map(GetSpan::span) {
            Some(span) => {
                let text =
                    script.slice(span.start as usize + 1..(span.end as usize).saturating_sub(1));
                let pieces = template::parse(text, Dialect::Html);
                Ok(Arc::new(self.function_of(false, |it| Function {
                    body: vec![Statement::Return(it.markup(&pieces, Dialect::Html))],
                    ..Function::default()
                })))
            }
            None => Err(get("templateUrl").and_then(plain_text).unwrap_or_default().into()),
        };
        self.excerpt = script;
        let mut bindings = Vec::new();
        if let Some(Expression::ObjectExpression(host)) = get("host") {
            let all = host.properties.iter().filter_map(|it| it.as_property());
            bindings.extend(all.filter_map(|it| {
                Some((
                    it.key.static_name()?.into_owned(),
                    plain_text(&it.value)?,
                    script.line(it.span),
                ))
            }));
        }
        let text = class.span.source_text(script.text);
        let bound = text
            .split("@HostBinding(")
            .skip(1)
            .filter_map(|rest| rest.get(1..)?.split(['\'', '"']).next());
        bindings.extend(bound.map(|name| (format!("[{name}]"), "", script.line(class.span))));
        let selector = get("selector").and_then(plain_text).unwrap_or("ng-component").into();
        self.module.angular.push(AngularTemplate {
            selector,
            template,
            host: template::host_props(&bindings),
        });
    }

    /// A page or a component. Its function takes the props.
    fn component(&mut self, dialect: Dialect) {
        let whole = self.excerpt;
        let (front_matter, pieces) = template::parse_file(whole, dialect);
        let mut own = Vec::from_iter(front_matter.map(|script| (script, Flavor::Ts)));
        for piece in pieces.iter().filter(|_| matches!(dialect, Dialect::Vue | Dialect::Svelte)) {
            let Piece::Element(element) = piece else { continue };
            let Some(script) = element
                .tag
                .raw
                .clone()
                .filter(|_| element.tag.is("script"))
                .map(|range| whole.slice(range))
            else {
                continue;
            };
            let flavor = match element.tag.get("lang") {
                Some("tsx") => Flavor::Tsx,
                Some("ts" | "typescript") => Flavor::Ts,
                _ => Flavor::Jsx,
            };
            let is_shared = if dialect == Dialect::Vue {
                !element.tag.has("setup")
            } else {
                element.tag.has("module") || element.tag.has("context")
            };
            if is_shared {
                self.script(script, flavor, Self::top_statement);
            } else {
                own.push((script, flavor));
            }
        }
        let function = self.function_of(false, |it| {
            let mut body = Vec::new();
            for (script, flavor) in own {
                it.script(script, flavor, |it, statement| body.extend(it.own_statement(statement)));
            }
            it.excerpt = whole;
            body.push(Statement::Return(it.file_markup(&pieces, dialect)));
            Function { body, lines: (1, u32::MAX), ..Function::default() }
        });
        self.module.template = Some(Arc::new(function));
    }

    /// A statement that runs for each instance. In Svelte `export let` declares a prop, and `$:` a variable.
    fn own_statement(&mut self, statement: &ast::Statement<'_>) -> Vec<Statement> {
        let as_prop = |lowered: Statement| match lowered {
            Statement::Declare(Pattern::Name(name), default) => {
                let given = Expr::name("$prop").call([Expr::Text(name.clone(), 0)]);
                Statement::Declare(
                    Pattern::WithDefault(Box::new(Pattern::Name(name)), default),
                    given,
                )
            }
            other => other,
        };
        match statement {
            ast::Statement::ExportDeclaration(export) => match &export.declaration {
                Declaration::VariableDeclaration(it) if !it.kind.is_const() => {
                    self.declaration(&export.declaration).into_iter().map(as_prop).collect()
                }
                other => self.declaration(other),
            },
            ast::Statement::LabeledStatement(it) => {
                let as_declaration = |lowered: Statement| match lowered {
                    Statement::Do(Expr::Change(change))
                        if matches!(change.kind, ChangeKind::Whole) =>
                    {
                        Statement::Declare(Pattern::Name(change.variable), change.value)
                    }
                    other => other,
                };
                self.statement(&it.body).into_iter().map(as_declaration).collect()
            }
            other => self.statement(other),
        }
    }
}
