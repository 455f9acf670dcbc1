//! The same `list_` questions, put to the checkout and to the installed copy.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stylescope_analysis::{Diagnostic, Error, Listing, PROJECT_ORIGIN, Snapshot};
use stylescope_project::{Code, FileKind};

use crate::checkout::Checkout;
use crate::comparison::{Comparison, is_lost_file};
use crate::findings::Findings;
use crate::manifest::is_stylesheet;
use crate::omissions::is_for_development;
use crate::report::{Count, Finding, some_of};

type Question = fn(&Snapshot) -> Result<Listed, Error>;

const FAMILIES: [(&str, Question); 9] = [
    ("list_mixins", |copy| ask(copy, Snapshot::list_mixins)),
    ("list_functions", |copy| ask(copy, Snapshot::list_functions)),
    ("list_variables", |copy| ask(copy, Snapshot::list_variables)),
    ("list_tokens", ask_tokens),
    ("list_themes", |copy| ask(copy, Snapshot::list_themes)),
    ("list_animations", |copy| ask(copy, Snapshot::list_animations)),
    ("list_components", |copy| ask(copy, Snapshot::list_components)),
    ("list_recipes", |copy| ask(copy, Snapshot::list_recipes)),
    (DOCS, |copy| ask(copy, Snapshot::list_docs)),
];
const DOCS: &str = "list_docs";
const CONFIG: &str = "stylescope.toml";

/// The documents that are written for a package's users. Others may be for its contributors.
const USER_DOCS: [&str; 6] =
    ["llm.txt", "llms.txt", "llms-full.txt", "contract.md", "migration.md", "theming.md"];

/// The fields of the tools' contract by which items are compared. Each family has some of them.
#[derive(Debug, Deserialize)]
struct Item {
    name: String,
    path: String,
    signature: Option<String>,
    required: Option<bool>,
}

impl Item {
    fn shape(&self) -> (&str, Option<&str>, Option<bool>) {
        (&self.name, self.signature.as_deref(), self.required)
    }
}

#[derive(Debug)]
struct Listed {
    items: Vec<Item>,
    diagnostics: Vec<Diagnostic>,
}

/// What `list` gives of the package's own items.
fn ask<A: DeserializeOwned, T: Serialize>(
    copy: &Snapshot,
    list: fn(&Snapshot, &A) -> Result<Listing<T>, Error>,
) -> Result<Listed, Error> {
    let listing = list(copy, &convert(json!({"origin": PROJECT_ORIGIN}))?)?;
    Ok(Listed { items: convert(json!(listing.items))?, diagnostics: listing.diagnostics })
}

/// A token's file is no part of its JSON in a list.
fn ask_tokens(copy: &Snapshot) -> Result<Listed, Error> {
    let listing = copy.list_tokens(&convert(json!({"origin": PROJECT_ORIGIN}))?)?;
    let items = listing.items.into_iter().map(|token| Item {
        name: token.name,
        path: token.source.file.to_string(),
        signature: None,
        required: token.required,
    });
    Ok(Listed { items: items.collect(), diagnostics: listing.diagnostics })
}

fn convert<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    serde_json::from_value(value).map_err(|error| Error::of(Code::InternalError, error.to_string()))
}

pub(super) fn check(comparison: &Comparison<'_>, findings: &mut Findings<'_>) -> Result<(), Error> {
    let (mut of_checkout, mut of_installed) = (BTreeSet::new(), BTreeSet::new());
    for (tool, question) in FAMILIES {
        let installed = question(&comparison.installed)?;
        let mut count = Count { tool, checkout: None, installed: installed.items.len() };
        if let Some(checkout) = comparison.checkout {
            let source = question(&checkout.publishable)?;
            count.checkout = Some(source.items.len());
            compare(comparison, checkout, tool, [&source.items, &installed.items], findings)?;
            of_checkout.extend(source.diagnostics);
        }
        findings.report.families.push(count);
        of_installed.extend(installed.diagnostics);
    }
    // Two lists that both lack what was not read would look the same.
    let is_unread = |it: &&Diagnostic| Code::is_among(&it.code, &[Code::Timeout, Code::Unreadable]);
    for unread in of_installed.union(&of_checkout).filter(is_unread) {
        findings.doubt(Finding::new(Code::NotCompared, unread.to_string()));
    }
    for diagnostic in of_installed.difference(&of_checkout) {
        report_missing_source(comparison, diagnostic, findings);
    }
    Ok(())
}

fn compare(
    comparison: &Comparison<'_>,
    checkout: &Checkout,
    tool: &str,
    [source, installed]: [&[Item]; 2],
    findings: &mut Findings<'_>,
) -> Result<(), Error> {
    let shapes: BTreeSet<_> = installed.iter().map(Item::shape).collect();
    let names: BTreeSet<&str> = installed.iter().map(|item| item.name.as_str()).collect();
    let contract = &checkout.whole.config()?.layout.contract;
    let is_contract_lost = !comparison.consumer.contents.has(contract);
    let (mut lost, mut changed) = (Differences::default(), Differences::default());
    // A package that ships stylesheets and no token files only builds from those that it has.
    let is_token_file = |file: &str| FileKind::of(file).is_data() && file != contract;
    let builds_from_tokens = comparison.consumer.contents.iter().any(is_stylesheet)
        && !installed.iter().any(|item| is_token_file(&item.path));
    let mut for_contributors = BTreeSet::new();
    for item in source.iter().filter(|item| !shapes.contains(&item.shape())) {
        let file = if item.required.is_some() && is_contract_lost { contract } else { &item.path };
        if checkout.omissions.is_intended(file) {
            continue;
        }
        let is_other_doc = tool == DOCS && !USER_DOCS.contains(&item.name.to_lowercase().as_str());
        if is_other_doc || builds_from_tokens && is_token_file(file) {
            for_contributors.insert(file.clone());
            continue;
        }
        let differences = if names.contains(item.name.as_str()) { &mut changed } else { &mut lost };
        differences.names.push(&item.name);
        differences.files.insert(file.clone());
    }

    if !lost.names.is_empty() {
        let effect =
            format!("{tool}: {} in the checkout, {} installed", source.len(), installed.len());
        lost.report(comparison, Code::LostItems, &effect, findings);
    }
    // What a lost file also changes needs no mention.
    changed.files.retain(|file| !lost.files.contains(file));
    if !changed.files.is_empty() {
        let effect = format!("{tool}: {} changed once installed", some_of(&changed.names));
        changed.report(comparison, Code::ChangedItems, &effect, findings);
    }
    if !for_contributors.is_empty() {
        let files = Vec::from_iter(for_contributors);
        let message = format!("{tool}: the tarball leaves out {}", some_of(&files));
        findings.note(Finding { files, ..Finding::new(Code::LeftOut, message) });
    }
    Ok(())
}

/// Reports a diagnostic of the installed copy alone, if it is about a file that is not there.
fn report_missing_source(
    comparison: &Comparison<'_>,
    diagnostic: &Diagnostic,
    findings: &mut Findings<'_>,
) {
    let file = diagnostic.file.clone().unwrap_or_default();
    let is_excused = is_for_development(&file)
        || comparison.checkout.is_some_and(|it| it.omissions.is_intended(&file))
        || comparison.absent_dependency(diagnostic).is_some()
        || comparison.needs_load_path(diagnostic);
    if !is_lost_file(diagnostic) || is_excused {
        return;
    }
    let effect = format!("{file} does not load once installed");
    let needed = comparison.with_loaded_files(&BTreeSet::from([file.clone()]));
    let is_explained =
        findings.blame(Code::MissingSource, &effect, &needed) || findings.has_lost(diagnostic);
    if !is_explained {
        let finding = Finding::new(Code::MissingSource, diagnostic.to_string()).in_file(file);
        findings.failed_load(diagnostic, finding);
    }
}

/// Some items of the checkout that the installed copy does not have as they are.
#[derive(Default)]
struct Differences<'a> {
    names: Vec<&'a str>,
    files: BTreeSet<String>,
}

impl Differences<'_> {
    fn report(
        &self,
        comparison: &Comparison<'_>,
        code: Code,
        effect: &str,
        findings: &mut Findings<'_>,
    ) {
        if findings.blame(code, effect, &comparison.with_loaded_files(&self.files)) {
            return;
        }
        let finding =
            Finding::new(code, format!("{effect}; that concerns {}", some_of(&self.names)));
        if findings.has_problems() {
            // Its own files are there, so it follows from a problem that is already reported.
            return findings.note(finding);
        }
        let has_config =
            comparison.checkout.is_some_and(|checkout| checkout.view().is_file(CONFIG));
        if !(has_config && findings.blame(code, effect, &[CONFIG.to_owned()])) {
            findings.problem(finding);
        }
    }
}
