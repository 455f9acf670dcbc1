//! Finding the application.

use stylescope_frontend::{Entries, Entry};

use crate::project::{loaded_by, sheets, view};

#[test]
fn applications_are_found_below_the_root() {
    let cases: [(&str, &[&str]); 5] = [
        ("//- index.html\n//- admin/index.html", &["index.html"]),
        ("//- site/index.html\n//- web/index.html\n//- web/vite.config.ts", &["web/index.html"]),
        (
            "//- a/index.html\n//- a/deep/index.html\n//- b/index.html",
            &["a/index.html", "b/index.html"],
        ),
        ("//- docs/index.html\n//- .gitignore\ndist\n//- dist/index.html", &[]),
        (
            "//- vite.config.js\nexport default { root: 'src' }\n//- src/index.html",
            &["src/index.html"],
        ),
    ];
    for (files, expected) in cases {
        let view = view(files);
        let found: Vec<_> =
            Entries::find(&view).main.iter().map(|it| view.display(&it.path)).collect();
        assert_eq!(found, expected, "{files}");
    }
}

#[test]
fn a_route_as_the_entry_has_only_its_own_layouts() {
    let view = view(
        "//- next.config.js\n//- app/layout.js\nimport './root.css'\n//- app/root.css
//- app/a/layout.js\nimport './a.css'\n//- app/a/a.css\n//- app/a/page.js\nimport './page.css'\n//- app/a/page.css
//- app/b/page.js\nimport './b.css'\n//- app/b/b.css",
    );
    let entry = Entry::at(&view, &view.absolute("app/a/page.js"));
    let application = loaded_by(&view, &entry);
    assert_eq!(sheets(&view, &application), ["app/root.css", "app/a/a.css", "app/a/page.css"]);
}

#[test]
fn each_root_of_a_next_application_is_an_entry() {
    let view = view(
        "//- next.config.js\n//- app/(shop)/layout.js\n//- app/(shop)/cart/layout.js\n//- app/(till)/layout.js
//- pages/_app.js\n//- pages/api/v1/sales.js",
    );
    let found: Vec<_> = Entries::find(&view).main.iter().map(|it| view.display(&it.path)).collect();
    assert_eq!(found, ["app/(shop)/layout.js", "app/(till)/layout.js", "pages/_app.js"]);
}

#[test]
fn a_template_that_is_put_into_another_is_no_entry() {
    for text in
        ["---\nlayout: home\n---\n<p>", "{% extends 'base.html' %}", r#"{{ define "main" }}"#]
    {
        assert_eq!(Entries::find(&view(&format!("//- index.html\n{text}"))).main, [], "{text}");
    }
}
