//! `stylescope hook`, and its place in each client's settings.

use std::fs::File;

use serde_json::{Value, json};
use stylescope_testkit::Scratch;

use crate::binary::{Ran, command, run};
use crate::lint::{SHEET, repository};

#[expect(clippy::disallowed_methods, reason = "the event is the hook's input")]
fn hook(project: &Scratch, event: &str) -> Ran {
    let input = Scratch::new(&[("event.json", event)]);
    let ran =
        Ran::of(command(project).arg("hook").stdin(File::open(input.path("event.json")).unwrap()));
    assert_eq!(ran.status, 0, "{ran:?}");
    ran
}

fn edit_of(project: &Scratch, file: &str) -> Value {
    json!({"cwd": project.root(), "tool_name": "Edit", "tool_input": {"file_path": project.path(file)}})
}

#[test]
fn each_client_is_told_what_an_edit_broke() {
    let project = repository();
    project.write("web/app.css", SHEET.replacen("--gap", "--space", 1));
    let (claude, mut cursor) = (edit_of(&project, "web/app.css"), edit_of(&project, "web/app.css"));
    cursor["cursor_version"] = "2.4".into();
    let patch = "*** Begin Patch\n*** Update File: web/app.css\n*** End Patch";
    let codex = json!({"cwd": project.root(), "tool_name": "apply_patch", "tool_input": {"command": patch}});

    let nested = "/hookSpecificOutput/additionalContext";
    for (event, field) in [(claude, nested), (codex, nested), (cursor, "/additional_context")] {
        let answer = hook(&project, &event.to_string()).json();
        let facts = answer.pointer(field).and_then(Value::as_str).unwrap_or_default();
        assert!(facts.contains("web/app.css:2: error undefined_variable"), "{answer}");
    }
}

#[test]
fn the_text_before_the_edit_is_the_events() {
    let project = repository();
    let earlier = format!("{SHEET}.note {{ colr: red }}\n");
    project.write("web/app.css", earlier.replace("4px", "8px"));
    let mut event = edit_of(&project, "web/app.css");
    event["tool_response"] = json!({"originalFile": earlier});
    let facts = hook(&project, &event.to_string()).stdout;
    assert!(facts.contains("margin-top: 4px → 8px") && !facts.contains("colr"), "{facts}");
}

#[test]
fn many_findings_fit_the_clients_limit() {
    let project = repository();
    let faults: Vec<String> = (0..200).map(|n| format!(".note {{ colr{n}: red }}")).collect();
    project.write("web/app.css", faults.join("\n"));
    let answer = hook(&project, &edit_of(&project, "web/app.css").to_string()).json();
    let facts = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(facts.len() <= 2000 && facts.contains("more findings"), "{facts}");
}

#[test]
fn it_is_silent_where_it_has_nothing_to_say() {
    let project = repository();
    let events =
        ["web/app.css", "notes.txt", "web/gone.css"].map(|it| edit_of(&project, it).to_string());
    for event in events.iter().map(String::as_str).chain(["", "{", "[]"]) {
        assert_eq!(hook(&project, event).stdout, "", "{event}");
    }
}

#[test]
fn init_adds_it_once_beside_other_hooks() {
    let other = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]});
    let settings = json!({"hooks": {"PostToolUse": [other]}}).to_string();
    let project = Scratch::new(&[(".claude/settings.json", &settings)]);
    assert_eq!(run(&project, &["init", "claude", "--no-hook"]).status, 0);
    assert_eq!(project.read(".claude/settings.json"), settings);

    for _ in 0..2 {
        assert_eq!(run(&project, &["init", "claude", "codex", "cursor"]).status, 0);
    }
    for (file, event, count) in [
        (".claude/settings.json", "PostToolUse", 2),
        (".codex/hooks.json", "PostToolUse", 1),
        (".cursor/hooks.json", "postToolUse", 1),
    ] {
        let settings: Value = serde_json::from_str(&project.read(file)).unwrap();
        let hooks = settings["hooks"][event].as_array().unwrap();
        assert_eq!(hooks.len(), count, "{settings}");
        assert!(hooks[count - 1].to_string().contains(" hook"), "{settings}");
    }
}
