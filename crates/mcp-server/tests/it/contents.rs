//! Animations, components, recipes, docs, sizes and prompts.

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch, fixture};

use crate::binary::serve;

/// An application with Harbor UI installed as the package `name`.
pub(crate) fn consumer(name: &str, app: &str) -> Scratch {
    let manifest = json!({"dependencies": {name: "1"}}).to_string();
    let project = Scratch::new(&[
        ("package.json", &manifest),
        ("src/app.scss", app),
        ("README.md", "# Shop"),
    ]);
    project.copy(&fixture("harbor-ui"), &format!("node_modules/{name}"));
    project
}

/// One field of each item of a list.
pub(crate) fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    let items = items.as_array().unwrap_or_else(|| panic!("{items} is no list"));
    items.iter().map(|item| item[field].as_str().unwrap_or_default()).collect()
}

fn compiled(server: &mut Client, source: &Value) -> String {
    let checked = server.call("check_scss", json!({"source": source}));
    checked["css"].as_str().unwrap_or_else(|| panic!("{source}: {checked}")).to_owned()
}

#[test]
fn each_family_lists_and_searches() {
    let project = consumer("harbor-ui", "@use 'harbor-ui/api' as ui;");
    let mut server = serve(&project, &[]);
    for (tool, query, names) in [
        ("list_animations", None, "hb-appear hb-bob hb-drift-in"),
        ("list_components", None, "badge button panel"),
        ("list_recipes", None, "prose cancel-booking tide-table"),
        (
            "list_docs",
            None,
            "README.md CHANGELOG.md README.md THEMING.md llm.txt spacing.md README.md",
        ),
        ("search_animations", Some("DRIFT"), "hb-drift-in"),
        ("search_components", Some("heading"), "panel"),
        ("search_recipes", Some("tabular figures"), "tide-table"),
        ("search_docs", Some("theming"), "THEMING.md README.md"),
    ] {
        let page = server.call(tool, query.map_or(json!({}), |query| json!({"query": query})));
        assert_eq!(each(&page["items"], "name").join(" "), names, "{tool}");
        // The application loads only the library's API, which writes no classes.
        let note = if tool == "search_components" { json!("not_loaded") } else { Value::Null };
        assert_eq!(page["diagnostics"][0]["code"], note, "{tool}");
    }
}

#[test]
fn a_name_gets_its_item_and_a_usage_compiles() {
    let project = consumer("harbor-ui", "@use 'harbor-ui/api' as ui;");
    let mut server = serve(&project, &[]);

    let bob = server.call("get_animation", json!({"name": "bob"}));
    assert_eq!(
        (&bob["name"], &bob["call"]),
        (&json!("hb-bob"), &json!("@include ui.animate(bob);"))
    );
    assert!(compiled(&mut server, &bob["usage"]).contains("animation: hb-bob"));
    let prose = server.call("get_recipe", json!({"name": "prose"}));
    assert!(compiled(&mut server, &prose["usage"]).contains(".prose p"));

    let recipe = server.call("get_recipe", json!({"name": "cancel-booking"}));
    assert_eq!(recipe["description"], "Ask before a booking is lost: keep it, or cancel it.");
    assert!(recipe["body"].as_str().unwrap().starts_with("# Cancel a booking"));
    let button = server.call("get_component", json!({"name": "button"}));
    assert_eq!(each(&button["mixins"], "name"), ["control", "button-tone", "button"]);

    let own = server.call("get_doc", json!({"name": "README.md"}));
    assert_eq!(
        (&own["body"], &own["namesakes"][0]),
        (&json!("# Shop"), &json!("node_modules/harbor-ui/README.md"))
    );
    for asked in
        [json!({"name": own["namesakes"][0]}), json!({"name": "readme.md", "origin": "harbor-ui"})]
    {
        assert_eq!(server.call("get_doc", asked)["title"], "Harbor UI");
    }
    assert_eq!(
        server.call("get_component", json!({"name": "pannel"}))["error"]["suggestions"],
        json!(["panel"])
    );

    project.write("src/components/_card.scss", "// Ours.\n@mixin card {");
    let page = server.call("list_components", json!({}));
    assert_eq!(page["items"][0]["name"], "card");
    assert_eq!(page["diagnostics"][0]["file"], "src/components/_card.scss");
}

#[test]
fn components_in_another_layout_are_not_passed_over_in_silence() {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
        ("node_modules/kit/scss/components/button/_index.scss", ""),
        ("node_modules/kit/docs/components/_banner.scss", ""),
    ]);
    let page = serve(&project, &[]).call("list_components", json!({}));
    assert_eq!(page["total"], 0);
    assert_eq!(each(&page["diagnostics"], "code"), ["other_layout", "no_components"]);
    assert_eq!(page["diagnostics"][0]["file"], "node_modules/kit/scss/components");
}

#[test]
fn keyframes_are_found_wherever_they_are_written() {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"moves": "1"}}"#),
        ("node_modules/moves/package.json", r#"{"main": "moves.css"}"#),
        ("node_modules/moves/moves.css", "@keyframes wobble { to { top: 0 } }"),
        (
            "app.scss",
            "$p: app;\n@keyframes #{$p}-spin { to { top: 0 } }\n@mixin unused($n) { @keyframes #{$n} {} }",
        ),
        (
            "app.css",
            "/* @keyframes not-this {} */\n@keyframes app-spin {}\n@keyframes \"two words\" {}",
        ),
        (
            "Toast.vue",
            "<template>@keyframes nor-this {}</template>\n<style>\n@keyframes pop {}\n</style>",
        ),
    ]);
    let page = serve(&project, &[]).call("list_animations", json!({}));
    let places = page["items"].as_array().unwrap().iter().map(|it| {
        format!("{} {}:{}", it["call"].as_str().unwrap(), it["path"].as_str().unwrap(), it["line"])
    });
    let expected = [
        "animation: app-spin 1s; app.scss:2",
        "animation: pop 1s; Toast.vue:3",
        "animation: \"two words\" 1s; app.css:3",
        "animation: wobble 1s; node_modules/moves/moves.css:1",
    ];
    assert_eq!(places.collect::<Vec<_>>(), expected);
    assert_eq!(each(&page["diagnostics"], "code"), ["computed_name"]);
}

#[test]
fn a_size_is_written_only_in_ways_that_give_it() {
    let harbor = |app| consumer("harbor-ui", app);
    let own = |name, text| Scratch::new(&[(name, text)]);
    let plain = "@use 'harbor-ui/api' as ui;";
    for (project, asked, call, alternative) in [
        (harbor(plain), json!({"px": 24}), "ui.grid(6)", None),
        (
            harbor(""),
            json!({"px": 18.5}),
            "hb.px(18.5)",
            Some("hb.grid(5)  // snaps to 20px (1.25rem)"),
        ),
        (harbor(plain), json!({"px": -24, "base": 8}), "ui.grid(-6)", None),
        (
            harbor("@use 'harbor-ui/api' as ui with ($step: 8px);"),
            json!({"px": 24}),
            "ui.grid(3)",
            None,
        ),
        (
            own("_a.scss", "@function grid($n) { @return repeat($n, 1fr); }"),
            json!({"px": 24}),
            "1.5rem",
            None,
        ),
        (
            own("a.css", ":root { --card-gap: 1rem; --space-4: 1rem }"),
            json!({"px": 17}),
            "1.0625rem",
            Some("var(--space-4)  // snaps to 16px (1rem)"),
        ),
        (
            own("_a.scss", "$card-spacer: 16px; $spacer: 1rem;"),
            json!({"px": 16}),
            "a.$spacer",
            None,
        ),
        (own("stylescope.toml", "size.grid = 5"), json!({"px": 10}), "0.625rem", None),
    ] {
        let size = serve(&project, &[]).call("resolve_size", asked);
        assert_eq!(
            (size["scssCall"].as_str(), size["alternative"].as_str()),
            (Some(call), alternative),
            "{size}"
        );
    }
    let refusal = serve(&Scratch::new(&[]), &[]).call("resolve_size", json!({"px": 1, "base": 0}));
    assert_eq!(refusal["error"]["code"], "invalid_argument");
}

#[test]
fn each_intent_is_a_tool_call_and_a_prompt() {
    let project = Scratch::of_fixture("harbor-ui");
    let mut server = serve(&project, &[]);
    for (intent, name, fact) in [
        ("overview", None, "never from a literal"),
        ("overview", None, "- `midnight`"),
        ("tokens", None, "## Optional in a theme"),
        ("animations", None, "`hb-bob`: `@include hb.animate(bob);`"),
        ("mixin", Some("button"), "`$radius: soft`, for `control`"),
        ("component", Some("panel"), "`@mixin panel($padding: 4)`"),
        ("theme", Some("midnight"), "`--hb-surface`: #0c161e"),
        ("recipe", Some("tide-table"), "tabular-nums"),
    ] {
        let (mut spelled, mut arguments) = (intent.to_owned(), json!({"args": "Make it so."}));
        if let Some(name) = name {
            (spelled, arguments["name"]) = (format!("{intent}:{name}"), name.into());
        }
        let answer =
            server.call("assemble_prompt", json!({"intent": spelled, "args": "Make it so."}));
        let prompt = answer["prompt"].as_str().unwrap();
        assert!(prompt.contains(fact) && prompt.ends_with("Make it so."), "{prompt}");
        assert_eq!(answer["target"].as_str(), name);
        let offered =
            server.request("prompts/get", &json!({"name": intent, "arguments": arguments}));
        assert_eq!(offered["result"]["messages"][0]["content"]["text"], prompt);
    }
    let refusal = server.call("assemble_prompt", json!({"intent": "mixin"}));
    assert_eq!(refusal["error"]["suggestions"][0], "mixin:NAME");
}

#[test]
fn docs_and_recipes_are_resources() {
    let project =
        Scratch::new(&[("docs/café menu.md", "# Menu"), ("recipes/_a.scss", "a { top: 0 }")]);
    let mut server = serve(&project, &[]);
    let listed = server.request("resources/list", &json!({}));
    let uris = each(&listed["result"]["resources"], "uri");
    assert_eq!(
        uris,
        ["stylescope://docs/docs/caf%C3%A9%20menu.md", "stylescope://recipes/recipes/_a.scss"]
    );
    for (uri, text) in uris.into_iter().zip(["# Menu", "a { top: 0 }"]) {
        assert_eq!(
            server.request("resources/read", &json!({"uri": uri}))["result"]["contents"][0]["text"],
            text
        );
    }
}

#[test]
fn a_size_is_not_offered_from_a_copy_that_lacks_the_configuration() {
    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
        ("node_modules/kit/package.json", r#"{"name": "kit", "sass": "_index.scss"}"#),
        ("node_modules/kit/_index.scss", "@import 'scale', 'rules';"),
        ("node_modules/kit/_scale.scss", "$spacer: 1rem !default;"),
        ("node_modules/kit/_rules.scss", "p { margin: $spacer; }"),
        ("main.scss", "@use 'kit' with ($spacer: 20px);"),
    ]);
    assert_eq!(serve(&project, &[]).call("resolve_size", json!({"px": 20}))["scssCall"], "1.25rem");
}

#[test]
fn a_theme_is_its_source_and_belongs_to_each_origin_that_adds_to_it() {
    let harbor = Scratch::of_fixture("harbor-ui");
    let midnight = serve(&harbor, &[]).call("get_theme", json!({"name": "midnight"}));
    assert_eq!(midnight["path"], "scss/themes/midnight.scss");

    let project = Scratch::new(&[
        ("package.json", r#"{"dependencies": {"kit": "1"}}"#),
        ("node_modules/kit/package.json", r#"{"name": "kit", "main": "kit.css"}"#),
        ("node_modules/kit/kit.css", ".dark { --fill: #000 }"),
        ("site.css", ".dark { --ink: #fff }"),
    ]);
    let mut server = serve(&project, &[]);
    for origin in ["kit", "project"] {
        assert_eq!(server.call("list_themes", json!({"origin": origin}))["total"], 1, "{origin}");
    }
}

#[test]
fn components_are_not_missed_for_the_spelling_of_their_folder() {
    let project = Scratch::new(&[("src/components/card/_card.scss", ""), ("parts/_chip.scss", "")]);
    let mut server = serve(&project, &[]);
    assert_eq!(server.call("list_components", json!({}))["diagnostics"][0]["code"], "other_layout");
    project.write("stylescope.toml", "[layout]\ncomponents = './parts/'");
    assert_eq!(each(&server.call("list_components", json!({}))["items"], "name"), ["chip"]);
}
