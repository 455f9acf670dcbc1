//! A project that the real Yarn has installed, with no `node_modules`.

mod needs_node {
    use std::process::Command;

    use stylescope_testkit::{Scratch, npm};

    use crate::binary::serve;
    use crate::builds::{assert_starts, winner};

    #[test]
    fn sheets_and_tools_come_from_yarns_archives() {
        let project = Scratch::new(&[
            (
                "package.json",
                r#"{"dependencies": {"less": "4.9.1", "normalize.css": "8.0.1", "tailwindcss": "4.3.5"}}"#,
            ),
            ("index.html", "<script type=module src=main.js></script><p class=p-2>"),
            ("main.js", "import 'normalize.css'; import './a.less'; import './b.css';"),
            ("a.less", ".a { top: (1px + 1) }"),
            ("b.css", "@import 'tailwindcss';"),
            ("yarn.lock", ""),
        ]);
        let registry = npm::command().args(["config", "get", "registry"]).output().unwrap().stdout;
        let registry = String::from_utf8(registry).unwrap();
        let host = registry.split(['/', ':']).nth(3).unwrap();
        let yarn = npm::install(&["@yarnpkg/cli-dist@4.9.2"])
            .join("node_modules/@yarnpkg/cli-dist/bin/yarn.js");
        let settings = [
            ("YARN_NPM_REGISTRY_SERVER", registry.trim()),
            ("YARN_UNSAFE_HTTP_WHITELIST", host),
            ("YARN_ENABLE_IMMUTABLE_INSTALLS", "false"),
            ("YARN_ENABLE_SCRIPTS", "false"),
            ("YARN_ENABLE_TELEMETRY", "false"),
        ];
        let mut install = Command::new("node");
        install
            .arg(yarn)
            .envs(settings)
            .env("YARN_GLOBAL_FOLDER", project.path("../berry"))
            .current_dir(project.root());
        let installed = install.output().unwrap();
        assert!(
            installed.status.success()
                && std::fs::symlink_metadata(project.path("node_modules")).is_err(),
            "{installed:?}"
        );

        let server = &mut serve(&project, &[]);
        assert_starts(
            &winner(server, "sub", "bottom"),
            "-0.25em at ../berry/cache/normalize.css-npm-8.0.1-",
        );
        assert_eq!(winner(server, ".a", "top"), "2px at a.less:1");
        assert_starts(&winner(server, ".p-2", "padding"), "calc(0.25rem * 2) ");
    }
}
