//! The tools for Sass mixins, functions and variables.

use serde::Serialize;
use stylescope_analysis::{ScssCheck, Snapshot};

use crate::render::members;
use crate::table::{Family, Tool, answer, paged};

pub(super) fn tools() -> Vec<Tool> {
    let mixins = Family {
        noun: "mixin",
        all: "the Sass mixins of the project and its libraries",
        one: "its parameters, those that it forwards, its docs, body and a working usage",
        searched: "name or docs",
    };
    let functions = Family {
        noun: "function",
        all: "the Sass functions of the project and its libraries",
        ..mixins
    };
    let variables = Family {
        noun: "variable",
        all: "the Sass variables of the project and its libraries",
        one: "its expression, the value that the application compiles, and the line to edit",
        ..mixins
    };
    let families = [
        mixins.tools(
            paged(Snapshot::list_mixins).layout(members::callables),
            answer(Snapshot::get_mixin).layout(members::callable),
            paged(Snapshot::search_mixins).layout(members::callables),
        ),
        functions.tools(
            paged(Snapshot::list_functions).layout(members::callables),
            answer(Snapshot::get_function).layout(members::callable),
            paged(Snapshot::search_functions).layout(members::callables),
        ),
        variables.tools(
            paged(Snapshot::list_variables),
            answer(Snapshot::get_variable),
            paged(Snapshot::search_variables),
        ),
    ];
    let check = Tool::new(
        "check_scss",
        "Check whether Sass would compile, before you write it to a file. Gives every wrong name and argument with the nearest real ones, else the CSS, with warnings for invented functions.",
        answer(Snapshot::check_scss).abridged(ShortCheck::new),
    );
    families.into_iter().flatten().chain([check]).collect()
}

/// A check whose `css` may be cut short, since `ownCss` has what matters of it.
#[derive(Serialize)]
struct ShortCheck {
    #[serde(flatten)]
    check: ScssCheck,
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<String>,
}

impl ShortCheck {
    const CSS_BYTES: usize = 2000;

    fn new(mut check: ScssCheck, may_cut: bool) -> Self {
        let is_long = |css: &&mut String| css.len() > Self::CSS_BYTES;
        let cut = check.css.as_mut().filter(is_long).filter(|_| may_cut && check.own_css.is_some());
        let truncated = cut.map(|css| {
            let whole = css.len();
            css.truncate(css.floor_char_boundary(Self::CSS_BYTES));
            format!(
                "`css` has the first {} of {whole} bytes, and `ownCss` all that the source itself writes. Pass `maxBytes: 0` for the whole answer.",
                css.len()
            )
        });
        Self { check, truncated }
    }
}
