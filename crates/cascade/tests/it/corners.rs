//! Corners of the cascade that are easy to get wrong. Each expected value is Chromium's, as
//! `needs_chromium` checks.

use stylescope_cascade::{Cascade, Query, Sheet};

use crate::resolve::brief;

const PAGE: &str = "<div class=a><b class=x></b></div>";

/// A sheet, and the `z-index` of `.x` in [`PAGE`]. `@integer N` is short for a registration of `--n`
/// with that initial value, and `USE` for a rule that reads `--n`, with 1 as its fallback.
const SHEETS: &[(&str, &str)] = &[
    ("@layer a, b; @layer b { @integer 2 } @layer a { @integer 3 } USE", "2"),
    ("@integer 2 @layer a { @integer 3 } USE", "2"),
    ("@layer a { @integer 2 @layer b { @integer 3 } } USE", "2"),
    ("@integer 2 @integer 3 USE", "3"),
    ("@media print { @integer 2 } USE", "1"),
    ("@supports (top: red) { @integer 2 } USE", "1"),
    ("@container (width < 0px) { @scope (.none) { @integer 2 } } USE", "2"),
    (".x { @media screen { @integer 2 } } USE", "1"),
    (
        "@property --n { syntax: '<integer>'; inherits: false; initial-value: 2; syntax: '<no>'; inherits: no } USE",
        "2",
    ),
    (
        "@property --n { syntax: '<integer>'; inherits: false; initial-value: 2 !important } USE",
        "1",
    ),
    (
        "@property --n { syntax: '*'; inherits: false; initial-value: var(--m) } .a { --n: 2 } USE",
        "2",
    ),
    (
        "@property --n { syntax: '*'; inherits: false; initial-value: inherit } .a { --n: 2 } USE",
        "2",
    ),
    (".x { @layer b; } @layer a { .x { z-index: 2 } } @layer b { .x { z-index: 3 } }", "3"),
    ("@layer a. b { .x { z-index: 2 } } @layer a .b { .x { z-index: 3 } }", "auto"),
    ("@layer a { .x { --n: 2 } } @layer b { .x { --n: var(--m, revert-layer) } } USE", "2"),
    (".x { --n: 2 } .x { --n: var(--m, revert-rule) } USE", "2"),
    ("@layer a { .x { --n: var(--k); --k: 2 } } .x { --n: var(--m, revert-layer) } USE", "2"),
    ("@layer a { .x { --n: var(--n) } } .x { --n: var(--m, revert-layer) } USE", "1"),
    (".a { --n: 2 } .x { --n: var(--m, revert-layer) } USE", "2"),
    (".a { --n: 2 } @layer a { .x { --n: initial } } .x { --n: var(--m, revert-layer) } USE", "1"),
    (".a { --n: 2 } @layer a { .x { --n: 3 } } .x { --n: var(--m, revert) } USE", "2"),
    ("@layer a { .a { --n: 2 } } .a { --n: var(--m, revert-layer) } USE", "2"),
    ("@integer 3 @layer a { .x { --n: 2 } } .x { --n: var(--m, revert-layer) } USE", "2"),
    (
        "@layer a { .x { --n: 2 } } @layer b { .x { --n: var(--m, revert-layer) } } .x { --n: var(--m, revert-layer) } USE",
        "2",
    ),
    ("@layer a { .x { z-index: 2 } } .x { z-index: var(--m, revert-layer) }", "2"),
    (".a, #b::before { & .x { z-index: 2 } } .a .x { z-index: 3 }", "3"),
    ("#b::before { .x:not(&) { z-index: 2 } } .x { z-index: 3 }", "3"),
    (".x::before { & { z-index: 2 } }", "auto"),
    (".a:has(.x) { body:has(&) .x { z-index: 2 } }", "auto"),
    (".x, input::file-selector-button::before { z-index: 2 }", "auto"),
    ("@scope (.a, ::before) { .x { z-index: 2 } }", "auto"),
    ("@supports selector(::-webkit-made-up) { .x { z-index: 2 } }", "auto"),
    ("@supports selector(::-webkit-slider-thumb) { .x { z-index: 2 } }", "2"),
    ("@supports selector(:is(a, :made-up)) { .x { z-index: 2 } }", "auto"),
];

const STATES: [&str; 14] = [
    "required",
    "optional",
    "read-write",
    "placeholder-shown",
    "valid",
    "invalid",
    "in-range",
    "out-of-range",
    "checked",
    "default",
    "indeterminate",
    "disabled",
    "enabled",
    "open",
];

/// Markup, and those of the [`STATES`] that `.x` is in.
const CONTROLS: &[(&str, &str)] = &[
    (
        "<input class=x type=made-up required placeholder=a>",
        "required read-write placeholder-shown invalid enabled",
    ),
    ("<input class=x required value=a open>", "required read-write valid enabled"),
    ("<input class=x type=button required placeholder=a>", "optional enabled"),
    ("<input class=x type=HIDDEN required>", "optional enabled"),
    ("<input class=x type=submit required>", "optional valid enabled"),
    ("<input class=x type=range required>", "optional valid in-range enabled"),
    ("<input class=x type=color required checked>", "optional valid enabled"),
    ("<input class=x type=file required>", "required invalid enabled"),
    ("<input class=x type=date placeholder=a>", "optional read-write valid in-range enabled"),
    (
        "<input class=x type=number value=a placeholder=a>",
        "optional read-write placeholder-shown valid in-range enabled",
    ),
    (
        "<input class=x type=number min=3 value=1>",
        "optional read-write invalid out-of-range enabled",
    ),
    ("<input class=x type=number value=1>", "optional read-write valid enabled"),
    ("<input class=x type=checkbox required value=a>", "required invalid enabled"),
    (
        "<input class=x type=radio name=a checked><input type=radio name=a checked>",
        "optional valid default enabled",
    ),
    ("<input class=x type=radio name=a required>", "required invalid indeterminate enabled"),
    (
        "<input type=radio name=a required><input class=x type=radio name=a>",
        "optional invalid indeterminate enabled",
    ),
    ("<input class=x required readonly>", "required enabled"),
    ("<datalist><input class=x required>", "required read-write enabled"),
    ("<fieldset disabled><legend></legend><legend><input class=x required>", "required disabled"),
    ("<select><option disabled>a<option class=x>b</select>", "checked enabled"),
    ("<select disabled size=2><option class=x>a</select>", "disabled"),
    ("<select class=x required><option value=''>a<option>b</select>", "required invalid enabled"),
    (
        "<form><button type=button></button><button class=x required></button>",
        "optional valid default enabled",
    ),
    ("<form><button></button><button class=x></button>", "optional valid enabled"),
    ("<form class=x><input><input required>", "invalid"),
    ("<fieldset class=x><input required disabled>", "valid enabled"),
    ("<div contenteditable><p class=x contenteditable=made-up>", "read-write"),
    ("<div class=x contenteditable=FALSE>", ""),
];

fn expanded(sheet: &str) -> String {
    let registration = |initial| {
        format!(
            "@property --n {{ syntax: '<integer>'; inherits: false; initial-value: {initial} }}"
        )
    };
    sheet
        .replace("@integer 2", &registration(2))
        .replace("@integer 3", &registration(3))
        .replace("USE", ".x { z-index: var(--n, 1) }")
}

fn z_index(css: &str, html: &str) -> String {
    let query = Query::in_html(html, ".x").unwrap();
    let answer = Cascade::from_css(css).resolve(&query, &["z-index"]).unwrap();
    let winner = answer.properties.get("z-index").and_then(|outcome| outcome.winner.as_ref());
    winner.map_or("auto", |winner| winner.final_value()).to_owned()
}

#[test]
fn sheets_give_their_values() {
    for (sheet, expected) in SHEETS {
        assert_eq!(z_index(&expanded(sheet), PAGE), *expected, "{sheet}");
    }
}

#[test]
fn controls_start_in_their_states() {
    for (html, expected) in CONTROLS {
        let holds = |state: &&str| z_index(&format!(":{state} {{ z-index: 1 }}"), html) == "1";
        assert_eq!(
            STATES.into_iter().filter(holds).collect::<Vec<_>>().join(" "),
            *expected,
            "{html}"
        );
    }
}

#[test]
fn a_layer_that_a_media_query_names_first_is_a_condition() {
    let answer = |css: &str, width: Option<f64>| {
        let mut query = Query::new("p").unwrap();
        query.environment.width = width;
        brief(&Cascade::from_css(css).resolve(&query, &[]).unwrap())
    };
    let css = "@media (width > 9px) { @layer b; } @layer a { p { top: 1px } } @layer b { p { top: 2px } }";
    assert_eq!(
        answer(css, None),
        "top: 2px, ~1px (lower layer), ?1px (@media (width > 9px), where the layer b is named before a)"
    );
    assert_eq!(answer(css, Some(5.0)), "top: 2px, ~1px (lower layer)");
    assert_eq!(answer(css, Some(10.0)), "top: 1px, ~2px (lower layer)");
    assert_eq!(
        answer(&format!("{css} p {{ top: 0 }}"), None),
        "top: 0, ~2px (lower layer), ~1px (lower layer)"
    );

    let in_both = "@media (width > 9px) { @layer a, b; } @layer a { p { top: 1px } } @layer b { p { top: 2px } }";
    assert_eq!(answer(in_both, None), "top: 2px, ~1px (lower layer)");
    let only_there = "@media (width > 9px) { @layer a { p { top: 1px; left: 1px !important } } } @layer b { p { top: 2px; left: 2px !important } }";
    assert_eq!(answer(only_there, None), "left: 2px, ?1px (@media (width > 9px)); top: 2px");
}

#[test]
fn a_registration_under_an_open_media_query_is_named() {
    let cascade = Cascade::from_css(&expanded("@media (width > 9px) { @integer 2 } USE"));
    let answer = cascade.resolve(&Query::new(".x").unwrap(), &[]).unwrap();
    assert_eq!(brief(&answer), "z-index: 1");
    assert!(
        answer.agent_note.contains("`--n` may have another value under `@media (width > 9px)`")
    );
}

#[test]
fn a_byte_order_mark_costs_no_rule_and_moves_no_span() {
    let css = "\u{feff}.dark .x { z-index: 2 }";
    assert_eq!(z_index(css, "\u{feff}<tr class=dark><td class=x>"), "2");
    assert_eq!(&css[Sheet::parse("a.css", css).rules()[0].declarations()[0].span()], "2");
}

mod needs_chromium {
    use serde_json::json;
    use stylescope_testkit::chromium;

    use super::{CONTROLS, PAGE, SHEETS, STATES, expanded};

    #[test]
    fn the_expected_values_are_chromiums() {
        let script = "
            const style = document.head.appendChild(document.createElement('style'));
            const subject = (html) => ((document.body.innerHTML = html), document.querySelector('.x'));
            return [
              ...input.sheets.map((css) => ((style.textContent = css), getComputedStyle(subject(input.page)).zIndex)),
              ...input.controls.map((html) => input.states.filter((state) => subject(html).matches(`:${state}`)).join(' ')),
            ];";
        let sheets: Vec<_> = SHEETS.iter().map(|(sheet, _)| expanded(sheet)).collect();
        let controls: Vec<_> = CONTROLS.iter().map(|(html, _)| html).collect();
        let input =
            json!({ "page": PAGE, "sheets": sheets, "controls": controls, "states": STATES });
        let seen: Vec<String> = serde_json::from_value(chromium::evaluate(script, &input)).unwrap();
        assert_eq!(seen.len(), SHEETS.len() + CONTROLS.len());
        let cases = SHEETS.iter().chain(CONTROLS).zip(&seen);
        let wrong: Vec<_> = cases.filter(|((_, expected), seen)| expected != seen).collect();
        assert!(wrong.is_empty(), "Chromium differs on {wrong:#?}");
    }
}
