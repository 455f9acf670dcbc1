//! Less and Stylus, by the real compilers.

mod needs_node {
    use serde_json::{Value, json};

    use crate::binary::serve;
    use crate::builds::{assert_starts, diagnostic, resolve, vite_project, winner, winner_with};
    use crate::tokens::column;

    const COMPILERS: [&str; 2] = ["less@4.9.1", "stylus@0.64.0"];

    #[test]
    fn less_takes_its_options_and_aliases_and_keeps_its_lines() {
        let config = "export default { resolve: { alias: { '@': '/src' } }, css: { preprocessorOptions: { less: {
            modifyVars: { ink: '#0b5c8a' }, additionalData: '@gap: 4px;\\n@unused: 0;' } } } };";
        let project = vite_project(
            &COMPILERS,
            &[
                ("vite.config.js", config),
                ("src/main.js", "import './app.less'; import './Tag.vue';"),
                ("src/mixins.less", "@ink: red;\n.inked() {\n  color: @ink;\n}"),
                (
                    "src/app.less",
                    "@import '@/mixins';\n.card {\n  &-title {\n    .inked();\n    top: @gap * 2;\n  }\n}",
                ),
                (
                    "src/Tag.vue",
                    "<template><b class=tag /></template>\n<style lang=less scoped>\n.tag {\n  left: @gap;\n}\n</style>",
                ),
            ],
        );
        let server = &mut serve(&project, &[]);
        assert_eq!(winner(server, ".card-title", "color"), "#0b5c8a at src/mixins.less:3");
        assert_eq!(winner(server, ".card-title", "top"), "8px at src/app.less:5");
        assert_eq!(
            winner_with(server, ".tag", "left", &json!({"file": "src/Tag.vue"})),
            "4px at src/Tag.vue:4"
        );
        project.write("src/mixins.less", ".inked() { color: teal }");
        assert_eq!(winner(server, ".card-title", "color"), "teal at src/mixins.less:1");
    }

    #[test]
    fn options_that_a_script_computes_come_from_running_it() {
        let config = "const ink = ['#12', '3456'].reduce((a, b) => a + b);
            export default () => ({ css: { preprocessorOptions: { less: { globalVars: { ink } } } } });";
        let files = [
            ("vite.config.js", config),
            ("src/main.js", "import './a.less';"),
            ("src/a.less", ".a { color: @ink }"),
        ];
        assert_eq!(
            winner(&mut serve(&vite_project(&COMPILERS, &files), &[]), ".a", "color"),
            "#123456 at src/a.less:1"
        );
    }

    #[test]
    fn stylus_follows_aliases_and_keeps_its_lines() {
        let project = vite_project(
            &COMPILERS,
            &[
                ("vite.config.js", "export default { resolve: { alias: { '@': '/src' } } };"),
                ("src/main.js", "import './app.styl';"),
                ("src/parts/square.styl", "$step = 4px\nsquare(side)\n  width side"),
                (
                    "src/app.styl",
                    "@import '@/parts/square'\n.menu\n  .item\n    square(32px)\n    top $step * 3",
                ),
            ],
        );
        let server = &mut serve(&project, &[]);
        assert_eq!(winner(server, ".menu .item", "width"), "32px at src/parts/square.styl:3");
        assert_eq!(winner(server, ".menu .item", "top"), "12px at src/app.styl:5");
    }

    #[test]
    fn an_error_has_its_line_and_the_other_sheets_answer() {
        let project = vite_project(
            &COMPILERS,
            &[
                ("src/main.js", "import './a.less'; import './b.styl'; import './c.less';"),
                ("src/a.less", ".a {\n  color: @nothing;\n}"),
                ("src/b.styl", ".b\n  top 0\n  color error('no ink')"),
                ("src/c.less", ".c { color: red }"),
            ],
        );
        let server = &mut serve(&project, &[]);
        let less = diagnostic(&resolve(server, ".a", "color", &Value::Null));
        assert_eq!(
            less,
            "compile_failed src/a.less:2 `src/a.less` was not compiled: variable @nothing is undefined."
        );
        assert_starts(
            &diagnostic(&resolve(server, ".b", "color", &Value::Null)),
            "compile_failed src/b.styl:3 ",
        );
        assert_eq!(winner(server, ".c", "color"), "red at src/c.less:1");
    }

    #[test]
    fn their_variables_and_classes_are_tokens_usages_and_diffs() {
        let project = vite_project(
            &COMPILERS,
            &[
                ("src/main.js", "import './a.less'; import './b.styl';"),
                ("src/ink.less", "@ink: #112233;"),
                ("src/a.less", "@import 'ink';\n:root { --ink: @ink }"),
                ("src/b.styl", ".note\n  &-title\n    color var(--ink)"),
            ],
        );
        let server = &mut serve(&project, &[]);
        assert_eq!(server.call("get_token", json!({"name": "--ink"}))["value"], "#112233");
        assert_eq!(
            column(&server.call("find_usages", json!({"name": "--ink"}))["items"], "file"),
            ["src/b.styl"]
        );
        let diff = server.call("diff_theme", json!({"files": {"src/ink.less": "@ink: red;"}}));
        assert_eq!(column(&diff["diff"]["classes"], "name"), [".note-title"], "{diff}");
        assert_eq!(diff["ok"], true, "{diff}");
    }
}
