//! `check_contrast`: how readable text is on its background.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_cascade::internal::may_set;
use stylescope_model::contrast::{Measurement, Pair, Pairing, found_measurements, measure_element};
use stylescope_model::elements::ElementQuestion;
use stylescope_model::plural::counted;
use stylescope_model::sheets::Selection;
use stylescope_model::themes::{TokenModel, token_model_for};
use stylescope_model::{Context, Error, doubts};
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::contrast::Level;

use crate::edits::caveat;

/// The arguments of [`Snapshot::check_contrast`](crate::Snapshot::check_contrast).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckContrast {
    /// Without these or an element, pairs are found by token name and by rule.
    pub pairs: Option<Vec<Pair>>,
    /// The element at `src/Card.tsx:12`, whose own text is checked on what is behind it.
    pub at: Option<String>,
    /// Props of the component that holds `at`.
    pub props: Option<serde_json::Map<String, serde_json::Value>>,
    /// Or: an element by its selector.
    pub selector: Option<String>,
    /// Markup in which `selector` picks the element.
    pub html: Option<String>,
    /// The component that the element lives in.
    pub file: Option<String>,
    /// The page, script or stylesheet whose styles count.
    pub entry: Option<String>,
    /// A theme, `a+b`, or `*` for every theme and combination.
    pub theme: Option<String>,
    /// The level that passes. Default AA.
    pub min_wcag: Option<MinWcag>,
}

/// A WCAG 2 level that can be asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "a doc on a variant would be part of the tool's schema")]
pub enum MinWcag {
    #[serde(rename = "AAA")]
    Aaa,
    #[default]
    #[serde(rename = "AA")]
    Aa,
    #[serde(rename = "AA-large")]
    AaLarge,
}

impl From<MinWcag> for Level {
    fn from(level: MinWcag) -> Self {
        match level {
            MinWcag::Aaa => Self::Aaa,
            MinWcag::Aa => Self::Aa,
            MinWcag::AaLarge => Self::AaLarge,
        }
    }
}

/// The contrast of some pairings.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ContrastReport {
    /// The verdict, in a few sentences.
    pub summary: String,
    /// Whether there are pairings, all pass, and nothing unread could change that.
    pub ok: bool,
    /// Whether nothing is known to be wrong, and only a doubt withholds `ok`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// In the order asked for. Of those that were found, the failing ones come first.
    pub pairings: Vec<Pairing>,
    /// Whether a broken source is represented by its last good tokens.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
    /// The pairings that have no ratio, and then the sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

impl CheckContrast {
    fn check(&self) -> Result<(), Error> {
        let of_element = [("html", &self.html), ("file", &self.file)];
        match of_element.iter().find(|(_, value)| value.is_some()) {
            Some((name, _)) if !self.has_element() => Err(Error::invalid_argument(format!(
                "`{name}` is about an element. Pass `selector` to say which one."
            ))),
            _ => Ok(()),
        }
    }

    fn has_element(&self) -> bool {
        self.selector.is_some() || self.at.is_some()
    }

    fn element(&self, theme: Option<&str>) -> ElementQuestion {
        let mut question = ElementQuestion {
            selector: self.selector.clone().unwrap_or_default(),
            at: self.at.clone(),
            props: self.props.clone().unwrap_or_default(),
            html: self.html.clone(),
            file: self.file.clone(),

            selection: Selection::new(Vec::new(), None, self.entry.clone()),
            ..ElementQuestion::default()
        };
        question.environment.theme = theme.map(str::to_owned);
        question
    }

    fn has_every_theme(&self) -> bool {
        self.theme.as_deref() == Some("*")
    }

    /// Whether something unread could hold a pairing or a theme that is asked about and was not found.
    fn is_reached_by(&self, doubt: Doubt<'_>) -> bool {
        match doubt.reach {
            Reach::Themes => self.has_every_theme(),
            Reach::Everything | Reach::Tokens | Reach::PackageElements => self.finds(),
            reach => self.finds() && reach.rules().iter().any(|rule| may_set(rule, "color")),
        }
    }

    /// Whether the pairings are to be found, as none is named.
    fn finds(&self) -> bool {
        self.pairs.is_none() && !self.has_element()
    }
}

pub(crate) fn check_contrast(
    context: &Context,
    args: &CheckContrast,
) -> Result<ContrastReport, Error> {
    args.check()?;
    let model = token_model_for(context, args.entry.as_deref())?;
    let wanted = Level::from(args.min_wcag.unwrap_or_default());
    let mut diagnostics = Vec::new();
    let themes: Vec<Option<String>> = if args.has_every_theme() {
        diagnostics.extend(model.combinations().1);
        [None].into_iter().chain(model.every_theme().into_iter().map(Some)).collect()
    } else {
        vec![args.theme.clone()]
    };

    let (mut pairings, mut gaps) = (Vec::new(), Vec::new());
    let mut listed = FxHashSet::default();
    for theme in &themes {
        for measure in measurements(&model, args, theme.as_deref(), &mut diagnostics)? {
            let mut pairing = match measure {
                Ok(pairing) => pairing,
                Err(gap) => {
                    gaps.push((gap, theme));
                    continue;
                }
            };
            // Of a combination, only what no other theme has is listed.
            let is_new = listed.insert(
                [&pairing.label, &pairing.foreground, &pairing.background].map(String::clone),
            );
            if is_new
                || !(args.has_every_theme() && theme.as_ref().is_some_and(|it| it.contains('+')))
            {
                pairing.judge(wanted);
                pairing.theme.clone_from(theme);
                pairings.push(pairing);
            }
        }
    }
    let is_open = |(gap, theme): &(Diagnostic, &Option<String>)| {
        // A library may set its tokens in its themes alone.
        let is_measured = || listed.iter().any(|[label, ..]| gap.subjects().contains(label));
        themes.len() > 1
            && ((theme.is_none() && gap.code == Code::Unset)
                || (model.leaves_tokens_open(theme.as_deref()) && is_measured()))
    };
    gaps.retain(|gap| !is_open(gap));
    let mut gaps: Vec<Diagnostic> = gaps.into_iter().map(|(gap, _)| gap).collect();
    if args.finds() {
        pairings.sort_by_key(|pairing| (!pairing.is_below(wanted), pairing.pass));
        diagnostics.extend(model.unloaded_rules());
    }
    Diagnostic::dedup(&mut gaps);
    let of_pairings =
        pairings.iter().flat_map(|it| it.doubts().iter()).map(|it| it.diagnostic.clone());
    let unread = model
        .doubts()
        .reaching(|doubt| args.is_reached_by(doubt) || model.is_stale())
        .into_diagnostics();
    let doubts = doubts(context)
        .with(gaps.iter().cloned().chain(diagnostics).chain(of_pairings).chain(unread));

    let stale = model.is_stale();
    let is_error = |gap: &Diagnostic| Doubt::of(gap).is_none();
    let fails = |it: &Pairing| it.is_below(wanted) && it.doubt.is_none();
    let has_failed = stale
        || gaps.iter().any(is_error)
        || pairings.iter().any(fails)
        || (pairings.is_empty() && doubts.is_empty());
    let verdict = doubts.verdict(has_failed);
    let summary = summary(&pairings, &gaps, wanted) + caveat(&doubts, stale);
    Ok(ContrastReport {
        summary,
        ok: verdict.is_ok(),
        incomplete: verdict.is_incomplete(),
        pairings,
        stale,
        diagnostics: doubts.into_diagnostics(),
    })
}

fn measurements(
    model: &TokenModel,
    args: &CheckContrast,
    theme: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Measurement>, Error> {
    if args.finds() {
        return found_measurements(model, theme, diagnostics);
    }
    let values = model.values(theme)?;
    let pairs = args.pairs.iter().flatten().map(|pair| pair.measure(&values));
    let mut measurements = pairs.collect::<Result<Vec<_>, _>>()?;
    if args.has_element() {
        let question = args.element(theme);
        let may_be_absent = args.has_every_theme() && theme.is_some();
        measurements.extend(measure_element(
            model.context(),
            &question,
            may_be_absent,
            diagnostics,
        )?);
    }
    Ok(measurements)
}

fn summary(pairings: &[Pairing], gaps: &[Diagnostic], wanted: Level) -> String {
    let bar = format!("{wanted} ({}:1)", wanted.min_ratio());
    let failing = pairings.iter().filter(|pairing| pairing.is_below(wanted)).count();
    let doubted = pairings.iter().filter(|pairing| pairing.doubt.is_some()).count();
    let lowest = pairings.iter().min_by(|first, second| {
        first.exempt.cmp(&second.exempt).then(first.ratio.total_cmp(&second.ratio))
    });
    let measured = lowest.map(|lowest| {
        let theme = lowest.theme.as_ref().map(|name| format!(" in `{name}`")).unwrap_or_default();
        let figure = format!("`{}`{theme}, at {}", lowest.full_label(), lowest.rounded_ratio());
        match (pairings.len(), failing) {
            _ if lowest.exempt => format!("{figure}, is exempt, as a disabled control."),
(1, _) if doubted == 1 => format!("{figure}, may be otherwise: see its `doubt`."),
(all, 0) if doubted > 0 => format!("{doubted} of {all} pairings may be otherwise (see `doubt`), and none is known to fail {bar}. The lowest is {figure}."),
(1, 0) => format!("{figure}, passes {bar}."),
            (1, _) => format!("{figure}, fails {bar}."),
            (all, 0) => format!("All {all} pairings pass {bar}. The lowest is {figure}."),
            (all, _) => format!("{failing} of {all} pairings fail {bar}. The lowest is {figure}."),
        }
    });
    let translucent = pairings.iter().filter(|pairing| pairing.assumes_white).count();
    let assumed = (translucent > 0).then(|| {
        format!(
            "{} measured on white (`assumesWhite`): pass `selector` and `html` for what is really behind.",
            counted(translucent, "translucent background is", "translucent backgrounds are")
        )
    });
    let unmeasured = match gaps {
        [] => None,
        [only] => Some(only.message.clone()),
        _ => Some(format!("{} pairings could not be measured: see `diagnostics`.", gaps.len())),
    };
    match (measured, unmeasured) {
        (None, None) => {
            "There are no pairings. `on-x` and `x-foreground` pair with `x`, and a rule pairs its \
            `color` with its background; pass `pairs` or `selector` for others."
                .to_owned()
        }
        (measured, unmeasured) => {
            measured.into_iter().chain(assumed).chain(unmeasured).collect::<Vec<_>>().join(" ")
        }
    }
}
