//! With an edit, only what it brought is reported.

use crate::project::{application, edit, found, page, report};

const NONE: [&str; 0] = [];

#[test]
fn an_old_fault_is_not_new_where_it_moves() {
    let project = page(r#"<p class="note">Hi</p>"#, ".note { colr: red }");
    assert_eq!(found(&project, None), ["app.css:1 dropped_declaration"]);

    let moved = edit(&project, "//- app.css\n\n\n.note {\n  colr: red;\n}");
    assert_eq!(found(&project, Some(&moved)), NONE);

    let another = edit(&project, "//- app.css\np { widht: 0 }\n.note { colr: red }");
    assert_eq!(found(&project, Some(&another)), ["app.css:1 dropped_declaration"]);
}

#[test]
fn a_fault_is_found_in_a_file_that_the_edit_did_not_touch() {
    let project = application(
        r#"
//- app.css
:root { --ink: #222 }
//- card.css
.card { color: var(--ink) }
//- App.jsx
import "./card.css";
export default () => <p className="card">Hi</p>;
"#,
    );
    let renamed = edit(&project, "//- app.css\n:root { --text: #222 }");
    assert_eq!(found(&project, Some(&renamed)), ["card.css:1 undefined_variable"]);
}

#[test]
fn a_half_written_file_is_one_finding() {
    let project = page(r#"<p class="a">Hi</p>"#, ":root { --ink: #222 }\n.a { color: var(--ink) }");
    let half =
        edit(&project, "//- app.css\n:root { --ink: #222\n.a { color: var(--ink) }\n.b { top: 0 }");
    assert_eq!(found(&project, Some(&half)), ["app.css:1 syntax_error"]);
    assert_eq!(report(&project, Some(&half)).restyling.unwrap().elements, []);
}

#[test]
fn an_edit_to_a_sheet_that_nothing_loads_is_not_called_clean() {
    let project = page("<p>Hi</p>", "p { top: 0 }");
    let unloaded = edit(&project, "//- other.css\np { colr: red }");
    let doubts = report(&project, Some(&unloaded)).doubts;
    assert!(doubts.iter().any(|it| it.diagnostic.code == "not_loaded"), "{doubts:?}");
}
