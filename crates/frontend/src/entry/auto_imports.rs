//! The names under which Nuxt and `unplugin-vue-components` offer the files of a folder.

use std::path::{Path, PathBuf};

use super::routes::stem;
use crate::markup::pascal_case;

/// Each component under its full name, and then under its file's, which holds where folders give no prefix.
pub(super) fn named(folder: &Path, components: &[PathBuf]) -> Vec<(String, PathBuf)> {
    let full = components.iter().map(|file| (pascal_case(&kebab_name(folder, file)), file.clone()));
    let short = components.iter().map(|file| {
        let named = if stem(file) == "index" { file.parent().unwrap_or(file) } else { file };
        (pascal_case(&words(stem(named)).join("-")), file.clone())
    });
    full.chain(short).collect()
}

/// The name of a file below `folder`: `base-button` for `base/Button.vue`, and for `base/BaseButton.vue` too.
pub(super) fn kebab_name(folder: &Path, file: &Path) -> String {
    let above =
        file.parent().and_then(|parent| parent.strip_prefix(folder).ok()).into_iter().flatten();
    let folders: Vec<Vec<String>> = above
        .filter_map(|name| name.to_str())
        .filter(|name| !name.starts_with('('))
        .map(words)
        .collect();
    let own = if stem(file) == "index" { Vec::new() } else { words(stem(file)) };
    let kept = (0..folders.len())
        .find(|&at| own.starts_with(&folders[at..].concat()))
        .unwrap_or(folders.len());
    [folders[..kept].concat(), own].concat().join("-")
}

/// The words of a name in any case, each with a small first letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push('-');
        }
        follows_lower_case = letter.is_lowercase() || letter.is_numeric();
        spaced.push(letter);
    }
    let lower_first = |word: &str| {
        word[..word.ceil_char_boundary(1)].to_lowercase() + &word[word.ceil_char_boundary(1)..]
    };
    spaced.split(['-', '_']).filter(|word| !word.is_empty()).map(lower_first).collect()
}
