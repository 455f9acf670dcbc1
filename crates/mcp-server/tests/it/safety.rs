//! Nothing is lost, leaked or run unasked.

use serde_json::json;
use stylescope_testkit::Scratch;

use crate::binary::{Ran, command, run};

#[test]
fn no_command_prints_the_escape_codes_of_a_file() {
    const CODES: &str = "\x1b[45m\u{9b}45m\x07";
    let project = Scratch::new(&[
        ("README.md", &format!("# Title {CODES}mark\n")),
        ("a.css", &format!(":root {{ --t: \"{CODES}mark\" }}")),
        ("b.scss", &format!("@error \"mark\"; // {CODES}")),
        (".mcp.json", &format!("// {CODES}mark\n{{}}")),
    ]);
    for arguments in [
        &["doc", "README.md"][..],
        &["doc", "README.md", "--json"],
        &["prompt", "tokens"],
        &["tokens"],
        &["check", "b.scss"],
        &["init", "--print"],
    ] {
        let ran = Ran::of(command(&project).args(arguments).env("CLICOLOR_FORCE", "1"));
        let printed = ran.stdout + &ran.stderr;
        let is_clean =
            !printed.contains("\x1b[45m") && !printed.contains(['\u{9b}', '\x07', '\u{fdd0}']);
        assert!(printed.contains("mark") && is_clean, "{arguments:?}: {printed:?}");
    }
    let coloured = Ran::of(command(&project).arg("tokens").env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stdout.contains("\x1b[0m"), "{coloured:?}");
}

#[test]
fn a_sass_value_in_set_stays_one_value() {
    let project = Scratch::new(&[("s.scss", "@if true { }\n$a: red;\n.x { color: $a; }\n")]);
    let diff = |value: &str| {
        let arguments = json!({"set": {"$a": value}}).to_string();
        run(&project, &["call", "diff_theme", &arguments]).json()
    };
    for value in ["green", "\"a;b\"", "#{green}", "if(true, green,\n blue)", "url(//a/b)"] {
        assert_eq!(diff(value)["error"], json!(null), "{value}");
    }
    for value in
        ["green; .z { color: pink }", "green; } .z { color: pink", "green // ", "green; $b: 1"]
    {
        assert_eq!(diff(value)["error"]["code"], "invalid_value", "{value}");
    }
}

mod needs_node {
    use std::process::Command;

    use serde_json::{Value, json};
    use stylescope_testkit::Scratch;

    use crate::binary::{Ran, command, run, serve};
    use crate::tokens::column;

    const QUESTION: [&str; 4] = ["resolve", ".bg-brand", "app.css", "--json"];

    /// A Tailwind 3 project whose brand colour is the JavaScript expression `brand`.
    fn tailwind(brand: &str) -> Scratch {
        let config = format!(
            "module.exports = {{\n  corePlugins: ['backgroundColor'], theme: {{ colors: {{ brand: {brand} }} }} }};"
        );
        let project = Scratch::new(&[
            ("app.css", "@tailwind utilities;"),
            ("tailwind.config.cjs", &config),
            ("../brand.txt", "teal"),
        ]);
        project.install(&["tailwindcss@3.4.17"]);
        project
    }

    fn has_brand(answer: &Value, color: &str) -> bool {
        answer["properties"]["background-color"]["winner"]["value"] == color
    }

    fn codes(answer: &Value) -> Vec<String> {
        let diagnostics = answer["diagnostics"].as_array().into_iter().flatten();
        let all = diagnostics.chain(answer.get("error"));
        all.map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn a_withheld_variable_is_a_doubt_that_names_its_flag() {
        let project = tailwind("process.env.BRAND ?? 'navy'");
        let ask = |flags: &[&str]| {
            Ran::of(command(&project).args(QUESTION).args(flags).env("BRAND", "teal")).json()
        };
        let answer = ask(&[]);
        assert!(has_brand(&answer, "navy"), "{answer}");
        assert_eq!(codes(&answer), ["withheld_variable"]);
        let doubt = &answer["diagnostics"][0];
        assert_eq!((&doubt["file"], &doubt["line"]), (&json!("tailwind.config.cjs"), &json!(2)));
        for flags in [&["--allow-env", "BRAND"][..], &["--trust"]] {
            let answer = ask(flags);
            assert!(has_brand(&answer, "teal") && codes(&answer).is_empty(), "{answer}");
        }
    }

    #[test]
    fn a_kept_result_is_in_doubt_once_its_variable_is_set() {
        let project = tailwind("process.env.BRAND ?? 'navy'");
        let cached = |flags: &[&str]| {
            let mut command = command(&project);
            command
                .env_remove("STYLESCOPE_NO_CACHE")
                .env("XDG_CACHE_HOME", project.root().with_file_name("cache"));
            command.args(QUESTION).args(flags);
            command
        };
        let is_kept = || std::fs::symlink_metadata(project.path("../cache/stylescope")).is_ok();
        Ran::of(&mut cached(&["--no-cache"]));
        assert!(!is_kept());
        assert!(codes(&Ran::of(&mut cached(&[])).json()).is_empty() && is_kept());
        assert_eq!(codes(&Ran::of(cached(&[]).env("BRAND", "teal")).json()), ["withheld_variable"]);
        assert!(!has_brand(&Ran::of(&mut cached(&["--no-exec"])).json(), "navy"));
    }

    /// Runs `command` as on a kernel that has no Landlock.
    #[cfg(target_os = "linux")]
    fn without_landlock(command: &mut Command) -> Ran {
        use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
        const LANDLOCK_CREATE_RULESET: i64 = 444;
        const ENOSYS: u32 = 38;
        let rules = [(LANDLOCK_CREATE_RULESET, Vec::new())].into();
        let arch = std::env::consts::ARCH.try_into().unwrap();
        let filter =
            SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(ENOSYS), arch);
        let program: BpfProgram = filter.unwrap().try_into().unwrap();
        let run = || {
            seccompiler::apply_filter(&program).unwrap();
            Ran::of(command)
        };
        std::thread::scope(|scope| scope.spawn(run).join().unwrap())
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn without_landlock_nodes_permissions_stand_in_and_doctor_says_so() {
        let ask = |project: &Scratch| without_landlock(command(project).args(QUESTION)).json();
        let plain = tailwind("'navy'");
        let answer = ask(&plain);
        assert!(has_brand(&answer, "navy") && codes(&answer).is_empty(), "{answer}");
        assert!(codes(&ask(&tailwind("require('absent')"))).contains(&"not_installed".to_owned()));
        let answer = ask(&tailwind("require('node:fs').readFileSync('../brand.txt', 'utf8')"));
        assert!(
            codes(&answer).contains(&"confined".to_owned()) && !answer.to_string().contains("teal"),
            "{answer}"
        );

        let report = without_landlock(command(&plain).arg("doctor")).stdout;
        assert!(
            report.contains("held only by Node's permissions") && report.contains("--no-exec"),
            "{report}"
        );
        assert!(run(&plain, &["doctor", "--trust"]).stdout.contains("not confined"));
    }

    #[test]
    #[cfg(unix)]
    fn node_is_found_behind_a_version_managers_shim() {
        use std::os::unix::fs::PermissionsExt;
        let project = tailwind("'navy'");
        let node = which::which("node").unwrap();
        project.write("../shims/version", node.to_str().unwrap());
        project.write(
            "../shims/node",
            "#!/bin/sh\nread -r node < \"${0%/*}/version\"\nexec \"$node\" \"$@\"\n",
        );
        let shims = project.root().with_file_name("shims");
        std::fs::set_permissions(shims.join("node"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        let answer = Ran::of(command(&project).args(QUESTION).env("PATH", shims)).json();
        assert!(has_brand(&answer, "navy"), "{answer}");
    }

    #[test]
    fn each_dart_sass_works_confined() {
        for package in ["sass@1.109.0", "sass-embedded@1.109.0"] {
            let project = Scratch::new(&[("stylescope.toml", "[sass]\nengine = 'dart-sass'")]);
            project.install(&[package]);
            let answer =
                serve(&project, &[]).call("check_scss", json!({"source": "a { top: 1px + 1px }"}));
            assert!(answer["ok"] == true && answer["engine"] == "dart-sass 1.109.0", "{answer}");
        }
    }

    #[test]
    fn an_undeclared_sass_counts_as_absent() {
        let project = Scratch::new(&[
            ("node_modules/sass/package.json", r#"{"name": "sass", "version": "1.90.0"}"#),
            ("node_modules/sass/index.js", "throw new Error('it ran')"),
        ]);
        let answer = serve(&project, &[]).call("check_scss", json!({"source": "a { top: 0 }"}));
        assert_eq!(answer["ok"], true, "{answer}");
    }

    #[test]
    fn an_undeclared_tool_is_not_run() {
        let project = tailwind("'navy'");
        project.write("package.json", "{}");
        assert!(codes(&run(&project, &QUESTION).json()).contains(&"not_declared".to_owned()));

        project.write("package.json", r#"{"devDependencies": {"preset": "1"}}"#);
        project
            .write("node_modules/preset/package.json", r#"{"dependencies": {"tailwindcss": "3"}}"#);
        assert!(has_brand(&run(&project, &QUESTION).json(), "navy"));
    }

    #[test]
    fn connecting_and_listing_run_nothing_even_in_a_trusted_project() {
        let config = "import fs from 'node:fs';\nfs.writeFileSync('ran', '');\nexport default { targets: [] };";
        let project = Scratch::new(&[("theme.config.mjs", config), ("README.md", "# Kit")]);
        let has_run = || std::fs::symlink_metadata(project.path("ran")).is_ok();
        let mut server = serve(&project, &["--trust"]);
        for method in ["tools/list", "prompts/list"] {
            server.request(method, &json!({}));
        }
        let listed = server.request("resources/list", &json!({}));
        assert_eq!(column(&listed["result"]["resources"], "name"), ["README.md"]);
        assert!(!has_run());
        server.call("list_tokens", json!({}));
        assert!(has_run());
    }

    #[test]
    fn the_written_command_starts_the_launcher_from_any_folder_of_a_workspace() {
        let manifest =
            r#"{"workspaces": ["web"], "devEngines": {"packageManager": {"name": "pnpm"}}}"#;
        let project = Scratch::new(&[
            ("package.json", manifest),
            ("web/package.json", "{}"),
            ("web/src/a.css", ""),
            (
                "node_modules/stylescope/package.json",
                include_str!("../../../../npm/stylescope/package.json"),
            ),
            (
                "node_modules/stylescope/bin.mjs",
                "console.log(JSON.stringify(process.argv.slice(2)));",
            ),
        ]);
        run(&project, &["--root", "web", "init", "claude", "--", "--no-exec"]);
        let settings: Value = serde_json::from_str(&project.read("web/.mcp.json")).unwrap();
        let entry = &settings["mcpServers"]["stylescope"];
        let words = entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let mut start = Command::new(entry["command"].as_str().unwrap());
        let started = Ran::of(start.args(words).current_dir(project.path("web/src")));
        assert_eq!(started.json(), json!(["serve", "--no-exec"]));

        let doctor = || run(&project, &["--root", "web", "doctor"]).json();
        assert!(!codes(&doctor()).contains(&"command_not_found".to_owned()));
        project.remove("node_modules/stylescope/bin.mjs");
        assert!(codes(&doctor()).contains(&"command_not_found".to_owned()));
    }
}
