//! The value that the cascade gives a longhand: by an animation, by the author, by an attribute or by the browser.

use super::computer::Work;
use crate::cascade::Name;
use crate::element::Element;
use crate::matching::Verdict;
use crate::sheet::excerpt;
use crate::style::{Candidate, Evaluation, is_set_by_browser};
use crate::value::{self, Failure, Variable, WideKeyword};

const UNSET: &str = "unset";
/// The elements whose `width` and `height` attributes are those properties.
const SIZED: [&str; 9] = ["embed", "iframe", "img", "object", "svg", "table", "td", "th", "video"];
/// The elements of a drawing, whose attributes are the properties of the same names.
const DRAWN: &str = "circle clippath defs desc ellipse filter foreignobject g image line lineargradient marker mask path pattern \
    polygon polyline radialgradient rect stop svg switch symbol text textpath tspan use";

/// Whether an attribute of an element is the property of that name.
fn is_presentational(element: &Element, name: &str) -> bool {
    let tags = match name {
        "width" | "height" if element.is(&SIZED) => return true,
        "width" | "height" => "foreignobject image mask rect symbol",
        "x" | "y" => "foreignobject image mask rect svg symbol use",
        "cx" | "cy" => "circle ellipse",
        "r" => "circle",
        "rx" | "ry" => "ellipse rect",
        "rotate" | "transform" => return false,
        _ => DRAWN,
    };
    element.tag.as_deref().is_some_and(|own| {
        tags.split(' ').any(|tag| tag == own)
            || (tags == DRAWN && own.starts_with("fe") && !matches!(name, "order" | "scale"))
    })
}

impl Work<'_, '_, '_> {
    /// With its variables substituted. Where nothing sets it, it is `unset`.
    pub(super) fn specified(&self) -> Option<String> {
        let (evaluation, name) = (self.computer.evaluation, Name::Standard(self.longhand));
        let mut contest = evaluation.page.contest(&evaluation.ranked(self.element, &name));
        let winner = contest.winner;
        let text = |candidate: &Candidate| evaluation.resolve(candidate).text().to_owned();
        // A rule that would give the same value changes nothing.
        let differs = |other: &Candidate| {
            winner.is_none_or(|winner| {
                text(&winner) != text(other)
                    || value::has_substitution(evaluation.page.declaration(other).value())
            })
        };
        if let Some(other) = contest.conditional.iter().find(|it| differs(&it.candidate)) {
            let (page, declaration) =
                (&evaluation.page, evaluation.page.declaration(&other.candidate));
            let (name, value, element) = (
                declaration.name(),
                excerpt(declaration.value()),
                excerpt(&page.describe(self.element)),
            );
            self.unless(format!(
                "`{element}` has `{name}: {value}` under {}.",
                excerpt(&page.when(other))
            ));
        }
        if let Some(winner) = winner.filter(|_| contest.may_lapse) {
            self.unless_it_lapses(&winner);
        }
        contest.conditional.retain(|it| it.guessed_behind.is_some());
        if let Some(doubt) =
            self.computer.gate.reaching(self.element, &name, &contest).into_iter().next()
        {
            self.unless(doubt);
        }
        if !winner.is_some_and(|it| it.precedence.is_important)
            && let Some(animated) = self.animated()
        {
            return Some(animated);
        }
        let Some(winner) = winner else { return self.hinted() };
        match self.resolved(evaluation, &winner)? {
            text if WideKeyword::parse(&text) == Some(WideKeyword::Revert) => self.of_browser(),
            text => Some(text),
        }
    }

    fn unless_it_lapses(&self, winner: &Candidate) {
        let page = &self.computer.evaluation.page;
        if let Some(cause) = page.what_would_unmatch(winner) {
            let (element, name) = (page.describe(winner.element), page.declaration(winner).name());
            self.unless(format!("`{}` has no `{name}` if {}.", excerpt(&element), excerpt(&cause)));
        }
    }

    fn resolved(&self, evaluation: &Evaluation<'_>, winner: &Candidate) -> Option<String> {
        let (page, resolved) = (&evaluation.page, evaluation.resolve(winner));
        if resolved.value == Err(Failure::TooLarge) || !resolved.unknown.is_empty() {
            return None;
        }
        let references = evaluation.references(winner);
        for reference in &references {
            let own = reference.definition.map(|it| page.declaration(&it).value());
            let mut rivals = evaluation.rivals(reference).into_iter();
            if let Some(rival) =
                rivals.find(|it| own != Some(page.cascade.declaration(it.position()).value()))
            {
                self.unless(format!(
                    "`{}` has another value under {}.",
                    reference.name,
                    excerpt(&rival.when(page))
                ));
            }
        }
        let may_lapse = |definition: &Candidate| {
            let name = Name::Custom(page.declaration(definition).name.clone());
            definition.verdict() != Verdict::Always
                && page.contest(&evaluation.ranked(definition.element, &name)).may_lapse
        };
        for definition in references.iter().filter_map(|it| it.definition).filter(may_lapse) {
            self.unless_it_lapses(&definition);
        }
        let is_relative = |name: &str| {
            let is_typed = page.registration(name).is_some_and(|it| !it.syntax.is_universal());
            is_typed
                && evaluation
                    .variable(self.element, name)
                    .is_ok_and(|text| text.contains("em") || text.contains("lh"))
        };
        if !references.iter().any(|it| is_relative(&it.name)) {
            return Some(resolved.text().to_owned());
        }
        // A registered property is computed where it is declared.
        let declaration = page.declaration(winner);
        let whole = value::substitute(declaration.value(), |name: &str| {
            self.variable(self.element, name).map(Variable::Computed)
        })
        .value
        .ok()?;
        page.own_part(winner, whole)
    }

    /// The computed value of a custom property.
    pub(super) fn variable(&self, element: usize, name: &str) -> Option<String> {
        let evaluation = self.computer.evaluation;
        let text = evaluation.variable(element, name).ok()?;
        let Some(definition) = evaluation.page.definition(element, name) else { return Some(text) };
        if self.longhand.is_shorthand() {
            self.resolved(evaluation, &definition);
        }
        match evaluation.page.registration(name) {
            Some(registration) if !registration.syntax.is_universal() => {
                self.absolute_on(definition.element, &text)
            }
            _ => Some(text),
        }
    }

    /// What an attribute gives it, or else the browser's sheet.
    fn hinted(&self) -> Option<String> {
        let (page, name) = (&self.computer.evaluation.page, self.longhand.name());
        let Some(element) = page.tree.nodes.get(self.element).map(|node| &node.element) else {
            return (!page.browser_sets(self.element, self.longhand)).then(|| UNSET.to_owned());
        };
        if name == "direction"
            && let Some(direction @ ("ltr" | "rtl")) = element.attribute("dir")
        {
            return Some(direction.to_owned());
        }
        if is_presentational(element, name) {
            if element.unsettled_attributes.iter().any(|it| it == name) {
                return None;
            }
            let given = element
                .attribute(name)
                .map(str::trim)
                .into_iter()
                .flat_map(|text| [text.to_owned(), format!("{text}px")]);
            if let Some(text) = given.into_iter().find(|text| value::is_valid(self.longhand, text))
            {
                return Some(text);
            }
        }
        let is_unknown = page.has_hint(self.element, self.longhand)
            || (element.tag.is_none()
                && is_set_by_browser(self.longhand)
                && !page.tree.is_of_application());
        if is_unknown { None } else { self.of_browser() }
    }

    fn of_browser(&self) -> Option<String> {
        let browser = &self.computer.browser;
        let contest =
            browser.page.contest(&browser.ranked(self.element, &Name::Standard(self.longhand)));
        let text = |candidate: &Candidate| browser.resolve(candidate).text().to_owned();
        let own = contest.winner.map_or_else(|| UNSET.to_owned(), |it| text(&it));
        let mut others = contest.conditional.iter().filter(|it| text(&it.candidate) != own);
        if let Some(other) = others.next() {
            self.unless(format!(
                "The browser gives `{}` another `{}` under {}.",
                excerpt(&browser.page.describe(self.element)),
                self.longhand,
                browser.page.when(other)
            ));
        }
        // The user and the system choose the fonts.
        (self.longhand.name() != "font-family" || matches!(&*own, UNSET | "monospace"))
            .then_some(own)
    }
}
