//! What the browser says of an element, and how that is worded.

use std::fmt::Write;

use indexmap::IndexMap;
use serde::Serialize;
use stylescope_cascade::{Resolution, internal};
use stylescope_project::{Code, Diagnostic};

use crate::ancestors::{self, Ancestor, Effect};
use crate::error::Error;
use crate::locate::BY_SCRIPT;
use crate::observe::Observation;
use crate::report::Reporter;
use crate::script::Bounds;
use crate::tab::Events;

/// An element's styles as a browser reports them.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Live {
    /// The winners and losers, in the shape of a static answer.
    #[serde(flatten)]
    pub resolution: Resolution,
    /// The computed value of each property that was asked for, whatever sets it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub computed: IndexMap<String, String>,
    /// The element's tag, id and first classes.
    pub element: String,
    /// Its position and sizes. A pseudo-element has those of its element.
    #[serde(rename = "box")]
    pub bounds: Bounds,
    /// The ancestors that clip, scroll or form a stacking context, the nearest first.
    pub ancestors: Vec<Ancestor>,
    /// The address of the page that was read.
    pub page: String,
    /// The files that the answer names.
    #[serde(skip)]
    pub sheets: Vec<String>,
}

impl Live {
    pub(crate) fn new(reporter: &mut Reporter<'_>, asked: &[String]) -> Self {
        let observation = reporter.observation;
        let element = &observation.levels[0].element;
        let mut resolution = Resolution::default();
        resolution.properties = match asked {
            [] => reporter.everything(),
            _ => asked
                .iter()
                .filter_map(|name| Some((name.clone(), reporter.by_name(name.trim())?)))
                .collect(),
        };
        let computed =
            asked.iter().map(|name| (name.clone(), element.computed(name.trim()).to_owned()));
        Self {
            resolution,
            computed: computed.filter(|(_, value)| !value.is_empty()).collect(),
            element: element.name.clone(),
            bounds: element.bounds,
            ancestors: ancestors::find(reporter),
            page: observation.url.clone(),
            sheets: Vec::new(),
        }
    }

    /// Writes the summary and the note, once the diagnostics are known.
    pub(crate) fn word(&mut self, selector: &str, observation: &Observation) {
        let Self { element, page, bounds, .. } = &*self;
        let which = match observation.matches {
            0 | 1 => String::new(),
            count => format!(", the first of {count}"),
        };
        let count = internal::count(self.resolution.properties.len(), "property");
        let mut summary =
            format!("`{selector}` is `{element}` on {page}{which}: {count} set by the page.");
        if bounds.width * bounds.height > 0.0 {
            write!(summary, " It is {:.0} by {:.0} px.", bounds.width, bounds.height).ok();
        } else {
            summary.push_str(" It takes no room.");
        }
        if bounds.scroll_width > bounds.client_width || bounds.scroll_height > bounds.client_height
        {
            write!(
                summary,
                " Its content overflows it, at {} by {} px.",
                bounds.scroll_width, bounds.scroll_height
            )
            .ok();
        }
        if let Some(ancestor) = self.ancestors.iter().find(|it| it.is_exceeded) {
            let clips = ancestor.causes.iter().any(|cause| cause.effect == Effect::Clips);
            let effect = if clips { "clips" } else { "scrolls" };
            write!(summary, " It reaches past `{}`, which {effect}.", ancestor.element).ok();
        }
        if !self.resolution.diagnostics.is_empty() {
            summary.push_str(" See `diagnostics`.");
        }
        self.resolution.agent_note = self.note(observation);
        self.resolution.summary = summary;
    }

    fn note(&self, observation: &Observation) -> String {
        let mut sentences = vec![
            "To change a property, edit its winner at `source`. This is the page in its present state and size: \
             `resolve_styles` lists what wins in others."
                .to_owned(),
        ];
        let properties = &self.resolution.properties;
        let mut remark = |names: Vec<&String>, text: &str| {
            if !names.is_empty() {
                sentences.push(format!("{text}: {}.", internal::some(names, 8)));
            }
        };
        let is_browsers = |name: &&String| {
            let targets = observation.targets(name.trim());
            !properties.contains_key(*name)
                && targets.iter().any(|it| observation.decisive(0, it).is_some())
        };
        remark(
            self.computed.keys().filter(is_browsers).collect(),
            "The browser's own sheet or an attribute sets these, as in `computed`",
        );
        let by_script = properties
            .iter()
            .filter(|(_, it)| it.winner.as_ref().is_some_and(|it| &*it.source.file == BY_SCRIPT));
        remark(
            by_script.map(|(name, _)| name).collect(),
            "These are in no stylesheet, so look in scripts and templates",
        );
        let is_animated = |name: &&String| {
            let animated: Vec<_> =
                observation.animated.iter().flat_map(|it| observation.targets(it)).collect();
            observation.targets(name.trim()).iter().any(|it| animated.contains(it))
        };
        let shown = properties
            .keys()
            .chain(self.computed.keys().filter(|it| !properties.contains_key(*it)));
        remark(
            shown.filter(is_animated).collect(),
            "An animation or a transition is overriding these now",
        );
        sentences.join(" ")
    }
}

/// What the page lacked when it was read.
pub(crate) fn missing_requests(events: &Events) -> Vec<Diagnostic> {
    let refused =
        events.document.iter().filter(|(_, status)| *status >= 400).chain(&events.missing);
    let refused = refused.map(|(url, status)| {
        Diagnostic::of(
            Code::RequestFailed,
            format!(
                "`{url}` was answered with HTTP {status}, so the page may not be the one meant."
            ),
        )
    });
    let mut blocked: IndexMap<String, Diagnostic> = IndexMap::new();
    for error in &events.blocked {
        let mut diagnostic = Diagnostic::from(error.clone());
        diagnostic.message.insert_str(0, "The page lacks a resource. ");
        let key =
            if let Error::HostNotAllowed { host, .. } = error { host } else { &diagnostic.message };
        blocked.entry(key.clone()).or_insert(diagnostic);
    }
    refused.chain(blocked.into_values()).collect()
}
