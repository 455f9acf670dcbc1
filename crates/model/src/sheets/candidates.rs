//! The classes that Tailwind and UnoCSS generate rules for: those of the templates, and those of a question.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::toolchain::{Candidates, Templates};
use stylescope_frontend::{Application, Language, Sheet as Wanted};
use stylescope_project::Diagnostic;
use stylescope_project::cache::Cache;

use super::stretches::Chosen;
use super::text::with_runner;
use super::tool_input::{ToolInput, explained, tool_inputs};
use crate::Context;
use crate::application::Choice;

/// What a question needs of a generator, beyond what the build generates.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Request {
    /// Classes that no template has. They get the rules that the build would make once one did.
    pub(super) extra: BTreeSet<String>,
    /// Whether to keep the variables of the theme that nothing uses.
    pub(super) has_whole_theme: bool,
}

/// The classes of a question that the build does not see.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Unseen {
    /// Those that no source has.
    pub(super) new: BTreeSet<String>,
    /// Those that a source does have, and why the build misses each. They get no rules.
    pub(super) missed: Vec<(String, Diagnostic)>,
}

type Found = Result<Arc<Candidates>, Diagnostic>;

/// What the generator of a sheet finds in the templates.
pub(super) fn candidates_for(
    context: &Context,
    application: &Application,
    input: &ToolInput,
) -> Found {
    static FOUND: Cache<(Wanted, Vec<PathBuf>), Found> = Cache::new(16);
    let is_uno = input.wanted.language == Language::Uno;
    let modules = application.modules_of_build().filter(|_| is_uno).map(Path::to_path_buf);
    let key = (input.wanted.clone(), modules.collect());
    let found = context.cached(&FOUND, &key, |context| {
        input.depend(context);
        let templates = if is_uno {
            Arc::new(Templates::of_modules(key.1.clone()))
        } else {
            templates_for(context, input)?
        };
        with_runner(context, &input.wanted, |runner| runner.candidates(&input.input, &templates))
            .map(Arc::new)
    });
    (*found).clone().map_err(|failure| explained(context, input, failure))
}

fn templates_for(context: &Context, input: &ToolInput) -> Result<Arc<Templates>, Diagnostic> {
    static TEMPLATES: Cache<Wanted, Result<Arc<Templates>, Diagnostic>> = Cache::new(16);
    let templates = context.cached(&TEMPLATES, &input.wanted, |context| {
        input.depend(context);
        with_runner(context, &input.wanted, |runner| runner.templates(&input.input)).map(Arc::new)
    });
    (*templates).clone()
}

/// Those of the `classes` of an element in `components` that the generators of some sheets are not offered.
pub(super) fn unseen_classes(
    context: &Context,
    choice: &Choice,
    classes: &BTreeSet<String>,
    components: &[PathBuf],
) -> Unseen {
    static OFFERED: Cache<Choice, Vec<Arc<Candidates>>> = Cache::new(64);
    static MISSED: Cache<(Choice, String, Vec<PathBuf>), Option<Diagnostic>> = Cache::new(1024);
    let offered_to = |context: &Context| {
        context.cached(&OFFERED, choice, |context| {
            let Ok(application) = choice.application(context) else { return Vec::new() };
            let inputs = tool_inputs(context, &Chosen::new(choice, application.clone()));
            let generating = inputs.into_iter().filter(|it| it.input.has_utilities);
            generating
                .filter_map(|input| candidates_for(context, &application, &input).ok())
                .collect()
        })
    };
    let mut unseen = Unseen::default();
    let offered = if classes.is_empty() { Arc::default() } else { offered_to(context) };
    for class in classes
        .iter()
        .filter(|class| !offered.is_empty() && offered.iter().all(|it| !it.words.contains(*class)))
    {
        let absence = context.cached(
            &MISSED,
            &(choice.clone(), class.clone(), components.to_vec()),
            |context| {
                let application = choice.application(context).ok()?;
                offered_to(context).first()?.absence(
                    &context.view,
                    class,
                    components,
                    &application.sources,
                )
            },
        );
        match &*absence {
            Some(diagnostic) => unseen.missed.push((class.clone(), diagnostic.clone())),
            None => _ = unseen.new.insert(class.clone()),
        }
    }
    unseen
}
