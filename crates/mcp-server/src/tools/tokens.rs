//! The tools for tokens and themes.

use stylescope_analysis::Snapshot;

use crate::render::tokens as render;
use crate::table::{Family, NoArguments, Tool, answer, paged};

pub(super) fn family_tools() -> Vec<Tool> {
    let tokens = Family {
        noun: "token",
        all: "the design tokens with their resolved values: JSON tokens, custom properties, Sass variables",
        one: "its value in each theme, what it derives from, what refers to it, and the line to edit",
        searched: "name, value, colour or length",
    };
    let themes = Family {
        noun: "theme",
        all: "the themes: the names that `theme` arguments take",
        one: "its file and the tokens that it sets; with `format`, all its values as a file",
        searched: "name or description",
    };
    let tokens = tokens.tools(
        paged(Snapshot::list_tokens).layout(render::list),
        answer(Snapshot::get_token),
        paged(Snapshot::search_tokens).layout(render::list),
    );
    let themes = themes.tools(
        paged(Snapshot::list_themes),
        answer(Snapshot::get_theme).layout(render::theme),
        paged(Snapshot::search_themes),
    );
    tokens.into_iter().chain(themes).collect()
}

pub(super) fn edit_tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "validate_theme",
            "List every error in the theme: unknown references, cycles, invalid values, missing required tokens. \
             Pass one of `set`, `files`, `css` and `theme` to test an edit in memory.",
            answer(Snapshot::validate_theme).layout(render::validation),
        ),
        Tool::new(
            "diff_theme",
            "Preview an edit: the tokens, classes, elements and contrast pairings that it changes, and what stops building. \
             Pass one of `set`, `files`, `css`, `theme` and `against`; nothing is written.",
            answer(diff_theme).layout(render::diff),
        )
        .narrowed_by("Try fewer changes at once."),
        Tool::new(
            "reload",
            "Drop every cache and read the tokens again. Edits to files never need it.",
            answer(|snapshot, _: &NoArguments| snapshot.reload())),
    ]
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct DiffTheme {
    #[serde(flatten)]
    candidate: stylescope_analysis::Candidate,
    /// A git ref: compare the working tree with it.
    against: Option<String>,
}

fn diff_theme(
    snapshot: &Snapshot,
    DiffTheme { candidate, against }: &DiffTheme,
) -> Result<stylescope_analysis::ThemeDiff, stylescope_analysis::Error> {
    let has_edit = candidate.set.is_some()
        || candidate.files.is_some()
        || candidate.css.is_some()
        || candidate.theme.is_some();
    match against {
        None => snapshot.diff_theme(candidate),
        Some(_) if has_edit || candidate.entry.is_some() => {
            Err(stylescope_analysis::Error::invalid_argument(
                "`against` compares the whole working tree with a ref. Pass it alone.",
            ))
        }
        Some(reference) => snapshot.diff_theme_against(reference),
    }
}
