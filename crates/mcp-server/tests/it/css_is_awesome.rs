//! `--compat css-is-awesome`, with Harbor UI installed under that name.

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::serve;
use crate::contents::{consumer, each};

const FLAGS: [&str; 2] = ["--compat", "css-is-awesome"];
const APP: &str =
    "@use 'css-is-awesome/api' as cia;\n@mixin button { top: 0; }\n:root { --own: 1px; }";

#[test]
fn answers_have_that_servers_shapes() {
    let project = consumer("css-is-awesome", APP);
    let mut server = serve(&project, &FLAGS);
    let named = |name| json!({"name": name});
    for (tool, arguments, pointer, expected) in [
        ("get_mixin", named("button"), "/params", json!("$tone: plain, $box...")),
        ("get_mixin", named("button"), "/component", json!("button")),
        ("get_mixin", named("frame"), "/name", json!("icon-frame")),
        ("get_function", named("grid"), "/category", json!("core")),
        ("get_function", named("grid"), "/component", Value::Null),
        ("list_mixins", json!({"category": "layout"}), "/total", json!(3)),
        ("list_mixins", json!({"category": "layout", "limit": 1}), "/nextOffset", json!(1)),
        (
            "list_mixins",
            json!({"category": "layuot"}),
            "/diagnostics/0/suggestions/0",
            json!("layout"),
        ),
        ("search_mixins", json!({"query": "flex-wrap"}), "/items/0/name", json!("cluster")),
        ("search_variables", json!({"query": "corner"}), "/items/0/name", json!("$radii")),
        ("list_tokens", json!({}), "/total", json!(10)),
        ("list_tokens", json!({}), "/items/0/name", json!("--hb-border")),
        (
            "search_tokens",
            json!({"query": "hb", "category": "surface"}),
            "/items/0/snippet",
            json!("--hb-surface: #ffffff (surface)"),
        ),
        ("get_token", named("hb-focus"), "/referencedBy/0/name", json!("focusable")),
        (
            "get_theme",
            named("buoy"),
            "/raw_scss",
            json!(project.read("node_modules/css-is-awesome/scss/themes/buoy.scss")),
        ),
        ("search_themes", json!({"query": "#33454f"}), "/items/0/file", json!("midnight")),
        ("list_animations", json!({}), "/items/1/keyframe", json!("hb-bob")),
        ("list_animations", json!({}), "/speeds", json!(["quick", "calm"])),
        ("list_animations", json!({}), "/mixins/0/name", json!("animate")),
        ("get_animation", named("bob"), "/usage", json!(["@include cia.animate(bob);"])),
        ("list_components", json!({}), "/items/1/mixinCount", json!(3)),
        ("get_component", named("panel"), "/mixins/1/summary", json!("The heading of a panel.")),
        ("get_recipe", named("tide-table"), "/complexity", Value::Null),
        (
            "read_readme",
            json!({}),
            "/body",
            json!(project.read("node_modules/css-is-awesome/README.md")),
        ),
        ("read_migration", json!({}), "/exists", json!(false)),
    ] {
        let answer = server.call(tool, arguments);
        assert_eq!(answer.pointer(pointer), Some(&expected), "{tool}: {answer}");
    }
    let found = server.call("search_recipes", json!({"query": "tabular-nums"}));
    assert!(each(&found["items"], "snippet")[0].contains("font-variant-numeric: tabular-nums"));
}

#[test]
fn a_library_in_that_servers_own_style_is_read_as_it_reads_it() {
    let project = Scratch::new(&[
        ("package.json", r#"{"name": "css-is-awesome", "sass": "scss/api.scss"}"#),
        ("scss/api.scss", "@forward 'core';\n@forward 'animations';"),
        (
            "scss/_core.scss",
            "@use 'sass:math';\n// -----\n// A gap.\n// -----\n\n@function gap($step) { @return var(--space-#{$step}); }
             @mixin tight { margin: gap(1); }
             @mixin loose { margin: gap($step: '12'); top: own-gap(1); }",
        ),
        ("scss/_animations.scss", "$_speeds: (brisk: 1s);\n@mixin play($name) { animation: $name; }"),
        ("scss/main.scss", "@keyframes wink { to { opacity: 0 } }"),
        (
            "scss/themes/reed.scss",
            ":root, [data-theme=reed] { color-scheme: light dark; --link-bg: light-dark(#111, #eee);
             --ease-out: linear; --space-1: 4px; --space-12: 48px }",
        ),
        ("scss/recipes/_prose.scss", "p { margin: 0 }"),
    ]);
    let mut server = serve(&project, &FLAGS);
    let named = |name| json!({"name": name});
    let caller = |name| json!([{"name": name, "kind": "mixin", "path": "scss/_core.scss"}]);
    for (tool, arguments, pointer, expected) in [
        ("list_tokens", json!({"category": "link"}), "/items/0/name", json!("--link-bg")),
        ("list_tokens", json!({"category": "lnk"}), "/diagnostics/0/suggestions/0", json!("link")),
        ("search_tokens", json!({"query": "motion"}), "/items/0/name", json!("--ease-out")),
        ("get_token", named("link-bg"), "/category", json!("link")),
        ("get_token", named("link-bg"), "/themeValues", json!({"reed": "light-dark(#111, #eee)"})),
        ("get_token", named("space-1"), "/referencedBy", caller("tight")),
        ("get_token", named("space-12"), "/referencedBy", caller("loose")),
        ("list_themes", json!({}), "/total", json!(1)),
        ("get_function", named("gap"), "/doc", json!("A gap.")),
        ("get_animation", named("wink"), "/speeds", json!(["brisk"])),
        ("get_animation", named("play"), "/kind", json!("mixin")),
    ] {
        let answer = server.call(tool, arguments);
        assert_eq!(answer.pointer(pointer), Some(&expected), "{tool}: {answer}");
    }
    let recipes = server.call("list_recipes", json!({}));
    assert!(each(&recipes["items"], "usage")[0].contains("recipes/prose"), "{recipes}");
}

#[test]
fn a_library_that_is_not_installed_is_a_failure() {
    let project = Scratch::new(&[("package.json", r#"{"dependencies": {"css-is-awesome": "1"}}"#)]);
    assert_eq!(
        serve(&project, &FLAGS).call("list_tokens", json!({}))["error"]["code"],
        "not_installed"
    );
}
