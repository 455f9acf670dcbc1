//! The examples of each finding, as the reference shows them.

use serde_json::Value;
use stylescope_lint::rules::{Example, RULES, Rule};
use stylescope_testkit::Scratch;

use crate::binary::run;

fn needs_tailwind(rule: &Rule) -> bool {
    rule.fails.iter().any(|(_, text)| text.contains("tailwindcss"))
}

fn project_of(example: Example) -> Scratch {
    let project = Scratch::new(example);
    let names = || example.iter().map(|(name, _)| *name);
    let link = |name| format!(r#"<link rel="stylesheet" href="{name}">"#);
    let links: String = names().filter(|name| name.starts_with("style.")).map(link).collect();
    let body = if names().any(|name| name == "App.jsx") {
        project.write("vite.config.js", "export default {};");
        project.write("main.jsx", "import { createRoot } from 'react-dom/client';\nimport App from './App.jsx';\ncreateRoot(document.getElementById('root')).render(<App />);");
        r#"<div id="root"></div><script type="module" src="/main.jsx"></script>"#.to_owned()
    } else {
        let body = project.read("body.html");
        project.remove("body.html");
        body
    };
    project.write("index.html", format!("<!doctype html>{links}\n{body}"));
    project
}

fn check(rule: &Rule) {
    for (example, is_found) in [(rule.fails, true), (rule.passes, false)] {
        let project = project_of(example);
        if needs_tailwind(rule) {
            project.install(&["tailwindcss@4.3.5", "react-dom@19.3.1"]);
        }
        let answer = run(&project, &["lint"]).json();
        let is_its = |finding: &Value| finding["code"] == rule.code.as_str();
        let found = answer["findings"].as_array().unwrap().iter().any(is_its);
        assert_eq!(found, is_found, "{example:?} gives {answer}");
    }
}

#[test]
fn each_finding_is_in_its_failing_example_and_not_in_its_near_miss() {
    RULES.into_iter().filter(|rule| !needs_tailwind(rule)).for_each(check);
}

mod needs_node {
    use super::*;

    #[test]
    fn so_is_each_that_is_about_utilities() {
        let rules: Vec<&Rule> = RULES.into_iter().filter(|rule| needs_tailwind(rule)).collect();
        assert!(!rules.is_empty());
        rules.into_iter().for_each(check);
    }
}
