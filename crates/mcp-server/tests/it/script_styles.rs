//! The styles that styled-components, Emotion, MUI and Lit make.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::{run, serve};

const PACKAGES: [&str; 9] = [
    "@emotion/react@11.14.0",
    "@emotion/styled@11.14.1",
    "@mui/material@9.6.0",
    "@vitejs/plugin-react@6.4.0",
    "lit@3.3.3",
    "react@19.3.1",
    "react-dom@19.3.1",
    "styled-components@6.7.0",
    "vite@8.4.5",
];

fn installed(fixture: &str) -> Scratch {
    let project = Scratch::of_fixture(&format!("apps/{fixture}"));
    project.install(&PACKAGES);
    project
}

mod needs_node {
    use super::*;
    use crate::applications::places;

    /// The inbox, with another `App.jsx` that has these `lines` after an import.
    fn inbox_with(lines: &str) -> Scratch {
        let project = installed("styled-inbox");
        project.write(
            "src/App.jsx",
            format!("import styled, {{ createGlobalStyle }} from 'styled-components';\n{lines}"),
        );
        project
    }

    fn resolve(project: &Scratch, at: &str, properties: &[&str]) -> Value {
        serve(project, &[]).call("resolve_styles", json!({"at": at, "properties": properties}))
    }

    #[test]
    fn a_value_from_run_time_doubts_its_own_property_alone() {
        let answer =
            resolve(&installed("styled-inbox"), "src/App.jsx:20", &["padding-left", "margin-top"]);
        assert!(answer["properties"]["padding-left"]["doubt"].is_string(), "{answer}");
        let margin = &answer["properties"]["margin-top"];
        assert_eq!(
            (&margin["confidence"], &margin["winner"]["source"]),
            (&json!("certain"), &json!({"file": "src/parts.js", "line": 44}))
        );
    }

    #[test]
    fn a_global_style_holds_where_its_condition_does_and_not_beside_that() {
        let project = inbox_with(
            "const Print = createGlobalStyle`p { color: red }`;
             export default () => location.hash
               ? <main><p>On</p><Print /></main>
               : <p>Off</p>;",
        );
        for (at, color) in
            [("src/App.jsx:4:24", "rgb(255, 0, 0)"), ("src/App.jsx:5", "rgb(0, 0, 0)")]
        {
            let answer = resolve(&project, at, &["color"]);
            assert_eq!(answer["computed"]["color"], color, "{answer}");
            assert!(answer["properties"]["color"]["conditional"].is_null(), "{answer}");
        }
    }

    #[test]
    fn a_class_that_passes_through_unread_code_is_a_doubt() {
        let project = inbox_with(
            "const Inner = ({ className }) => <p className={window.scramble(className)} />;
             const Outer = styled(Inner)`top: 1px`;
             export default () => <Outer />;",
        );
        assert!(
            resolve(&project, "src/App.jsx:4", &["top"])["properties"]["top"]["doubt"].is_string()
        );
    }

    #[test]
    fn a_function_that_fills_in_its_argument_is_followed() {
        let project = inbox_with(
            "const pad = (styles) => { styles.paddingLeft = 7; };
             const Box = styled.p(() => { const styles = {}; pad(styles); return styles; });
             export default () => <Box />;",
        );
        assert_eq!(
            resolve(&project, "src/App.jsx:4", &["padding-left"])["computed"]["padding-left"],
            "7px"
        );
    }

    #[test]
    fn a_selector_cannot_name_generated_classes_and_says_so() {
        let answer = serve(&installed("styled-inbox"), &[])
            .call("resolve_styles", json!({"selector": ".note", "properties": ["font-size"]}));
        assert!(answer["properties"]["font-size"]["doubt"].is_string(), "{answer}");
    }

    #[test]
    fn theme_objects_are_tokens_with_themes_and_uses() {
        let project = installed("styled-inbox");
        let mut server = serve(&project, &[]);
        let accent = server.call("get_token", json!({"name": "colors.accent"}));
        assert_eq!(
            accent["themeValues"],
            json!({"light": "#0b5c8a", "dark": "#7dd3fc"}),
            "{accent}"
        );
        for (name, uses) in
            [("colors.accent", ["src/parts.js:38"]), ("space.2", ["src/parts.js:21"])]
        {
            assert_eq!(places(&server.call("find_usages", json!({"name": name}))["items"]), uses);
        }
        let contrast = server.call(
            "check_contrast",
            json!({"pairs": [{"foreground": "colors.accent", "background": "colors.paper"}]}),
        );
        assert_eq!(contrast["ok"], true, "{contrast}");
    }

    #[test]
    fn an_edit_to_a_theme_is_a_diff_of_tokens_and_of_elements() {
        let project = installed("styled-inbox");
        let files =
            json!({"src/theme.js": project.read("src/theme.js").replace("#0b5c8a", "#9d174d")});
        let mut server = serve(&project, &[]);
        let diff = server.call("diff_theme", json!({"files": files}));
        assert_eq!(diff["diff"]["tokens"][0]["path"], "colors.accent", "{diff}");
        let kinds: Vec<_> =
            diff["diff"]["classes"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
        assert_eq!(kinds, ["changed"], "{diff}");
        let check = server.call("check_styles", json!({"files": files}));
        assert_eq!(places(&check["restyled"]), ["src/App.jsx:19"], "{check}");
    }

    #[test]
    fn the_checks_read_scripts_and_raise_no_false_alarm() {
        for fixture in ["styled-inbox", "emotion-quotes", "mui-orders", "lit-cards"] {
            let answer = run(&installed(fixture), &["lint"]).json();
            assert_eq!(
                (&answer["ok"], &answer["counts"]["error"]),
                (&json!(true), &json!(0)),
                "{fixture}: {answer}"
            );
        }
        let faulty = inbox_with(
            "const Box = styled.p`\n  colr: red;\n  width: ${(props) => props.width}px;\n`;\nexport default () => <Box />;",
        );
        let findings = run(&faulty, &["lint", "--codes", "dropped_declaration"]).json();
        assert_eq!(places(&findings["findings"]), ["src/App.jsx:3"], "{findings}");
    }
}

mod needs_chromium {
    use super::*;
    use crate::vouched::check_vite_build;

    #[test]
    fn styled_components() {
        check_vite_build(&installed("styled-inbox"), 90);
    }

    #[test]
    fn emotion() {
        check_vite_build(&installed("emotion-quotes"), 90);
    }

    #[test]
    fn mui() {
        check_vite_build(&installed("mui-orders"), 90);
    }

    #[test]
    fn lit() {
        check_vite_build(&installed("lit-cards"), 90);
    }
}
