//! What reads a property besides the declarations of rules: keyframes and container queries.

use stylescope_project::{Code, Diagnostic, Location};

use crate::cascade::{Cascade, Name};
use crate::sheet::{Declaration, GroupKind, Keyframes, Rule, excerpt};

impl Cascade {
    /// A diagnostic for the first keyframes, query and `if()` that an edit of `name` and its `variables` may move.
    pub(super) fn unfollowed_readers(&self, name: &Name, variables: &[String]) -> Vec<Diagnostic> {
        let is_read_in = |text: &str| variables.iter().any(|variable| mentions(text, variable));
        let makes_container = name.as_str().starts_with("container");
        let in_query = |rule: &Rule| {
            let mut queries =
                rule.groups().filter(|group| matches!(group.kind, GroupKind::Container));
            let query = queries.find(|group| makes_container || is_read_in(&group.text))?;
            Some(unfollowed(&query.text, rule.source()))
        };
        let tests_style =
            |it: &&Declaration| it.value().contains("style(") && is_read_in(it.value());
        let keyframes = self.keyframes().find(|it| is_read_in(&it.body));
        let conditional = self.rules().flat_map(Rule::declarations).find(tests_style);
        let readers = [
            keyframes.map(|it| unfollowed(&format!("@keyframes {}", it.name), &it.source)),
            self.rules().find_map(in_query),
            conditional.map(|it| unfollowed(it.value(), it.source())),
        ];
        readers.into_iter().flatten().collect()
    }

    /// A sentence on the first keyframes that set a property by its name.
    pub(super) fn animating(&self, name: &Name) -> Option<String> {
        let first = self.keyframes().find(|it| it.sets(name))?;
        Some(format!("Keyframes are not listed, and `{}` ({}) sets it.", first.name, first.source))
    }

    pub(super) fn keyframes(&self) -> impl Iterator<Item = &Keyframes> {
        self.sheets().flat_map(|sheet| sheet.keyframes())
    }
}

impl Keyframes {
    /// Whether a frame sets some part of a property.
    pub(super) fn sets(&self, name: &Name) -> bool {
        let clauses = self.body.split(['{', ';']).filter_map(|clause| clause.split_once(':'));
        let mut longhands = clauses
            .filter_map(|(written, _)| Name::parse(written.trim()))
            .flat_map(|it| it.longhands());
        longhands.any(|longhand| name.longhands().contains(&longhand))
    }
}

fn mentions(text: &str, variable: &str) -> bool {
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    text.match_indices(variable).any(|(at, _)| !text[at + variable.len()..].starts_with(is_name))
}

fn unfollowed(reader: &str, source: &Location) -> Diagnostic {
    let message = format!(
        "`{}` may depend on the edit, and its effect is not in `impacts`.",
        excerpt(reader)
    );
    Diagnostic::of(Code::NotModelled, message).at(source)
}
