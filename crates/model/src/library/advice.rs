//! How to load a member that a stylesheet names and does not have.

use std::path::Path;

use stylescope_project::paths;
use stylescope_scss_index::Kind;

use super::catalogue::catalogue;
use super::usage::rules_and_name;
use crate::Context;

/// The modules that one message offers.
const MOST_MODULES: usize = 3;

/// The sentence that says which rules bring a member to the stylesheet at `file`, if any module has it.
pub fn loading_advice(context: &Context, file: &Path, kind: Kind, name: &str) -> Option<String> {
    let catalogue = catalogue(context).ok()?;
    let candidates = catalogue.named(kind, name).into_iter();
    let elsewhere = candidates.filter(|entry| entry.member.path() != file);
    let ways = elsewhere.take(MOST_MODULES).filter_map(|entry| {
        let (rules, name) = rules_and_name(context, entry).ok()?;
        let rules: Vec<String> = rules.lines().map(|rule| moved_to(context, file, rule)).collect();
        Some(format!("`{}` gives `{name}`", rules.join(" ")))
    });
    let ways: Vec<String> = ways.collect();
    (!ways.is_empty()).then(|| format!("Load the module that has it: {}.", ways.join(", and ")))
}

/// A load rule for a stylesheet at the root, as the one at `file` must write it.
fn moved_to(context: &Context, file: &Path, rule: &str) -> String {
    let Some(url) = rule.split('"').nth(1).filter(|url| url.starts_with('.')) else {
        return rule.to_owned();
    };
    let way = paths::relative(&context.view.absolute(url), file.parent().unwrap_or(file));
    let start = if way.starts_with('.') { "" } else { "./" };
    rule.replacen(url, &format!("{start}{way}"), 1)
}
