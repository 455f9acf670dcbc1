//! The files behind the URLs and the helpers by which a server's templates link sheets and scripts.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use stylescope_project::{FileKind, View, discovery, paths};

use crate::resolve::{folder_of, has_scheme};
use crate::server::strings;

fn stem(path: &Path) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}

/// The one among some files that is nearest to `from`.
fn nearest<'f>(files: impl Iterator<Item = &'f PathBuf>, from: &Path) -> Option<&'f PathBuf> {
    let shared =
        |path: &Path| path.iter().zip(from).take_while(|(one, other)| one == other).count();
    let mut files: Vec<&PathBuf> = files.collect();
    files.sort_by_key(|path| std::cmp::Reverse(shared(path)));
    files
        .first()
        .copied()
        .filter(|first| files.get(1).is_none_or(|next| shared(next) < shared(first)))
}

/// The file that people edit for the one that a URL in the template `from` names.
pub(super) fn linked(view: &View, url: &str, from: &Path) -> Option<PathBuf> {
    let words = url.split(|letter: char| !letter.is_alphanumeric() && !"/._-@".contains(letter));
    let mut ways = words.filter(|word| {
        FileKind::of(word).is_stylesheet()
            || (FileKind::of(word) == FileKind::Script && !word.contains(".min."))
    });
    let way = Path::new(
        ways.next()
            .filter(|_| ways.next().is_none() && !has_scheme(url))?
            .trim_start_matches(['/', '.']),
    );
    let found = discovery::files_under(view, view.root());
    // A URL starts with the place where files are served, which may be no folder's name.
    let mut ends =
        (0..way.iter().count().min(2)).map(|skipped| way.iter().skip(skipped).collect::<PathBuf>());
    let served =
        ends.find_map(|end| nearest(found.files.iter().filter(|file| file.ends_with(&end)), from));
    if FileKind::of(way) != FileKind::Css {
        return served.cloned();
    }
    let namesakes =
        || found.files.iter().filter(|file| stem(file) == stem(way) && Some(*file) != served);
    let source = nearest(
        namesakes().filter(|file| FileKind::of(file).is_compiled()),
        served.map_or(from, PathBuf::as_path),
    );
    let Some(served) = served else {
        return source
            .or_else(|| {
                nearest(namesakes().filter(|file| FileKind::of(file) == FileKind::Css), from)
            })
            .cloned();
    };
    let is_beside = |source: &&PathBuf| {
        folder_of(served).parent().is_some_and(|above| source.starts_with(above))
    };
    let is_compiled = view.read(served).is_ok_and(|text| text.contains("sourceMappingURL"));
    Some(source.filter(|it| is_compiled || is_beside(it)).unwrap_or(served).clone())
}

/// The files that a helper such as `stylesheet_link_tag` or `@vite` links, if all its sheets are found.
pub(super) fn of_helper(view: &View, code: &str, from: &Path) -> Option<Vec<PathBuf>> {
    let Some(arguments) = code.strip_prefix("stylesheet_link_tag") else {
        let files: Option<Vec<PathBuf>> =
            strings(code).map(|(way, _)| linked(view, way, from)).collect();
        return files
            .filter(|it| !it.is_empty())
            .or(code.starts_with("javascript_include_tag").then(Vec::new));
    };
    let found = discovery::files_under(view, view.root());
    let names = arguments
        .split(',')
        .map(|it| it.trim_matches([' ', '(', ')', '\n']))
        .take_while(|it| !it[it.len().min(1)..].contains(':') && !it.contains("=>"));
    let files = names.map(|name| match name.trim_matches(['"', '\'']) {
        ":app" | ":all" => Some(
            found
                .files
                .iter()
                .filter(|it| {
                    FileKind::of(it) == FileKind::Css && view.display(it).contains("app/assets/")
                })
                .cloned()
                .collect(),
        ),
        "tailwind" => found
            .files
            .iter()
            .find(|it| {
                it.ends_with("tailwind/application.css") || it.ends_with("application.tailwind.css")
            })
            .map(|it| vec![it.clone()]),
        name => linked(
            view,
            &format!("{}.css", name.trim_start_matches(':').trim_end_matches(".css")),
            from,
        )
        .map(|it| vec![it]),
    });
    Some(files.collect::<Option<Vec<_>>>()?.concat())
}

/// A sheet among those that its Sprockets directives require, and each name that is not found, with its line.
pub(super) fn with_required(view: &View, sheet: &Path) -> (IndexSet<PathBuf>, Vec<(String, u32)>) {
    let text = view.read(sheet).ok().filter(|_| FileKind::of(sheet).is_stylesheet());
    let directives =
        text.iter().flat_map(|text| text.lines()).zip(1..).filter_map(|(line, number)| {
            Some((line.trim_start_matches([' ', '*', '/', '\t']).strip_prefix('=')?.trim(), number))
        });
    let (mut parts, mut missing) = (IndexSet::new(), Vec::new());
    for (directive, line) in directives.filter(|(it, _)| it.starts_with("require")) {
        let (word, name) = directive
            .split_once(' ')
            .map_or((directive, ""), |(word, name)| (word, name.trim().trim_matches(['"', '\''])));
        match word {
            "require_self" => _ = parts.insert(sheet.to_path_buf()),
            "require" => {
                match linked(view, &format!("{}.css", name.trim_end_matches(".css")), sheet) {
                    Some(file) => _ = parts.insert(file),
                    None => missing.push((name.to_owned(), line)),
                }
            }
            _ => {
                let folder = view.absolute(folder_of(sheet).join(name));
                let is_wanted = |file: &&PathBuf| {
                    *file != sheet && (word == "require_tree" || folder_of(file) == folder)
                };
                parts.extend(
                    discovery::files_under(view, &folder)
                        .of_kind(FileKind::is_stylesheet)
                        .filter(is_wanted)
                        .cloned(),
                );
            }
        }
    }
    parts.insert(sheet.to_path_buf());
    (parts, missing)
}
