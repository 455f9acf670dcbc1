//! Checks that the npm tarball of a style library answers as its checkout does.
//!
//! A library whose `files` leaves out a partial or a token contract passes every test in its
//! checkout and fails its users. [`verify`] packs it as a release would, installs the tarball in a scratch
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
mod checks;
mod comparison;
mod consumer;
mod findings;
mod manifest;
mod omissions;
mod packing;
mod program;
mod readme;
mod report;
mod tarball;

use std::io;
use std::path::Path;

pub use report::{Count, Finding, Report};
use stylescope_analysis::Analysis;
pub use stylescope_analysis::Error;
use stylescope_project::Code;

use crate::checkout::Checkout;
use crate::comparison::Comparison;
use crate::consumer::Consumer;
use crate::manifest::Manifest;
use crate::packing::Packer;

/// How a package is verified. Start from `Options::default()` and set fields.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Pack with the project's own package manager, and run the scripts of a release. They may write to its folder.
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
    let open = |folder: &Path| {
        Ok::<_, Error>(Analysis::open(folder, options.analysis.clone())?.snapshot())
    };
    let source = open(folder)?;
    let root = source.view().root();
    // Without a manifest here, a packer would take the nearest package above.
    let manifest = Manifest::read_as(source.view(), root, folder)?;
    if packing::is_under_way(root) {
        let package = manifest.id();
        let summary = format!("{package} is being verified by the command that ran this script.");
        return Ok(Report { summary, ok: true, package, ..Report::default() });
    }
    let known_packer = Packer::of(source.view());
    let packer = known_packer.unwrap_or(Packer::Npm);
    let released = options.runs_scripts.then(|| packing::release(root, &manifest, packer, scratch));
    let released = released.transpose()?;

    let folder = manifest.published_folder(root).unwrap_or_else(|| root.to_path_buf());
    let tarball = match released {
        Some(tarball) => tarball,
        None if !source.view().is_file(folder.join(manifest::FILE_NAME)) => {
            let message = format!(
                "`publishConfig.directory` names `{}`, which has no package.json. Build the package first, or pass --scripts.",
                source.view().display(&folder)
            );
            return Err(Error::of(Code::NotAPackage, message));
        }
        None => {
            let published = open(&folder)?;
            let manifest = Manifest::read(published.view(), published.view().root())?;
            packing::pack_without_scripts(published.view(), &manifest, packer, scratch)?
        }
    };
    let consumer = Consumer::install(&tarball, scratch)?;
    let checkout = Checkout::open(&folder, &consumer, &options.analysis)?;
    consumer.borrow_dependencies(checkout.view())?;
    let is_skipped = |script: &&str| !options.runs_scripts && manifest.has_script(script);
    checks::run(&Comparison {
        checkout: Some(&checkout),
        packer: known_packer,
        skipped_script: packer.building_scripts().find(is_skipped),
        ..Comparison::new(consumer.open(&options.analysis)?.snapshot(), &consumer)
    })
}

fn verify_tarball(tarball: &Path, scratch: &Path, options: &Options) -> Result<Report, Error> {
    let consumer = Consumer::install(tarball, scratch)?;
    consumer.fetch_dependencies()?;
    let mut options = options.analysis.clone();
    options.no_exec = true;
    checks::run(&Comparison::new(consumer.open(&options)?.snapshot(), &consumer))
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to `map_err`")]
fn scratch_failure(error: io::Error) -> Error {
    Error::of(Code::ScratchFailed, format!("The scratch project cannot be written: {error}."))
}
