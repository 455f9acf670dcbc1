//! `cargo xtask docs`: the pages of the manual that are generated.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use stylescope_project::Code;
use stylescope_testkit::workspace;

use crate::{Result, shell};

const FINDINGS_PAGE: &str = "docs/findings.md";
const CODES_PAGE: &str = "docs/codes.md";
const CODES_OPENING: &str = "# Codes

<!-- Written by `cargo xtask docs`, from the registry of codes. -->

Any of these may be the `code` of a failure. The severity says what it means as a diagnostic beside an answer:

| Severity | Meaning |
| --- | --- |
| error | Something is known to be wrong. |
| doubt | Something was not read, so the answer [withholds its confidence](doubts.md) wherever that could matter. |
| warning | Something is probably a mistake, and the answer already takes it into account. |
| note | A fact that changes no answer. |

refract's failures keep refract's own codes, and count as doubts.
";

pub(crate) fn run() -> Result {
    let tools = shell::read(Command::new(shell::build_binary(&[])?).arg("tools"))?;
    fs::write(workspace().join("docs/tools.md"), tools)?;
    fs::write(workspace().join(FINDINGS_PAGE), findings_page())?;
    Ok(fs::write(workspace().join(CODES_PAGE), codes_page())?)
}

fn findings_page() -> String {
    let mut page = "# Findings\n\n<!-- Written by `cargo xtask docs`, from the rules. -->\n\nWhat [`check_styles` and `lint`](lint.md) report. Each example is a test.\n".to_owned();
    for rule in stylescope_lint::rules::RULES {
        _ = writeln!(
            page,
            "\n## {}\n\n**{}.** {}\n\nSilent for {}.",
            rule.code,
            rule.code.severity(),
            rule.finds,
            rule.silent_for
        );
        for (title, files, shown) in
            [("Found in", rule.fails, &[][..]), ("Not with", rule.passes, rule.fails)]
        {
            let files: Vec<String> = files
                .iter()
                .filter(|file| !shown.contains(file))
                .map(|(name, text)| format!("--- {name}\n{text}"))
                .collect();
            _ = writeln!(page, "\n{title}:\n\n```text\n{}\n```", files.join("\n"));
        }
    }
    page
}

fn codes_page() -> String {
    let mut page = CODES_OPENING.to_owned();
    for (topic, codes) in Code::BY_TOPIC {
        _ = writeln!(page, "\n## {topic}\n\n| Code | Severity | Meaning |\n| --- | --- | --- |");
        for code in *codes {
            _ = writeln!(page, "| `{code}` | {} | {} |", code.severity(), code.meaning());
        }
    }
    page
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_of_codes_is_current() {
        let written = std::fs::read_to_string(super::workspace().join(super::CODES_PAGE)).unwrap();
        assert!(written == super::codes_page(), "run `cargo xtask docs`");
    }

    #[test]
    fn the_reference_of_findings_is_current() {
        let written =
            std::fs::read_to_string(super::workspace().join(super::FINDINGS_PAGE)).unwrap();
        assert!(written == super::findings_page(), "run `cargo xtask docs`");
    }
}
