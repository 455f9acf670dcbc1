//! What an edit to one declaration would change, found by making it and evaluating again.

use indexmap::IndexSet;
use stylescope_project::doubt::{Doubt, Doubts, Reach, matches_pattern};
use stylescope_project::{Code, Diagnostic, Location, suggest};

use super::effect::Edit;
use super::gate::doubts_on;
use super::preview::{BlastRadius, Change, Impact, ImpactKind, Preview, RiskLevel};
use super::property_named;
use super::prose::{count, some};
use crate::answer::Confidence;
use crate::cascade::{Cascade, Name, Position};
use crate::condition::{self, Medium, Truth};
use crate::property::Property;
use crate::query::Query;
use crate::sheet::{Declaration, excerpt, media_of};
use crate::style::Evaluation;

/// The most selectors, besides the edited one, that an edit of medium risk changes.
const MEDIUM_REACH: usize = 10;

impl Cascade {
    /// What would change if the rule with a query's selector gave a property another value.
    pub fn impact(
        &self,
        query: &Query,
        property: &str,
        new_value: Option<&str>,
    ) -> Result<Preview, Diagnostic> {
        let name = property_named(property)?;
        let (position, namesakes) = self.edited(query, &name)?;
        let rule = self.rule(position.sheet, position.rule);
        let current = rule.declarations().get(position.index);
        let source = current.map_or(rule.source(), Declaration::source);
        let replacement = replacement(&name, current, new_value, source)?;
        let change = Change {
            selector: query.selector.to_string(),
            property: name.as_str().to_owned(),
            current_value: current.map(|current| current.value().to_owned()),
            new_value: new_value.map(|_| replacement.value().to_owned()),
            important: replacement.is_important(),
            source: source.clone(),
        };
        let copies = current.map_or(0, |current| self.copies_of(current));
        let after = self.with_declaration(position, replacement);
        let edit = Edit::new(self, &after, position, &name);
        let (mut impacts, is_own): (Vec<Impact>, Vec<bool>) =
            edit.impacts(&self.in_medium_of(position, query))?.into_iter().unzip();
        let reach = impacts
            .iter()
            .zip(is_own)
            .filter(|(impact, is_own)| !is_own && impact.kind != ImpactKind::Shielded)
            .count();
        impacts.sort_by_key(Impact::rank);
        if new_value.is_none() {
            for impact in &mut impacts {
                impact.after = None;
            }
        }
        let of = |kind| impacts.iter().filter(|impact| impact.kind == kind).count();
        let blast_radius = BlastRadius {
            value_changes: of(ImpactKind::ValueChange),
            variable_downstream: of(ImpactKind::VariableDownstream),
            inheritance_downstream: of(ImpactKind::InheritanceDownstream),
            cascade_risks: of(ImpactKind::CascadeRisk),
            shielded: of(ImpactKind::Shielded),
        };
        let risk_level = match reach {
            0 => RiskLevel::Low,
            1..=MEDIUM_REACH => RiskLevel::Medium,
            _ => RiskLevel::High,
        };
        let variables = edit.variables();
        let doubts = self.doubts_on_edit(query, &name, &variables)?;
        let verdict =
            doubts.verdict(risk_level != RiskLevel::Low || copies > 0 || impacts.is_empty());
        Ok(Preview {
            summary: summary(&change, &impacts),
            agent_note: note(&change, &impacts, &namesakes, copies, &query.generated),
            safe_to_change: verdict.is_ok(),
            incomplete: verdict.is_incomplete(),
            change,
            blast_radius,
            risk_level,
            impacts,
            variables,
            diagnostics: doubts.into_diagnostics(),
        })
    }

    /// What was not read, and could change what an edit of `name` does through its `variables`.
    fn doubts_on_edit(
        &self,
        query: &Query,
        name: &Name,
        variables: &[String],
    ) -> Result<Doubts, Diagnostic> {
        let doubts = query.doubts.clone().with(self.diagnostics().iter().cloned());
        let longhands = name.longhands();
        let longhands: Vec<&str> = longhands.iter().map(Name::as_str).collect();
        let on_element = doubts_on(&self.style(query)?, &longhands, &doubts);
        let reaches = |doubt: Doubt<'_>| match doubt.reach {
            Reach::Readers(read) => variables.iter().any(|it| matches_pattern(read, it)),
            Reach::Rules(_)
                if Code::is_among(
                    &doubt.diagnostic.code,
                    &[Code::SetByScript, Code::InlineStyle],
                ) =>
            {
                variables.iter().any(|it| doubt.reach.sets_variable(it))
            }
            // Any rule that was not read may read a variable.
            Reach::Rules(_) | Reach::PackageElements => !variables.is_empty(),
            _ => false,
        };
        Ok(doubts.reaching(reaches).with(on_element).with(self.unfollowed_readers(name, variables)))
    }

    /// The question on paper, where a rule is for print alone and no medium was named.
    fn in_medium_of(&self, Position { sheet, rule, .. }: Position, query: &Query) -> Query {
        let media = media_of(self.groups(sheet, rule));
        let mut query = query.clone();
        if condition::evaluate_all(&media, &query.environment) == Truth::False {
            query.environment.media.get_or_insert(Medium::Print);
        }
        query
    }

    /// The declaration to edit, or the end of the rule to add it to; and where the selector declares the property besides.
    fn edited(&self, query: &Query, name: &Name) -> Result<(Position, Vec<&Location>), Diagnostic> {
        let has_selector = |sheet, rule| {
            self.rule(sheet, rule).selectors().iter().any(|it| it.is_named_by(&query.selector))
        };
        let mut declared = self.declarations_of(name).to_vec();
        declared.retain(|position| {
            has_selector(position.sheet, position.rule) && self.declaration(*position).is_valid()
        });

        let evaluation = Evaluation::new(self, query)?;
        let ranked: Vec<_> = name
            .longhands()
            .iter()
            .take(1)
            .flat_map(|longhand| evaluation.ranked(evaluation.page.subject(), longhand))
            .collect();
        let own = || ranked.iter().filter(|candidate| declared.contains(&candidate.position()));
        let strongest = own()
            .find(|candidate| candidate.verdict().holds())
            .or_else(|| own().next_back())
            .map(crate::style::Candidate::position);
        if let Some(edited) = strongest.or_else(|| declared.first().copied()) {
            return Ok((
                edited,
                declared
                    .iter()
                    .filter(|other| **other != edited)
                    .map(|other| self.declaration(*other).source())
                    .collect(),
            ));
        }
        let rules =
            self.postings().filter(|posting| self.selector(*posting).is_named_by(&query.selector));
        if let Some(last) =
            rules.max_by_key(|posting| self.groups(posting.sheet, posting.rule).next().is_none())
        {
            let index = self.rule(last.sheet, last.rule).declarations().len();
            return Ok((Position { sheet: last.sheet, rule: last.rule, index }, Vec::new()));
        }
        let setters = ranked
            .iter()
            .filter(|candidate| candidate.verdict().holds())
            .map(|candidate| evaluation.page.selector_text(candidate));
        let near = suggest::nearest(
            query.selector.text(),
            self.postings().map(|posting| self.selector(posting).text()),
        );
        let near: Vec<String> =
            setters.chain(near).collect::<IndexSet<_>>().into_iter().take(5).collect();
        let message = format!(
            "No rule has the selector `{}`. Name the rule to edit.{}",
            excerpt(query.selector.text()),
            suggest::did_you_mean(&near)
        );
        Err(Diagnostic::of(Code::NotFound, message).suggesting(near))
    }
}

/// The declaration after the edit. With no new value, one that no sheet is likely to have stands in.
fn replacement(
    name: &Name,
    current: Option<&Declaration>,
    value: Option<&str>,
    source: &Location,
) -> Result<Declaration, Diagnostic> {
    let stand_in = match name {
        Name::Custom(_) => "some-other-value",
        Name::Standard(_) => "env(some-other-value)",
    };
    let value = value.unwrap_or(stand_in);
    match &*Declaration::parse_inline(&format!("--new:{value}"), source)? {
        [new] => {
            let is_important = new.is_important() || current.is_some_and(Declaration::is_important);
            Some(Declaration::new(name.as_str(), new.value(), is_important, source.clone()))
                .filter(Declaration::is_valid)
        }
        _ => None,
    }
    .ok_or_else(|| {
        let message = format!(
            "`{}` is no valid value of `{}`: a browser would drop the declaration.",
            excerpt(value),
            name.as_str()
        );
        Diagnostic::of(Code::InvalidValue, message)
    })
}

fn summary(change: &Change, impacts: &[Impact]) -> String {
    let shielded = impacts.iter().filter(|impact| impact.kind == ImpactKind::Shielded).count();
    let possible =
        impacts.iter().filter(|impact| impact.confidence == Confidence::Possible).count();
    format!(
        "{} `{}` on `{}` changes {}, may change {possible} more, and does not reach {shielded} that {} shielded.",
        if change.current_value.is_some() { "Editing" } else { "Adding" },
        change.property,
        excerpt(&change.selector),
        count(impacts.len() - shielded - possible, "selector"),
        if shielded == 1 { "is" } else { "are" },
    )
}

fn note(
    change: &Change,
    impacts: &[Impact],
    namesakes: &[&Location],
    copies: usize,
    generated: &[Location],
) -> String {
    let mut sentences = vec![match change.current_value {
        _ if generated.contains(&change.source) => format!("{}.", super::advice::CHANGE_THE_CLASS),
        Some(_) if change.source.is_installed() => format!(
            "{} is in an installed package: override it in a later sheet of the project.",
            change.source
        ),
        Some(_) if copies > 0 => format!(
            "A mixin or a loop writes {} from {}, and this previews only one: an edit there changes them all.",
            count(copies + 1, "declaration"),
            change.source
        ),
        Some(_) => format!("Edit {}.", change.source),
        None => format!(
            "The rule at {} does not declare it: this previews adding it at the rule's end.",
            change.source
        ),
    }];
    if Property::from_name(&change.property).is_some_and(Property::is_inherited) {
        sentences.push(
            "It is inherited, so the edit also reaches any descendant that sets none.".to_owned(),
        );
    }
    if !namesakes.is_empty() {
        sentences.push(format!(
            "The same selector also declares it at {}.",
            some(namesakes.iter().map(ToString::to_string), 3)
        ));
    }
    let shielded: Vec<String> = impacts
        .iter()
        .filter(|impact| impact.kind == ImpactKind::Shielded)
        .map(|impact| format!("`{}`", impact.affected_selector))
        .collect();
    if impacts.is_empty() {
        sentences.push(
            "The rule never applies in Chromium, and other browsers are not modelled.".to_owned(),
        );
    } else if shielded.len() == impacts.len() {
        sentences.push("The edit would have no effect.".to_owned());
    }
    if !shielded.is_empty() {
        sentences.push(format!("The value stays as it is on {}.", some(shielded, 3)));
    }
    sentences.join(" ")
}
