//! Tokens Studio, and Style Dictionary's own format.

use stylescope_theme::{TokenSet, same_value};

use crate::expect;

fn value_of(token: &str) -> String {
    let base =
        r##""n": {"type": "spacing", "value": "6"}, "c": {"type": "color", "value": "#336699"}"##;
    let set =
        TokenSet::from_json(&format!(r#"{{"$themes": [], "set": {{{base}, "t": {{{token}}}}}}}"#));
    expect::errors(&set, "");
    set.tokens().value("t").unwrap().to_owned()
}

#[test]
fn values_are_calculated_and_given_units() {
    for (kind, value, css) in [
        ("spacing", "{n} * 2 + 1", "13px"),
        ("spacing", "{n} -{n} 0", "6px -6px 0"),
        ("spacing", "{n} * 2 {n} / 4", "12px 1.5px"),
        ("spacing", "roundTo({n} / 7, 2)", "0.86px"),
        ("spacing", "max({n}, 2 ^ 3)", "8px"),
        ("sizing", "2rem / 3", "0.6667rem"),
        ("sizing", "calc(100% - {n})", "calc(100% - 6px)"),
        ("lineHeights", "135%", "1.35"),
        ("letterSpacing", "-2%", "-0.02em"),
        ("opacity", "7%", "0.07"),
        ("fontWeights", "Semi Bold Italic", "600 italic"),
        ("color", "rgba({c}, 40%)", "rgba(51, 102, 153, 40%)"),
        (
            "color",
            "linear-gradient(rgba({c}, 0), {c})",
            "linear-gradient(rgba(51, 102, 153, 0), #336699)",
        ),
        ("text", "a  b", "a  b"),
        ("fontFamilies", "Suisse Int'l, serif", r#""Suisse Int'l", serif"#),
    ] {
        assert_eq!(value_of(&format!(r#""type": "{kind}", "value": "{value}""#)), css, "{value}");
    }
}

#[test]
fn colours_are_modified() {
    for (modify, css) in [
        (r#""type": "lighten", "space": "srgb", "value": "0.5""#, "rgb(153 178.5 204)"),
        (r#""type": "darken", "space": "hsl", "value": "1 / 4""#, "hsl(210 50% 30%)"),
        (r#""type": "alpha", "space": "srgb", "value": 0.2"#, "#33669933"),
        (r#""type": "mix", "space": "srgb", "value": "0.5", "color": "rgb(51 0 51)""#, "#333366"),
    ] {
        let extension =
            format!(r#""$extensions": {{"studio.tokens": {{"modify": {{{modify}}}}}}}"#);
        let value = value_of(&format!(r#""type": "color", "value": "{{c}}", {extension}"#));
        assert!(same_value(&value, css), "{modify} gives {value}");
    }
}

#[test]
fn each_group_has_one_theme_in_force() {
    let token =
        |name: &str, value: u8| format!(r#"{{"{name}": {{"type": "number", "value": {value}}}}}"#);
    let sets = expect::sets(&[
        ("ds/$metadata.json", r#"{"tokenSetOrder": ["day", "night", "big", "core"]}"#),
        (
            "ds/$themes.json",
            r#"[
          {"name": "Day", "group": "mode", "selectedTokenSets": {"day": "enabled", "core": "source"}},
          {"name": "Night", "group": "mode", "selectedTokenSets": {"night": "enabled", "day": "disabled"}},
          {"name": "Big", "group": "size", "selectedTokenSets": {"big": "enabled", "gone": "enabled"}}
        ]"#,
        ),
        ("ds/core.json", &token("ink", 0)),
        ("ds/day.json", &token("ink", 1)),
        ("ds/night.json", &token("ink", 2)),
        ("ds/big.json", &token("pad", 9)),
    ]);
    expect::values(&sets[0].tokens(), "ink = 1 \n pad = 9");
    expect::values(&sets[0].tokens_in("Night").unwrap(), "ink = 2 \n pad = 9");
    assert_eq!(sets[0].diagnostics().map(|it| it.code).collect::<Vec<_>>(), ["unknown_set"]);
}

#[test]
fn style_dictionary_is_known_by_its_own_types_in_either_spelling() {
    let weight = |kind: &str| {
        let json = format!(
            r#"{{"w": {{"$type": "fontWeight", "$value": "bold"}}, "s": {{"$type": "{kind}", "$value": "1px"}}}}"#
        );
        TokenSet::from_json(&json).tokens().value("w").unwrap().to_owned()
    };
    assert_eq!([weight("dimension"), weight("fontSize")], ["700", "bold"]);
}

#[test]
fn style_dictionary_only_resolves_references() {
    let set = TokenSet::from_json(
        r#"{"n": {"value": "2", "type": "fontSize"}, "sum": {"value": "{n.value} * 3"},
            "hsl": {"value": {"h": 10, "s": 20}}, "hue": {"value": "{hsl.value.h}"},
            "input": {"value": {"value": "bold", "type": "fontWeight"}}}"#,
    );
    expect::values(
        &set.tokens(),
        "n = 2 \n sum = 2 * 3 \n hsl = {\"h\":10,\"s\":20} \n hue = 10 \n input.value = bold",
    );
}

#[test]
fn a_style_in_the_weight_leads_a_typography() {
    let token = r#""type": "typography", "value": {"fontWeight": "Medium Italic", "fontSize": "{n}", "fontFamily": "Lora"}"#;
    assert_eq!(value_of(token), "italic 500 6px Lora");
}

#[test]
fn an_export_without_an_index_is_known_by_its_references() {
    for (reference, values) in [("n", "n = 2 \n m = 2"), ("global.n", "global.n = 2 \n day.m = 2")]
    {
        let json = format!(
            r#"{{"global": {{"n": {{"value": 2}}}}, "day": {{"m": {{"value": "{{{reference}}}"}}}}}}"#
        );
        expect::values(&TokenSet::from_json(&json).tokens(), values);
    }
}
