//! `check_contrast`: how readable text is on its background.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::contrast::{Measurement, Pair, Pairing, found_measurements, measure_element};
use stylescope_model::elements::ElementQuestion;
use stylescope_model::plural::counted;
use stylescope_model::sheets::Selection;
use stylescope_model::themes::{TokenModel, caveat, token_model_for};
use stylescope_model::{Context, Error};
use stylescope_project::{Code, Diagnostic};
use stylescope_theme::contrast::Level;

/// The arguments of [`Snapshot::check_contrast`].
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckContrast {
    /// Without these or `selector`, pairs are found by token name and by rule.
    pub pairs: Option<Vec<Pair>>,
    /// An element, whose own text is checked on what is behind it.
    pub selector: Option<String>,
    /// Markup in which `selector` picks the element.
    pub html: Option<String>,
    /// The component that the element lives in.
    pub file: Option<String>,
    /// The page, script or stylesheet whose styles count.
    pub entry: Option<String>,
    /// A theme's name, or `*` for every theme.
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
    /// Whether there are pairings, and all could be measured and pass.
    pub ok: bool,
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
            Some((name, _)) if self.selector.is_none() => Err(Error::invalid_argument(format!(
                "`{name}` is about an element. Pass `selector` to say which one."
            ))),
            _ => Ok(()),
        }
    }

    fn element(&self, selector: &str, theme: Option<&str>) -> ElementQuestion {
        let mut question = ElementQuestion {
            selector: selector.to_owned(),
            html: self.html.clone(),
            file: self.file.clone(),
            properties: ["color", "background"].map(str::to_owned).into(),
            selection: Selection { entry: self.entry.clone(), ..Selection::default() },
            ..ElementQuestion::default()
        };
        question.environment.theme = theme.map(str::to_owned);
        question
    }

    fn has_every_theme(&self) -> bool {
        self.theme.as_deref() == Some("*")
    }

    /// Whether the pairings are to be found, as none is named.
    fn finds(&self) -> bool {
        self.pairs.is_none() && self.selector.is_none()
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
        let (combined, note) = model.combinations();
        diagnostics.extend(note);
        [None]
            .into_iter()
            .chain([model.theme_names(), combined].concat().into_iter().map(Some))
            .collect()
    } else {
        vec![args.theme.clone()]
    };

    let (mut pairings, mut gaps) = (Vec::new(), Vec::new());
    for theme in &themes {
        for measure in measurements(&model, args, theme.as_deref(), &mut diagnostics)? {
            match (measure, theme) {
                (Ok(mut pairing), _) => {
                    pairing.judge(wanted);
                    pairing.theme.clone_from(theme);
                    pairings.push(pairing);
                }
                // A library may set its tokens in its themes alone.
                (Err(gap), None) if themes.len() > 1 && gap.code == Code::Unset => {}
                (Err(gap), _) => gaps.push(gap),
            }
        }
    }
    if args.finds() {
        pairings.sort_by_key(|pairing| pairing.pass);
        diagnostics.extend(model.unloaded_rules());
    }
    Diagnostic::dedup(&mut gaps);
    diagnostics.extend(model.diagnostics());
    Diagnostic::dedup(&mut diagnostics);

    let stale = model.is_stale();
    let summary = summary(&pairings, &gaps, wanted) + caveat(&diagnostics, stale);
    let ok = !stale && gaps.is_empty() && !pairings.is_empty() && pairings.iter().all(|it| it.pass);
    gaps.extend(diagnostics);
    Ok(ContrastReport { summary, ok, pairings, stale, diagnostics: gaps })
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
    if let Some(selector) = &args.selector {
        let question = args.element(selector, theme);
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
    let failing = pairings.iter().filter(|pairing| !pairing.pass).count();
    let lowest = pairings.iter().min_by(|first, second| first.ratio.total_cmp(&second.ratio));
    let measured = lowest.map(|lowest| {
        let theme = lowest.theme.as_ref().map(|name| format!(" in `{name}`")).unwrap_or_default();
        let figure = format!("`{}`{theme}, at {}", lowest.label, lowest.rounded_ratio());
        match (pairings.len(), failing) {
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
