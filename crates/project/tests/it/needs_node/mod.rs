//! The Node runner, and through it the limits on any child.

mod between_runs;
mod confinement;
mod freshness;

use std::time::Duration;

use serde_json::{Value, json};
use stylescope_project::process::{Deadline, NoQuestion, Node, Ran, RunError};
use stylescope_project::{Control, View};
use stylescope_testkit::Scratch;

use crate::open;

fn run(view: &View, allowed: Duration, body: &str, input: &Value) -> Result<Value, RunError> {
    let script = format!("export default async (input, host) => {{ {body} }}");
    let read = |name: String| view.read(name).ok().map(|text| text.to_string());
    Node::Allowed
        .run(view, view.root(), Deadline::after(allowed), &script, input, read)
        .map(|ran| ran.output)
}

/// The default export of one of the project's scripts, awaited.
fn load(view: &View, entry: &str) -> Result<Ran<Value>, RunError> {
    let script = "export default async (entry, host) => {
        await host.trackSources();
        return (await host.load(entry)).default;
    }";
    let deadline = Deadline::after(PATIENT);
    Node::Allowed.run(view, view.root(), deadline, script, &entry, |question: NoQuestion| question)
}

const PATIENT: Duration = Duration::from_mins(1);

#[test]
fn a_script_loads_packages_and_reads_through_the_view() {
    let scratch = Scratch::new(&[
        ("a.css", "saved"),
        (
            "node_modules/kit/package.json",
            r#"{"type": "module", "exports": {"import": "./index.js"}}"#,
        ),
        (
            "node_modules/kit/index.js",
            "console.log('noise'); process.stdout.write('no line end'); export const name = 'kit';",
        ),
    ]);
    let view = open(&scratch).view().with_overlay([("a.css", "unsaved")]);
    let text = "é`${'\"\n\u{1e}".repeat(100_000);
    let output = run(
        &view,
        PATIENT,
        "return [(await host.load('kit')).name, host.ask('a.css'), input]",
        &json!(text),
    );
    assert_eq!(output, Ok(json!(["kit", "unsaved", text])));
}

#[test]
fn each_way_to_fail_has_its_cause() {
    let scratch = Scratch::new(&[]);
    let view = open(&scratch).view();
    let fails = |allowed, body| run(&view, allowed, body, &Value::Null).unwrap_err();
    assert_eq!(fails(PATIENT, "throw new Error('no theme')"), RunError::Failed("no theme".into()));
    assert_eq!(
        fails(PATIENT, "console.error('bye'); process.exit(3)"),
        RunError::Crashed("bye".into())
    );
    assert_eq!(fails(Duration::from_millis(300), "for (;;);").code().as_str(), "timeout");

    let forbidden: Result<Ran<Value>, _> =
        Node::Forbidden.run(&view, view.root(), Deadline::after(PATIENT), "", &(), |(): ()| ());
    assert_eq!(forbidden.unwrap_err(), RunError::Forbidden);
}

#[test]
fn cancelling_stops_a_script() {
    let (scratch, control) = (Scratch::new(&[]), Control::default());
    let view = open(&scratch).controlled_view(control.clone());
    let script = "export default (_, host) => { host.ask(null); for (;;); }";
    let outcome: Result<Ran<Value>, _> =
        Node::Allowed.run(&view, view.root(), Deadline::after(PATIENT), script, &(), |(): ()| {
            control.cancel();
        });
    assert_eq!(outcome.unwrap_err(), RunError::Cancelled);
}

#[test]
fn jobs_share_a_process_until_a_file_that_it_has_loaded_changes() {
    let scratch = Scratch::new(&[("tool.cjs", "module.exports = 'old';")]);
    let project = open(&scratch);
    let script = "export default async (_, host) => {
        await host.trackSources();
        return [(await host.load('./tool.cjs')).default, globalThis.jobs = (globalThis.jobs ?? 0) + 1];
    }";
    let run = |view: &View| -> (String, u32) {
        let deadline = Deadline::after(PATIENT);
        Node::Allowed
            .run_reusing(view, view.root(), deadline, script, &(), |(): ()| ())
            .unwrap()
            .output
    };
    // A busy machine may let a process wait too long to be kept.
    assert!((0..20).any(|_| run(&project.view()).1 > 1));
    scratch.write("tool.cjs", "module.exports = 'new';");
    assert_eq!(run(&project.view()), ("new".to_owned(), 1));
}
