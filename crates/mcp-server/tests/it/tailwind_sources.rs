//! Which classes Tailwind generates, and which the project's own merge removes.

mod needs_node {
    use serde_json::{Value, json};
    use stylescope_testkit::Scratch;

    use crate::binary::serve;
    use crate::builds::{assert_starts, diagnostic, resolve, vite_project, winner_with};

    const TEMPLATES: [(&str, &str); 5] = [
        (
            "src/main.js",
            "import './app.css'; import './Seen.jsx'; import './old/Old.jsx'; import '../ui/Far.jsx';",
        ),
        ("src/Seen.jsx", "<p className={`pt-1 pt-${step}`} />;"),
        ("src/old/Old.jsx", "<p className='pt-2' />;"),
        ("ui/Far.jsx", "<p className='pt-3 pt-4' />;"),
        ("src/New.jsx", "<p />;"),
    ];

    fn projects() -> [Scratch; 3] {
        let sheet = "@import 'tailwindcss' source(none);\n@source '.';\n@source not './old';\n@source inline('pt-4');";
        let version_4 = |packages: &[&str]| {
            vite_project(packages, &[&TEMPLATES[..], &[("src/app.css", sheet)]].concat())
        };
        let config =
            "export default { content: ['./src/**/*.jsx', '!./src/old/**'], safelist: ['pt-4'] };";
        let version_3 = [("src/app.css", "@tailwind utilities;"), ("tailwind.config.js", config)];
        [
            version_4(&["tailwindcss@4.3.5", "@tailwindcss/postcss@4.3.5"]),
            version_4(&["tailwindcss@4.3.5"]),
            vite_project(&["tailwindcss@3.4.17"], &[&TEMPLATES[..], &version_3].concat()),
        ]
    }

    #[test]
    fn a_class_that_the_build_misses_has_no_rule_and_is_named() {
        for project in projects() {
            let server = &mut serve(&project, &[]);
            let mut ask = |class: &str, file: &str| {
                resolve(server, class, "padding-top", &json!({"file": file}))
            };
            let selector =
                |answer: Value| answer["properties"]["padding-top"]["winner"]["selector"].clone();
            for (class, file) in
                [(".pt-1", "src/Seen.jsx"), (".pt-4", "ui/Far.jsx"), (".pt-9", "src/New.jsx")]
            {
                assert_eq!(selector(ask(class, file)), class);
            }
            for (class, file, cause) in [
                ("pt-2", "src/old/Old.jsx", "it does not scan"),
                ("pt-3", "ui/Far.jsx", "it does not scan"),
                ("pt-8", "src/Seen.jsx", "its name is put"),
            ] {
                let answer = ask(&format!(".{class}"), file);
                assert_starts(
                    &diagnostic(&answer),
                    &format!(
                        "class_not_generated {file}:1 The build has no rule for `{class}`, since {cause}"
                    ),
                );
                assert_ne!(selector(answer), format!(".{class}"));
            }
            assert!(
                ask(".pt-9", "src/New.jsx")["summary"]
                    .as_str()
                    .unwrap()
                    .contains("No template has `pt-9` yet")
            );
        }
    }

    #[test]
    fn a_new_template_is_scanned() {
        for project in projects() {
            let server = &mut serve(&project, &[]);
            let mut count = || {
                server
                    .call("trace_property", json!({"property": "z-index"}))
                    .to_string()
                    .matches(".z-10")
                    .count()
            };
            assert_eq!(count(), 0);
            project.write("src/parts/Later.jsx", "<p className='z-10' />;");
            assert_ne!(count(), 0);
        }
    }

    #[test]
    fn the_projects_own_merge_settles_a_clash() {
        let make = "import { extendTailwindMerge } from 'tailwind-merge';\nexport const cn = extendTailwindMerge";
        for spacing in ["'gutter'", "(size) => size === 'gutter'"] {
            let project = vite_project(
                &["tailwindcss@4.3.5", "tailwind-merge@3.7.3"],
                &[
                    ("src/main.js", "import './app.css'; import './Box.jsx';"),
                    ("src/app.css", "@import 'tailwindcss';\n@theme { --spacing-gutter: 20px }"),
                    (
                        "src/cn.js",
                        &format!("{make}({{ extend: {{ theme: {{ spacing: [{spacing}] }} }} }});"),
                    ),
                    (
                        "src/Box.jsx",
                        "import { cn } from './cn';\n<p className={cn('pt-gutter bg-white', 'pt-2 bg-wite')} />;",
                    ),
                ],
            );
            let (server, in_box) = (&mut serve(&project, &[]), json!({"file": "src/Box.jsx"}));
            assert_starts(
                &winner_with(server, ".pt-gutter.pt-2", "padding-top", &in_box),
                "calc(0.25rem * 2) ",
            );
            assert_eq!(
                winner_with(server, ".bg-white.bg-wite", "background-color", &in_box),
                "unset"
            );
        }
    }
}
