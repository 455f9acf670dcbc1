//! UnoCSS, by the real generator.

mod needs_node {
    use serde_json::json;
    use stylescope_testkit::Scratch;

    use crate::binary::serve;
    use crate::builds::{assert_starts, diagnostic, resolve, vite_project, winner, winner_with};

    const CONFIG: &str = "import { presetWind3, transformerDirectives, transformerVariantGroup } from 'unocss';
        export default { presets: [presetWind3()], shortcuts: { btn: 'px-4 py-2' }, transformers: [transformerDirectives(), transformerVariantGroup()] };";

    fn project(options: &str) -> Scratch {
        vite_project(
            &["unocss@66.13.0"],
            &[
                (
                    "vite.config.js",
                    &format!(
                        "import uno from 'unocss/vite';\nexport default {{ plugins: [uno({options})] }};"
                    ),
                ),
                ("uno.config.js", CONFIG),
                (
                    "src/main.js",
                    "import './app.css';\nimport 'virtual:uno.css';\nimport './App.vue'; import './sizes.js';",
                ),
                ("src/app.css", ".card {\n  top: 0;\n  @apply pl-3;\n}"),
                ("src/App.vue", "<template><p class='px-1 btn md:(pt-10) tall' /></template>"),
                ("src/sizes.js", "export const wide = 'pl-20';"),
            ],
        )
    }

    #[test]
    fn utilities_shortcuts_groups_and_directives_are_generated() {
        let project = project("");
        let server = &mut serve(&project, &[]);
        assert_eq!(winner(server, ".px-1.btn", "padding-left"), "0.25rem at src/main.js:2");
        let wide = json!({"environment": {"width": 1000}});
        assert_eq!(
            winner_with(server, r".btn.md\:pt-10", "padding-top", &wide),
            "2.5rem at src/main.js:2"
        );
        assert_eq!(winner(server, ".card", "padding-left"), "0.75rem at src/app.css:3");
        assert_starts(
            &diagnostic(&resolve(server, ".pl-20", "padding-left", &json!({}))),
            "class_not_generated src/sizes.js:1 ",
        );
    }

    #[test]
    fn the_plugins_own_options_count_unless_the_config_replaces_them() {
        for (options, height) in [
            ("{ rules: [['tall', { height: '9px' }]] }", "9px at src/main.js:2"),
            ("{ rules: [[/^tall$/, () => ({ height: '9px' })]] }", "9px at src/main.js:2"),
            ("{ presets: [neverRun()] }", "unset"),
        ] {
            assert_eq!(winner(&mut serve(&project(options), &[]), ".tall", "height"), height);
        }
    }
}
