//! Collecting what the checks find, so that one cause is one problem.

use std::collections::BTreeSet;

use stylescope_analysis::Diagnostic;
use stylescope_project::Code;
use stylescope_project::doubt::Doubts;

use crate::causes::Cause;
use crate::comparison::{Comparison, module_path};
use crate::report::{Finding, Report, some_of};

const SHOWN_EFFECTS: usize = 3;

pub(crate) struct Findings<'a> {
    comparison: &'a Comparison<'a>,
    pub(crate) report: Report,
    losses: Vec<Loss>,
    /// What could not be checked.
    unchecked: Vec<Diagnostic>,
    /// What each failed load that is reported looked for.
    failed_loads: BTreeSet<String>,
}

/// Files of the checkout that one cause keeps from a consumer, and all that follows from that.
struct Loss {
    cause: Cause,
    /// That of the first effect.
    code: Code,
    effects: Vec<String>,
    files: BTreeSet<String>,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(comparison: &'a Comparison<'a>) -> Self {
        let report = Report { package: comparison.consumer.manifest.id(), ..Report::default() };
        Self {
            comparison,
            report,
            losses: Vec::new(),
            unchecked: Vec::new(),
            failed_loads: BTreeSet::new(),
        }
    }

    /// Blames `effect` on those of the checkout's `files` that a consumer does not get. False, if it gets them all.
    pub(crate) fn blame(&mut self, code: Code, effect: &str, files: &[String]) -> bool {
        let Comparison { checkout: Some(checkout), consumer, .. } = self.comparison else {
            return false;
        };
        let mut is_blamed = false;
        for file in files {
            let Some(cause) = Cause::of(file, checkout.view(), consumer) else { continue };
            let at = self.losses.iter().position(|loss| loss.cause == cause).unwrap_or_else(|| {
                self.losses.push(Loss { cause, code, effects: Vec::new(), files: BTreeSet::new() });
                self.losses.len() - 1
            });
            let loss = &mut self.losses[at];
            if !loss.effects.iter().any(|known| known == effect) {
                loss.effects.push(effect.to_owned());
            }
            loss.files.insert(file.clone());
            is_blamed = true;
        }
        is_blamed
    }

    pub(crate) fn problem(&mut self, finding: Finding) {
        self.report.problems.push(finding);
    }

    /// Reports a load that fails, unless one of the same file has been reported.
    pub(crate) fn failed_load(&mut self, failure: &Diagnostic, finding: Finding) {
        let sought = failure.subjects().first().map(|url| module_name(url));
        if self.failed_loads.insert(sought.unwrap_or_else(|| failure.to_string())) {
            self.problem(finding);
        }
    }

    /// Whether the file that a load failed to find is already blamed for something.
    pub(crate) fn has_lost(&self, failure: &Diagnostic) -> bool {
        let sought = failure.subjects().first().map(|url| module_name(url));
        let mut lost = self.losses.iter().flat_map(|loss| &loss.files);
        lost.any(|file| sought.as_ref().is_none_or(|sought| *sought == module_name(file)))
    }

    pub(crate) fn note(&mut self, finding: Finding) {
        self.report.notes.push(finding);
    }

    /// Notes what could not be checked, so that the package cannot pass.
    pub(crate) fn doubt(&mut self, finding: Finding) {
        if !self.report.notes.contains(&finding) {
            self.unchecked.push(Diagnostic::of(Code::NotCompared, &finding.message));
            self.note(finding);
        }
    }

    pub(crate) fn has_problems(&self) -> bool {
        !self.losses.is_empty() || !self.report.problems.is_empty()
    }

    pub(crate) fn conclude(mut self) -> Report {
        let checkout = self.comparison.checkout;
        if let Some(checkout) = checkout {
            let finding = |loss: Loss| {
                let files = Vec::from_iter(loss.files);
                let verb = if files.len() == 1 { "is" } else { "are" };
                let effects = loss.effects[..loss.effects.len().min(SHOWN_EFFECTS)].join("; ");
                let message = format!("{effects}; {} {verb} not in the tarball", some_of(&files));
                let (fix, add_to_files) = loss.cause.advice(&files, checkout);
                Finding { files, add_to_files, ..Finding::new(loss.code, message).fixed_by(fix) }
            };
            self.report.problems.splice(..0, self.losses.into_iter().map(finding));
        }
        let verdict =
            Doubts::default().with(self.unchecked).verdict(!self.report.problems.is_empty());
        self.report.conclude(verdict, checkout.is_some())
    }
}

/// The last part of a module's path, which all the URLs that lead to it share.
fn module_name(path: &str) -> String {
    module_path(path).rsplit('/').next().unwrap_or_default().to_owned()
}
