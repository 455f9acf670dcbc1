//! The edits to token blocks that no theme's values show: they need a condition, or lose to another rule.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::{Declaration, Rule};
use stylescope_project::{Code, Diagnostic};

use super::Sheets;
use super::blocks::heading;

impl Sheets {
    /// A note on the declarations that came or went since `before`, and that give no token its value.
    pub fn idle_edits(
        &self,
        before: &Self,
        themes: &[String],
        is_known: impl Fn(&str) -> bool,
    ) -> Option<Diagnostic> {
        let mut ineffective = self.ineffective_beside(before, themes, &is_known);
        ineffective.extend(before.ineffective_beside(self, themes, &is_known));
        let (rule, first) = ineffective.first()?;
        let names: FxHashSet<&str> = ineffective.iter().map(|(_, it)| it.name()).collect();
        let others = match names.len() - 1 {
            0 => String::new(),
            count => format!(", as do {count} more"),
        };
        let message = format!(
            "`{}` changes in `{}`{others}. That gives no token its value, by default or in a theme: it needs a \
             condition, or another rule wins. Where it does apply, its effect is not compared; ask `impact_preview`.",
            first.name(),
            heading(rule)
        );
        let source = first.source();
        Some(Diagnostic::of(Code::NotCompared, message).at(source))
    }

    /// The declarations that `other` lacks, less those that win in some theme.
    fn ineffective_beside(
        &self,
        other: &Self,
        themes: &[String],
        is_known: impl Fn(&str) -> bool,
    ) -> Vec<(&Rule, &Declaration)> {
        let mut theirs: FxHashMap<_, Vec<&Rule>> = FxHashMap::default();
        for (rule, declaration) in other.token_declarations() {
            theirs.entry((declaration.name(), declaration.value())).or_default().push(rule);
        }
        let mut same_headings = FxHashMap::default();
        let mut is_alike = |own: &Rule, other: &Rule| {
            let rules = (std::ptr::from_ref(own), std::ptr::from_ref(other));
            *same_headings.entry(rules).or_insert_with(|| heading(own) == heading(other))
        };
        let mut is_shared = |rule: &Rule, it: &Declaration| {
            theirs
                .get(&(it.name(), it.value()))
                .is_some_and(|rules| rules.iter().any(|other| is_alike(rule, other)))
        };
        let mut ineffective: Vec<_> = self
            .token_declarations()
            .filter(|(rule, it)| !is_known(it.name()) && !is_shared(rule, it))
            .collect();

        for theme in [None].into_iter().chain(themes.iter().map(|name| Some(&**name))) {
            if ineffective.is_empty() {
                break;
            }
            let holders = self.of_theme(theme).token_elements(theme).unwrap_or_default();
            ineffective.retain(|(_, declaration)| {
                let winner =
                    holders.iter().find_map(|it| it.value(declaration.name())?.declaration);
                winner.is_none_or(|winner| !std::ptr::eq(winner, *declaration))
            });
        }
        ineffective
    }
}
