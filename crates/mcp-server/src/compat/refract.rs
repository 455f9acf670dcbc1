//! `--compat refract`: the tools and resources of refract's own server, with refract's own values.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use stylescope_analysis::internal::{RawToken, RawVerdict};
use stylescope_analysis::{Error, RecipeId, Snapshot};
use stylescope_project::Code;

use crate::table::{NoArguments, Resource, Resources, Table, Tool, answer};

#[derive(Deserialize, JsonSchema)]
struct ByPath {
    /// A token's path, such as `colors.primary`.
    path: String,
}

#[derive(Deserialize, JsonSchema)]
struct ByPrefix {
    /// The start of a path, in its own case.
    prefix: String,
}

#[derive(Deserialize, JsonSchema)]
struct ByQuery {
    /// A part of a path or a value, in any case.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ByLevel {
    /// The least level that passes. Default: `AA`.
    #[schemars(extend("enum" = ["AAA", "AA", "AA-large"]))]
    min_wcag: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct AnyTheme {
    /// A raw refract theme. Default: the config's own.
    theme: Option<Map<String, Value>>,
}

#[derive(Deserialize, JsonSchema)]
struct Candidate {
    /// A raw refract theme.
    theme: Map<String, Value>,
}

pub(super) fn table() -> Table {
    let tools = vec![
        Tool::new(
            "resolveToken",
            "Get a token's value and custom property.",
            answer(resolve_token),
        ),
        Tool::new(
            "listTokens",
            "List the path of every token.",
            answer(|snapshot, _: &NoArguments| paths_from(snapshot, "")),
        ),
        Tool::new(
            "findToken",
            "List the token paths that start with a prefix.",
            answer(|snapshot, args: &ByPrefix| paths_from(snapshot, &args.prefix)),
        ),
        Tool::new("searchTokens", "Search tokens by path or value.", answer(search_tokens)),
        Tool::new(
            "listRecipes",
            "List every recipe.",
            answer(|snapshot, _: &NoArguments| {
                Ok(snapshot.raw_refract()?.recipes().collect::<Vec<_>>())
            }),
        ),
        Tool::new("getClass", "Get the real class names of a recipe.", answer(get_class)),
        Tool::new("renderRecipe", "Get the CSS of a recipe.", answer(render_recipe)),
        Tool::new(
            "checkContrast",
            "Audit the contrast of the theme's pairings.",
            answer(check_contrast),
        ),
        Tool::new(
            "validateTheme",
            "Check that a theme builds for each target.",
            answer(validate_theme),
        ),
        Tool::new("diffTheme", "Tell what a candidate theme would change.", answer(diff_theme)),
        Tool::new("reload", "Run the config again. An edit is seen without this.", answer(reload)),
    ];
    let resources = Resources { list: |_| Ok(guide_files()), read: read_guide };
    Table { tools, resources: Some(resources), is_plain: true, ..Table::default() }
}

fn resolve_token(snapshot: &Snapshot, ByPath { path }: &ByPath) -> Result<RawToken, Error> {
    let theme = snapshot.raw_refract()?;
    match theme.tokens().iter().find(|token| token.path == *path) {
        Some(token) if token.value.is_some() => Ok(token.clone()),
        Some(_) => Err(Error::of(
            Code::UnknownValue,
            format!("refract resolves no single value for `{path}`."),
        )),
        None => {
            Err(Error::not_found("token", path, theme.tokens().iter().map(|token| &token.path)))
        }
    }
}

fn paths_from(snapshot: &Snapshot, prefix: &str) -> Result<Vec<String>, Error> {
    let theme = snapshot.raw_refract()?;
    let paths = theme.tokens().iter().map(|token| &token.path);
    Ok(paths.filter(|path| path.starts_with(prefix)).cloned().collect())
}

fn search_tokens(snapshot: &Snapshot, args: &ByQuery) -> Result<Vec<Value>, Error> {
    let (theme, query) = (snapshot.raw_refract()?, args.query.to_lowercase());
    let matches = theme.tokens().iter().filter_map(|token| {
        let (path, value) = (token.path.as_str(), token.value.as_deref().unwrap_or_default());
        let is_match = [path, value].iter().any(|text| text.to_lowercase().contains(&query));
        is_match.then(|| json!({"path": path, "value": value}))
    });
    Ok(matches.collect())
}

fn get_class(snapshot: &Snapshot, id: &RecipeId) -> Result<Value, Error> {
    let class = snapshot.get_class(id)?;
    Ok(
        json!({"className": class.class_name, "classList": class.class_list, "target": class.target}),
    )
}

fn render_recipe(snapshot: &Snapshot, id: &RecipeId) -> Result<Value, Error> {
    let recipe = snapshot.render_recipe(id)?;
    Ok(json!({"css": recipe.css, "target": recipe.target}))
}

fn check_contrast(snapshot: &Snapshot, args: &ByLevel) -> Result<Value, Error> {
    let audit = snapshot.raw_refract()?.audit(args.min_wcag.as_deref().unwrap_or("AA")).cloned();
    audit.ok_or_else(|| Error::invalid_argument("`minWcag` is `AAA`, `AA` or `AA-large`."))
}

fn all_build(verdicts: &[RawVerdict]) -> bool {
    verdicts.iter().all(|verdict| verdict.ok)
}

fn validate_theme(snapshot: &Snapshot, args: &AnyTheme) -> Result<Value, Error> {
    let trial = snapshot.try_raw_refract(args.theme.clone().map(Value::Object).as_ref())?;
    Ok(json!({"ok": all_build(&trial.verdicts), "perTarget": trial.verdicts}))
}

fn diff_theme(snapshot: &Snapshot, args: &Candidate) -> Result<Value, Error> {
    snapshot.raw_refract()?;
    let trial = snapshot.try_raw_refract(Some(&Value::Object(args.theme.clone())))?;
    let ok = all_build(&trial.verdicts);
    let diff = match trial.diff {
        Some(diff) => diff,
        None if ok => {
            let message = "The config's own theme does not build, so there is nothing to compare with. `validateTheme` says why.";
            return Err(Error::of(Code::Stale, message));
        }
        None => {
            let summary = json!({"tokensChanged": 0, "classesChanged": 0, "pairingsCrossed": 0});
            json!({"tokens": [], "classes": [], "contrast": [], "summary": summary})
        }
    };
    Ok(json!({"ok": ok, "diff": diff, "targets": trial.verdicts}))
}

fn reload(snapshot: &Snapshot, _: &NoArguments) -> Result<Value, Error> {
    Ok(json!({"reloaded": true, "path": snapshot.reload_refract()?}))
}

fn guide_files() -> Vec<Resource> {
    let files = [
        ("llms.txt", "text/plain", "How to use the theme, with its real class names."),
        ("manifest.json", "application/json", "Every recipe, and the tokens in the DTCG format."),
    ];
    let resource = |(name, mime_type, description): (&str, _, &str)| Resource {
        uri: format!("refract://{name}"),
        name: name.to_owned(),
        description: Some(description.to_owned()),
        mime_type,
    };
    files.map(resource).into()
}

fn read_guide(snapshot: &Snapshot, Resource { name, .. }: &Resource) -> Result<String, Error> {
    let text = snapshot.raw_refract()?.guide(name).map(str::to_owned);
    text.ok_or_else(|| {
        Error::of(Code::NotFound, format!("The project's refract writes no `{name}`."))
    })
}
