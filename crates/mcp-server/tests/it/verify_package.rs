//! `stylescope verify-package`.

mod needs_node {
    use std::env;
    use std::ffi::OsString;

    use serde_json::{Value, json};
    use stylescope_testkit::{Scratch, npm};

    use crate::binary::{Ran, command, run, run_readable};

    #[test]
    fn the_status_the_layout_and_the_annotation_tell_of_a_lost_contract() {
        let repository = Scratch::new(&[]);
        repository.copy(&stylescope_testkit::fixture("harbor-ui"), "kit");
        assert_eq!(run(&repository, &["verify-package", "kit"]).status, 0);

        let manifest = repository.read("kit/package.json");
        repository
            .write("kit/package.json", manifest.replace(r#""scripts/theme-contract.json", "#, ""));
        let readable = run_readable(&repository, &["verify-package", "kit"]);
        assert_eq!(readable.status, 1);
        assert!(
            readable.stdout.contains(r#"Add "scripts/theme-contract.json" to"#),
            "{readable:?}"
        );

        let mut in_actions = command(&repository);
        in_actions.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", repository.root());
        let ran = Ran::of(in_actions.args(["verify-package", "kit", "--json"]));
        assert_eq!(ran.json()["ok"], false);
        assert!(ran.stderr.starts_with("::error file=kit/package.json,line=8,title="), "{ran:?}");
    }

    /// `PATH`, led by the commands of an npm package.
    fn path_with(package: &str) -> OsString {
        let commands = npm::install(&[package]).join("node_modules/.bin");
        let path = env::var_os("PATH").unwrap();
        env::join_paths([commands].into_iter().chain(env::split_paths(&path))).unwrap()
    }

    /// Each real packer, and the lock file that shows it.
    const PACKERS: [(&str, &str, &str); 4] = [
        ("npm@10.8.2", "package-lock.json", "{}"),
        ("pnpm@10.34.10", "pnpm-workspace.yaml", "packages: [kit]"),
        ("yarn@1.22.22", "yarn.lock", "# yarn lockfile v1"),
        ("@yarnpkg/cli-dist@4.19.0", "yarn.lock", ""),
    ];

    #[test]
    fn the_verdict_without_scripts_is_that_of_the_real_packer() {
        let published = json!({"exports": "./dist/kit.css", "main": "dist/kit.css"});
        // Whether the package is sound under each of the packers.
        let cases = [
            (
                json!({"files": ["dist"], "exports": "./src/kit.css", "publishConfig": published}),
                [false, true, false, true],
            ),
            (
                json!({"files": ["dist"], "style": "src/kit.css", "publishConfig": {"style": "dist/kit.css"}}),
                [false; 4],
            ),
            (
                json!({"files": ["dist/*"], "style": "dist/themes/dark.css"}),
                [true, true, true, false],
            ),
            (json!({"style": "dist/kit.css"}), [false, true, true, true]),
        ];
        for (index, (packer, lock_file, lock)) in PACKERS.into_iter().enumerate() {
            let path = path_with(packer);
            for (fields, verdicts) in &cases {
                let mut manifest = fields.clone();
                (manifest["name"], manifest["version"]) = ("kit".into(), "1.0.0".into());
                let mut root = json!({"private": true, "workspaces": ["kit"]});
                if packer.starts_with("pnpm") {
                    root["packageManager"] = packer.into();
                }
                let repository = Scratch::new(&[
                    ("package.json", &root.to_string()),
                    (lock_file, lock),
                    (".gitignore", "dist"),
                    ("kit/package.json", &manifest.to_string()),
                    ("kit/src/kit.css", ""),
                    ("kit/dist/kit.css", ""),
                    ("kit/dist/themes/dark.css", ""),
                ]);
                let [imitated, real]: [Value; 2] = [&[][..], &["--scripts"]].map(|flags| {
                    let mut verify = command(&repository);
                    Ran::of(verify.args(["verify-package", "kit"]).args(flags).env("PATH", &path))
                        .json()
                });
                assert_eq!(real["ok"], verdicts[index], "{packer}, {fields}: {real}");
                assert_eq!(imitated, real, "{packer}, {fields}");
            }
        }
    }

    #[test]
    fn a_release_script_that_verifies_the_package_runs_once() {
        let build = r#"node -e "fs.appendFileSync('kit.css', 'a{top:0}')""#;
        let script =
            format!("{build} && \"{}\" verify-package --scripts", env!("CARGO_BIN_EXE_stylescope"));
        let manifest = json!({"name": "kit", "version": "1.0.0", "style": "kit.css", "scripts": {"prepublishOnly": script}});
        let library = Scratch::new(&[("package.json", &manifest.to_string())]);
        assert_eq!(run(&library, &["verify-package"]).json()["incomplete"], true);
        assert_eq!(run(&library, &["verify-package", "--scripts"]).json()["entriesLoaded"], 1);
        assert_eq!(library.read("kit.css"), "a{top:0}");
    }

    #[test]
    fn the_packer_that_is_publishing_counts_over_the_projects() {
        let manifest = json!({
            "name": "kit",
            "version": "1.0.0",
            "devEngines": {"packageManager": {"name": "pnpm", "onFail": "download"}},
            "publishConfig": {"exports": "./kit.css"},
        });
        let library = Scratch::new(&[("package.json", &manifest.to_string()), ("kit.css", "")]);
        assert_eq!(run(&library, &["verify-package"]).status, 0);
        let mut under_npm = command(&library);
        under_npm
            .env("npm_lifecycle_event", "prepublishOnly")
            .env("npm_config_user_agent", "npm/11.0.0 node/v20");
        assert_eq!(
            Ran::of(under_npm.arg("verify-package")).json()["problems"][0]["code"],
            "missing_entry"
        );
    }

    #[test]
    fn an_npm_that_ignores_ignore_scripts_runs_none_either() {
        let manifest = r#"{"name": "kit", "version": "1.0.0", "style": "kit.css", "scripts": {"prepare": "exit 1"}}"#;
        let library = Scratch::new(&[("package.json", manifest), ("kit.css", "")]);
        let path = path_with("npm@10.8.2");
        let ran = Ran::of(command(&library).arg("verify-package").env("PATH", path));
        assert_eq!(ran.json()["entriesLoaded"], 1, "{ran:?}");
    }
}
