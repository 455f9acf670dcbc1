//! The same `list_` questions, put to the checkout and to the installed copy.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stylescope_analysis::{Diagnostic, Error, Listing, PROJECT_ORIGIN, Snapshot};
use stylescope_project::Code;
use stylescope_project::package::Package;

use crate::Comparison;
use crate::checkout::Checkout;
use crate::entries::is_lost_file;
use crate::manifest::is_stylesheet;
use crate::omissions::is_for_development;
use crate::report::{Count, Finding, Report, some_of};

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

impl Comparison<'_> {
    pub(crate) fn check_families(&self, report: &mut Report) -> Result<(), Error> {
        let (mut expected, mut met) = (BTreeSet::new(), BTreeSet::new());
        for (tool, question) in FAMILIES {
            let installed = question(&self.installed)?;
            let mut count = Count { tool, checkout: None, installed: installed.items.len() };
            if let Some(checkout) = self.checkout {
                let source = question(&checkout.publishable)?;
                count.checkout = Some(source.items.len());
                self.compare(checkout, count, &source.items, &installed.items, report)?;
                expected.extend(source.diagnostics);
            }
            report.families.push(count);
            met.extend(installed.diagnostics);
        }
        // Beside another problem, these would mostly repeat it.
        if report.problems.is_empty() {
            report
                .problems
                .extend(met.difference(&expected).flat_map(|it| self.missing_source(it)));
        }
        Ok(())
    }

    fn compare(
        &self,
        checkout: &Checkout,
        count: Count,
        source: &[Item],
        installed: &[Item],
        report: &mut Report,
    ) -> Result<(), Error> {
        let shapes: BTreeSet<_> = installed.iter().map(Item::shape).collect();
        let names: BTreeSet<&str> = installed.iter().map(|item| item.name.as_str()).collect();
        let (mut lost, mut changed) = (Differences::default(), Differences::default());
        let mut for_contributors = Vec::new();
        for item in source.iter().filter(|item| !shapes.contains(&item.shape())) {
            let file = self.file_of(checkout, item)?;
            if checkout.omissions.is_intended(&file) {
                continue;
            }
            if count.tool == DOCS && !USER_DOCS.contains(&item.name.to_lowercase().as_str()) {
                for_contributors.push(file);
                continue;
            }
            let differences =
                if names.contains(item.name.as_str()) { &mut changed } else { &mut lost };
            differences.names.push(&item.name);
            differences.files.insert(file);
        }

        let Count { tool, installed, .. } = count;
        let effect = format!("{tool}: {} in the checkout, {installed} installed", source.len());
        self.report_differences(checkout, Code::LostItems, &effect, &lost, report);
        // What a lost file also changes needs no second finding.
        changed.files.retain(|file| !lost.files.contains(file));
        if !changed.files.is_empty() {
            let effect = format!("{tool}: {} changed once installed", some_of(&changed.names));
            self.report_differences(checkout, Code::ChangedItems, &effect, &changed, report);
        }
        if !for_contributors.is_empty() {
            let message = format!("{tool}: the tarball leaves out {}", some_of(&for_contributors));
            report
                .notes
                .push(Finding { files: for_contributors, ..Finding::new(Code::LeftOut, message) });
        }
        Ok(())
    }

    /// The file of the checkout that an item comes from.
    fn file_of(&self, checkout: &Checkout, item: &Item) -> Result<String, Error> {
        let contract = &checkout.whole.config()?.layout.contract;
        let is_in_lost_contract = item.required.is_some() && !self.consumer.contents.has(contract);
        Ok(if is_in_lost_contract { contract } else { &item.path }.clone())
    }

    fn report_differences(
        &self,
        checkout: &Checkout,
        code: Code,
        effect: &str,
        differences: &Differences<'_>,
        report: &mut Report,
    ) {
        if differences.names.is_empty() {
            return;
        }
        let mut findings = self.explain(code, effect, &self.needs(checkout, &differences.files));
        if findings.is_empty() {
            let finding = Finding::new(
                code,
                format!("{effect}; that concerns {}", some_of(&differences.names)),
            );
            if !report.problems.is_empty() {
                // Its own files are there, so it follows from a problem that is already reported.
                return report.notes.push(finding);
            }
            let settings =
                [CONFIG.to_owned()].into_iter().filter(|file| checkout.view().is_file(file));
            findings = self.explain(code, effect, &settings.collect::<Vec<_>>());
            if findings.is_empty() {
                findings.push(finding);
            }
        }
        report.problems.extend(findings);
    }

    /// `files`, and what those that are shipped stylesheets load in the checkout.
    fn needs(&self, checkout: &Checkout, files: &BTreeSet<String>) -> Vec<String> {
        let shipped =
            files.iter().filter(|file| is_stylesheet(file) && self.consumer.contents.has(file));
        let loaded =
            shipped.flat_map(|file| checkout.whole.load_stylesheet(file).unwrap_or_default());
        files.iter().cloned().chain(loaded).collect()
    }

    /// The findings for a diagnostic of the installed copy alone, if it is about a file that is not there.
    fn missing_source(&self, diagnostic: &Diagnostic) -> Vec<Finding> {
        let file = diagnostic.file.clone().unwrap_or_default();
        let is_intended = self.checkout.is_some_and(|it| it.omissions.is_intended(&file));
        // An optional peer is the consumer's to install.
        let is_peer = self.consumer.manifest.dependencies().any(|(name, range)| {
            !range.contains(':')
                && [format!("`{name}`"), format!("`{name}/")]
                    .iter()
                    .any(|it| diagnostic.message.contains(it))
                && Package::find(self.installed.view(), name, self.installed.view().root())
                    .is_none()
        });
        if !is_lost_file(&diagnostic.code) || is_for_development(&file) || is_intended || is_peer {
            return Vec::new();
        }
        let effect = format!("{file} does not load once installed");
        let needs =
            self.checkout.map(|checkout| self.needs(checkout, &BTreeSet::from([file.clone()])));
        let findings = self.explain(Code::MissingSource, &effect, &needs.unwrap_or_default());
        if findings.is_empty() {
            return vec![Finding::new(Code::MissingSource, diagnostic.to_string()).in_file(file)];
        }
        findings
    }
}

/// Some items of the checkout that the installed copy does not have as they are.
#[derive(Default)]
struct Differences<'a> {
    names: Vec<&'a str>,
    files: BTreeSet<String>,
}
