//! PostCSS with real plugins, and Lightning CSS.

use serde_json::json;

use crate::binary::serve;
use crate::builds::winner_with;

#[test]
fn lightning_css_lowers_the_custom_media_of_a_bundle() {
    let project = stylescope_testkit::Scratch::new(&[
        ("index.html", "<script type=module>import './a.css'</script>"),
        (
            "vite.config.js",
            "export default { css: { transformer: 'lightningcss', lightningcss: { drafts: { customMedia: true } } } };",
        ),
        ("media.css", "@custom-media --wide (width >= 48rem);"),
        (
            "a.css",
            "@import './media.css';\n.a {\n  top: 1px;\n  @media (--wide) {\n    top: 2px;\n  }\n}",
        ),
    ]);
    let server = &mut serve(&project, &[]);
    let mut top_at =
        |width| winner_with(server, ".a", "top", &json!({"environment": {"width": width}}));
    assert_eq!([top_at(400), top_at(1000)], ["1px at a.css:3", "2px at a.css:5"]);
}

mod needs_node {
    use serde_json::Value;
    use stylescope_testkit::{Client, Scratch};

    use super::*;
    use crate::binary::command;
    use crate::builds::{assert_starts, diagnostic, resolve, vite_project, winner};

    const PACKAGES: [&str; 4] = [
        "postcss@8.5.35",
        "postcss-nested@7.0.2",
        "postcss-pxtorem@6.1.0",
        "postcss-simple-vars@7.0.1",
    ];
    const SHEET: &str =
        "@import './vars.css' layer(base);\n.card {\n  &__title {\n    font-size: $size;\n  }\n}";

    fn project(config: (&str, &str)) -> Scratch {
        vite_project(
            &PACKAGES,
            &[
                ("src/main.js", "import './app.css';"),
                ("src/vars.css", "$size: 20px;\np { font-size: 10px; top: 0 }"),
                ("src/app.css", SHEET),
                config,
            ],
        )
    }

    #[test]
    fn plugins_come_from_any_config_and_the_lines_stay() {
        let named = r#"{"plugins": {"postcss-simple-vars": {}, "postcss-nested": {}, "postcss-pxtorem": {"rootValue": 10}}}"#;
        let imports = "import vars from 'postcss-simple-vars'; import nested from 'postcss-nested'; import rem from 'postcss-pxtorem';";
        let list = "{ plugins: [vars, nested(), rem({ rootValue: 10 })] }";
        for config in [
            (".postcssrc", named.to_owned()),
            ("postcss.config.cjs", format!("module.exports = {named};")),
            ("postcss.config.js", format!("{imports} export default () => ({list});")),
            (
                "vite.config.js",
                format!("{imports} export default {{ css: {{ postcss: {list} }} }};"),
            ),
        ] {
            let project = project((config.0, &config.1));
            let server = &mut serve(&project, &[]);
            assert_eq!(
                winner(server, "p.card__title", "font-size"),
                "2rem at src/app.css:4",
                "{}",
                config.0
            );
            assert_eq!(winner(server, "p", "font-size"), "1rem at src/vars.css:2", "{}", config.0);
        }
    }

    #[test]
    fn plugins_that_change_no_winner_need_no_process() {
        let project = project((
            "postcss.config.cjs",
            "module.exports = { plugins: [require('autoprefixer')] };",
        ));
        project.write("src/app.css", "p { top: 0 }");
        assert_eq!(winner(&mut serve(&project, &["--no-exec"]), "p", "top"), "0 at src/app.css:1");
    }

    #[test]
    fn a_plugin_that_fails_doubts_only_what_the_sheets_could_set() {
        let failing = |body: &str| {
            format!(
                "export default {{ plugins: [{{ postcssPlugin: 'a', Once() {{\n{body} }} }}] }};"
            )
        };
        for (config, start) in [
            (
                "export default { plugins: { 'postcss-absent': {} } };".to_owned(),
                "not_installed postcss.config.js:0 PostCSS's plugins were not applied: `postcss-absent` is not installed. Run",
            ),
            (
                failing("throw new Error('out of ink');"),
                "compile_failed postcss.config.js:2 PostCSS's plugins were not applied: out of ink.",
            ),
            (failing("for (;;);"), "timeout postcss.config.js:0 "),
        ] {
            let project = project(("postcss.config.js", &config));
            project.write("src/main.js", "import './a.css'; import './b.css';");
            project.write("src/a.css", ".a { top: 0 }");
            project.write("src/b.css", ".b { left: 0 }");
            let limit = if start.starts_with("timeout") { "1500" } else { "60000" };
            let server = &mut Client::spawn(
                command(&project).arg("serve").env("STYLESCOPE_TIMEOUT_MS", limit),
            );
            server.initialize("2025-06-18");
            assert_starts(&diagnostic(&resolve(server, ".b", "left", &Value::Null)), start);
            assert_eq!(winner(server, ".b", "color"), "unset");
        }
    }

    #[test]
    fn one_process_serves_every_sheet_and_a_warm_question_starts_none() {
        let config = "import fs from 'node:fs'; fs.appendFileSync('../starts', '.');
            export default { plugins: [{ postcssPlugin: 'a', Declaration: { top: (it) => { it.value = '1px'; } } }] };";
        let project = project(("postcss.config.js", config));
        project.write("src/main.js", "import './a.css'; import('./b.css');");
        project.write("src/a.css", ".a { top: 0 }");
        project.write("src/b.css", ".b { top: 0 }");
        let server = &mut serve(&project, &["--trust"]);
        assert_eq!(winner(server, ".a", "top"), "1px at src/a.css:1");
        assert_eq!(
            winner_with(server, ".b", "top", &json!({"file": "src/b.css"})),
            "1px at src/b.css:1"
        );
        assert_eq!(project.read("../starts"), ".");
    }

    #[test]
    fn tailwind_3_takes_a_config_that_the_bundler_gives_it() {
        let config = "import tailwind from 'tailwindcss';
            export default { css: { postcss: { plugins: [tailwind({ content: ['./src/*.js'], theme: { spacing: { 4: '3px' } } })] } } };";
        let files = [
            ("vite.config.js", config),
            ("src/main.js", "import './a.css'; 'p-4';"),
            ("src/a.css", "@tailwind utilities;"),
        ];
        let project = vite_project(&["tailwindcss@3.4.17"], &files);
        assert_eq!(winner(&mut serve(&project, &[]), ".p-4", "padding"), "3px at src/a.css:1");
    }
}
