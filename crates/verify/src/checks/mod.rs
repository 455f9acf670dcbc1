//! The rules that an installed package is held to, one kind in each file.

mod assets;
mod dependencies;
mod entries;
mod families;
mod loading;
mod mentions;

use stylescope_analysis::Error;

use crate::comparison::Comparison;
use crate::findings::Findings;
use crate::report::Report;

pub(crate) fn run(comparison: &Comparison<'_>) -> Result<Report, Error> {
    let mut findings = Findings::new(comparison);
    let mut entries = entries::Entries::default();
    entries::check_manifest(comparison, &mut entries, &mut findings);
    mentions::check(comparison, &mut entries, &mut findings);
    entries.report_absent(comparison, &mut findings);
    dependencies::check(comparison, &mut findings);
    loading::check(comparison, &entries, &mut findings);
    assets::check(comparison, &mut findings);
    families::check(comparison, &mut findings)?;
    Ok(findings.conclude())
}
