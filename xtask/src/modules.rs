//! A check of the architecture: no two modules of `model` or `analysis` import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use stylescope_testkit::workspace;

/// The modules in a folder, each with those beside it that it imports.
fn imports_in(folder: &Path, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let modules: BTreeMap<String, String> = paths
        .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), text_under(&path))))
        .filter(|(name, _)| name != "lib" && name != "mod")
        .collect();
    let imported = |own: &String, text: &String| {
        let names = text
            .split(prefix)
            .skip(1)
            .filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && it != '_').next());
        names.filter(|name| name != own && modules.contains_key(*name)).map(str::to_owned).collect()
    };
    modules.iter().map(|(name, text)| (name.clone(), imported(name, text))).collect()
}

/// The code of a file, or of all the files in a folder, without comments.
fn text_under(path: &Path) -> String {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flatten().map(|entry| text_under(&entry.path())).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The modules that are left once those that import none of the rest are taken away, in turn.
fn in_cycles(
    mut imports: BTreeMap<String, BTreeSet<String>>,
) -> BTreeMap<String, BTreeSet<String>> {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|_, imported| !imported.is_disjoint(&left));
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn modules_import_one_way() {
    for name in ["model", "analysis"] {
        let sources = workspace().join("crates").join(name).join("src");
        let top = imports_in(&sources, "crate::");
        assert!(top.values().any(|imported| !imported.is_empty()), "{name} has no imports");
        for module in top.keys() {
            assert_eq!(
                in_cycles(imports_in(&sources.join(module), "super::")),
                BTreeMap::new(),
                "in {name}::{module}"
            );
        }
        assert_eq!(in_cycles(top), BTreeMap::new(), "in {name}");
    }
}
