//! Custom properties as tokens, the contract that lists them, and Sass values.

use stylescope_theme::{Contract, Location, Token, TokenSet, sass_tokens};

use crate::expect;

#[test]
fn a_theme_has_what_a_browser_computes_on_the_marked_root() {
    let set = TokenSet::from_css(
        ":root { color-scheme: light dark; --a: 1px; --b: calc(var(--a) * 2); --edge: 0 0 light-dark(red, rgb(0, 0, 9)) }
         [data-app-theme=wide] { --a: 5px }
         @media (prefers-color-scheme: dark) { :root { --a: 3px } }
         @media (min-width: 40em) { :root { --a: 9px } }
         body.theme-ink { --a: 7px; --b: var(--a) }
         .card { --local: 1 }",
    );
    assert_eq!(expect::theme_names(&set), ["wide", "dark", "ink", "light"]);
    for (theme, values) in [
        ("light", "--a = 1px \n --b = calc(1px * 2) \n --edge = 0 0 red"),
        ("wide", "--a = 5px \n --b = calc(5px * 2) \n --edge = 0 0 red"),
        ("dark", "--a = 3px \n --b = calc(3px * 2) \n --edge = 0 0 rgb(0, 0, 9)"),
        ("ink", "--a = 7px \n --b = 7px \n --edge = 0 0 red"),
    ] {
        expect::values(&set.tokens_in(theme).unwrap(), values);
    }
    assert_eq!(set.definitions("--a", None).len(), 5);
}

#[test]
fn light_dark_stays_light_unless_the_root_supports_dark() {
    let set = TokenSet::from_css(
        ":root { --a: light-dark(red, tan) } .theme-night { color-scheme: dark }",
    );
    assert_eq!(set.tokens_in("dark").unwrap().value("--a"), Some("red"));
    assert_eq!(set.tokens_in("night").unwrap().value("--a"), Some("tan"));
}

#[test]
fn a_theme_may_need_a_mode_attribute_and_others_are_noted() {
    let set = TokenSet::from_css(
        ":root { --a: 1; --b: 1 }
         [data-color-mode=dark][data-dark-theme=dim], [data-color-mode][data-color-mode=dark][data-dark-theme=dim] { --a: 2 }
         .carousel { top: 0 } .carousel-dark { --a: 0; --b: 0 } [data-is-root-theme=true] { top: 0 }
         .ui-theme-night.wide { --a: 3; --b: 3 }",
    );
    assert_eq!(expect::theme_names(&set), ["dim"]);
    assert_eq!(set.tokens_in("dim").unwrap().value("--a"), Some("2"));
    let notes: Vec<_> = set.diagnostics().map(|it| (it.code, it.line)).collect();
    assert_eq!(notes, [("unrecognised_theme".to_owned(), Some(4))]);
}

#[test]
fn dark_has_many_spellings() {
    for selector in [
        ".dark-mode",
        "body.dark-theme",
        ":host, .ui-theme-dark",
        ".theme--dark",
        ".dark body",
        "html[theme~=dark]",
        "[data-color-mode=dark]",
        ":root[data-ui-color-scheme='dark']",
        "@media (prefers-color-scheme: dark) { body",
    ] {
        let set = TokenSet::from_css(&format!(":root {{ --a: 1 }} {selector} {{ --a: 2 }}"));
        assert_eq!(expect::theme_names(&set), ["dark"], "{selector}");
        assert_eq!(set.tokens_in("dark").unwrap().value("--a"), Some("2"), "{selector}");
    }
    let widgets =
        ".bg-theme-dark { top: 0 } .toggle-dark-mode svg { top: 0 } [data-mode=edit] { --a: 1 }";
    assert_eq!(expect::theme_names(&TokenSet::from_css(widgets)), [""; 0]);
}

#[test]
fn the_body_adds_the_tokens_that_the_root_lacks() {
    let set = TokenSet::from_css(
        ":root { --a: 1; --early: var(--b); --ink: light-dark(red, tan) }
         body { --a: 2; --b: var(--a); color-scheme: light dark } body.dark { --b: 3 }",
    );
    expect::values(&set.tokens(), "--a = 1 \n --early = ? \n --ink = red \n --b = 2");
    expect::values(
        &set.tokens_in("dark").unwrap(),
        "--a = 2 \n --early = ? \n --ink = tan \n --b = 3",
    );
    expect::errors(&set, "unknown_reference --early");
    let notes: Vec<_> = set.diagnostics().map(|it| (it.code, it.line)).collect();
    assert_eq!(notes, [("overridden_on_body".to_owned(), Some(2))]);
    assert_eq!(set.with_values([("--b", &9.into())]).unwrap().tokens().value("--b"), Some("9"));
}

#[test]
fn the_root_may_leave_a_variable_to_both_schemes() {
    let css = ":root { --a: var(--b) } .dark { --b: 1 }";
    expect::errors(&TokenSet::from_css(css), "unknown_reference --a");
    expect::errors(&TokenSet::from_css(&format!("{css} .light {{ --b: 2 }}")), "");
}

#[test]
fn tailwinds_theme_is_the_root() {
    let set = TokenSet::from_css(
        "@theme default { --sans: Lora; --a: --theme(--sans, initial); --b: --theme(--none, 1px) }",
    );
    expect::values(&set.tokens(), "--sans = Lora \n --a = Lora \n --b = 1px");
}

#[test]
fn only_the_cause_of_a_missing_value_is_an_error() {
    expect::errors(
        &TokenSet::from_css(
            ":root { --a: var(--b, 0); --b: var(--a); --in: var(--a); --c: var(--no); --d: var(--c);
                     --e: var(--no, 0); --off: initial; --f: var(--off) }
             .dark { --e: var(--gone) }",
        ),
        "circular_reference --a \n circular_reference --b \n unknown_reference --c \n unknown_reference --e dark",
    );
}

#[test]
fn a_cycle_with_two_ways_round_names_every_member() {
    expect::errors(
        &TokenSet::from_css(":root { --a: var(--b) var(--c); --b: var(--a); --c: var(--a) }"),
        "circular_reference --a \n circular_reference --b \n circular_reference --c",
    );
}

#[test]
fn a_new_value_replaces_the_winner_and_stays_one_value() {
    let set =
        TokenSet::from_css(":root { --a: 1 !important } :root { --a: 2; --b: 2 } .dark { --b: 3 }");
    let edited = set.with_values([("--a", &8.into()), ("--b", &"9".into())]).unwrap();
    expect::values(&edited.tokens(), "--a = 8 \n --b = 9");
    expect::values(&edited.tokens_in("dark").unwrap(), "--a = 8 \n --b = 3");
    assert_eq!(set.with_values([("--a", &"1; --b: 2".into())]).unwrap_err().code, "invalid_value");
}

#[test]
fn a_contract_holds_the_root_and_each_theme() {
    let contract =
        Contract::parse("c.json", r#"{"required": ["--a", "--b"], "optional": ["--c"]}"#).unwrap();
    for (css, missing) in [
        (":root { --a: 1; --b: 1 } .dark { --a: 2 }", vec![]),
        (":root { --a: 1 } .dark { --a: 2 }", vec![("--b", None)]),
        (
            ".theme-x { --a: 1; --b: 1 } .theme-y { --a: 2 } .theme-z { --other: 1 }",
            vec![("--b", Some("y"))],
        ),
        (":root, .theme-x { --a: 1; --b: 1 } :root, .theme-y { --b: 2 }", vec![("--a", Some("y"))]),
    ] {
        let problems = contract.check(&TokenSet::from_css(css));
        let found: Vec<_> =
            problems.iter().map(|it| (it.token.as_deref().unwrap(), it.theme.as_deref())).collect();
        assert_eq!(found, missing, "{css}");
    }
    assert_eq!(
        Contract::parse("c.json", r#"{"required": "--a"}"#).unwrap_err().code,
        "invalid_value"
    );
}

#[test]
fn a_sass_map_gives_a_token_for_each_entry() {
    let value = r#"("a: b": (1px, 2px), deep: (100: rgba(0, 0, 0, 0.5)), none: ())"#;
    let tokens = sass_tokens(Token::new("$m", Some(value.to_owned()), Location::new("a.scss", 1)));
    expect::values(
        &tokens.into_iter().skip(1).collect(),
        "$m.a: b = 1px, 2px \n $m.deep = (100: rgba(0, 0, 0, 0.5)) \n $m.deep.100 = rgba(0, 0, 0, 0.5) \n $m.none = ()",
    );
}
