//! What an application must be told about an installed library, by the real binary over MCP.

use std::collections::BTreeSet;
use std::fs;
use std::io::Seek;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch};

use super::expect;
use crate::Result;

/// The families that an application sees whole.
const WHOLE: [&str; 6] = ["tokens", "themes", "animations", "components", "recipes", "docs"];
/// Those of which it sees only what the library's entries expose.
const EXPOSED: [&str; 3] = ["mixins", "functions", "variables"];

const SITE: &str = r#"@use "harbor-ui/scss/themes/daylight";
@use "harbor-ui/scss/themes/midnight";
@use "harbor-ui/api" as hb;

.book { @include hb.button(primary, $radius: soft); }
"#;

/// The application at `app` sees each family of the library `name` as its `checkout` does.
pub(super) fn check_families(binary: &Path, checkout: &Path, app: &Path, name: &str) -> Result {
    let mut servers = [(checkout, "project"), (app, name)]
        .map(|(root, origin)| (Client::serve(binary, root, &["--max-bytes", "0"]), origin));
    for family in WHOLE.into_iter().chain(EXPOSED) {
        let tool = format!("list_{family}");
        let [source, installed] = servers.each_mut().map(|(server, origin)| {
            let mut arguments = json!({"origin": origin});
            if family == "tokens" {
                arguments["prefix"] = "--".into();
            }
            server.call(&tool, arguments)
        });
        let (wanted, found) = (names(&source), names(&installed));
        let is_part = found.is_subset(&wanted) && !found.is_empty();
        if found != wanted && !(is_part && EXPOSED.contains(&family)) {
            return Err(format!("{tool} gives {found:?} once installed, not {wanted:?}").into());
        }
        if !wanted.is_empty() {
            expect(&format!("what {tool} could not use"), &installed["diagnostics"], &Value::Null)?;
        }
    }
    Ok(())
}

fn names(listing: &Value) -> BTreeSet<&str> {
    let items = listing["items"].as_array().into_iter().flatten();
    items.filter_map(|item| item["name"].as_str()).collect()
}

/// Library, cascade and theme agree on Harbor UI: a mixin's output resolves to the token that is reported.
pub(super) fn check_main_job(binary: &Path, app: &Path) -> Result {
    fs::write(app.join("site.scss"), SITE)?;
    let mut server = Client::serve(binary, app, &[]);

    let mixin = server.call("get_mixin", json!({"name": "button"}));
    expect(
        "the last argument that `button` forwards",
        &mixin["forwardedParams"][2]["name"],
        &"$radius".into(),
    )?;
    expect(
        "the check of the site",
        &server.call("check_scss", json!({"source": SITE}))["ok"],
        &true.into(),
    )?;
    let invented = server.call("check_scss", json!({"source": SITE.replace("$radius", "$corner")}));
    expect("the line of an invented argument", &invented["diagnostics"][0]["line"], &5.into())?;

    for theme in ["daylight", "midnight"] {
        let token = server.call("get_token", json!({"name": "--hb-primary", "theme": theme}));
        expect("the token's type", &token["type"], &"color".into())?;
        let query =
            json!({"selector": ".book", "files": ["site.scss"], "environment": {"theme": theme}});
        let styles = server.call("resolve_styles", query);
        let winner = &styles["properties"]["background-color"]["winner"];
        expect(
            &format!("the button's background in {theme}"),
            &winner["resolvedValue"],
            &token["value"],
        )?;

        let pairs = json!([{"foreground": "--hb-on-primary", "background": "--hb-primary"}]);
        let by_name = server.call("check_contrast", json!({"pairs": pairs, "theme": theme}));
        let by_element =
            server.call("check_contrast", json!({"selector": ".book", "theme": theme}));
        expect("the contrast of the tokens", &by_name["ok"], &true.into())?;
        let [wanted, found] = [&by_name, &by_element].map(|answer| &answer["pairings"][0]["ratio"]);
        expect(&format!("the button's contrast in {theme}"), found, wanted)?;
    }
    Ok(())
}

/// `at`, `lint` and `hook`, which need the models and the tables that the binary embeds.
pub(super) fn check_elements(binary: &Path) -> Result {
    let app = Scratch::of_fixture("apps/tide-table");
    app.write("Note.jsx", "export const Note = () => <h1 />;");
    let heading = Client::serve(binary, app.root(), &[])
        .call("resolve_styles", json!({"at": "Note.jsx:1", "properties": ["display"]}));
    expect("a heading's display", &heading["computed"]["display"], &"block".into())?;

    let command = |name: &str| {
        let mut command = Command::new(binary);
        command.args([name, "--no-cache"]).current_dir(app.root());
        command
    };
    let lint: Value = serde_json::from_slice(&command("lint").output()?.stdout)?;
    expect("the first finding", &lint["findings"][0]["code"], &"undefined_variable".into())?;

    let event = json!({
        "hook_event_name": "PostToolUse",
        "tool_name": "Write",
        "cwd": app.root(),
        "tool_input": {"file_path": app.path("tides.css")},
        "tool_response": {"originalFile": app.read("tides.css").replace("--gpa", "--gap")},
    });
    let mut input = tempfile::tempfile()?;
    serde_json::to_writer(&input, &event)?;
    input.rewind()?;
    let said = crate::shell::read(command("hook").stdin(input))?;
    expect("whether the hook names the slip", &said.contains("--gpa").into(), &true.into())
}
