//! The fonts and images that shipped CSS names must be shipped too.

use std::path::Path;

use stylescope_project::{Code, paths};

use crate::comparison::Comparison;
use crate::findings::Findings;
use crate::manifest::is_stylesheet;

pub(super) fn check(comparison: &Comparison<'_>, findings: &mut Findings<'_>) {
    let Some(checkout) = comparison.checkout else { return };
    let (view, contents) = (checkout.view(), &comparison.consumer.contents);
    let sheets = contents.iter().filter(|file| paths::has_extension(Path::new(file), &["css"]));
    let mut assets = Vec::new();
    for sheet in sheets {
        let Ok(text) = view.read(sheet) else { continue };
        let urls = text.split("url(").skip(1).filter_map(|rest| {
            rest.trim_start_matches([' ', '"', '\'']).split(['"', '\'', ')', '?', '#']).next()
        });
        let relative = urls.filter(|url| !url.starts_with('/') && !url.contains(':'));
        let files = relative.map(|url| view.display(Path::new(sheet).with_file_name(url)));
        assets.extend(files.filter(|file| !is_stylesheet(file) && view.is_file(file)));
    }
    findings.blame(Code::MissingAsset, "A `url()` leads nowhere once installed", &assets);
}
