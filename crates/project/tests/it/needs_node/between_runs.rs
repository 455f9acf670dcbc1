//! The cache folder. Each new `Project` stands for a new process.

#![expect(clippy::disallowed_methods, reason = "the cache folder is no part of a project")]

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use stylescope_project::process::{Deadline, Node};
use stylescope_project::{Policy, Project, View};
use stylescope_testkit::Scratch;

use super::{PATIENT, load};
use crate::open;

/// Its value, and what tells one run from another.
const CONFIG: &str = "module.exports = [require('./color.json'), String(process.hrtime.bigint())];";

fn scratch() -> Scratch {
    Scratch::new(&[("config.cjs", CONFIG), ("color.json", r#""red""#)])
}

fn policy(scratch: &Scratch) -> Policy {
    Policy { cache: Some(scratch.root().with_file_name("cache")), ..Policy::default() }
}

fn caching(scratch: &Scratch) -> Project {
    open(scratch).with_policy(policy(scratch))
}

fn result(view: &View) -> Value {
    load(view, "./config.cjs").unwrap().output
}

fn stored(scratch: &Scratch) -> Vec<PathBuf> {
    fs::read_dir(scratch.path("../cache"))
        .into_iter()
        .flatten()
        .map(|it| it.unwrap().path())
        .collect()
}

#[test]
fn a_result_is_kept_while_its_files_are_the_same() {
    let scratch = scratch();
    let first = result(&caching(&scratch).view());
    assert_eq!(result(&caching(&scratch).view()), first);

    scratch.write("color.json", r#""tan""#);
    assert_eq!(result(&caching(&scratch).view())[0], "tan");
}

#[test]
fn a_result_belongs_to_one_set_of_permissions_and_does_not_outlast_a_reload() {
    let scratch = scratch();
    let first = result(&caching(&scratch).view());
    for other in [
        Policy { is_trusted: true, ..policy(&scratch) },
        Policy { allowed_variables: vec!["BRAND".into()], ..policy(&scratch) },
        Policy::default(),
    ] {
        assert_ne!(result(&open(&scratch).with_policy(other).view()), first);
    }
    let reloaded = caching(&scratch);
    reloaded.clear_caches();
    assert_ne!(result(&reloaded.view()), first);
}

#[test]
fn unsaved_text_is_neither_kept_nor_overlooked() {
    let scratch = scratch();
    let first = result(&caching(&scratch).view());
    let edited = caching(&scratch).view().with_overlay([("color.json", r#""tan""#)]);
    assert_eq!(result(&edited)[0], "tan");
    assert_eq!(result(&caching(&scratch).view()), first);
}

#[test]
fn what_no_file_explains_is_not_kept() {
    for config in [
        "module.exports = new Date().getMonth();",
        "module.exports = require('node:child_process').execSync('echo').length;",
    ] {
        let scratch = Scratch::new(&[("config.cjs", config)]);
        result(&caching(&scratch).view());
        assert_eq!(stored(&scratch), Vec::<PathBuf>::new(), "{config}");
    }
}

#[test]
fn a_damaged_or_unusable_cache_changes_no_answer() {
    let scratch = scratch();
    result(&caching(&scratch).view());
    let [file] = &stored(&scratch)[..] else { panic!("one result should be stored") };
    let whole = fs::read_to_string(file).unwrap();
    for damaged in
        ["", &whole[..8], &whole[..whole.len() - 1], &whole.replace(r#""red""#, r#""tan""#)]
    {
        fs::write(file, damaged).unwrap();
        assert_eq!(result(&caching(&scratch).view())[0], "red");
    }

    fs::remove_dir_all(scratch.path("../cache")).unwrap();
    scratch.write("../cache", "a file in the folder's place");
    assert_eq!(result(&caching(&scratch).view())[0], "red");
}

#[test]
fn processes_can_share_the_folder() {
    let scratch = scratch();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(result(&caching(&scratch).view())[0], "red"));
        }
    });
    assert_eq!(stored(&scratch).len(), 1);
}

#[test]
#[cfg(unix)]
fn the_folder_is_private_and_outside_the_project() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = scratch();
    let first = result(&caching(&scratch).view());
    let mode = |path: &PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&scratch.path("../cache")), mode(&stored(&scratch)[0])], [0o700, 0o600]);

    fs::set_permissions(scratch.path("../cache"), fs::Permissions::from_mode(0o777)).unwrap();
    assert_ne!(result(&caching(&scratch).view()), first);

    let inside = Policy { cache: Some(scratch.path("cache")), ..Policy::default() };
    result(&open(&scratch).with_policy(inside).view());
    assert!(!scratch.path("cache").exists());
}

#[test]
fn a_caller_is_asked_each_question_once_whether_or_not_the_result_holds() {
    let scratch = scratch();
    let run = |last: &str| {
        let script = "export default (_, host) => [host.ask('a'), host.ask('a'), host.ask('b'), String(process.hrtime.bigint())]";
        let (view, mut answers) =
            (caching(&scratch).view(), ["text", "as before", last].into_iter());
        let deadline = Deadline::after(PATIENT);
        let ran = Node::Allowed
            .run(&view, view.root(), deadline, script, &(), |_: String| answers.next());
        assert_eq!(answers.next(), None);
        ran.unwrap().output
    };
    let first: Vec<String> = run("old");
    assert_eq!(run("old"), first);
    assert_eq!(run("new")[..3], ["text", "as before", "new"]);
}
