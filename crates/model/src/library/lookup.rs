//! From a name or a query to entries of the catalogue.

use rustc_hash::FxHashSet;
use stylescope_project::Code;
use stylescope_scss_index::{Kind, same_name};

use super::catalogue::Catalogue;
use super::entry::CatalogueEntry;
use super::usage::use_rule_for;
use crate::{Context, Error, PROJECT_ORIGIN};

/// The modules that the message of an ambiguous name spells out.
const MOST_SHOWN: usize = 12;

impl Catalogue {
    /// The members that a name may stand for: at least one. A namespace and a `$` are optional.
    ///
    /// Within a library, the API entry's member hides the others. A module that a dependency keeps
    /// apart from its API counts only where nothing else has the name.
    pub fn candidates(&self, kind: Kind, name: &str) -> Result<Vec<&CatalogueEntry>, Error> {
        let found = self.named(kind, name);
        if found.is_empty() { Err(self.not_found(kind, &bare_name(kind, name))) } else { Ok(found) }
    }

    /// As [`candidates`](Self::candidates), of which there may be none.
    pub(super) fn named(&self, kind: Kind, name: &str) -> Vec<&CatalogueEntry> {
        let name = bare_name(kind, name);
        let mut found: Vec<&CatalogueEntry> =
            self.of_kind(kind).filter(|entry| same_name(entry.member.name(), &name)).collect();
        let in_api: FxHashSet<&str> =
            found.iter().filter(|entry| entry.is_api).map(|entry| &*entry.origin).collect();
        found.retain(|entry| entry.is_api || !in_api.contains(&*entry.origin));
        let has_api = |origin: &str| self.entries.iter().any(|it| it.is_api && it.origin == origin);
        let is_prominent = |entry: &&CatalogueEntry| {
            entry.is_api || entry.origin == PROJECT_ORIGIN || !has_api(&entry.origin)
        };
        if found.iter().any(is_prominent) {
            found.retain(is_prominent);
        }
        let mut seen = FxHashSet::default();
        found.retain(|entry| seen.insert(entry.key()));
        found
    }

    fn not_found(&self, kind: Kind, name: &str) -> Error {
        let names = self.of_kind(kind).map(|entry| entry.member.name());
        let mut error = Error::not_found(&kind.to_string(), name, names);
        if let Some(other) = self.entries.iter().find(|entry| same_name(entry.member.name(), name))
        {
            let other = other.member.kind();
            error.message = format!("{} `{name}` is a {other}: ask `get_{other}`.", error.message);
        }
        error.with_diagnostics(self.diagnostics.clone())
    }
}

/// The failure for a name that several modules have.
pub fn ambiguous(context: &Context, candidates: &[&CatalogueEntry]) -> Error {
    let urls = candidates.iter().filter_map(|entry| Some(use_rule_for(context, entry).ok()?.url));
    let urls: Vec<String> = urls.collect();
    let shown = urls[..urls.len().min(MOST_SHOWN)].join("`, `");
    let more = if urls.len() > MOST_SHOWN { " and more" } else { "" };
    let subject =
        candidates.first().map(|it| format!("{} `{}`", it.member.kind(), it.member.name()));
    let message = format!(
        "Several modules have a {}: `{shown}`{more}. Pass one of them as `module` to `get_{}`.",
        subject.unwrap_or_default(),
        candidates.first().map_or(Kind::Variable, |it| it.member.kind())
    );
    Error::of(Code::AmbiguousName, message).suggesting(urls)
}

/// A member's name as the catalogue has it.
pub(super) fn bare_name(kind: Kind, name: &str) -> String {
    let name = name.trim().trim_end_matches("()");
    let name = name.rsplit_once('.').map_or(name, |(_, member)| member);
    let sigil = if kind == Kind::Variable && !name.starts_with('$') { "$" } else { "" };
    format!("{sigil}{name}")
}
