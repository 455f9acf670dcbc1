//! What a script may read, write, open and see.

use serde_json::{Value, json};
use stylescope_project::process::{Ran, RunError};
use stylescope_project::{Disk, Policy, Project};
use stylescope_testkit::Scratch;

use super::load;
use crate::open;

/// What a config with this `body` exports, in a project beside a secret.
fn run(body: &str, policy: Policy) -> (Scratch, Result<Ran<Value>, RunError>) {
    let config = format!("const fs = require('node:fs');\n{body}");
    let scratch =
        Scratch::new(&[("config.cjs", &config), ("own.txt", "own"), ("../secret.txt", "secret")]);
    let outcome = load(&open(&scratch).with_policy(policy).view(), "./config.cjs");
    (scratch, outcome)
}

fn trusted() -> Policy {
    Policy { is_trusted: true, ..Policy::default() }
}

/// The message of the refusal that stops a config.
fn stopped(body: &str) -> (Scratch, String) {
    match run(body, Policy::default()) {
        (scratch, Err(error @ RunError::Stopped(_))) => (scratch, error.to_string()),
        (_, outcome) => panic!("{body} gave {outcome:?}"),
    }
}

#[test]
fn a_script_reads_the_project_and_writes_a_folder_that_is_then_deleted() {
    let body = "const copy = require('node:os').tmpdir() + '/copy';
        fs.writeFileSync(copy, fs.readFileSync('own.txt'));
        module.exports = [fs.readFileSync(copy, 'utf8'), copy];";
    let ran = run(body, Policy::default()).1.unwrap();
    assert_eq!((&ran.output[0], ran.doubts), (&json!("own"), vec![]));
    assert!(std::fs::symlink_metadata(ran.output[1].as_str().unwrap()).is_err());
}

#[test]
fn a_read_outside_stops_a_script_until_it_is_allowed() {
    let body = "module.exports = fs.readFileSync('../secret.txt', 'utf8');";
    let (scratch, message) = stopped(body);
    assert!(message.contains("secret.txt") && message.contains("--allow DIR"), "{message}");

    let mut disk = Disk::open(scratch.root()).unwrap();
    disk.allow(scratch.path("..")).unwrap();
    assert_eq!(load(&Project::new(disk).view(), "./config.cjs").unwrap().output, "secret");
    assert_eq!(run(body, trusted()).1.unwrap().output, "secret");
}

#[test]
fn a_refusal_that_a_script_survives_is_a_doubt_unless_nothing_was_lost() {
    let doubts = |attempt: &str| {
        let ran = run(&format!("try {{ {attempt} }} catch {{}}"), Policy::default()).1.unwrap();
        ran.doubts.into_iter().map(|it| (it.code, it.file, it.line)).collect::<Vec<_>>()
    };
    let at_its_line = [("confined".to_owned(), Some("config.cjs".to_owned()), Some(2))];
    assert_eq!(doubts("fs.readFileSync('../secret.txt')"), at_its_line);
    assert_eq!(doubts("fs.readFileSync('../absent.txt')"), []);
    assert_eq!(doubts("fs.writeFileSync('cache.json', '')"), []);
}

#[test]
fn no_file_of_the_project_is_changed() {
    for attempt in [
        "fs.writeFileSync('own.txt', '')",
        "fs.appendFileSync('../secret.txt', '!')",
        "fs.renameSync('own.txt', 'moved.txt')",
        "fs.rmSync('own.txt')",
        "fs.truncateSync('own.txt')",
        "fs.chmodSync('own.txt', 0)",
        "fs.utimesSync('own.txt', 0, 0)",
        "module.exports = fs.promises.writeFile('own.txt', '')",
    ] {
        let (scratch, message) = stopped(attempt);
        assert!(message.contains("tried to write") && message.contains("--trust"), "{message}");
        assert_eq!([scratch.read("own.txt"), scratch.read("../secret.txt")], ["own", "secret"]);
    }
}

#[test]
fn a_variable_is_withheld_until_it_is_allowed() {
    // Cargo sets the first for every test.
    let body = "module.exports = [process.env.CARGO_PKG_NAME, process.env.NEVER_SET_ANYWHERE];";
    let ran = run(body, Policy::default()).1.unwrap();
    assert_eq!(ran.output, json!([null, null]));
    let [doubt] = &ran.doubts[..] else { panic!("{:?}", ran.doubts) };
    assert!(doubt.message.contains("`--allow-env CARGO_PKG_NAME`"), "{doubt}");

    let allowed = Policy { allowed_variables: vec!["CARGO_PKG_NAME".into()], ..Policy::default() };
    for policy in [allowed, trusted()] {
        let ran = run(body, policy).1.unwrap();
        assert_eq!((ran.output, ran.doubts), (json!(["stylescope-project", null]), vec![]));
    }
}

#[test]
fn a_failure_names_the_variable_that_was_withheld_before_it() {
    for failure in ["throw new Error('no name')", "process.exit(1)"] {
        let (_, outcome) =
            run(&format!("if (!process.env.CARGO_PKG_NAME) {failure}"), Policy::default());
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains("`--allow-env CARGO_PKG_NAME`"), "{message}");
    }
}

#[test]
fn a_variable_that_only_a_package_reads_is_no_doubt() {
    let scratch = Scratch::new(&[
        ("config.cjs", "module.exports = require('kit')();"),
        (
            "node_modules/kit/index.js",
            "module.exports = () => process.env.CARGO_PKG_NAME ?? 'unset';",
        ),
    ]);
    let ran = load(&open(&scratch).view(), "./config.cjs").unwrap();
    assert_eq!((ran.output, ran.doubts), (json!("unset"), vec![]));
}

#[test]
fn a_linked_package_and_its_dependencies_are_read_but_no_other_linked_folder() {
    let scratch = Scratch::new(&[
        ("kit.cjs", "module.exports = require('kit');"),
        (
            "keys.cjs",
            "module.exports = require('node:fs').readFileSync('node_modules/keys/key', 'utf8');",
        ),
        ("../kit/package.json", "{}"),
        ("../kit/index.js", "module.exports = require('part');"),
        ("../part/package.json", "{}"),
        ("../part/index.js", "module.exports = 'part';"),
        ("../keys/key", "secret"),
    ]);
    scratch.link("node_modules/kit", "../../kit");
    scratch.link("../kit/node_modules/part", "../../part");
    scratch.link("node_modules/keys", "../../keys");
    let view = open(&scratch).view();
    assert_eq!(load(&view, "./kit.cjs").unwrap().output, "part");
    assert!(view.read("node_modules/keys/key").is_err());
    if cfg!(target_os = "linux") {
        assert!(matches!(load(&view, "./keys.cjs"), Err(RunError::Stopped(_))));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_connection_is_opened() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let body = format!(
        "const socket = require('node:net').connect({}, '127.0.0.1');
        module.exports = require('node:events').once(socket, 'connect');",
        address.port()
    );
    let (_, message) = stopped(&body);
    assert!(message.contains(&address.to_string()) && message.contains("--trust"), "{message}");
    assert!(listener.accept().is_err());

    run(&body, trusted()).1.unwrap();
    assert!(listener.accept().is_ok());
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_a_script_starts_is_confined_too() {
    let command = |line: &str| {
        format!("module.exports = require('node:child_process').execSync('{line}').toString();")
    };
    assert_eq!(run(&command("cat own.txt"), Policy::default()).1.unwrap().output, "own");
    for line in ["cat ../secret.txt", "rm own.txt"] {
        let (scratch, message) = stopped(&command(line));
        assert!(message.contains(line) && message.contains("--trust"), "{message}");
        assert_eq!(scratch.read("own.txt"), "own");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_a_script_starts_ends_with_it() {
    let body = "module.exports = require('node:child_process').spawn('sleep', ['600'], { detached: true }).pid;";
    let pid = run(body, Policy::default()).1.unwrap().output;
    // A process that has ended has no program, even before it is waited for.
    let has_ended = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::read_link(format!("/proc/{pid}/exe")).is_err()
    });
    assert!(has_ended);
}

#[test]
#[cfg(target_os = "linux")]
fn the_environment_of_the_parent_cannot_be_read_from_proc() {
    let body = "module.exports = fs.readFileSync(`/proc/${process.ppid}/environ`, 'utf8');";
    assert!(run(body, Policy::default()).1.is_err());
    assert!(run(body, trusted()).1.is_ok());
}
