//! Reads an element and its ancestors from a page.

use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};
use stylescope_cascade::property::{Flow, Property};
use stylescope_cascade::{Cascade, Sheet, internal, value};
use stylescope_project::{Code, Diagnostic};

use crate::declared::{self, ServedDeclaration};
use crate::error::Error;
use crate::protocol::{MatchedStyles, Styles};
use crate::script::{Description, Handle, Measured};
use crate::tab::{Tab, text};
use crate::{Question, ancestors};

/// How long a page that we loaded gets to render the element.
const RENDERING: Duration = Duration::from_secs(2);

/// Those whose rules the protocol reports with their element's.
const PSEUDO_ELEMENTS: [&str; 5] = ["before", "after", "first-line", "first-letter", "marker"];

#[derive(Debug)]
pub(crate) struct Observation {
    pub(crate) url: String,
    pub(crate) matches: usize,
    /// The element, then its ancestors. Never empty.
    pub(crate) levels: Vec<ObservedElement>,
    /// The properties that an animation or a transition is setting.
    pub(crate) animated: Vec<String>,
    /// The custom properties that are registered as not inherited.
    pub(crate) uninherited: IndexSet<String>,
}

/// One element.
#[derive(Debug)]
pub(crate) struct ObservedElement {
    pub(crate) element: Measured,
    pub(crate) flow: Flow,
    /// The strongest first.
    pub(crate) declarations: Vec<ServedDeclaration>,
    /// For each physical longhand and custom property, the indices of those that set it.
    pub(crate) setters: IndexMap<String, Vec<usize>>,
}

impl ObservedElement {
    fn new(element: Measured, declarations: Vec<ServedDeclaration>) -> Self {
        let flow = Flow::new(element.computed("writing-mode"), element.computed("direction"));
        let mut setters: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (index, declared) in declarations.iter().enumerate() {
            for target in declared.targets(flow) {
                setters.entry(target.to_owned()).or_default().push(index);
            }
        }
        Self { element, flow, declarations, setters }
    }
}

pub(crate) fn observe(
    tab: &mut Tab<'_>,
    world: &Handle,
    question: &Question<'_>,
) -> Result<Observation, Error> {
    let (selector, pseudo) = split_pseudo_element(question.selector.trim())?;
    let element = find(tab, world, selector)?;
    tab.run("DOM.enable", &json!({}))?;
    tab.run("CSS.enable", &json!({}))?;
    if let Some(theme) = question.environment.theme.as_deref().filter(|_| tab.is_ours()) {
        mark(tab, world, theme)?;
    }
    tab.run("DOM.getDocument", &json!({ "depth": 0 }))?;
    let node = tab.run("DOM.requestNode", &json!({ "objectId": element.0 }))?;
    if tab.is_ours()
        && let Some(states) = &question.environment.state
    {
        force(tab, &element, states)?;
    }
    let mut matched: MatchedStyles = tab.call("CSS.getMatchedStylesForNode", &node)?;

    let uninherited = uninherited(&matched);
    let of_pseudo = pseudo.map(|pseudo| {
        let own = matched.pseudo_elements.drain(..).filter(|it| it.pseudo_type == pseudo);
        Styles { rules: own.flat_map(|it| it.matches).collect(), ..Styles::default() }
    });
    let styles = of_pseudo.iter().chain([&matched.own]).chain(&matched.inherited);
    let mut ranked: Vec<Vec<ServedDeclaration>> = styles.map(declared::ranked).collect();

    let pseudo = pseudo.map(|name| format!("::{name}")).unwrap_or_default();
    let input = json!({ "selector": selector, "pseudo": pseudo, "names": names_to_compute(&ranked, question) });
    let Description { url, matches, lineage, animated } = element.ask(tab, "describe", &input)?;
    // The browser's own shadow trees, as in `<details>` and `<select>`, add ancestors that no script sees.
    if lineage.len() < ranked.len() {
        ranked.truncate(1 + usize::from(!pseudo.is_empty()));
        for ancestor in ancestors_of(tab, &element)? {
            let matched: MatchedStyles = tab.call("CSS.getMatchedStylesForNode", &ancestor)?;
            ranked.push(declared::ranked(&matched.own));
        }
    }
    if lineage.len() != ranked.len() {
        let cause = "the element moved".to_owned();
        return Err(Error::Refused { method: "describe".to_owned(), cause });
    }
    let levels = lineage
        .into_iter()
        .zip(ranked)
        .map(|(element, own)| ObservedElement::new(element, own))
        .collect();
    Ok(Observation { url, matches, levels, animated, uninherited })
}

/// The nodes that an element inherits from, nearest first.
fn ancestors_of(tab: &mut Tab<'_>, element: &Handle) -> Result<Vec<Value>, Error> {
    let (mut nodes, mut parent) = (Vec::new(), element.run(tab, "parent", &Value::Null, false)?);
    while let Some(id) = parent["objectId"].as_str() {
        nodes.push(tab.run("DOM.requestNode", &json!({ "objectId": id }))?);
        parent = Handle(id.to_owned()).run(tab, "parent", &Value::Null, false)?;
    }
    Ok(nodes)
}

/// Puts an element in some states, and its ancestors in those that follow from them.
fn force(tab: &mut Tab<'_>, element: &Handle, states: &[String]) -> Result<(), Error> {
    let mut own: Vec<&str> = states.iter().map(|state| state.trim_start_matches(':')).collect();
    if own.iter().any(|state| state.starts_with("focus") && *state != "focus-within") {
        own.extend(["focus", "focus-within"]);
    }
    let shared: Vec<&str> = own
        .iter()
        .copied()
        .filter(|state| matches!(*state, "active" | "focus-within" | "hover"))
        .collect();
    let node = tab.run("DOM.requestNode", &json!({ "objectId": element.0 }))?;
    for (node, states) in
        ancestors_of(tab, element)?.iter().map(|it| (it, &shared)).chain([(&node, &own)])
    {
        tab.run(
            "CSS.forcePseudoState",
            &json!({ "nodeId": node["nodeId"], "forcedPseudoClasses": states }),
        )?;
    }
    element.run(tab, "rest", &Value::Null, true).map(drop)
}

/// `querySelector` finds no pseudo-elements, so one at the end is taken off.
fn split_pseudo_element(selector: &str) -> Result<(&str, Option<&'static str>), Error> {
    let Some((before, name)) =
        selector.rsplit_once(':').filter(|(before, _)| !before.ends_with('\\'))
    else {
        return Ok((selector, None));
    };
    let known = PSEUDO_ELEMENTS.iter().position(|known| name.eq_ignore_ascii_case(known));
    let has_two_colons = before.ends_with(':') && !name.contains([']', '"', '\'']);
    match known {
        // The first four may be written with one colon.
        Some(index) if has_two_colons || index < 4 => {
            Ok((before.trim_end_matches(':'), Some(PSEUDO_ELEMENTS[index])))
        }
        None if has_two_colons => {
            let message = format!(
                "`::{name}` cannot be read from a browser. Ask `resolve_styles`, or about one of these."
            );
            let suggestions = PSEUDO_ELEMENTS.map(|name| format!("::{name}")).into();
            Err(Diagnostic::of(Code::InvalidSelector, message).suggesting(suggestions).into())
        }
        _ => Ok((selector, None)),
    }
}

fn find(tab: &mut Tab<'_>, world: &Handle, selector: &str) -> Result<Handle, Error> {
    let mut last_busy = Instant::now();
    loop {
        let found = world.run(tab, "find", &selector.into(), false)?;
        if let Some(id) = found["objectId"].as_str() {
            return Ok(Handle(id.to_owned()));
        }
        if found["value"] == false {
            let message = format!(
                "The browser does not take `{selector}` as a selector. Escape any `:`, `/` or `[` in a class name with `\\`."
            );
            return Err(Diagnostic::of(Code::InvalidSelector, message).into());
        }
        if !tab.events.pending.is_empty() {
            last_busy = Instant::now();
        }
        if !tab.is_ours() || last_busy.elapsed() > RENDERING || tab.deadline.remaining() < RENDERING
        {
            return Err(not_found(tab, world, selector)?.into());
        }
        tab.wait(Duration::from_millis(100), |_| false)?;
    }
}

/// Says why the page may lack an element.
fn not_found(tab: &mut Tab<'_>, world: &Handle, selector: &str) -> Result<Diagnostic, Error> {
    let address: String = world.ask(tab, "address", &Value::Null)?;
    let pending = tab.events.pending.values().map(|url| format!("`{url}`"));
    let cause = match &tab.events.opened {
  _ if !tab.events.pending.is_empty() => format!("It was still loading {}: raise `--timeout`.", internal::some(pending, 3)),
  Some(opened) if *opened != address => format!("The page ended up at `{address}`. If that is a login, pass `port` to read a tab of your own browser that is logged in."),
  _ => "Use the class names that are in the DOM (`[class*=name]` finds one of a CSS Module), and `environment.state` for a state. Frames and closed shadow trees are not searched. For a page behind a login, pass `port`.".to_owned(),
 };
    Ok(Diagnostic::of(
        Code::NotFound,
        format!("No element of the page matches `{selector}`. {cause}"),
    ))
}

/// Marks the root as the page's own sheets need for `theme`.
fn mark(tab: &mut Tab<'_>, world: &Handle, theme: &str) -> Result<(), Error> {
    let own = tab.events.sheets.values().filter(|header| header.frame_id == tab.main_frame);
    let ids: Vec<String> = own.map(|header| header.style_sheet_id.clone()).collect();
    let sheets = ids.iter().filter_map(|id| {
        let answer = tab.run("CSS.getStyleSheetText", &json!({ "styleSheetId": id })).ok()?;
        Some(Sheet::parse(id, &text(&answer["text"])))
    });
    let marks = internal::theme_marks(&Cascade::new(sheets), theme)?;
    world.run(tab, "mark", &json!(marks), true).map(drop)
}

fn uninherited(matched: &MatchedStyles) -> IndexSet<String> {
    let by_rules = matched.css_property_rules.iter().filter(|rule| {
        rule.style
            .css_properties
            .iter()
            .any(|it| it.name == "inherits" && it.value.trim() == "false")
    });
    let by_scripts = matched.css_property_registrations.iter().filter(|it| !it.inherits);
    by_rules
        .map(|it| it.property_name.text.clone())
        .chain(by_scripts.map(|it| it.property_name.clone()))
        .collect()
}

fn names_to_compute(
    ranked: &[Vec<ServedDeclaration>],
    question: &Question<'_>,
) -> IndexSet<String> {
    let mut names: IndexSet<String> = ancestors::properties().map(str::to_owned).collect();
    names.extend(["writing-mode", "direction"].map(str::to_owned));
    let mut add = |name: &str| {
        let longhands = Property::from_name(name).into_iter().flat_map(Property::longhands);
        names.extend(longhands.map(|it| it.name()).chain([name]).map(str::to_owned));
    };
    question.properties.iter().for_each(|name| add(name.trim()));
    for declared in ranked.iter().flatten() {
        for name in value::references(&declared.value) {
            add(&name);
        }
        if declared.property.is_some() {
            add(&declared.name);
        }
    }
    names
}
