//! A checkout against what the real npm packs of it.

mod readme;

use serde_json::{Value, json};
use stylescope_testkit::Scratch;
use stylescope_verify::{Options, Report, verify};

use crate::problems;

const CONTRACT: &str = "scripts/theme-contract.json";

fn report(library: &Scratch) -> Report {
    verify(library.root(), &Options::default()).unwrap()
}

/// Harbor UI, with `lost` taken out of its tarball.
fn harbor_without(lost: &str) -> Scratch {
    let library = Scratch::of_fixture("harbor-ui");
    let mut manifest: Value = serde_json::from_str(&library.read("package.json")).unwrap();
    let files = manifest["files"].as_array_mut().unwrap();
    files.retain(|file| file != lost);
    if let Some((folder, name)) = lost.rsplit_once('/') {
        library.write(&format!("{folder}/.npmignore"), name);
    }
    library.write("package.json", manifest.to_string());
    library
}

/// A package of `files`, with these fields in its manifest.
fn kit(mut manifest: Value, files: &[(&str, &str)]) -> Scratch {
    (manifest["name"], manifest["version"]) = ("@acme/kit".into(), "1.0.0".into());
    let library = Scratch::new(files);
    library.write("package.json", manifest.to_string());
    library
}

#[test]
fn each_lost_file_is_named_with_its_line_for_files() {
    for (lost, effect) in [
        (CONTRACT, "list_tokens"),
        ("scss/_units.scss", "load only in the checkout"),
        ("scss/recipes/tide-table.md", "list_recipes: 3 in the checkout, 2 installed"),
        ("scss/themes/buoy.scss", r#"exports["./scss/themes/*"]"#),
        ("css/harbor.css", "style cannot be loaded"),
        ("api.scss", "the root entry"),
        ("llm.txt", "list_docs"),
    ] {
        let report = report(&harbor_without(lost));
        assert!(problems(&report).contains(effect), "{lost}:\n{}", problems(&report));
        let [only] = &report.problems[..] else { panic!("{lost}:\n{}", problems(&report)) };
        assert_eq!(
            (&only.files[..], only.add_to_files.as_deref()),
            (&[lost.to_owned()][..], Some(lost))
        );
    }
}

#[test]
fn what_is_left_out_on_purpose_raises_no_alarm() {
    let library = harbor_without("CHANGELOG.md");
    for file in [
        "test/_spy.scss",
        "site/app.scss",
        "examples/a/_b.scss",
        "tool/_x.scss",
        "a.spec.scss",
        "lab/_y.scss",
    ] {
        library.write(file, "@mixin unshipped { color: red }\n:root { --unshipped: 1px }");
    }
    library.write("tool/package.json", "{}");
    library.write("CONTRIBUTING.md", "# How to help");
    assert!(problems(&report(&library)).contains("; lab/_y.scss is not in the tarball"));

    library.write("stylescope.toml", "[verify]\nignore = ['lab']");
    assert_eq!(problems(&report(&library)), "");
}

#[test]
fn sass_that_only_builds_the_css_is_not_missed() {
    let library = kit(
        json!({"style": "dist/kit.css", "files": ["dist"]}),
        &[
            (".gitignore", "dist"),
            ("src/kit.scss", "$ink: #ffffff; @mixin ink { --ink: #{$ink} } :root { @include ink }"),
            ("dist/kit.css", ":root{--ink:#fff}"),
        ],
    );
    assert_eq!(problems(&report(&library)), "");
}

#[test]
fn token_files_are_missed_only_where_some_are_shipped() {
    let token = |name: &str| json!({name: {"$type": "color", "$value": "#000"}}).to_string();
    let (ink, paper) = (token("ink"), token("paper"));
    let files =
        [("kit.css", "a { top: 0 }"), ("tokens/ink.json", &*ink), ("tokens/paper.json", &paper)];
    let none = report(&kit(json!({"files": ["kit.css"]}), &files));
    assert!(none.ok && none.notes[0].code == "left_out", "{none:?}");
    let some = report(&kit(json!({"files": ["kit.css", "tokens/ink.json"]}), &files));
    assert_eq!(some.problems[0].files, ["tokens/paper.json"]);
}

#[test]
fn each_reason_for_a_loss_has_its_own_fix() {
    let dependency = [
        ("node_modules/base/package.json", r#"{"name": "base"}"#),
        ("node_modules/base/_index.scss", ""),
    ];
    let uses_base = [&dependency[..], &[("main.scss", "@use 'base';")]].concat();
    for (manifest, files, fix) in [
        (json!({"devDependencies": {"base": "1"}}), &uses_base[..], "Declare base in"),
        (json!({"dependencies": {"base": "1"}}), &uses_base, ""),
        (
            json!({}),
            &[("main.scss", "@use 'a';"), ("_a.scss", ""), (".npmignore", "_a.scss")],
            "Stop .npmignore",
        ),
        (
            json!({"files": ["main.scss"]}),
            &[
                ("main.scss", "@use 'test/a'; @use 'test/b';"),
                ("test/_a.scss", ""),
                ("test/_b.scss", ""),
            ],
            r#"Add "test" to"#,
        ),
        (
            json!({"files": ["main.scss"], "style": "a.css"}),
            &[("main.scss", "")],
            "Build the package",
        ),
    ] {
        let mut manifest = manifest;
        manifest["sass"] = "main.scss".into();
        let report = report(&kit(manifest, files));
        assert!(
            report.ok == fix.is_empty() && problems(&report).contains(fix),
            "{fix}: {report:?}"
        );
    }
}

#[test]
fn a_css_entry_needs_its_imports() {
    let manifest = json!({"style": "kit.css", "files": ["kit.css"]});
    let report = report(&kit(
        manifest,
        &[("kit.css", "@import './parts/a.css';"), ("parts/a.css", "a { top: 0 }")],
    ));
    assert_eq!(report.problems[0].files, ["parts/a.css"], "{report:?}");
}

#[test]
fn a_link_is_not_packed() {
    let library = kit(json!({"sass": "main.scss"}), &[("real.scss", "")]);
    library.link("main.scss", "real.scss");
    assert!(problems(&report(&library)).contains("npm packs no symbolic link"));
}

#[test]
fn scripts_run_only_when_asked_and_nothing_is_left_behind() {
    let build = "node -e \"fs.writeFileSync('kit.css', '')\"";
    let library = kit(json!({"style": "kit.css", "scripts": {"prepare": build}}), &[]);
    let unbuilt = report(&library);
    assert!(
        !unbuilt.ok
            && unbuilt.incomplete
            && unbuilt.notes[0].fix.as_ref().unwrap().contains("--scripts"),
        "{unbuilt:?}"
    );
    #[expect(clippy::disallowed_methods, reason = "this looks for strays")]
    let left = library.root().read_dir().unwrap().count();
    assert_eq!(left, 1);

    let mut options = Options::default();
    options.runs_scripts = true;
    assert_eq!(verify(library.root(), &options).unwrap().entries_loaded, 1);
}

#[test]
fn a_folder_that_is_no_package_is_an_error() {
    let library = kit(json!({}), &[("scss/a.scss", "")]);
    assert_eq!(
        verify(library.path("scss"), &Options::default()).unwrap_err().code,
        "not_a_package"
    );
}

#[test]
fn what_only_the_checkout_can_reach_is_a_problem() {
    let sheet =
        [("css/kit.css", "@font-face { src: url('../fonts/a.woff2?v=1') }"), ("fonts/a.woff2", "")];
    let aliased = [
        ("stylescope.toml", "[sass]\nload_paths = ['parts']"),
        ("_index.scss", "@use 'gap';"),
        ("parts/_gap.scss", "$gap: 0;"),
    ];
    for (manifest, files, code) in [
        (json!({"files": ["css"], "style": "css/kit.css"}), &sheet[..], "missing_asset"),
        (json!({}), &aliased[..], "broken_entry"),
        (json!({"dependencies": {"ink": "file:../ink"}}), &[], "local_dependency"),
        (
            json!({"files": ["src"], "style": "dist/a.css", "scripts": {"prepare": "husky"}}),
            &[],
            "missing_entry",
        ),
    ] {
        let report = report(&kit(manifest, files));
        assert_eq!(report.problems.first().map(|it| it.code), Some(code), "{report:?}");
    }
}

#[test]
fn a_demo_and_an_optional_peer_raise_no_alarm() {
    let manifest = json!({
        "files": ["dist"],
        "sass": "dist/_index.scss",
        "peerDependencies": {"other": "1"},
        "peerDependenciesMeta": {"other": {"optional": true}},
    });
    let files = [
        ("dist/_index.scss", "$gap: 0;"),
        ("dist/_bridge.scss", "@use 'other/scss/tools';"),
        ("index.html", "<style>:root { --demo: 0 }</style>"),
        ("docs-site/site.scss", "@mixin hero {}"),
    ];
    assert_eq!(problems(&report(&kit(manifest, &files))), "");
}

#[test]
fn what_the_manifest_sets_apart_is_not_missed_until_an_entry_needs_it() {
    let files = [
        ("scss/_index.scss", "@mixin card {}"),
        ("scss/standalone/_index.scss", "@mixin alone {}"),
        ("scss/standalone/.npmignore", "*"),
    ];
    let wildcard = json!({"./scss/*": "./scss/*"});
    let with_null = json!({"./scss/*": "./scss/*", "./scss/standalone/*": null});
    for (mut manifest, is_set_apart) in [
        (json!({"files": ["scss"], "exports": wildcard}), false),
        (json!({"files": ["scss"], "exports": with_null}), true),
        (json!({"files": ["/scss", "!/scss/standalone"], "exports": wildcard}), true),
        (json!({"files": ["scss", "!**/standalone/**"]}), true),
    ] {
        manifest["sass"] = "scss/_index.scss".into();
        let library = kit(manifest.clone(), &files);
        assert_eq!(report(&library).ok, is_set_apart, "{manifest}");
        library.write("scss/_index.scss", "@forward 'standalone';");
        let problems = report(&library).problems;
        assert_eq!(problems.len(), 1, "{manifest}: {problems:?}");
        assert_eq!(problems[0].files, ["scss/standalone/_index.scss"]);
    }
}

#[test]
fn a_dependency_must_be_one_that_a_consumer_can_install() {
    let ink = r#"{"name": "ink", "version": "1.0.0", "private": true}"#;
    for (fields, is_installable) in [
        (json!({"dependencies": {"ink": "file:../ink"}, "bundleDependencies": ["ink"]}), true),
        (json!({"dependencies": {"ink": "file:../ink"}}), false),
        (json!({"dependencies": {"ink": "../ink"}}), false),
        (json!({"dependencies": {"ink": "^1.0.0"}}), false),
        (json!({"dependencies": {"ink": "workspace:*"}, "packageManager": "pnpm@10.0.0"}), false),
        (json!({"dependencies": {"ink": "file:vendor/ink"}}), true),
        (json!({"dependencies": {"ink": "file:vendor/ink"}, "files": ["_index.scss"]}), false),
        (json!({"dependencies": {"ink": "link:vendor/ink"}}), false),
    ] {
        let mut manifest = fields.clone();
        (manifest["name"], manifest["version"]) = ("kit".into(), "1.0.0".into());
        let repository = Scratch::new(&[
            (".git/HEAD", ""),
            ("ink/package.json", ink),
            ("ink/_index.scss", "$gap: 0;"),
            ("kit/vendor/ink/package.json", ink),
            ("kit/package.json", &manifest.to_string()),
            ("kit/_index.scss", "@forward 'ink';"),
        ]);
        repository.link("kit/node_modules/ink", "../../ink");
        let report = verify(repository.path("kit"), &Options::default()).unwrap();
        let codes: Vec<_> = report.problems.iter().map(|problem| problem.code).collect();
        let expected: &[&str] = if is_installable { &[] } else { &["local_dependency"] };
        assert_eq!((report.ok, &codes[..]), (is_installable, expected), "{fields}: {report:?}");
    }
}

#[test]
fn an_entry_whose_dependency_is_not_installed_gets_no_verdict() {
    let report =
        report(&kit(json!({"dependencies": {"ink": "1"}}), &[("_index.scss", "@use 'ink';")]));
    assert!(
        !report.ok && report.incomplete && report.notes[0].code == "not_installed",
        "{report:?}"
    );
}

#[test]
fn the_published_folder_is_verified_from_either_place() {
    let manifest = json!({"style": "kit.css", "publishConfig": {"directory": "dist"}});
    let library = kit(manifest, &[(".git/HEAD", ""), (".gitignore", "dist")]);
    assert!(verify(library.root(), &Options::default()).unwrap_err().message.contains("Build"));

    library.write("dist/package.json", library.read("package.json"));
    assert_eq!(report(&library).problems[0].code, "missing_entry");
    library.write("dist/kit.css", "a { top: 0 }");
    for folder in [library.root(), &library.path("dist")] {
        let report = verify(folder, &Options::default()).unwrap();
        assert_eq!((report.ok, report.entries_loaded), (true, 1), "{report:?}");
    }
}
