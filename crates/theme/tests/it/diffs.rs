//! Diffs, and properties that hold for any tokens.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stylescope_theme::{ChangeKind, Location, Token, TokenSet, diff, same_value, sass_tokens};

#[test]
fn notation_is_no_difference() {
    for (one, other, is_same) in [
        ("1px solid #FFF", "1.0PX  solid white", true),
        (".2s", "200ms", true),
        ("12pt .25turn", "16px 90deg", true),
        ("calc(4px * 2)", "8px", true),
        ("min(1in, 100px) calc(50% / 2)", "96px 25%", true),
        ("calc(4px + 2)", "6px", false),
        ("calc(1rem + 2px)", "3rem", false),
        ("'Lora', serif", "Lora,serif", true),
        ("0", "0rem", true),
        ("#000", "#010101", false),
        ("1px", "1%", false),
        ("2147483647", "2147483646", false),
        ("light-dark(red, tan)", "light-dark(red, blue)", false),
        ("url(a.png)", "url(A.png)", false),
    ] {
        assert_eq!(same_value(one, other), is_same, "{one} and {other}");
    }
}

#[test]
fn a_diff_sees_the_parts_that_a_composites_text_lacks() {
    let set = |spacing: &str, other: &str| {
        let value = format!(
            r#"{{"fontSize": "1rem", "fontFamily": "Lora", "letterSpacing": "{spacing}"}}"#
        );
        TokenSet::from_json(&format!(
            r#"{{"t": {{"$type": "typography", "$value": {value}}}, "{other}": {{"$value": 1}}}}"#
        ))
        .tokens()
    };
    let changes = diff(set("0", "old").iter(), set("1px", "new").iter());
    let kinds: Vec<_> = changes.iter().map(|it| (&*it.path, it.kind)).collect();
    assert_eq!(
        kinds,
        [("t", ChangeKind::Changed), ("new", ChangeKind::Added), ("old", ChangeKind::Removed)]
    );
    assert_eq!(changes[0].detail.as_deref(), Some("letterSpacing: 0 to 1px"));
}

/// Token `n` is a number, or refers to a token that may be itself or missing.
fn graphs() -> impl Strategy<Value = Vec<(usize, Result<u8, usize>)>> {
    let value = prop_oneof![any::<u8>().prop_map(Ok), (0..14_usize).prop_map(Err)];
    prop::collection::vec(value, 1..12).prop_map(|values| values.into_iter().enumerate().collect())
}

fn as_json(graph: &[(usize, Result<u8, usize>)]) -> TokenSet {
    let member = |(name, value): &(usize, Result<u8, usize>)| {
        let value =
            value.map_or_else(|target| format!("\"{{--t{target}}}\""), |number| number.to_string());
        format!("\"--t{name}\": {{\"$value\": {value}}}")
    };
    TokenSet::from_json(&format!("{{{}}}", graph.iter().map(member).collect::<Vec<_>>().join(",")))
}

fn as_css(graph: &[(usize, Result<u8, usize>)]) -> TokenSet {
    let declaration = |(name, value): &(usize, Result<u8, usize>)| {
        format!(
            "--t{name}: {}",
            value.map_or_else(|target| format!("var(--t{target})"), |it| it.to_string())
        )
    };
    TokenSet::from_css(&format!(
        ":root {{ {} }}",
        graph.iter().map(declaration).collect::<Vec<_>>().join(";")
    ))
}

fn faults(set: &TokenSet) -> std::collections::BTreeSet<(String, Option<String>)> {
    set.validate().into_iter().map(|problem| (problem.code, problem.token)).collect()
}

fn junk_json() -> impl Strategy<Value = String> {
    let key = prop::sample::select(
        &[
            "a",
            "b",
            "$value",
            "value",
            "$type",
            "$ref",
            "$extends",
            "$root",
            "$themes",
            "resolutionOrder",
            "sources",
            "contexts",
            "components",
            "unit",
        ][..],
    );
    let leaf = prop::sample::select(
        &[
            "1",
            "null",
            "\"{a}\"",
            "\"{a.b} {b}\"",
            "\"#/a\"",
            "\"#/b/$value/0\"",
            "\"color\"",
            "\"shadow\"",
            "\"boxShadow\"",
            "\"é{\"",
        ][..],
    );
    leaf.prop_map(str::to_owned).prop_recursive(5, 48, 4, move |inner| {
        let member = (key.clone(), inner.clone()).prop_map(|(key, value)| format!("\"{key}\": {value}"));
        prop_oneof![
            1 => prop::collection::vec(inner, 0..3).prop_map(|items| format!("[{}]", items.join(","))),
            4 => prop::collection::vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_order_of_definitions_does_not_matter(
        (graph, shuffled) in graphs().prop_flat_map(|graph| (Just(graph.clone()), Just(graph).prop_shuffle())),
    ) {
        let (one, other) = (as_json(&graph), as_json(&shuffled));
        prop_assert_eq!(diff(one.tokens().iter(), other.tokens().iter()), []);
        prop_assert_eq!(faults(&one), faults(&other));
    }

    #[test]
    fn aliases_and_variables_resolve_alike(graph in graphs()) {
        let (json, css) = (as_json(&graph), as_css(&graph));
        prop_assert_eq!(diff(json.tokens().iter(), css.tokens().iter()), []);
        prop_assert_eq!(faults(&json), faults(&css));
    }

    #[test]
    fn a_new_value_is_the_same_as_an_edit_to_the_text(mut graph in graphs(), new: u8) {
        let sets = [as_json(&graph), as_css(&graph)];
        graph[0].1 = Ok(new);
        for set in sets {
            let edited = set.with_values([("--t0", &new.into())]).unwrap();
            prop_assert_eq!(diff(edited.tokens().iter(), as_json(&graph).tokens().iter()), []);
        }
    }

    #[test]
    fn any_json_has_no_diff_with_itself_and_explains_each_gap(json in junk_json()) {
        let (one, other) = (TokenSet::from_json(&json).tokens(), TokenSet::from_json(&json).tokens());
        prop_assert_eq!(diff(one.iter(), other.iter()), []);
        for token in one.iter().filter(|token| token.value.is_none()) {
            prop_assert!(one.problems_behind(&token.name).next().is_some(), "{}", token.name);
        }
    }

    #[test]
    fn any_text_is_survived(text in r"(light-dark\(|calc\(|rgba\(|#f00|px|[-+*/^(),:%.' é0-9]){0,16}") {
        prop_assert!(same_value(&text, &text));
        prop_assert_eq!(same_value(&text, "1px"), same_value("1px", &text));
        let studio = TokenSet::from_json(&format!(r#"{{"t": {{"type": "fontSizes", "value": "{text}"}}}}"#));
        prop_assert_eq!(studio.tokens().iter().len(), 1);
        let sheet = TokenSet::from_css(&format!(":root {{ --t: {text} }}"));
        prop_assert!(sheet.tokens().iter().len() <= 1);
        prop_assert!(!sass_tokens(Token::new("$t", Some(text), Location::new("a.scss", 1))).is_empty());
    }
}
