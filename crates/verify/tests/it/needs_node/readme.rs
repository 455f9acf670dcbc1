//! The stylesheets that a README names.

use serde_json::json;

use super::{kit, report};

#[test]
fn what_the_readme_loads_must_load() {
    let files = [
        ("dist/kit.css", "a { top: 0 }"),
        ("dist/sass/_grid.scss", "@mixin grid {}"),
        ("dist/sass/ocean.scss", "@use 'sizes';"),
        ("dist/sass/_late.scss", "a { top: $gap }"),
        ("dist/lib/_sizes.scss", ""),
        ("examples/dark.css", ""),
    ];
    let (open, closed) = (json!(null), json!({"./grid": {"sass": "./dist/sass/_grid.scss"}}));
    for (exports, readme, expected) in [
        (&open, "@use '@acme/kit/dist/sass/grid'; import '@acme/kit/dist/kit.css'", ""),
        (&open, "@import '@acme/kit/examples/dark.css';", "missing_entry"),
        (&open, "@import '@acme/kit/dist/old.css';", "missing_entry"),
        (&open, "@import '@acme/kit/dist/your-theme.css';", ""),
        (&open, "`@acme/kit/dist/old.css` is gone.", ""),
        (&open, "<link href='https://cdn.jsdelivr.net/npm/@acme/kit@1/dist/kit.min.css'>", ""),
        (&open, "@use '@acme/kit';", "missing_entry"),
        (&open, "@use '@acme/kit/dist/sass/ocean';", "broken_entry"),
        (
            &open,
            "sass --load-path=node_modules/@acme/kit/dist/lib\n@use '@acme/kit/dist/sass/ocean';",
            "",
        ),
        (&open, "@use '@acme/kit/dist/sass/late';", "broken_entry"),
        (&open, "$gap: 0;\n@import '@acme/kit/dist/sass/late';", ""),
        (&closed, "@use '@acme/kit/grid';\n@use 'pkg:@acme/kit/grid';", ""),
        (&closed, "import '@acme/kit/dist/kit.css';", "hidden_entry"),
        (&closed, "@use '@acme/kit/dist/sass/grid';", "hidden_entry"),
        (&closed, "@use 'pkg:@acme/kit/dist/sass/grid';", ""),
        (&closed, "<link href='node_modules/@acme/kit/dist/kit.css'>", ""),
    ] {
        let library = kit(json!({"files": ["dist"], "exports": exports}), &files);
        library.write("README.md", readme);
        let report = report(&library);
        let codes: Vec<_> = report.problems.iter().map(|problem| problem.code).collect();
        assert_eq!(
            (codes.join(" "), report.ok),
            (expected.to_owned(), expected.is_empty()),
            "{readme}: {report:?}"
        );
    }
}
