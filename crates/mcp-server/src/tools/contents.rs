//! The tools, resources and prompts for what a library holds beside its members.

use std::fmt::Write;

use stylescope_analysis::internal::Intent;
use stylescope_analysis::{AssemblePrompt, Error, GetContent, ListContents, RecipeKind, Snapshot};

use super::doc::get_doc;
use crate::table::{
    Family, Prompt, PromptArguments, Prompts, Resource, Resources, Tool, answer, answer_within,
    paged,
};

pub(super) const RESOURCES: Resources = Resources { list: resources, read: read_resource };
pub(super) const PROMPTS: Prompts = Prompts { list: prompts, get: prompt };

const ANIMATIONS: Family = Family {
    noun: "animation",
    all: "the @keyframes of the project and its libraries",
    one: "where it is, and a snippet that plays it",
    searched: "name or slug",
};
const COMPONENTS: Family = Family {
    noun: "component",
    all: "the components of the project and its libraries, in Sass or CSS",
    one: "its classes, variables and mixins",
    searched: "name or classes (`small secondary button`)",
};
const RECIPES: Family = Family {
    noun: "recipe",
    all: "the recipes: Markdown patterns, Sass files to load, and refract's",
    one: "its text, and how to apply it",
    searched: "name, description or text",
};
const DOCS: Family = Family {
    noun: "doc",
    all: "the documents of the project and its libraries",
    one: "its text, or one `section`",
    searched: "name or text",
};

const DOC_URI: &str = "stylescope://docs/";
const RECIPE_URI: &str = "stylescope://recipes/";

pub(super) fn tools() -> Vec<Tool> {
    let animations = ANIMATIONS.tools(
        paged(Snapshot::list_animations),
        answer(Snapshot::get_animation),
        paged(Snapshot::search_animations),
    );
    let components = COMPONENTS.tools(
        paged(Snapshot::list_components),
        answer(Snapshot::get_component),
        paged(Snapshot::search_components),
    );
    let docs = DOCS.tools(
        paged(Snapshot::list_docs),
        answer_within(get_doc).layout(|doc, _| doc.body().to_owned()),
        paged(Snapshot::search_docs),
    );
    animations.into_iter().chain(components).chain(docs).chain(aids()).collect()
}

/// The tools that belong to no family.
fn aids() -> [Tool; 2] {
    [
        Tool::new(
            "resolve_size",
            "Turn a size in pixels into the project's own spacing call, token or rem.",
            answer(Snapshot::resolve_size)
                .layout(|size, _| format!("{}\n{}\n", size.scss_call, size.notes)),
        )
        .command("size", &["px"]),
        Tool::new(
            "assemble_prompt",
            "Gather what to know before a styling task into one prompt.",
            answer(Snapshot::assemble_prompt).layout(|answer, _| format!("{}\n", answer.prompt)),
        )
        .command("prompt", &["intent"]),
    ]
}

pub(super) fn recipe_tools() -> Vec<Tool> {
    let (list, search) = (paged(Snapshot::list_recipes), paged(Snapshot::search_recipes));
    RECIPES.tools(list, answer(Snapshot::get_recipe), search).into()
}

/// A resource's name is what `get_doc` or `get_recipe` takes for it alone.
fn resources(snapshot: &Snapshot) -> Result<Vec<Resource>, Error> {
    let resource = |start: &str, name: String, description, mime_type| Resource {
        uri: uri(start, &name),
        name,
        description,
        mime_type,
    };
    let docs = snapshot.list_docs(&ListContents::default())?.items.into_iter().map(|doc| {
        let is_plain = doc.name.to_lowercase().rsplit('.').next() == Some("txt");
        resource(
            DOC_URI,
            doc.path,
            doc.title,
            if is_plain { "text/plain" } else { "text/markdown" },
        )
    });
    let recipes =
        snapshot.list_recipes(&ListContents::default())?.items.into_iter().map(|recipe| {
            let (name, mime_type) = match recipe.kind {
                RecipeKind::Md => (recipe.path, "text/markdown"),
                RecipeKind::Scss => (recipe.path, "text/x-scss"),
                _ => (recipe.name, "text/css"),
            };
            resource(RECIPE_URI, name, Some(recipe.description), mime_type)
        });
    Ok(docs.chain(recipes).collect())
}

fn read_resource(snapshot: &Snapshot, resource: &Resource) -> Result<String, Error> {
    let args = GetContent::named(&resource.name);
    let body = if resource.uri.starts_with(DOC_URI) {
        snapshot.get_doc(&args)?.item.body
    } else {
        snapshot.get_recipe(&args)?.item.body
    };
    Ok(body.to_string())
}

/// A client would resolve a `../` away, so the slash of one is escaped too.
fn uri(start: &str, path: &str) -> String {
    let mut uri = start.to_owned();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric()
            || b"-._~@".contains(&byte)
            || (byte == b'/' && !uri.ends_with(".."))
        {
            uri.push(byte.into());
        } else {
            _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

fn prompts() -> Vec<Prompt> {
    let prompt = |intent: &Intent| {
        let name = intent.takes_name.then_some(("name", "Which one.", true));
        let arguments = name.into_iter().chain([("args", "The task, which is appended.", false)]);
        Prompt {
            name: intent.name,
            description: intent.description,
            arguments: arguments.collect(),
        }
    };
    Intent::ALL.iter().map(prompt).collect()
}

fn prompt(snapshot: &Snapshot, intent: &str, arguments: &PromptArguments) -> Result<String, Error> {
    let mut args = AssemblePrompt::default();
    args.intent =
        arguments.get("name").map_or_else(|| intent.to_owned(), |name| format!("{intent}:{name}"));
    args.args = arguments.get("args").cloned();
    Ok(snapshot.assemble_prompt(&args)?.prompt)
}
