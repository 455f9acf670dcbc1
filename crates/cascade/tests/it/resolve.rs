//! What wins, what loses and what could win, one case to a line.

use stylescope_cascade::condition::Environment;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_cascade::{Cascade, Confidence, Entry, Link, Query, Resolution, Sheet};

/// Each property as `name: winner, ~loser (reason), ?conditional (when)`.
pub(crate) fn brief(resolution: &Resolution) -> String {
    let remark = |entry: &Entry| {
        entry
            .when
            .clone()
            .or(entry.reason.map(|reason| reason.to_string()))
            .or(entry.inherited_from.clone())
    };
    let show = |sign: &str, entry: &Entry| {
        format!(
            "{sign}{}{}",
            entry.final_value(),
            remark(entry).map(|text| format!(" ({text})")).unwrap_or_default()
        )
    };
    let outcomes = resolution
        .properties
        .iter()
        .flat_map(|(name, outcome)| [(name, outcome)].into_iter().chain(&outcome.longhands));
    let lines = outcomes.map(|(name, outcome)| {
        let entries = (outcome.winner.iter().map(|entry| show("", entry)))
            .chain(outcome.overridden.iter().map(|entry| show("~", entry)))
            .chain(outcome.conditional.iter().map(|entry| show("?", entry)));
        format!("{name}: {}", entries.collect::<Vec<_>>().join(", "))
    });
    lines.collect::<Vec<_>>().join("; ")
}

fn resolve(css: &str, selector: &str, properties: &[&str]) -> Resolution {
    Cascade::from_css(css).resolve(&Query::new(selector).unwrap(), properties).unwrap()
}

#[track_caller]
fn check(cases: &[[&str; 3]]) {
    for [css, selector, expected] in cases {
        assert_eq!(brief(&resolve(css, selector, &[])), *expected, "`{selector}` under {css}");
    }
}

#[test]
fn each_step_of_the_cascade_gives_its_reason() {
    check(&[
        ["p { top: 1px !important } p.x { top: 2px }", "p.x", "top: 1px, ~2px (not important)"],
        ["p { top: 1px } @layer low { p.x { top: 2px } }", "p.x", "top: 1px, ~2px (lower layer)"],
        [
            "@layer low { p { top: 1px !important } } p.x { top: 2px !important }",
            "p.x",
            "top: 1px, ~2px (lower layer)",
        ],
        ["p.x { top: 1px } p { top: 2px }", "p.x", "top: 1px, ~2px (lower specificity)"],
        [
            "@scope (ul) { p { top: 1px } } p { top: 2px }",
            "ul > p",
            "top: 1px, ~2px (farther scope)",
        ],
        ["p { top: 1px; top: 2px }", "p", "top: 2px, ~1px (earlier in source order)"],
        [
            "@media print { @layer b {} } @layer a { p { top: 1px } } @layer b { p { top: 2px } }",
            "p",
            "top: 2px, ~1px (lower layer)",
        ],
        [
            "@layer a { p { top: 1px } } p { top: revert-layer; left: revert-layer }",
            "p",
            "left: revert; top: 1px, ~1px (lower layer)",
        ],
    ]);
}

#[test]
fn conditional_entries_say_what_they_need() {
    check(&[
        ["nav p:hover { top: 1px }", "p", "top: ?1px (:hover and inside nav)"],
        [
            "nav > p, h1 + p { top: 1px }",
            "nav p",
            "top: ?1px (directly inside nav, or directly after h1)",
        ],
        [
            "p { @media (width > 1px) { &:focus { top: 1px } } }",
            "p",
            "top: ?1px (:focus and @media (width > 1px))",
        ],
        ["p:where(.night, .night *) { top: 1px }", "p", "top: ?1px (inside .night)"],
        [
            "p:first-child { top: 1px } p:has(b) { left: 1px }",
            "p",
            "left: ?1px (:has(b)); top: ?1px (:first-child)",
        ],
        ["p:first-child { top: 1px } p:not(:first-child) { left: 1px }", "h1 ~ p", "left: 1px"],
        ["@scope (nav) { p { top: 1px } }", "p", "top: ?1px (@scope (nav))"],
        ["@starting-style { p { top: 1px } }", "p", "top: ?1px (@starting-style)"],
        [
            "p { top: 1px } p:not(:hover) { top: 2px }",
            "p",
            "top: 2px, ~1px (lower specificity), ?1px (:hover)",
        ],
        [
            "p { top: 1px } p:not(nav *) { top: 2px }",
            "p",
            "top: 2px, ~1px (lower specificity), ?1px (inside nav)",
        ],
        ["p { top: 1px } p:not(.x) { top: 2px }", "p", "top: 2px, ~1px (lower specificity)"],
        [
            "input::file-selector-button:hover { top: 1px }",
            "input::file-selector-button",
            "top: ?1px (::file-selector-button:hover)",
        ],
        ["nav:hover a:focus-within { top: 1px }", "nav a:hover:focus-visible", "top: 1px"],
        ["p:checked, p:disabled, p.x { top: 1px }", "p", ""],
    ]);
}

#[test]
fn longhands_are_grouped_under_what_was_written() {
    check(&[
        ["p { gap: 1px 2px }", "p", "gap: 1px 2px"],
        [
            "p { gap: 1px 2px; row-gap: 3px }",
            "p",
            "column-gap: 2px; row-gap: 3px, ~1px (earlier in source order)",
        ],
        ["p:hover { border: 0 }", "p", "border: ?0 (:hover)"],
        [
            "p { all: unset; top: 1px }",
            "p",
            "all: unset; top: 1px, ~unset (earlier in source order)",
        ],
        [
            "p { direction: rtl; margin-inline-start: 1px }",
            "p",
            "direction: rtl; margin-right: 1px",
        ],
        [
            "p { writing-mode: vertical-rl; inline-size: 1px }",
            "p",
            "height: 1px; writing-mode: vertical-rl",
        ],
    ]);
    assert_eq!(
        brief(&resolve("p { border: 1px solid red }", "p", &["border-color"])),
        "border-color: red"
    );
    assert_eq!(brief(&resolve("p { row-gap: 1px }", "p", &["gap", "top"])), "gap: ; row-gap: 1px");
}

#[test]
fn variables_are_substituted_as_the_element_stands() {
    check(&[
        [
            ":root { --x: 1px } p { top: var(--x); left: var(--y); right: var(--y, 2px) }",
            "p",
            "left: unset; right: 2px; top: 1px",
        ],
        [":root { --x: red } p { top: var(--x) }", "p", "top: unset"],
        [":root { --x: var(--x) } p { top: var(--x, 1px) }", "p", "top: 1px"],
        [
            "@property --x { syntax: '<length>'; inherits: false; initial-value: 1px } p { --x: red; top: var(--x) }",
            "p",
            "top: 1px; --x: 1px",
        ],
        // What brings the rule in also sets its variable, so no value is claimed.
        ["nav { --x: 1px } nav p { top: var(--x) }", "p", "top: ?var(--x) (inside nav)"],
    ]);
    let answer = resolve(
        ":root { --x: var(--y); --y: 1px }\n.night { --y: 2px }\np { top: var(--x) }",
        "p",
        &["top"],
    );
    let chain = &answer.properties["top"].winner.as_ref().unwrap().variable_chain;
    assert_eq!(*chain, ["--x: var(--y) (:root, line 1)", "--y: 1px (:root, line 1)"]);
    assert_eq!(answer.variables, ["--x", "--y"]);
}

#[test]
fn markup_gives_inheritance_inline_styles_and_states() {
    let cascade = Cascade::from_css(
        "nav { color: red; top: 1px } b { color: inherit } nav:hover > i { left: 1px } td { right: 1px } a { top: 2px }",
    );
    for [html, selector, expected] in [
        ["<nav><i></i></nav>", "i", "color: red (nav); left: ?1px (directly inside nav:hover)"],
        ["<nav><i></i></nav>", "nav:hover i", "color: red (nav); left: 1px"],
        ["<nav><a href=# style='top: 3px'></a></nav>", "a", "top: 3px, ~2px (inline style)"],
        ["<td>", "td", "right: 1px"],
    ] {
        assert_eq!(
            brief(&cascade.resolve(&Query::in_html(html, selector).unwrap(), &[]).unwrap()),
            expected
        );
    }
    let answer = cascade.resolve(&Query::in_html("<nav><b>", "b").unwrap(), &["color"]).unwrap();
    assert_eq!(
        answer.properties["color"].winner.as_ref().unwrap().inherited_value.as_deref(),
        Some("red")
    );
}

#[test]
fn only_the_queried_selector_is_certain() {
    let answer = resolve(
        ".x { &.y { top: 1px } left: 1px; &:hover { right: 1px } }",
        ".y.x",
        &["top", "left", "right"],
    );
    let confidences: Vec<Confidence> =
        answer.properties.values().map(|outcome| outcome.confidence).collect();
    assert_eq!(confidences, [Confidence::Certain, Confidence::Likely, Confidence::Possible]);
}

#[test]
fn a_theme_marks_the_root() {
    let cascade = Cascade::from_css(
        ":root { --x: 1px } [data-ui-theme=sea] { --x: 2px } body.theme-sand { --x: 3px } .theme-toggle { top: 0 } .chip.light { top: 0 }
         @media (prefers-color-scheme: dark) { :root { --x: 4px } } p { top: var(--x) }",
    );
    assert_eq!(
        cascade.themes().iter().map(|theme| &*theme.name).collect::<Vec<_>>(),
        ["sea", "sand", "dark"]
    );
    let under = |theme: &str| {
        let mut environment = Environment::default();
        environment.theme = Some(theme.to_owned());
        cascade
            .resolve(&Query::new("p").unwrap().with_environment(environment), &["top"])
            .map(|answer| brief(&answer))
    };
    assert_eq!(
        ["sea", "sand", "dark", "light"].map(|theme| under(theme).unwrap()),
        ["top: 2px", "top: 3px", "top: 4px", "top: 1px"]
    );
    assert_eq!(under("see").unwrap_err().suggestions, ["sea"]);
}

#[test]
fn a_guessed_order_keeps_the_other_sheet_in_play() {
    let cascade = Cascade::new(
        [("a.css", "p { top: 1px }"), ("b.css", "p { top: 2px }")].into_iter().zip(0..).map(
            |((name, css), guess)| {
                let mut link = Link::from(Sheet::parse(name, css));
                link.guess = Some(guess);
                link
            },
        ),
    );
    let answer = cascade.resolve(&Query::new("p").unwrap(), &[]).unwrap();
    assert_eq!(
        brief(&answer),
        "top: 2px, ~1px (earlier in source order), ?1px (a.css loads after b.css)"
    );
    assert!(answer.properties["top"].winner.as_ref().unwrap().order_guessed);
}

#[test]
fn a_class_that_is_merged_away_cannot_win() {
    let mut query = Query::new(".x.y").unwrap();
    query = QueryBuilder::new(query).merging_away(["y".to_owned()]).build();
    let answer = Cascade::from_css(".x { top: 1px } .y { top: 2px }").resolve(&query, &[]).unwrap();
    assert_eq!(brief(&answer), "top: 1px, ~2px (merged away)");
}

#[test]
fn the_note_explains_what_is_missing_or_surprising() {
    let css = "body { color: red } .chip { top: 5; left: var(--x) !important } nav { --x: 1px } .chip-big { top: 1px } .chip[hidden] { top: 2px }";
    let answer = resolve(css, ".chip.chpi", &["top", "left", "color"]);
    for expected in [
        "No rule styles `.chpi`",
        "`.chip`",
        "!important",
        "`--x` is not set",
        "(inside nav)",
        "`top: 5` (style.css:1)",
        "`red` from `body`",
    ] {
        assert!(answer.agent_note.contains(expected), "no {expected} in: {}", answer.agent_note);
    }
    assert_eq!(answer.related, [".chip-big", "[hidden]"]);
}

#[test]
fn the_note_does_not_call_a_contested_or_inherited_property_free_to_edit() {
    let note = |selector| {
        resolve("nav { color: red } a:hover { top: 0 }", selector, &["color", "top"]).agent_note
    };
    assert!(note("a").starts_with("Only conditional rules apply"), "{}", note("a"));
    assert!(note("nav b").contains("An ancestor sets `color`"), "{}", note("nav b"));
}

#[test]
fn what_the_question_assumes_in_vain_is_said() {
    let cascade = Cascade::from_css("p { top: 0 } @media (--narrow) { p { top: 1px } }");
    let mut query = Query::in_html("<p dir=auto>", "p").unwrap();
    query.environment.theme = Some("dark".to_owned());
    let answer = cascade.resolve(&query, &["top"]).unwrap();
    assert_eq!(brief(&answer), "top: 0, ?1px (@media (--narrow))");
    assert!(answer.agent_note.starts_with("No selector or media query names a dark theme"));

    assert!(answer.diagnostics[0].message.contains("taken as left to right"));
}

#[test]
fn all_comes_before_its_exceptions() {
    let answer = resolve("a { all: unset; align-items: end }", "a", &[]);
    assert_eq!(answer.properties.keys().collect::<Vec<_>>(), ["all", "align-items"]);
}

#[test]
fn a_bad_question_names_its_fault() {
    let mut narrow = Query::root();
    narrow.environment.width = Some(-1.0);
    let refusal = Cascade::from_css("").resolve(&narrow, &[]).unwrap_err();
    assert_eq!(refusal.message, "`environment.width` is -1. Give a size in px, from 0 up.");
    let message = |selector| Query::new(selector).unwrap_err().message;
    assert!(message("a:hovr").contains("Did you mean `:hover`"));
    assert!(message("a > > b").contains("at character 5"));
    assert!(message("a, b").contains("one at a time"));
    assert_eq!(Query::in_html("<p class=note>", ".noet").unwrap_err().suggestions, [".note"]);
    assert_eq!(Query::in_html(&"<div>".repeat(200), "div").unwrap_err().code, "too_deep");
    assert_eq!(
        Cascade::from_css("").resolve(&Query::root(), &["colr"]).unwrap_err().suggestions[0],
        "color"
    );
}
