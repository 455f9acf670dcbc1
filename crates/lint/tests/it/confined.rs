//! An edit that is confined to some sheets is checked there alone, with the findings of a check of all.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use stylescope_lint::{Request, check, check_every_sheet};

use crate::project::{application, edit, found};

const DECLARATIONS: &[&str] = &[
    "color: #777",
    "color: #036",
    "color: var(--brand)",
    "color: var(--gap)",
    "color: var(--own)",
    "color: var(--alias)",
    "color: var(--unset)",
    "color: red !important",
    "colr: red",
    "margin: var(--gap)",
    "margin: var(--gap, 1px)",
    "--own: 4px",
    "--own: navy",
    "--alias: var(--unset)",
    "width: 9px",
    "display: flex",
    "animation: fade 1s",
    "animation: spin 1s",
    "background: #666",
];

/// Three sheets, with two `declarations` for each.
fn sheets(declarations: &[&str]) -> [String; 3] {
    let [page, word, box_one, text_one, box_two, text_two] = declarations else { unreachable!() };
    [
        format!(
            "//- app.css\n:root {{ --brand: #036; --gap: 4px }}\n@keyframes spin {{ to {{ top: 0 }} }}\n.page {{ {page} }}\n.word {{ {word} }}\n"
        ),
        format!("//- one.module.css\n.box {{ {box_one} }}\n.text {{ {text_one} }}\n"),
        format!(
            "//- two.module.css\n@keyframes fade {{ to {{ top: 0 }} }}\n.box {{ {box_two} }}\n.text {{ {text_two} }}\n"
        ),
    ]
}

const APP: &str = r#"
//- App.jsx
import one from "./one.module.css";
import two from "./two.module.css";
export default () => <main className="page">
  <p className={one.box}><span className={`word ${one.text} ${two.text}`}>Hi</span></p>
  <p className={two.box}>Hi</p>
</main>;
"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_other_sheets_have_no_new_findings(
        earlier in prop::collection::vec(select(DECLARATIONS), 6),
        (at, new) in (0..6_usize, select(DECLARATIONS)),
    ) {
        let mut later = earlier.clone();
        later[at] = new;
        let project = application(&format!("{APP}{}", sheets(&earlier).concat()));
        let edit = edit(&project, &sheets(&later)[at / 2]);
        let report = check(&project, Some(&edit), &Request::default()).unwrap();
        prop_assert_eq!(report.findings, check_every_sheet(&project, &edit).unwrap().findings);
    }
}

#[test]
fn taking_a_variable_away_is_a_fault_of_its_readers() {
    let declarations = ["top: 0", "top: 0", "--own: navy", "top: 0", "top: 0", "color: var(--own)"];
    let project = application(&format!("{APP}{}", sheets(&declarations).concat()));
    let edit = edit(&project, "//- one.module.css\n.box { color: navy }\n.text { top: 0 }\n");
    assert_eq!(found(&project, Some(&edit)), ["two.module.css:3 undefined_variable"]);
}
