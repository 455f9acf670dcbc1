//! Finding packages, and what they export.

use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Disk, MemoryFiles, Project, View};
use stylescope_testkit::Scratch;

use crate::open;

#[test]
fn exports_resolve_as_in_node() {
    let map = r#"{
        ".": {"types": "./a.d.ts", "sass": "./a.scss", "default": "./a.js"},
        "./themes/*": "./dist/themes/*.css",
        "./themes/private/*": null,
        "./*.css": [{"node": "./never.css"}, "./css/*.css"],
        "./nested": {"style": {"node": "./never.css"}, "default": "./fallback.css"},
        "./escape": "../outside.css"
    }"#;
    let cases = [
        (map, ".", Some("a.scss")),
        (map, "./themes/night/dim", Some("dist/themes/night/dim.css")),
        (map, "./themes/private/x", None),
        (map, "./base.css", Some("css/base.css")),
        (map, "./nested", Some("fallback.css")),
        (map, "./escape", None),
        (map, "./absent", None),
        (r#""./only.css""#, ".", Some("only.css")),
        (r#"{"style": "./only.css"}"#, ".", Some("only.css")),
    ];
    for (exports, subpath, wanted) in cases {
        let view = View::from(MemoryFiles::from([(
            "node_modules/kit/package.json",
            format!(r#"{{"exports": {exports}}}"#),
        )]));
        let found =
            Package::find(&view, "kit", view.root()).unwrap().export(subpath, &["sass", "style"]);
        assert_eq!(
            found.map(|path| view.display(path)),
            wanted.map(|file| format!("node_modules/kit/{file}")),
            "{subpath}"
        );
    }
}

#[test]
fn a_specifier_is_a_name_and_a_subpath() {
    for (specifier, name, subpath) in [
        ("kit", "kit", "."),
        ("kit/", "kit", "."),
        ("kit/a/b", "kit", "./a/b"),
        ("@x/kit", "@x/kit", "."),
        ("@x/kit/a", "@x/kit", "./a"),
    ] {
        assert_eq!(split_specifier(specifier), (name, subpath.to_owned()));
    }
}

#[test]
fn pnpm_gives_a_package_its_own_dependencies() {
    let store = "node_modules/.pnpm";
    let scratch = Scratch::new(&[("packages/design/package.json", "{}")]);
    for package in
        ["kit@1/node_modules/kit", "base@1/node_modules/base", "base@2/node_modules/base"]
    {
        scratch.write(&format!("{store}/{package}/package.json"), "{}");
    }
    scratch.link(&format!("{store}/kit@1/node_modules/base"), "../../base@1/node_modules/base");
    scratch.link("node_modules/kit", ".pnpm/kit@1/node_modules/kit");
    scratch.link("node_modules/base", ".pnpm/base@2/node_modules/base");
    scratch.link("node_modules/design", "../packages/design");
    let view = open(&scratch).view();
    let folder = |name: &str, from: &str| {
        view.display(Package::find(&view, name, from.as_ref()).unwrap().folder)
    };
    assert_eq!(folder("kit", "."), "node_modules/kit");
    assert_eq!(folder("base", "."), "node_modules/base");
    assert_eq!(folder("base", "node_modules/kit"), format!("{store}/kit@1/node_modules/base"));
    assert_eq!(folder("design", "."), "packages/design");
}

#[test]
fn a_missing_package_gets_the_command_and_its_folder() {
    let manifest =
        r#"{"dependencies": {"kit": "1", "here": "1"}, "optionalDependencies": {"maybe": "1"}}"#;
    let scratch = Scratch::new(&[
        ("../pnpm-workspace.yaml", ""),
        ("package.json", manifest),
        ("node_modules/here/package.json", "{\n]"),
    ]);
    let view = open(&scratch).view();
    let package = Package::at(&view, view.root()).unwrap();
    let dependencies = package.dependencies(&view);
    assert_eq!(
        package.not_installed(&view, &dependencies.missing).message,
        "`kit` is declared but not installed, so this answer is partial. Run `pnpm install` in `..`."
    );
    let problem = dependencies.installed[0].problem.clone().unwrap();
    assert_eq!(
        (problem.file.as_deref(), problem.line),
        (Some("node_modules/here/package.json"), Some(2))
    );
}

#[test]
fn an_installed_root_stands_alone_and_needs_no_development_dependency() {
    let manifest = r#"{"dependencies": {"part": "1"}, "devDependencies": {"site-theme": "1"}}"#;
    let scratch = Scratch::new(&[
        (".git/HEAD", ""),
        ("node_modules/kit/package.json", manifest),
        ("node_modules/kit/examples/package.json", manifest),
    ]);
    let view = Project::new(Disk::open(scratch.path("node_modules/kit")).unwrap()).view();
    assert_eq!(view.top(), view.root());
    let missing =
        |folder: &str| Package::at(&view, folder.as_ref()).unwrap().dependencies(&view).missing;
    assert_eq!([missing("."), missing("examples")], [vec!["part"], vec![]]);
}
