//! Each stylesheet that is an entry must load once the package is installed.

use std::collections::BTreeMap;

use stylescope_analysis::Diagnostic;
use stylescope_project::Code;

use super::entries::{Entries, Entry, Promise};
use crate::causes::Cause;
use crate::comparison::{Comparison, is_lost_file};
use crate::findings::Findings;
use crate::manifest::is_stylesheet;
use crate::report::{Finding, some_of};

/// The failures that say nothing of the stylesheet itself.
const NO_VERDICT: [Code; 5] =
    [Code::Cancelled, Code::NoExec, Code::NodeNotFound, Code::Timeout, Code::TooLarge];

pub(super) fn check(comparison: &Comparison<'_>, entries: &Entries, findings: &mut Findings<'_>) {
    // Each file that a consumer does not get, and the entries that need it.
    let mut needed_by: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (file, entry) in entries.shipped.iter().filter(|(file, _)| is_stylesheet(file)) {
        let Err(failure) = comparison.installed.load_stylesheet(file) else {
            findings.report.entries_loaded += 1;
            continue;
        };
        let in_checkout = comparison.checkout.and_then(|checkout| {
            let mut loaded = checkout.whole.load_stylesheet(file).ok()?;
            loaded.retain(|it| Cause::of(it, checkout.view(), comparison.consumer).is_some());
            Some(loaded)
        });
        match in_checkout {
            Some(lost) if !lost.is_empty() => {
                for lost in lost {
                    needed_by.entry(lost).or_default().push(format!("{file} ({})", entry.label));
                }
            }
            _ => judge(comparison, (file, entry), &failure, in_checkout.is_some(), findings),
        }
    }
    for (lost, entries) in needed_by {
        let verb = if entries.len() == 1 { "loads" } else { "load" };
        let effect = format!("{} {verb} only in the checkout", some_of(&entries));
        findings.blame(Code::BrokenEntry, &effect, &[lost]);
    }
}

/// Reports a failure that no file of the checkout explains.
fn judge(
    comparison: &Comparison<'_>,
    (file, entry): (&str, &Entry),
    failure: &Diagnostic,
    loads_in_checkout: bool,
    findings: &mut Findings<'_>,
) {
    let finding = |code, how: &str| {
        Finding::new(code, format!("{file} ({}) {how}: {failure}", entry.label)).in_file(file)
    };
    let is_broken = if is_lost_file(failure) {
        entry.promise >= Promise::FindsItsImports || comparison.checkout.is_none()
    } else {
        entry.promise == Promise::Compiles
    };
    match comparison.absent_dependency(failure) {
        Some(dependency) if dependency.is_optional => {
            findings.note(finding(Code::NotCompared, "needs an optional dependency"));
        }
        Some(dependency) => {
            let message =
                format!("What loads `{}` was not checked, as it is not installed", dependency.name);
            let fix = "Install the package's dependencies, and verify its checkout.";
            findings.doubt(Finding::new(Code::NotInstalled, message).fixed_by(fix));
        }
        None if Code::is_among(&failure.code, &NO_VERDICT) => {
            findings.doubt(finding(Code::NotCompared, "was not checked"));
        }
        None if comparison.needs_load_path(failure) => {
            findings.note(finding(Code::NotCompared, "needs the load paths of the README"));
        }
        None if loads_in_checkout => {
            findings.failed_load(failure, finding(Code::BrokenEntry, "loads only in the checkout"));
        }
        None if is_broken => {
            findings.failed_load(failure, finding(Code::BrokenEntry, "does not load"));
        }
        None => findings.note(finding(Code::NotCompared, "does not load by itself")),
    }
}
