//! Which files are found.

use stylescope_project::FileKind;
use stylescope_project::discovery::files_under;
use stylescope_testkit::Scratch;

use crate::open;

fn found(scratch: &Scratch, folder: &str) -> Vec<String> {
    let view = open(scratch).view();
    files_under(&view, folder.as_ref())
        .of_kind(|kind| kind == FileKind::Css)
        .map(|path| view.display(path))
        .collect()
}

#[test]
fn git_rules_apply_from_the_repository_down() {
    let scratch = Scratch::new(&[
        ("../.git/info/exclude", "local.css\n"),
        ("../.gitignore", "\u{feff}dist/\r\n*.min.css\r\n"),
        ("src/.gitignore", "!keep.min.css\n/draft.css\n"),
        ("src/keep.min.css", ""),
        ("src/draft.css", ""),
        ("src/deep/draft.css", ""),
        ("SITE.CSS", ""),
        ("site.min.css", ""),
        ("local.css", ""),
        ("dist/site.min.css", ""),
        ("node_modules/kit/dist/kit.css", ""),
        (".cache/a.css", ""),
        (".storybook/preview.css", ""),
    ]);
    assert_eq!(
        found(&scratch, "."),
        [".storybook/preview.css", "SITE.CSS", "src/deep/draft.css", "src/keep.min.css"]
    );
    assert_eq!(found(&scratch, "dist"), ["dist/site.min.css"]);
    assert_eq!(found(&scratch, "node_modules/kit"), ["node_modules/kit/dist/kit.css"]);
}

#[test]
fn a_root_that_its_repository_ignores_keeps_its_own_rules() {
    let scratch = Scratch::new(&[
        ("../.git/HEAD", ""),
        ("../.gitignore", "*\n"),
        (".gitignore", "b.css"),
        ("a.css", ""),
        ("b.css", ""),
    ]);
    assert_eq!(found(&scratch, "."), ["a.css"]);
}

#[test]
fn links_are_followed_once() {
    let scratch = Scratch::new(&[("src/a.css", ""), ("shared/b.css", "")]);
    scratch.link("src/again", "..");
    scratch.link("src/self.css", "self.css");
    scratch.link("src/twin.css", "a.css");
    scratch.link("src/shared", "../shared");
    assert_eq!(found(&scratch, "src"), ["src/a.css", "src/shared/b.css"]);
    assert_eq!(found(&scratch, "."), ["shared/b.css", "src/a.css"]);
}

#[test]
fn a_folder_that_cannot_be_listed_is_a_diagnostic() {
    let scratch = Scratch::new(&[("../private/a.css", "")]);
    scratch.link("private", "../private");
    let view = open(&scratch).view();
    let codes = |folder: &str| {
        files_under(&view, folder.as_ref())
            .diagnostics
            .iter()
            .map(|problem| problem.code.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(codes("."), ["outside_root"]);
    assert_eq!(codes("absent"), ["file_not_found"]);
}

#[test]
fn a_named_root_is_read_whatever_the_repository_above_it_ignores() {
    for rules in ["app", "app/*", "app/**", "*", "*\n!*/"] {
        let scratch = Scratch::new(&[
            ("../.git/HEAD", ""),
            ("../.gitignore", rules),
            (".gitignore", "built.css"),
            ("built.css", ""),
            ("src/site.css", ""),
        ]);
        assert_eq!(found(&scratch, "."), ["src/site.css"], "{rules}");
    }
}
