//! What Sass expressions come to, as a compile gives them.

use std::fmt::Write;
use std::path::Path;

use stylescope_project::Diagnostic;
use stylescope_scss_index::{Index, Input, Message};

use crate::library::{libraries, use_rule_of};
use crate::sass::{ROOT_SNIPPET, compile_sass, sass_entries, sass_resolver};
use crate::{Context, Error};

/// Starts each message of the probe.
const MARK: &str = "stylescope-size ";

/// The values of `expressions` after some `rules`, as far as the first that fails.
/// It is an error only if the rules themselves do not compile.
pub(super) fn evaluate(
    context: &Context,
    rules: &str,
    expressions: &[String],
) -> Result<Vec<String>, Vec<Diagnostic>> {
    let mut source = format!("{rules}\n@debug \"{MARK}\";\n");
    for expression in expressions {
        _ = writeln!(source, "@debug \"{MARK}#{{{expression}}}\";");
    }
    let said = |messages: &[Message]| -> Vec<String> {
        messages.iter().filter_map(|it| Some(it.text.strip_prefix(MARK)?.to_owned())).collect()
    };
    let values = match &*compile_sass(context, &Input::text(ROOT_SNIPPET, source)) {
        Ok(compiled) => said(&compiled.messages),
        Err(error) if said(&error.messages).is_empty() => return Err(error.to_diagnostics()),
        Err(error) => said(&error.messages),
    };
    Ok(values.into_iter().skip(1).collect())
}

/// The rule that loads the first Sass entry that uses a module, after which the module is as the application configures it.
pub(super) fn configuring_rule(context: &Context, module: &Path) -> Result<Option<String>, Error> {
    let view = &context.view;
    for entry in sass_entries(context, view.root()).iter().filter(|entry| *entry != module) {
        let resolver = sass_resolver(context, entry)?;
        let modules = Index::new(view, &resolver).module_at(entry).with_dependencies();
        if modules.iter().any(|loaded| loaded.path() == module) {
            return Ok(Some(format!("@use \"{}\" as stylescope-app;", url_of(context, entry)?)));
        }
    }
    Ok(None)
}

/// The URL by which a stylesheet at the root loads a file.
pub(super) fn url_of(context: &Context, file: &Path) -> Result<String, Error> {
    let libraries = libraries(context)?;
    let rule = libraries.all.first().map(|project| use_rule_of(context, project, file));
    Ok(rule.transpose()?.map(|rule| rule.url).unwrap_or_default())
}
