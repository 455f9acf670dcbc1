//! stylescope's own tools.

mod cascade;
mod contents;
mod contrast;
mod doc;
mod lint;
mod live;
mod members;
mod refract;
mod tokens;
mod usages;

pub(crate) use self::contrast::check_contrast;
use crate::table::Toolset::{Cascade, Library, Theme};
use crate::table::{Need, Table, Tool, Toolset};

/// Every tool, in the order of the listing, under the toolsets that offer it.
pub(crate) fn all() -> Vec<Tool> {
    let parts: [(&'static [Toolset], Vec<Tool>); _] = [
        (&[Library], members::tools()),
        (&[Library], contents::tools()),
        (&[Library, Theme], contents::recipe_tools()),
        (&[Library, Theme], tokens::family_tools()),
        (&[Cascade], cascade::tools()),
        (&[Cascade], lint::tools()),
        (&[Cascade], usages::tools()),
        (&[Cascade], live::tools()),
        (&[Theme], contrast::tools()),
        (&[Theme], tokens::edit_tools()),
        (&[Theme], refract::tools()),
    ];
    parts
        .into_iter()
        .flat_map(|(toolsets, tools)| tools.into_iter().map(|tool| tool.native(toolsets)))
        .collect()
}

/// What the server offers under `toolsets`. None stands for all.
pub(crate) fn table(toolsets: &[Toolset]) -> Table {
    let offers = |toolset: &Toolset| toolsets.is_empty() || toolsets.contains(toolset);
    // A set that is asked for by name is listed whole.
    let listed = |tool: Tool| match tool.toolsets {
        [Library] if toolsets.is_empty() => tool.listed_with(&[Need::Library]),
        _ if toolsets.is_empty() && tool.name.contains("_recipe") && tool.needs.is_empty() => {
            tool.listed_with(&[Need::Library, Need::Refract])
        }
        _ if toolsets.is_empty() && tool.name == "reload" => tool.listed_with(&[Need::Refract]),
        _ => tool,
    };
    let advice = [Library, Cascade, Theme]
        .iter()
        .filter(|toolset| offers(toolset))
        .map(|&toolset| advice(toolset));
    Table {
        tools: all()
            .into_iter()
            .filter(|tool| tool.toolsets.iter().any(offers))
            .map(listed)
            .collect(),
        resources: offers(&Library).then_some(contents::RESOURCES),
        prompts: offers(&Library).then_some(contents::PROMPTS),
        instructions: Some(advice.chain([GENERAL_ADVICE]).collect::<Vec<_>>().join("\n")),
        is_whole: false,
        is_plain: false,
    }
}

const GENERAL_ADVICE: &str = "Every call reads the files as they are now, and none writes. `diagnostics` means that an answer is partial. Paths are relative to the project's root. Page with `limit` and `offset`; `maxBytes` sets the size of one answer.";

fn advice(toolset: Toolset) -> &'static str {
    match toolset {
        Library => {
            "Before you write Sass, look a member up (`search_mixins`, `get_mixin`) and test the snippet with `check_scss`."
        }
        Cascade => {
            "Before you restyle an element, ask `resolve_styles` with `at` (its file and line) what applies and which line to edit; `style_manifest` gives the overview. A `certain` or `likely` winner is what the browser applies; `conditional` lists what could beat it. After an edit, `check_styles` says what it broke and restyled."
        }
        Theme => {
            "Before you change a token, ask `diff_theme` what moves and `check_contrast` what stays readable."
        }
    }
}
