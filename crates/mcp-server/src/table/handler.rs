//! From a typed method of the analysis to a tool that takes and gives JSON.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stylescope_analysis::{Diagnostic, Error, Listing, Snapshot};
use stylescope_project::Code;

use super::{Arguments, Schema, fit};

/// Answers checked arguments, knowing the size that the answer will be cut to.
type Respond<R> = Box<dyn Fn(&Snapshot, Arguments, usize) -> Result<R, Error> + Send + Sync>;
pub(super) type Run = Respond<Box<dyn Answer>>;

/// Lays an answer out for a terminal, less its diagnostics. The text may hold `anstyle` colours.
type Layout<R> = fn(&R, &Snapshot) -> String;

/// The arguments of a tool that takes none.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct NoArguments {}

/// How a tool answers with an `R`.
pub(crate) struct Handler<R> {
    pub(super) schema: fn() -> Schema,
    respond: Respond<R>,
    layout: Option<Layout<R>>,
}

/// The handler that decodes an `A` and calls `method`.
pub(crate) fn answer<A, R>(
    method: impl Fn(&Snapshot, &A) -> Result<R, Error> + Send + Sync + 'static,
) -> Handler<R>
where
    A: DeserializeOwned + JsonSchema,
{
    answer_within(move |snapshot, arguments, _| method(snapshot, arguments))
}

/// As [`answer`], for a `method` that is also told the size that its answer will be cut to, or 0.
pub(crate) fn answer_within<A, R>(
    method: impl Fn(&Snapshot, &A, usize) -> Result<R, Error> + Send + Sync + 'static,
) -> Handler<R>
where
    A: DeserializeOwned + JsonSchema,
{
    let respond = move |snapshot: &Snapshot, arguments, max_bytes| {
        method(snapshot, &decode(arguments)?, max_bytes)
    };
    Handler { schema: Schema::of::<A>, respond: Box::new(respond), layout: None }
}

/// The handler that adds `limit` and `offset` to an `A`, and gives one page of what `method` lists.
pub(crate) fn paged<A, T>(
    method: impl Fn(&Snapshot, &A) -> Result<Listing<T>, Error> + Send + Sync + 'static,
) -> Handler<Page<T>>
where
    A: DeserializeOwned + JsonSchema,
    T: Serialize,
{
    let schema = || {
        let mut schema = Schema::of::<A>();
        schema
            .properties
            .get_or_insert_default()
            .extend(["limit", "offset"].map(|name| (name.to_owned(), Schema::count())));
        schema
    };
    let respond = move |snapshot: &Snapshot, mut arguments: Arguments, max_bytes| {
        let mut count = |name| {
            arguments
                .shift_remove(name)?
                .as_u64()
                .map(|count| usize::try_from(count).unwrap_or(usize::MAX))
        };
        let (limit, offset) = (count("limit"), count("offset"));
        Ok(Page::new(method(snapshot, &decode(arguments)?)?, limit, offset.unwrap_or(0), max_bytes))
    };
    Handler { schema, respond: Box::new(respond), layout: None }
}

fn decode<A: DeserializeOwned>(arguments: Arguments) -> Result<A, Error> {
    serde_json::from_value(Value::Object(arguments))
        .map_err(|error| Error::invalid_argument(format!("The arguments cannot be read: {error}.")))
}

impl<R: Serialize + 'static> Handler<R> {
    /// Gives the answer its own layout in a terminal, in place of the general one.
    pub(crate) fn layout(self, layout: Layout<R>) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Lets the answer leave out a bulky part, wherever answers are cut to a size.
    pub(crate) fn abridged<S>(self, abridge: fn(R, bool) -> S) -> Handler<S>
    where
        S: 'static,
    {
        let Self { schema, respond, .. } = self;
        let respond = move |snapshot: &Snapshot, arguments, max_bytes| {
            Ok(abridge(respond(snapshot, arguments, max_bytes)?, max_bytes > 0))
        };
        Handler { schema, respond: Box::new(respond), layout: None }
    }

    pub(super) fn erase(self) -> Run {
        let Self { respond, layout, .. } = self;
        Box::new(move |snapshot, arguments, max_bytes| {
            Ok(Box::new(Typed(respond(snapshot, arguments, max_bytes)?, layout)))
        })
    }
}

/// A typed result, of any tool.
pub(crate) trait Answer {
    fn json(&self) -> Result<Value, Error>;

    /// Its own layout for a terminal, if it has one.
    fn layout(&self, snapshot: &Snapshot) -> Option<String>;
}

struct Typed<R>(R, Option<Layout<R>>);

impl<R: Serialize> Answer for Typed<R> {
    fn json(&self) -> Result<Value, Error> {
        serde_json::to_value(&self.0).map_err(|error| {
            Error::of(
                Code::InternalError,
                format!("The answer cannot be written as JSON: {error}."),
            )
        })
    }

    fn layout(&self, snapshot: &Snapshot) -> Option<String> {
        self.1.map(|layout| layout(&self.0, snapshot))
    }
}

/// A stretch of a listing.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page<T> {
    pub(crate) total: usize,
    pub(crate) population: String,
    pub(crate) items: Vec<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_offset: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) stale: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<T: Serialize> Page<T> {
    /// Stops at the first item past `max_bytes`, so that a long listing is never written out only to be cut.
    pub(crate) fn new(
        listing: Listing<T>,
        limit: Option<usize>,
        offset: usize,
        max_bytes: usize,
    ) -> Self {
        let total = listing.items.len();
        let mut bytes = 0;
        let may_fit = |item: &T| {
            let had_room = max_bytes == 0 || bytes <= max_bytes;
            bytes += if max_bytes == 0 { 0 } else { fit::size(item) };
            had_room
        };
        let items: Vec<T> = listing
            .items
            .into_iter()
            .skip(offset)
            .take(limit.unwrap_or(usize::MAX))
            .take_while(may_fit)
            .collect();
        let next_offset = Some(offset.saturating_add(items.len())).filter(|&next| next < total);
        Self {
            total,
            population: listing.population,
            items,
            next_offset,
            stale: listing.stale,
            diagnostics: listing.diagnostics,
        }
    }
}
