//! A selector with a slip in it would inherit the page's colours, and pass.

use indexmap::IndexSet;
use stylescope_cascade::{Cascade, Query};
use stylescope_project::{Code, suggest};

use crate::Error;

/// The elements of HTML, and those of drawings and formulas that hold text.
const TAGS: &str = "a abbr address area article aside audio b base bdi bdo blockquote body br button \
    canvas caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img \
    input ins kbd label legend li link main map mark math menu meta meter mi mn mo mtext nav noscript \
    object ol optgroup option output p picture pre progress q rp rt ruby s samp script search section \
    select selectedcontent slot small source span strong style sub summary sup svg table tbody td \
    template text textarea tfoot th thead time title tr track tspan u ul var video wbr";

/// Fails if the query has a class or an id that no rule has, or a tag that no element has.
pub(super) fn check_names(cascade: &Cascade, query: &Query) -> Result<(), Error> {
    let queries = cascade.rules().flat_map(|rule| rule.selectors().iter().filter_map(Query::of));
    let mut known: IndexSet<String> = queries.flat_map(|query| names(&query)).collect();
    known.extend(TAGS.split(' ').map(str::to_owned));
    let is_custom_element = |name: &String| {
        !name.starts_with(['.', '#']) && name.contains('-') && !known.contains(&format!(".{name}"))
    };
    let Some(name) =
        names(query).into_iter().find(|it| !known.contains(it) && !is_custom_element(it))
    else {
        return Ok(());
    };
    let lack = match name.chars().next() {
        Some('.') => "No rule has the class",
        Some('#') => "No rule has the id",
        _ => "Neither HTML nor any rule has the tag",
    };
    let dotted = format!(".{name}");
    let near = if known.contains(&dotted) { vec![dotted] } else { suggest::nearest(&name, &known) };
    let message = format!("{lack} `{name}`.{}", suggest::did_you_mean(&near));
    Err(Error::of(Code::NotFound, message).suggesting(near))
}

/// The classes in a query, and the id and the tag of its element, as a selector spells them.
fn names(query: &Query) -> Vec<String> {
    let subject = query.subject();
    let classes = query.classes().into_iter().map(|class| format!(".{class}"));
    classes.chain(subject.id.map(|id| format!("#{id}"))).chain(subject.tag).collect()
}
