//! Checks that the npm tarball of a style library answers as its checkout does.
//!
//! A library whose `files` leaves out a partial or a token contract passes every test in its
//! checkout and fails its users. [`verify`] packs it with npm, installs the tarball in a scratch
//! project, and puts the same questions to both copies.
//!
//! ```no_run
//! use stylescope_verify::{Options, verify};
//!
//! let report = verify("packages/design-system", &Options::default())?;
//! for problem in &report.problems {
//!     println!("{}", problem.message);
//! }
//! assert!(report.ok);
//! # Ok::<(), stylescope_verify::Error>(())
//! ```

mod causes;
mod checkout;
mod consumer;
mod entries;
mod families;
mod manifest;
mod npm;
mod omissions;
mod references;
mod report;
mod tarball;

use std::io;
use std::path::Path;

pub use report::{Count, Finding, Report};
pub use stylescope_analysis::Error;
use stylescope_analysis::{Analysis, Snapshot};
use stylescope_project::Code;

use crate::checkout::Checkout;
use crate::consumer::Consumer;
use crate::manifest::Manifest;

/// How a package is verified. Start from `Options::default()` and set fields.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Let `npm pack` run the package's lifecycle scripts, which may write to its folder.
    pub runs_scripts: bool,
    /// How each copy is opened. Name a Sass worker for a package that you do not trust.
    pub analysis: stylescope_analysis::Options,
}

/// Verifies the package in a folder, or a tarball.
///
/// A tarball alone gets the checks that need no checkout, and none of its JavaScript runs. A fault
/// of the package is in the report; an error means that there is no verdict.
#[expect(clippy::disallowed_methods, reason = "this decides which project there is to open")]
pub fn verify(package: impl AsRef<Path>, options: &Options) -> Result<Report, Error> {
    let package = package.as_ref();
    let scratch =
        tempfile::Builder::new().prefix("stylescope-").tempdir().map_err(scratch_failure)?;
    if package.is_dir() {
        verify_checkout(package, scratch.path(), options)
    } else if package.is_file() {
        verify_tarball(package, scratch.path(), options)
    } else {
        let message = format!(
            "`{}` does not exist. Name a package's folder or a tarball.",
            package.display()
        );
        Err(Error::of(Code::FileNotFound, message))
    }
}

fn verify_checkout(folder: &Path, scratch: &Path, options: &Options) -> Result<Report, Error> {
    // Without a manifest here, npm would pack the nearest package above.
    let manifest = Manifest::read(
        Analysis::open(folder, options.analysis.clone())?.snapshot().view(),
        folder,
    )?;
    if let Some(published) = manifest
        .published_folder()
        .filter(|it| folder.join(it).components().ne(folder.components()))
    {
        let message = format!(
            "`publishConfig.directory` says that `{published}` is what is published. Verify that folder."
        );
        return Err(Error::of(Code::NotAPackage, message));
    }
    let tarball = npm::pack(folder, &manifest, scratch, options.runs_scripts)?;
    let consumer = Consumer::install(&tarball, scratch)?;
    let checkout = Checkout::open(folder, &consumer, &options.analysis)?;
    consumer.borrow_dependencies(checkout.view())?;
    let comparison = Comparison {
        installed: consumer.open(&options.analysis)?.snapshot(),
        consumer: &consumer,
        checkout: Some(&checkout),
        skipped_script: manifest.pack_script().filter(|_| !options.runs_scripts),
    };
    comparison.report()
}

fn verify_tarball(tarball: &Path, scratch: &Path, options: &Options) -> Result<Report, Error> {
    let consumer = Consumer::install(tarball, scratch)?;
    consumer.fetch_dependencies()?;
    let mut options = options.analysis.clone();
    options.no_exec = true;
    let installed = consumer.open(&options)?.snapshot();
    Comparison { installed, consumer: &consumer, checkout: None, skipped_script: None }.report()
}

/// An installed package, and the checkout that it came from if there is one.
struct Comparison<'a> {
    installed: Snapshot,
    consumer: &'a Consumer,
    checkout: Option<&'a Checkout>,
    /// The lifecycle script that a real `npm pack` would have run.
    skipped_script: Option<&'static str>,
}

impl Comparison<'_> {
    fn report(&self) -> Result<Report, Error> {
        let mut report = Report { package: self.consumer.manifest.id(), ..Report::default() };
        self.check_entries(&mut report);
        self.check_families(&mut report)?;
        self.check_dependencies(&mut report);
        self.check_assets(&mut report);
        Ok(report.conclude(self.checkout.is_some()))
    }

    /// The findings for those of the checkout's `files` that a consumer does not get.
    fn explain(&self, code: Code, effect: &str, files: &[String]) -> Vec<Finding> {
        self.checkout.map_or_else(Vec::new, |checkout| {
            causes::explain(code, effect, files, checkout.view(), self.consumer)
        })
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to `map_err`")]
fn scratch_failure(error: io::Error) -> Error {
    Error::of(Code::ScratchFailed, format!("The scratch project cannot be written: {error}."))
}
