//! No verdict vouches for what was not read.

use stylescope_model::compare::{EarlierTexts, diff_theme_since};
use stylescope_model::contrast::measure_element;
use stylescope_model::elements::{ElementQuestion, preview_edit};
use stylescope_model::sheets::Selection;
use stylescope_model::themes::{Candidate, GetToken, Validated, get_token, validate_theme};

use crate::project::application;

const FILES: &str = "
//- a.css
:root { --ink: #111; --gap: 1px }
.note { color: #111; background: #fff }
//- main.jsx
import './a.css';
";

/// `ok`, or the files whose doubts withhold it.
fn standing(validated: &Validated) -> String {
    let files: Vec<&str> =
        validated.doubts.iter().filter_map(|it| it.diagnostic.file.as_deref()).collect();
    assert_eq!(validated.verdict().is_incomplete(), !files.is_empty());
    if validated.verdict().is_ok() { "ok".to_owned() } else { files.join(" ") }
}

#[test]
fn a_variable_that_a_template_reads_is_not_safe_to_change() {
    let context = application(&format!("{FILES}<p style={{{{ color: 'var(--ink)' }}}} />;"));
    let verdict = |variable| {
        let (preview, _) =
            preview_edit(&context, Selection::default(), ":root", variable, Some("0")).unwrap();
        (preview.safe_to_change, preview.incomplete)
    };
    assert_eq!([verdict("--ink"), verdict("--gap")], [(false, true), (true, false)]);
}

#[test]
fn a_style_attribute_doubts_a_pairing_only_by_its_colours() {
    let is_doubted = |style: &str| {
        let context =
            application(&format!("{FILES}<p className='note' style={{{{ {style} }}}} />;"));
        let question =
            ElementQuestion { selector: ".note".to_owned(), ..ElementQuestion::default() };
        measure_element(&context, &question, false, &mut Vec::new())
            .unwrap()
            .remove(0)
            .unwrap()
            .doubt
            .is_some()
    };
    assert_eq!(["color: tint", "opacity: 0.5", "top: 0"].map(is_doubted), [true, true, false]);
}

#[test]
fn a_token_that_a_script_sets_is_in_doubt() {
    let context = application(&format!("{FILES}root.style.setProperty('--ink', pick());"));
    let is_doubted = |name| get_token(&context, &GetToken::new(name)).unwrap().doubt.is_some();
    assert_eq!(["--ink", "--gap"].map(is_doubted), [true, false]);
}

#[test]
fn validation_does_not_pass_token_files_that_it_did_not_read() {
    let validate = |more: &str| {
        standing(
            &validate_theme(&application(&format!("{FILES}{more}")), &Candidate::default())
                .unwrap(),
        )
    };
    let unread = "//- tokens/a.toml\na.value = '{b}'\n";
    assert_eq!(validate(unread), "tokens/a.toml");
    assert_eq!(
        validate(&format!("{unread}//- stylescope.toml\n[doubts]\naccept = ['tokens']")),
        "ok"
    );
    assert_eq!(validate("//- package.json\n{\"dependencies\": {\"date-fns\": \"1\"}}"), "ok");
}

#[test]
fn a_diff_does_not_pass_a_change_that_it_cannot_follow() {
    let context = application(&format!(
        r#"{FILES}import 'kit/kit.css';
//- node_modules/kit/kit.css
:root {{ --kit: blue }}
//- package.json
{{"dependencies": {{"kit": "2", "date-fns": "2"}}}}
//- postcss.config.js
export default {{}};
//- tokens/a.toml
a.value = 2
"#
    ));
    let since = |file: &str, text: &str| {
        let earlier = EarlierTexts::from([(file.to_owned(), Some(text.to_owned()))]);
        standing(&diff_theme_since(&context, &earlier).unwrap().after)
    };
    assert_eq!(
        since("package.json", r#"{"dependencies": {"kit": "1", "date-fns": "2"}}"#),
        "package.json"
    );
    assert_eq!(since("package.json", r#"{"dependencies": {"kit": "2", "date-fns": "1"}}"#), "ok");
    assert!(since("postcss.config.js", "").ends_with("postcss.config.js"));
    assert_eq!(since("tokens/a.toml", "a.value = 1"), "tokens/a.toml");
}
