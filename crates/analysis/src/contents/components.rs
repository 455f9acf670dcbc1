//! `list_components`, `get_component` and `search_components`.

use std::cmp::Reverse;

use indexmap::IndexSet;
use stylescope_cascade::internal::some;
use stylescope_model::contents::{Component, ComponentDetail, Components, Record, components};
use stylescope_model::words::meanings;
use stylescope_model::{Context, Error, PROJECT_ORIGIN};
use stylescope_project::{Code, Diagnostic};

use super::browse::{
    Chosen, GetContent, Hit, ListContents, SearchContents, get_collection_by, list_collection,
    snippet,
};
use crate::listing::Listing;
use crate::search::SearchQuery;

/// The most classes that a hit gives for one word of the query.
const CLASSES_PER_WORD: usize = 3;

/// The most classes that a note names.
const NAMED_CLASSES: usize = 8;

type ComponentRecord = Record<Component, ComponentDetail>;

pub(crate) fn list_components(
    context: &Context,
    args: &ListContents,
) -> Result<Listing<Component>, Error> {
    let all = components(context)?;
    let mut listing = list_collection(&all.collection, args);
    explain_absence(&all, args.origin.as_deref(), &mut listing.diagnostics);
    Ok(listing)
}

pub(crate) fn get_component(
    context: &Context,
    args: &GetContent,
) -> Result<Chosen<ComponentDetail>, Error> {
    let all = components(context)?;
    let (class, meaning) =
        (format!(".{}", args.name.trim_start_matches('.')), meanings(&args.name));
    let other_ways = |record: &ComponentRecord| {
        let ways = [
            record.alias.as_ref() == Some(&class),
            record.detail.classes.contains(&class),
            meanings(&record.name) == meaning,
        ];
        ways.iter().position(|&holds| holds)
    };
    let mut chosen =
        get_collection_by(&all.collection, args, other_ways).map_err(|mut error| {
            explain_absence(&all, args.origin.as_deref(), &mut error.diagnostics);
            let query = SearchQuery::new(&args.name).ok();
            error.with_diagnostics(
                query.and_then(|it| other_classes(&all, &it, args.origin.as_deref())),
            )
        })?;
    chosen.diagnostics.extend(not_loaded(&chosen.item.component));
    Ok(chosen)
}

pub(crate) fn search_components(
    context: &Context,
    args: &SearchContents,
) -> Result<Listing<Hit<Component>>, Error> {
    let (all, query) = (components(context)?, SearchQuery::new(&args.query)?);
    let records = all.collection.records.iter();
    let mut found: Vec<_> = records.filter_map(|record| Match::of(record, &query)).collect();
    // One that has only a kindred word is a last resort.
    if found.iter().any(Match::is_direct) {
        found.retain(Match::is_direct);
    }
    found.sort_by_key(Match::order);

    let origin = args.origin.as_deref();
    let is_wanted = |it: &&Match<'_>| origin.is_none_or(|origin| origin == it.record.origin);
    let best = found.iter().find(is_wanted);
    let mut diagnostics = all.collection.diagnostics.clone();
    diagnostics.extend(best.and_then(|best| not_loaded(&best.record.listed)));
    if best.is_none_or(|best| !best.missing.is_empty()) {
        diagnostics.extend(other_classes(&all, &query, origin));
    }
    let hits = found.into_iter().map(|it| (&it.record.origin, it.into_hit(&args.query)));
    let counted = format!("components matching `{}`", args.query);
    let mut listing = Listing::ranked(&counted, hits, origin, diagnostics);
    explain_absence(&all, origin, &mut listing.diagnostics);
    Ok(listing)
}

/// How one component answers a query.
struct Match<'a> {
    record: &'a ComponentRecord,
    /// Whether the query is its name or one of its classes, and no more.
    is_exact: bool,
    /// Whether the query has every word of its name.
    is_named: bool,
    /// How many words of the query its name has.
    in_name: usize,
    /// How many only its description or its mixins have.
    in_text: usize,
    classes: IndexSet<&'a str>,
    /// The words that it does not have. `classes` may have a kindred one.
    missing: Vec<String>,
}

impl<'a> Match<'a> {
    fn of(record: &'a ComponentRecord, query: &SearchQuery) -> Option<Self> {
        let (name, asked) = (meanings(&record.name), query.meanings());
        let classes = &record.detail.classes;
        let exact_class = classes.iter().find(|class| query.is_exactly(class));
        let is_named = !name.is_empty() && name.iter().all(|word| asked.contains(&word));
        let mut found = Self {
            record,
            is_exact: (is_named && name.len() == asked.len())
                || (exact_class.is_some() && asked.len() > 1),
            is_named,
            in_name: 0,
            in_text: 0,
            classes: record.alias.as_deref().into_iter().collect(),
            missing: Vec::new(),
        };
        let described: Vec<_> = classes.iter().map(|class| (&**class, meanings(class))).collect();
        let closest = |fits: &dyn Fn(&str, &[String]) -> bool| {
            let mut fitting: Vec<_> = described.iter().filter(|it| fits(it.0, &it.1)).collect();
            fitting.sort_by_key(|(_, words)| words.iter().filter(|it| !asked.contains(it)).count());
            let most = if is_named { CLASSES_PER_WORD } else { 1 };
            fitting.into_iter().take(most).map(|(class, _)| *class).collect::<Vec<_>>()
        };
        for word in query.words() {
            if word.is_word_of(&name) || word.is_in(&record.name) {
                found.in_name += 1;
                continue;
            }
            let mut matched = closest(&|_, words| word.is_word_of(words));
            if matched.is_empty() {
                matched = closest(&|class, _| word.is_in(class));
            }
            if matched.is_empty() {
                matched = closest(&|_, words| word.is_kindred_to(words));
                let is_in_text = record.texts.iter().any(|text| word.is_in(text));
                // Of a component that the query names, the other words ask for its classes.
                if is_in_text && (!is_named || classes.is_empty()) {
                    found.in_text += 1;
                } else if is_named || !matched.is_empty() {
                    found.missing.push(word.text().to_owned());
                } else {
                    return None;
                }
            }
            found.add_classes(matched);
        }
        Some(found)
    }

    /// Adds some classes, each after the part that it needs, if it needs one.
    fn add_classes(&mut self, classes: Vec<&'a str>) {
        for class in classes {
            let hosts = self.record.detail.only_with.get(class);
            self.classes.extend(hosts.and_then(|hosts| hosts.first()).map(String::as_str));
            self.classes.insert(class);
        }
    }

    fn is_direct(&self) -> bool {
        self.is_named || self.missing.is_empty()
    }

    /// The best sorts first.
    fn order(&self) -> impl Ord + use<> {
        let Record { origin, name, listed, detail, .. } = self.record;
        (
            (
                !self.is_exact,
                !self.is_named,
                self.missing.len(),
                Reverse(self.in_name),
                self.in_text,
            ),
            (listed.loaded.is_some(), origin != PROJECT_ORIGIN),
            (meanings(name).len(), Reverse(detail.classes.len())),
        )
    }

    fn into_hit(self, query: &str) -> Hit<Component> {
        let Self { record, .. } = self;
        let mut texts = record.texts.iter().filter(|_| self.in_text > 0);
        let part_modifiers = self.classes.iter().filter_map(|class| {
            let (class, hosts) = record.detail.only_with.get_key_value(*class)?;
            Some((class.clone(), hosts.iter().take(CLASSES_PER_WORD).cloned().collect()))
        });
        Hit {
            snippet: texts.find_map(|text| snippet(text, query)),
            classes: self.classes.iter().map(|class| (*class).to_owned()).collect(),
            only_with: part_modifiers.collect(),
            missing: self.missing,
            ..Hit::of(record.listed.clone())
        }
    }
}

/// Where the project, or the library that was asked about, has no components, says what it has.
fn explain_absence(all: &Components, origin: Option<&str>, diagnostics: &mut Vec<Diagnostic>) {
    match origin.and_then(|origin| all.absences.get(origin)) {
        Some(note) => {
            diagnostics.retain(|it| it.code != Code::UnknownOrigin);
            diagnostics.push(note.clone());
        }
        None if all.collection.records.is_empty() => {
            diagnostics.extend(all.absences.values().cloned());
        }
        None => {}
    }
    Diagnostic::dedup(diagnostics);
}

/// Points to the classes that have the words, and are in no component.
fn other_classes(
    all: &Components,
    query: &SearchQuery,
    origin: Option<&str>,
) -> Option<Diagnostic> {
    let wanted =
        all.other_classes.iter().filter(|(it, _)| origin.is_none_or(|origin| origin == *it));
    let classes = wanted.flat_map(|(_, classes)| classes);
    let mut found: Vec<_> = classes.filter_map(|it| Some((query.rank(it, &[])?, it))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    let classes = || found.iter().map(|(_, class)| (*class).clone());
    let message = format!(
        "These classes match, and are in no component: {}. `resolve_styles` says what one does.",
        some(classes(), NAMED_CLASSES)
    );
    let note =
        Diagnostic::of(Code::NoMatch, message).suggesting(classes().take(NAMED_CLASSES).collect());
    (!found.is_empty()).then_some(note)
}

fn not_loaded(component: &Component) -> Option<Diagnostic> {
    let message = format!(
        "No sheet of the application has the classes of `{}`. Load its CSS or its Sass before you use them.",
        component.name
    );
    (component.loaded == Some(false)).then(|| Diagnostic::of(Code::NotLoaded, message))
}
