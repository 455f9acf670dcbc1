//! The cascade's answers, laid out as a browser's Styles pane.

use anstyle::Style;
use indexmap::IndexSet;
use stylescope_analysis::cascade::{ElementAt, Entry, Outcome, Resolution, Trace};

use super::{BOLD, DIM, GOOD, NAME, WARNING, paint};

const STRUCK: Style = Style::new().strikethrough();

/// Each property: its winner, the losers struck through, and what could win instead.
pub(crate) fn resolution(answer: &Resolution) -> String {
    let mut blocks = vec![paint(BOLD, &answer.summary) + "\n"];
    blocks.extend(answer.element.as_ref().map(element));
    let names: IndexSet<&String> = answer.properties.keys().chain(answer.computed.keys()).collect();
    blocks.extend(names.into_iter().map(|name| {
        answer.properties.get(name).map(|outcome| property(name, outcome)).unwrap_or_default()
            + &computed(name, answer)
    }));
    if !answer.related.is_empty() {
        let more = answer.more_related.map(|more| format!(" and {more} more")).unwrap_or_default();
        blocks.push(paint(DIM, format_args!("Related: {}{more}", answer.related.join(" "))) + "\n");
    }
    blocks.push(paint(DIM, &answer.agent_note) + "\n");
    blocks.join("\n")
}

/// The occurrences in order, and then each group of them that competes.
pub(crate) fn trace(answer: &Trace, name: &str) -> String {
    let occurrence =
        |entry: &Entry| row(" ", &declaration(name, entry, NAME), entry.when.as_deref(), entry);
    let mut blocks = vec![
        paint(BOLD, &answer.summary) + "\n",
        answer.occurrences.iter().map(occurrence).collect(),
    ];
    blocks.extend(
        answer
            .next_offset
            .map(|next| paint(DIM, format_args!("More follow: pass --offset {next}.")) + "\n"),
    );
    blocks.extend(answer.competing_groups.iter().map(|group| {
        let losers: String = group.overridden.iter().map(|entry| loser(name, entry)).collect();
        format!(
            "{}\n{}{losers}",
            paint(BOLD, group.selectors.join("  against  ")),
            winner(name, &group.winner, None)
        )
    }));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn property(name: &str, outcome: &Outcome) -> String {
    let confidence = outcome.confidence.to_string();
    let conditional = outcome.conditional.iter().map(|entry| {
        row(
            &paint(WARNING, "?"),
            &declaration(name, entry, NAME),
            entry.when.as_ref().map(|when| format!("when {when}")).as_deref(),
            entry,
        )
    });
    (outcome.winner.iter().map(|entry| winner(name, entry, Some(&confidence))))
        .chain(outcome.overridden.iter().map(|entry| loser(name, entry)))
        .chain(conditional)
        .chain(outcome.doubt.iter().map(|doubt| {
            format!(
                "{} {}\n",
                paint(WARNING, format_args!("! {name}:")),
                paint(Style::new(), doubt)
            )
        }))
        .chain(outcome.longhands.iter().map(|(name, outcome)| property(name, outcome)))
        .collect()
}

fn winner(name: &str, entry: &Entry, confidence: Option<&str>) -> String {
    let remark = if entry.order_guessed { Some("by a guessed order") } else { confidence };
    let chain = entry.variable_chain.iter().map(|link| format!("      {}\n", paint(DIM, link)));
    [row(&paint(GOOD, "✓"), &declaration(name, entry, NAME.bold()), remark, entry)]
        .into_iter()
        .chain(chain)
        .collect()
}

fn loser(name: &str, entry: &Entry) -> String {
    let text = paint(STRUCK, format_args!("{}: {}", written_name(name, entry), value(entry)));
    row(&paint(DIM, "✗"), &text, entry.reason.map(|reason| reason.to_string()).as_deref(), entry)
}

/// A declaration with a remark, and under it, its rule and its place.
fn row(sign: &str, declaration: &str, remark: Option<&str>, entry: &Entry) -> String {
    let remark = remark
        .map(|remark| format!("  {}", paint(DIM, format_args!("({remark})"))))
        .unwrap_or_default();
    let layer = entry.layer.iter().map(|layer| format!("@layer {layer}"));
    let ancestor = entry.inherited_from.iter().map(|ancestor| format!("inherited from {ancestor}"));
    let rule: Vec<String> = [entry.selector.clone()]
        .into_iter()
        .chain(entry.conditions.clone())
        .chain(layer)
        .chain(ancestor)
        .collect();
    format!(
        "{sign} {declaration}{remark}\n    {}  {}\n",
        paint(Style::new(), rule.join("  ")),
        paint(DIM, &entry.source)
    ) + &entry
        .written_at
        .as_ref()
        .map(|line| format!("    edit {}\n", paint(BOLD, line)))
        .unwrap_or_default()
        + &entry
            .inactive
            .as_ref()
            .map(|cause| format!("    {}\n", paint(WARNING, cause)))
            .unwrap_or_default()
}

/// The element as a tag, with a `?` after each class that it may lack.
fn element(ElementAt { tag, classes, maybe_classes, file, line, .. }: &ElementAt) -> String {
    let all: Vec<String> = classes
        .iter()
        .cloned()
        .chain(maybe_classes.iter().map(|class| format!("{class}?")))
        .collect();
    let class =
        if all.is_empty() { String::new() } else { format!(" class=\"{}\"", all.join(" ")) };
    format!(
        "{}  {}\n",
        paint(NAME, format_args!("<{}{class}>", tag.as_deref().unwrap_or("?"))),
        paint(DIM, format_args!("{file}:{line}"))
    )
}

/// What a property comes to, unless its winner says just that.
fn computed(name: &str, answer: &Resolution) -> String {
    let written =
        answer.properties.get(name).and_then(|it| it.winner.as_ref()).map(Entry::final_value);
    let value = answer.computed.get(name).filter(|value| written != Some(value.as_str()));
    let value = value.map(|value| {
        format!("{} {}: {}\n", paint(DIM, "="), paint(NAME, name), paint(BOLD, value))
    });
    value
        .into_iter()
        .chain(answer.computed_if.get(name).map(|cause| format!("    {}\n", paint(DIM, cause))))
        .collect()
}

fn declaration(name: &str, entry: &Entry, style: Style) -> String {
    let written = written_name(name, entry);
    let resolved = match entry.inherited_value.as_ref().or(entry.resolved_value.as_ref()) {
        // A longhand in the trace of its shorthand is only a part of that.
        resolved
            if written != name && (entry.shorthand.is_some() || !written.starts_with(name)) =>
        {
            format!(" → {name}: {}", resolved.unwrap_or(&entry.value))
        }
        Some(resolved) => format!(" → {resolved}"),
        None => String::new(),
    };
    format!(
        "{}: {}{}",
        paint(style, written),
        paint(Style::new(), value(entry)),
        paint(BOLD, resolved)
    )
}

fn written_name<'a>(name: &'a str, entry: &'a Entry) -> &'a str {
    entry.shorthand.as_deref().or(entry.property.as_deref()).unwrap_or(name)
}

fn value(entry: &Entry) -> String {
    let words: Vec<&str> =
        entry.value.split_whitespace().chain(entry.important.then_some("!important")).collect();
    words.join(" ")
}
