//! The root's computed custom properties as tokens, with the causes of those that have no value.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stylescope_cascade::value::{Failure, WideKeyword};
use stylescope_cascade::{Declaration, Rule, Style, value};
use stylescope_project::{Code, Diagnostic};

use super::blocks::heading;
use super::{Sheets, functions, kind_of, scheme_of};
use crate::problem::Suggester;
use crate::{Problem, Token, Tokens, graph, problem};

impl Sheets {
    pub(super) fn compute(&self, theme: Option<&str>) -> Tokens {
        let holders = match self.token_elements(theme) {
            Ok(holders) => holders,
            Err(fault) => return Tokens::default().with_problems([fault.into()]),
        };
        let Some(innermost) = holders.last() else { return Tokens::default() };
        let scheme = scheme_of(innermost, theme);
        let lookup = |name: &str| innermost.value(name)?.value.ok();
        let declared =
            LazyCell::new(|| self.declared().map(|(name, _)| name).collect::<FxHashSet<_>>());
        let mut tokens = Vec::new();
        let mut failures = Vec::new();
        for (depth, holder) in holders.iter().enumerate() {
            for (name, computed) in holder.variables() {
                // `@property` alone makes no token.
                if computed.declaration.is_none() && (depth > 0 || !declared.contains(&*name)) {
                    continue;
                }
                let written = computed.declaration.map(Declaration::value).unwrap_or_default();
                if holders[..depth].iter().any(|outer| is_declared(outer, &name)) {
                    continue;
                }
                let text = match computed.value {
                    Ok(text) => Some(functions::choose_sides(text, scheme, &lookup)),
                    // The failure starts at that other token.
                    Err(Failure::Missing(other)) if is_declared(holder, &other) => None,
                    Err(failure) => {
                        failures.push((tokens.len(), failure));
                        None
                    }
                };
                let mut token = Token::new(name, text, computed.source.clone());
                if written.contains('(') {
                    token.references = value::references(written);
                }
                token.kind = token.value.as_deref().and_then(kind_of).map(str::to_owned);
                tokens.push(token);
            }
        }
        let problems = self.causes(&tokens, &failures, theme);
        tokens.into_iter().collect::<Tokens>().with_problems(problems)
    }

    /// A problem for each token, given by its place, at which a failure starts.
    fn causes(
        &self,
        tokens: &[Token],
        failures: &[(usize, Failure)],
        theme: Option<&str>,
    ) -> Vec<Problem> {
        // `--x: initial` leaves a variable without a value on purpose.
        let resets = LazyCell::new(|| -> FxHashSet<&str> {
            let declarations = self.token_declarations().map(|(_, declaration)| declaration);
            declarations
                .filter(|it| WideKeyword::parse(it.value()).is_some())
                .map(Declaration::name)
                .collect()
        });
        // A root that leaves a variable to every theme of an axis is never meant to be without one.
        let left = LazyCell::new(|| self.left_to_themes(theme));
        let is_intended = |name: &str| resets.contains(name) || left.contains(name);
        let setters = LazyCell::new(|| -> FxHashMap<&str, &Rule> {
            self.token_declarations().map(|(rule, it)| (it.name(), rule)).collect()
        });
        let mut suggester = Suggester::default();
        let mut problems = Vec::new();
        let mut cyclic: IndexMap<&str, &Token, FxBuildHasher> = IndexMap::default();
        for (place, failure) in failures {
            let token = &tokens[*place];
            let fault = match failure {
                Failure::Missing(name) if token.references.contains(name) && !is_intended(name) => {
                    let names = tokens.iter().map(|token| &token.name);
                    match setters.get(&**name) {
                        Some(rule) => out_of_reach(&token.name, name, rule),
                        None => suggester.unknown(&token.name, name, names),
                    }
                }
                Failure::Missing(_) => continue,
                Failure::TooLarge => problem::too_large(&token.name),
                Failure::Cycle(_) => {
                    cyclic.insert(&token.name, token);
                    continue;
                }
            };
            problems.push(Problem::from(fault).of_token(&token.name, &token.source));
        }

        // Substitution stops at the first way round, and those that only lead to a cycle fail with it too.
        let targets = |token: &&Token| {
            token.references.iter().filter_map(|it| cyclic.get_index_of(&**it)).collect()
        };
        let edges: Vec<Vec<usize>> = cyclic.values().map(targets).collect();
        for members in graph::components(&edges).iter().filter(|it| graph::is_cycle(&edges, it)) {
            let names: Vec<&str> = members.iter().map(|&member| &*cyclic[member].name).collect();
            problems.extend(members.iter().map(|&member| cyclic[member]).map(|token| {
                Problem::from(problem::cycle(&token.name, &names))
                    .of_token(&token.name, &token.source)
            }));
        }
        problems
    }
}

fn is_declared(element: &Style<'_>, name: &str) -> bool {
    element.value(name).is_some_and(|it| it.declaration.is_some())
}

fn out_of_reach(token: &str, missing: &str, setter: &Rule) -> Diagnostic {
    let message = format!(
        "`{token}` refers to `{missing}`, which has no value where `{token}` is set. `{}` gives it one elsewhere.",
        heading(setter)
    );
    Diagnostic::of(Code::UnknownReference, message)
}
