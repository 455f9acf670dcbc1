//! `stylescope hook`: tells an agent what its last edit broke and restyled.

mod event;

use std::io;
use std::process::ExitCode;

use indexmap::{IndexMap, IndexSet};
use stylescope_analysis::internal::{may_bear_on_styles, text_at_head};
use stylescope_analysis::{Control, Restyled, StyleCheck};

use self::event::{Before, Event};
use crate::cli::print;
use crate::render::{escapes, findings};
use crate::session::{Flags, Session};

const MOST_LETTERS: usize = 2000;

/// The most that one finding, or the line on what was restyled, takes of those.
const MOST_IN_A_LINE: usize = 450;

/// Whatever happens, the status is 0: the agent's work goes on.
pub(super) fn run(flags: Flags) -> ExitCode {
    if let Some(answer) = answer(flags) {
        print(&escapes::in_json(&answer.to_string()), ExitCode::SUCCESS);
    }
    ExitCode::SUCCESS
}

fn answer(mut flags: Flags) -> Option<serde_json::Value> {
    let event = Event(serde_json::from_reader(io::stdin().lock()).ok()?);
    let mut files = event.files();
    files.retain(|(path, _)| may_bear_on_styles(&path.to_string_lossy()));
    if files.is_empty() {
        return None;
    }
    if flags.root.is_none() && std::env::var_os("CLAUDE_PROJECT_DIR").is_none_or(|it| it.is_empty())
    {
        flags.root = event.folder().filter(|folder| {
            !stylescope_project::Disk::open(folder).is_ok_and(|disk| disk.is_too_wide())
        });
    }
    let check = Session::new(flags).ask(Control::default(), |snapshot| {
        let (view, mut earlier) = (snapshot.view(), IndexMap::new());
        for (path, before) in files
            .into_iter()
            .map(|(path, before)| (view.real_path(&path), before))
            .filter(|(path, _)| path.starts_with(view.top()))
        {
            let text = match before {
                Before::Text(text) => Some(text),
                Before::Absent => None,
                Before::Unknown => text_at_head(&path)?,
            };
            earlier.insert(view.display(&path), text);
        }
        (!earlier.is_empty()).then(|| snapshot.check_since(&earlier)).transpose()
    });
    facts(&check.ok()??).map(|facts| event.answer(&facts))
}

fn facts(check: &StyleCheck) -> Option<String> {
    let restyled =
        restyled_line(check.restyled.as_deref().unwrap_or_default()).map(|line| shortened(&line));
    let mut lines = Vec::new();
    let mut room = MOST_LETTERS - 120 - restyled.as_deref().map_or(0, length);
    for finding in &check.findings {
        let line = shortened(&format!(
            "{}:{}: {} {}: {}",
            finding.file, finding.line, finding.severity, finding.code, finding.message
        ));
        let Some(left) = room.checked_sub(length(&line) + 1) else {
            lines.push(format!(
                "{} more findings are not shown.",
                check.findings.len() - lines.len()
            ));
            break;
        };
        room = left;
        lines.push(line);
    }
    lines.extend(restyled);
    (!lines.is_empty()).then(|| format!("stylescope checked this edit.\n{}", lines.join("\n")))
}

/// What was restyled that the edited rules and tags do not themselves match.
fn restyled_line(elements: &[Restyled]) -> Option<String> {
    let others: Vec<&Restyled> = elements.iter().filter(|it| !it.is_direct).collect();
    let first = others.first()?;
    let files: IndexSet<&str> = others.iter().map(|it| it.file.as_str()).collect();
    let named = files.iter().take(3).copied().collect::<Vec<_>>().join(", ")
        + if files.len() > 3 { " and other files" } else { "" };
    let count = if others.len() == 1 {
        "1 other element".to_owned()
    } else {
        format!("{} other elements", others.len())
    };
    Some(format!(
        "It restyles {count}, in {named}. `{}` at {}:{} has {}.",
        first.element,
        first.file,
        first.line,
        findings::describe(first.changes.first()?)
    ))
}

/// As the clients count, who are written in JavaScript.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn shortened(line: &str) -> String {
    let line = line.replace(char::is_control, " ");
    line.char_indices()
        .nth(MOST_IN_A_LINE)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
