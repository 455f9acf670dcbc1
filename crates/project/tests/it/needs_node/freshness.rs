//! A cached result of a script follows each file that it loaded or failed to find.

use serde_json::{Value, json};
use stylescope_project::Project;
use stylescope_project::cache::Cache;
use stylescope_testkit::Scratch;

use super::load;
use crate::open;

fn cached(project: &Project, entry: &'static str) -> Value {
    static RESULTS: Cache<&str, Value> = Cache::new(4);
    let compute = |view: &_| load(view, entry).map_or(json!("failed"), |ran| ran.output);
    (*RESULTS.get(&project.view(), &entry, compute)).clone()
}

/// Checks that writing one more file changes what `specifier` gives, by `require` and by `import`.
fn check(specifier: &str, files: &[(&str, &str)], before: &str, (name, text): (&str, &str)) {
    let scratch = Scratch::new(files);
    scratch.write("config.cjs", format!("module.exports = require('{specifier}');"));
    scratch.write("config.mjs", format!("export {{ default }} from '{specifier}';"));
    scratch.link("node_modules/linked", "../packages/linked");
    let project = open(&scratch);
    let both = || ["./config.cjs", "./config.mjs"].map(|entry| cached(&project, entry));
    assert_eq!(both(), [before; 2], "before {name}");
    scratch.write(name, text);
    assert_eq!(both(), ["new"; 2], "after {name}");
}

const OLD: &str = "module.exports = 'old';";
const NEW: &str = "module.exports = 'new';";

#[test]
fn a_module_that_was_missing_is_found() {
    check("./tokens/colors.js", &[], "failed", ("tokens/colors.js", NEW));
    check("kit", &[], "failed", ("node_modules/kit/index.js", NEW));
    for manifest in [r#"{"main": "dist/a.js"}"#, r#"{"exports": "./dist/a.js"}"#] {
        let files = [("packages/linked/package.json", manifest), ("packages/linked/dist/b.js", "")];
        check("linked", &files, "failed", ("packages/linked/dist/a.js", NEW));
    }
}

#[test]
fn a_patched_package_is_loaded_again() {
    let files = [
        ("node_modules/kit/package.json", "{}"),
        ("node_modules/kit/index.js", "module.exports = require('./part');"),
        ("node_modules/kit/part.js", OLD),
        ("node_modules/kit/other.js", NEW),
    ];
    check("kit", &files, "old", ("node_modules/kit/part.js", NEW));
    check("kit", &files, "old", ("node_modules/kit/package.json", r#"{"main": "other.js"}"#));
}

#[test]
fn a_module_that_comes_to_shadow_another_is_found() {
    let files = [("../node_modules/kit/package.json", "{}"), ("../node_modules/kit/index.js", OLD)];
    check("./colors", &[("colors/index.js", OLD)], "old", ("colors.js", NEW));
    let scratch = Scratch::new(&files);
    scratch.write("config.mjs", "export { default } from 'kit';");
    let project = open(&scratch);
    assert_eq!(cached(&project, "./config.mjs"), "old");
    scratch.write("node_modules/kit/a.js", NEW);
    scratch.write("node_modules/kit/package.json", r#"{"main": "a.js"}"#);
    assert_eq!(cached(&project, "./config.mjs"), "new");
}

#[test]
fn a_file_that_a_script_looks_for_is_followed() {
    for test in ["fs.existsSync('brand.txt')", "fs.readdirSync('.').includes('brand.txt')"] {
        let script =
            format!("const fs = require('node:fs'); module.exports = {test} ? 'new' : 'old';");
        check("./a.cjs", &[("a.cjs", &script)], "old", ("brand.txt", ""));
    }
}
