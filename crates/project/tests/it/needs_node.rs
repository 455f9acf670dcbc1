//! The Node runner, and through it the limits on any child.

use std::time::Duration;

use serde_json::{Value, json};
use stylescope_project::process::{Deadline, Node, RunError};
use stylescope_project::{Control, View};
use stylescope_testkit::Scratch;

use crate::open;

fn run(view: &View, allowed: Duration, body: &str, input: &Value) -> Result<Value, RunError> {
    let script = format!("export default async (input, host) => {{ {body} }}");
    let read = |name: String| view.read(name).ok().map(|text| text.to_string());
    Node::Allowed.run(view, view.root(), Deadline::after(allowed), &script, input, read)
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

    let forbidden: Result<Value, _> =
        Node::Forbidden.run(&view, view.root(), Deadline::after(PATIENT), "", &(), |(): ()| ());
    assert_eq!(forbidden, Err(RunError::Forbidden));
}

#[test]
fn cancelling_stops_a_script() {
    let (scratch, control) = (Scratch::new(&[]), Control::default());
    let view = open(&scratch).controlled_view(control.clone());
    let script = "export default (_, host) => { host.ask(null); for (;;); }";
    let outcome: Result<Value, _> =
        Node::Allowed.run(&view, view.root(), Deadline::after(PATIENT), script, &(), |(): ()| {
            control.cancel();
        });
    assert_eq!(outcome, Err(RunError::Cancelled));
}
