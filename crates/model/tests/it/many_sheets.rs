//! An application with more sheets than are loaded at a time.

use std::fmt::Write;

use stylescope_model::Context;
use stylescope_model::elements::{ElementQuestion, place_element};
use stylescope_model::sheets::{Selection, load_styles};

use crate::project::{application, project};

const SHEETS: usize = 600;

/// Each sheet sets `z-index` to its number, on a class of its own and on `.all`.
fn sheets() -> String {
    (0..SHEETS).fold(String::new(), |mut all, n| {
        _ = writeln!(all, "//- s{n:03}.css\n.all, .s{n} {{ z-index: {n} }}");
        all
    })
}

fn imports(numbers: impl Iterator<Item = usize>) -> String {
    numbers.fold("//- main.jsx\n".to_owned(), |all, n| format!("{all}import './s{n:03}.css';\n"))
}

fn z_index(context: &Context, selector: &str) -> String {
    let question = ElementQuestion { selector: selector.to_owned(), ..ElementQuestion::default() };
    let resolution = place_element(context, &question).unwrap().resolve(&["z-index"]).unwrap();
    resolution.properties["z-index"].winner.as_ref().unwrap().value.clone()
}

#[test]
fn an_edit_to_any_sheet_is_seen() {
    let saved = application(&(sheets() + &imports(0..SHEETS)));
    assert_eq!([z_index(&saved, ".all"), z_index(&saved, ".s256")], ["599", "256"]);
    for n in [0, 255, 256, 599] {
        let edited = saved.with_files([(format!("s{n:03}.css"), ".all.all { z-index: -1 }")]);
        assert_eq!([z_index(&edited, ".all"), z_index(&edited, ".s300")], ["-1", "300"]);
    }
}

#[test]
fn another_order_of_the_same_sheets_is_seen() {
    let saved = application(&(sheets() + &imports(0..SHEETS)));
    assert_eq!(z_index(&saved, ".all"), "599");
    let reversed = imports((0..SHEETS).rev());
    let edited = saved.with_files([("main.jsx", reversed.trim_start_matches("//- main.jsx"))]);
    assert_eq!(z_index(&edited, ".all"), "0");
}

#[test]
fn a_sheet_that_a_distant_one_imports_has_one_place() {
    let found = project(&format!("//- a.css\n@import 's599.css';\n{}", sheets()));
    let styles = load_styles(&found, &Selection::default()).unwrap();
    assert_eq!(styles.cascade.sheets().count(), SHEETS + 1);
    assert_eq!(z_index(&found, ".all"), "598");
}
