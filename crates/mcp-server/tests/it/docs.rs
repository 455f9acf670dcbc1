//! The manual says what the binary does.

#![expect(clippy::disallowed_methods, reason = "the manual is read from the checkout")]

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use stylescope_testkit::{Scratch, fixture, workspace};

use crate::binary::{run, run_readable, serve};

fn page(name: &str) -> String {
    fs::read_to_string(workspace().join(name)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The contents of each block that is fenced as `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// The words of a shell line that quotes with `'` alone, up to its comment.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    let words =
        parts.flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        );
    words.take_while(|word| *word != "#").collect()
}

fn checkout() -> Scratch {
    let checkout = Scratch::new(&[]);
    checkout.copy(&fixture("harbor-ui"), "fixtures/harbor-ui");
    checkout.copy(&fixture("apps/tide-table"), "fixtures/apps/tide-table");
    checkout
}

#[test]
fn the_first_command_of_the_readme_answers() {
    let readme = page("README.md");
    let command =
        blocks(&readme, "sh")[0].lines().next().unwrap().strip_prefix("cargo run -- ").unwrap();
    assert_eq!(run(&checkout(), &words(command)).json()["computed"]["color"], "rgb(11, 92, 138)");
}

/// In an example, a line of `...` stands for any lines.
#[test]
fn the_examples_of_the_readme_print_what_it_shows() {
    let (readme, checkout) = (page("README.md"), checkout());
    let examples = blocks(&readme, "console");
    assert!(!examples.is_empty());
    for example in examples {
        let (command, shown) =
            example.strip_prefix("$ stylescope ").unwrap().split_once('\n').unwrap();
        let printed = run_readable(&checkout, &words(command)).stdout;
        let printed: String = printed.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let rest = shown
            .split("...\n")
            .try_fold(printed.as_str(), |rest, lines| Some(rest.split_once(lines)?.1));
        assert!(rest.is_some(), "{command} printed:\n{printed}");
    }
}

#[test]
fn the_tool_reference_is_current() {
    assert!(page("docs/tools.md") == run(&checkout(), &["tools"]).stdout, "run `cargo xtask docs`");
}

#[test]
fn the_documented_configuration_opens() {
    let project =
        Scratch::new(&[("stylescope.toml", blocks(&page("docs/configuration.md"), "toml")[0])]);
    assert_eq!(serve(&project, &[]).call("resolve_size", json!({"px": 8}))["step"], 2);
}

#[test]
fn the_readme_lists_every_page_and_every_link_leads_to_a_file() {
    let readme = page("README.md");
    for path in pages() {
        assert!(
            readme.contains(&format!("(docs/{})", path.file_name().unwrap().display())),
            "{}",
            path.display()
        );
    }
    for path in pages().into_iter().chain([workspace().join("README.md")]) {
        let text = fs::read_to_string(&path).unwrap();
        let prose = text.split('`').step_by(2).collect::<String>();
        let targets = prose.split("](").skip(1).filter_map(|link| link.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(
                path.with_file_name("").join(target).exists(),
                "{} links to {target}",
                path.display()
            );
        }
    }
}
