//! What a script imports and exports at its top level.

use oxc_ast::ast::{
    ExportDefaultDeclarationKind, Expression, IdentifierReference, ImportDeclaration,
    ImportDeclarationSpecifier, Program, Statement, StringLiteral, TSClassImplements,
    TSInterfaceDeclaration, TSType,
};
use oxc_ast_visit::Visit;
use rustc_hash::FxHashSet;

use super::template::DEFAULT_EXPORT;
use super::{Binding, Import, Load, Source};
use crate::script::Excerpt;

/// The name by which a whole module is imported.
pub(crate) const NAMESPACE: &str = "*";

/// With `drops_unused`, an import whose names are never used as values is unused, as TypeScript has it.
pub(super) fn read(
    program: &Program<'_>,
    excerpt: Excerpt<'_>,
    drops_unused: bool,
    source: &mut Source,
) {
    let used = drops_unused.then(|| {
        let mut values = Values::default();
        values.visit_program(program);
        values.0
    });
    let import_of =
        |specifier: &StringLiteral<'_>| Import::new(&specifier.value, excerpt.line(specifier.span));
    for statement in &program.body {
        match statement {
            Statement::ImportDeclaration(import) if import.import_kind.is_value() => {
                let names = bind(import, source);
                let is_bare = import.specifiers.as_ref().is_none_or(|all| all.is_empty());
                let is_used = |name| used.as_ref().is_none_or(|used| used.contains(name));
                // `with { type: "css" }` gives a sheet that the script must adopt itself.
                if import.with_clause.is_none() {
                    let is_unused = !is_bare && !names.into_iter().any(is_used);
                    source.loads.push(Load::Import(Import {
                        is_bare,
                        is_unused,
                        ..import_of(&import.source)
                    }));
                }
            }
            Statement::ExportFromDeclaration(export) if export.export_kind.is_value() => {
                let values = || export.specifiers.iter().filter(|it| it.export_kind.is_value());
                for item in values() {
                    let binding = Binding::new(&export.source.value, &item.local.name());
                    source.exports.insert(item.exported.name().to_string(), binding);
                }
                let is_unused = values().next().is_none();
                source.loads.push(Load::Import(Import { is_unused, ..import_of(&export.source) }));
            }
            Statement::ExportAllDeclaration(export) if export.export_kind.is_value() => {
                match &export.exported {
                    Some(name) => {
                        let binding = Binding::new(&export.source.value, NAMESPACE);
                        source.exports.insert(name.name().to_string(), binding);
                    }
                    None => source.forwards.push(export.source.value.to_string()),
                }
                source.loads.push(Load::Import(import_of(&export.source)));
            }
            Statement::ExportNamedDeclaration(export) => {
                for item in &export.specifiers {
                    let binding = Binding::new("", &item.local.name());
                    source.exports.insert(item.exported.name().to_string(), binding);
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                if let Some(name) = default_name(&export.declaration) {
                    source.exports.insert(DEFAULT_EXPORT.to_owned(), Binding::new("", name));
                }
            }
            _ => {}
        }
    }
}

/// Records the values that an import binds, and gives their local names.
fn bind<'a>(import: &'a ImportDeclaration<'a>, source: &mut Source) -> Vec<&'a str> {
    let mut names = Vec::new();
    for specifier in import.specifiers.iter().flatten() {
        let imported = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type() => continue,
            ImportDeclarationSpecifier::ImportSpecifier(it) => it.imported.name().as_str(),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => DEFAULT_EXPORT,
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE,
        };
        let local = specifier.local().name.as_str();
        source.bindings.insert(local.to_owned(), Binding::new(&import.source.value, imported));
        names.push(local);
    }
    names
}

/// The local name of a default export, through wrappers such as `memo(Card)`.
fn default_name<'a>(export: &'a ExportDefaultDeclarationKind<'a>) -> Option<&'a str> {
    let mut value = match export {
        ExportDefaultDeclarationKind::FunctionDeclaration(it) => return Some(it.name()?.as_str()),
        ExportDefaultDeclarationKind::ClassDeclaration(it) => {
            return Some(it.id.as_ref()?.name.as_str());
        }
        other => other.as_expression()?,
    };
    while let Expression::CallExpression(call) = value.get_inner_expression() {
        value = call.arguments.first()?.as_expression()?;
    }
    Some(value.get_identifier_reference()?.name.as_str())
}

/// The names that are used outside types.
#[derive(Default)]
struct Values<'a>(FxHashSet<&'a str>);

impl<'a> Visit<'a> for Values<'a> {
    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        self.0.insert(identifier.name.as_str());
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_ts_interface_declaration(&mut self, _: &TSInterfaceDeclaration<'a>) {}

    fn visit_ts_class_implements(&mut self, _: &TSClassImplements<'a>) {}
}

/// The `import()` calls in an expression of a template.
pub(crate) fn in_expression(expression: Excerpt<'_>) -> impl Iterator<Item = Load> {
    let calls =
        expression.text.contains("import(").then(|| by_text(expression)).into_iter().flatten();
    calls.filter(|import| import.is_lazy).map(Load::Import)
}

/// The imports that the text of a script shows, for one that does not parse.
pub(super) fn by_text(excerpt: Excerpt<'_>) -> impl Iterator<Item = Import> {
    let text = excerpt.text;
    text.match_indices(['"', '\'']).filter_map(move |(at, quote)| {
        let before = text[..at].trim_end();
        let keyword = ["from", "import", "import(", "require("]
            .into_iter()
            .find(|it| before.ends_with(it))?;
        let (specifier, _) =
            text[at + 1..].split_once(quote).filter(|(it, _)| !it.contains(char::is_whitespace))?;
        Some(Import {
            is_lazy: keyword == "import(",
            is_bare: keyword == "import",
            ..Import::new(specifier, excerpt.line_at(at))
        })
    })
}
