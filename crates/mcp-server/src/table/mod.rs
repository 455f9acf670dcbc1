//! What a tool is. The MCP listing, the dispatch, the short commands and the reference page all read this.

mod arguments;
mod fit;
mod handler;
mod offers;
mod schema;
mod shrink;

use std::sync::OnceLock;

use clap::ValueEnum;
use serde_json::{Map, Value};
use stylescope_analysis::{Error, Snapshot};

pub(crate) use self::fit::size;
pub(crate) use self::handler::{Answer, Handler, NoArguments, Page, answer, answer_within, paged};
pub(crate) use self::offers::{Prompt, PromptArguments, Prompts, Resource, Resources};
pub(crate) use self::schema::{Schema, Type};
use self::{fit::Paging, handler::Run};

/// The argument by which one call changes the size that its answer is cut to.
pub(crate) const MAX_BYTES: &str = "maxBytes";

/// The size that a failure is cut to: it may quote an argument of any length.
const FAILURE_BYTES: usize = 8000;

/// The size of a search's page, where answers are cut and the call asks for no other.
const SEARCH_PAGE_BYTES: usize = 1800;

/// The arguments of a call, as the client sent them.
pub(crate) type Arguments = Map<String, Value>;

/// A part of the product, which `--toolsets` selects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Toolset {
    Library,
    Cascade,
    Theme,
}

/// What a project must have for some tools to have something to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// Sass, or a library of components.
    Library,
    Refract,
}

impl Need {
    /// Those that a project has.
    pub(crate) fn met_in(snapshot: &Snapshot) -> Vec<Self> {
        [
            snapshot.has_library().then_some(Self::Library),
            snapshot.refract_config().map(|_| Self::Refract),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// All that one server offers.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) tools: Vec<Tool>,
    pub(crate) resources: Option<Resources>,
    pub(crate) prompts: Option<Prompts>,
    /// What a client tells its model about the server.
    pub(crate) instructions: Option<String>,
    /// Whether results are cut only where `--max-bytes` asks for it.
    pub(crate) is_whole: bool,
    /// Whether results are text alone, never cut, and failures plain messages.
    pub(crate) is_plain: bool,
}

impl Table {
    pub(crate) fn find(&self, name: &str) -> Result<&Tool, Error> {
        let unknown = || Error::not_found("tool", name, self.tools.iter().map(|tool| &tool.name));
        self.tools.iter().find(|tool| tool.name == name).ok_or_else(unknown)
    }
}

/// A tool's short command: `stylescope NAME POSITIONAL...`. Its other arguments become flags.
#[derive(Debug, Clone)]
pub(crate) struct Short {
    pub(crate) name: String,
    pub(crate) positionals: &'static [&'static str],
}

/// One row of the table.
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) toolsets: &'static [Toolset],
    pub(crate) short: Option<Short>,
    /// The tool is listed in a project that has one of these, or in any if there are none.
    pub(crate) needs: &'static [Need],
    narrowing: Option<&'static str>,
    takes_max_bytes: bool,
    /// Whether it puts its best items first, so that a short page serves.
    is_ranked: bool,
    make_schema: fn() -> Schema,
    schema: OnceLock<Schema>,
    run: Run,
}

impl Tool {
    /// A tool whose schema is that of its handler's argument type. `description` starts with one sentence that can stand alone.
    pub(crate) fn new<R: serde::Serialize + 'static>(
        name: impl Into<String>,
        description: impl Into<String>,
        handler: Handler<R>,
    ) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            toolsets: &[],
            short: None,
            needs: &[],
            narrowing: None,
            takes_max_bytes: false,
            is_ranked: false,
            make_schema: handler.schema,
            schema: OnceLock::new(),
            run: handler.erase(),
        }
    }

    /// Gives the tool a short command. A list, if there is one, is the last of the `positionals`.
    pub(crate) fn command(self, name: &str, positionals: &'static [&'static str]) -> Self {
        Self { short: Some(Short { name: name.to_owned(), positionals }), ..self }
    }

    /// Says how to ask for less, in an answer that was cut: "Pass `properties` to ask about a few."
    pub(crate) fn narrowed_by(self, advice: &'static str) -> Self {
        Self { narrowing: Some(advice), ..self }
    }

    /// Lists the tool only in projects that have one of some `needs`.
    pub(crate) fn listed_with(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    /// Makes this one of stylescope's own tools, and not a drop-in mode's.
    pub(crate) fn native(self, toolsets: &'static [Toolset]) -> Self {
        Self { toolsets, takes_max_bytes: true, ..self }
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| {
            let mut schema = (self.make_schema)();
            if self.takes_max_bytes {
                schema
                    .properties
                    .get_or_insert_default()
                    .insert(MAX_BYTES.to_owned(), Schema::count());
            }
            schema
        })
    }

    /// Checks the arguments, and answers. `max_bytes` is the size to cut to, or 0.
    pub(crate) fn call(
        &self,
        snapshot: &Snapshot,
        mut arguments: Arguments,
        max_bytes: usize,
    ) -> Result<Reply, Error> {
        arguments::check(&self.name, self.schema(), &mut arguments)?;
        let count = |value: Option<&Value>| {
            value?.as_u64().map(|count| usize::try_from(count).unwrap_or(usize::MAX))
        };
        let is_sized = arguments.contains_key("limit") || arguments.contains_key(MAX_BYTES);
        let max_bytes = count(arguments.shift_remove(MAX_BYTES).as_ref()).unwrap_or(max_bytes);
        let paging = self.schema().property("offset").map(|_| Paging {
            offset: count(arguments.get("offset")).unwrap_or(0),
            has_limit: arguments.contains_key("limit"),
        });
        let is_short = self.is_ranked && !is_sized;
        let page_bytes = if is_short { max_bytes.min(SEARCH_PAGE_BYTES) } else { max_bytes };
        let answer = (self.run)(snapshot, arguments, page_bytes)?;
        let lifting = if self.takes_max_bytes {
            "Pass `maxBytes: 0` for the whole answer."
        } else {
            "Start the server with `--max-bytes 0` for whole answers."
        };
        let advice = self
            .narrowing
            .map_or_else(|| lifting.to_owned(), |narrowing| format!("{narrowing} {lifting}"));
        let mut json = answer.json()?;
        let is_cut = fit::fit(&mut json, max_bytes, paging, &advice);
        Ok(Reply { json, whole: (!is_cut).then_some(answer) })
    }
}

/// What a call gave.
pub(crate) struct Reply {
    pub(crate) json: Value,
    /// The typed answer, unless the JSON was cut.
    pub(crate) whole: Option<Box<dyn Answer>>,
}

/// A kind of thing that can be listed, got and searched. Declaring it gives all three tools.
pub(crate) struct Family {
    /// `mixin`. The plural adds an `s`.
    pub(crate) noun: &'static str,
    /// What is listed: "the Sass mixins of the project and its libraries".
    pub(crate) all: &'static str,
    /// What `get_` tells of one: "its parameters, docs, body and a working usage".
    pub(crate) one: &'static str,
    /// What a search looks at: "name or docs".
    pub(crate) searched: &'static str,
}

impl Family {
    /// The three tools, with the short commands `NOUNs` and `NOUN NAME`.
    pub(crate) fn tools<L, G, S>(
        &self,
        list: Handler<Page<L>>,
        get: Handler<G>,
        search: Handler<Page<S>>,
    ) -> [Tool; 3]
    where
        L: serde::Serialize + 'static,
        G: serde::Serialize + 'static,
        S: serde::Serialize + 'static,
    {
        let Self { noun, all, one, searched } = self;
        let plural = format!("{noun}s");
        let description = format!("Search {plural} by {searched}, best match first.");
        let search = Tool::new(format!("search_{plural}"), description, search);
        [
            Tool::new(format!("list_{plural}"), format!("List {all}."), list).command(&plural, &[]),
            Tool::new(format!("get_{noun}"), format!("Get one {noun}: {one}."), get)
                .command(noun, &["name"]),
            Tool { is_ranked: true, ..search },
        ]
    }
}

/// The JSON of a failure. Its diagnostics stand beside it, where those of an answer do.
pub(crate) fn failure(error: &Error) -> Value {
    let mut json = serde_json::json!({"error": {"code": error.code, "message": error.message}});
    if !error.suggestions.is_empty() {
        json["error"]["suggestions"] = error.suggestions.clone().into();
    }
    if !error.diagnostics.is_empty() {
        json["diagnostics"] = serde_json::json!(error.diagnostics);
    }
    fit::fit(&mut json, FAILURE_BYTES, None, "Mend these first.");
    json
}
