//! Both promises, and answers on markup, against Chromium on generated sheets and pages.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::{Cascade, Outcome, Query};
use stylescope_testkit::chromium;

use crate::generated::{self, Features, Node};

const WIDTHS: [u32; 2] = [400, 600];

/// For each case, page and width: the `z-index` of each element, by its number.
const OBSERVE: &str = r"
    const frame = document.body.appendChild(document.createElement('iframe'));
    const page = frame.contentDocument;
    page.write('<!doctype html><style></style><body>');
    page.close();
    return input.cases.map(({ css, pages }) => {
      page.querySelector('style').textContent = css;
      return pages.map((html) => {
        page.body.innerHTML = html;
        return input.widths.map((width) => {
          frame.style.width = `${width}px`;
          frame.getBoundingClientRect();
          const values = [];
          for (const element of page.querySelectorAll('[data-n]')) values[element.dataset.n] = frame.contentWindow.getComputedStyle(element).zIndex;
          return values;
        });
      });
    });";

/// A selector that describes one element of a page, and the markup of its minimal element, which is number 0.
struct Description {
    selector: String,
    minimal: String,
}

/// Writes nodes out, numbering them in the order of `descriptions`.
fn write(nodes: &[Node], ancestors: &[&Features], descriptions: &mut Vec<Description>) -> String {
    let mut html = String::new();
    for (index, Node(features, children)) in nodes.iter().enumerate() {
        let number = descriptions.len();
        let (own, alone) = (features.selector(), features.markup(0, ""));
        let previous = index.checked_sub(1).map(|index| &nodes[index].0);
        let (selector, minimal) = match (number % 5, ancestors, previous) {
            (1, [.., parent], _) => {
                (format!("{} > {own}", parent.selector()), parent.markup(1, &alone))
            }
            (2, [outermost, ..], _) => {
                (format!("{} {own}", outermost.selector()), outermost.markup(1, &alone))
            }
            (3, _, Some(previous)) => {
                (format!("{} + {own}", previous.selector()), previous.markup(1, "") + &alone)
            }
            (4, _, Some(previous)) => {
                (format!("{} ~ {own}", previous.selector()), previous.markup(1, "") + &alone)
            }
            _ => (own, alone),
        };
        descriptions.push(Description { selector, minimal });
        html += &features
            .markup(number, &write(children, &[ancestors, &[features]].concat(), descriptions));
    }
    html
}

fn z_index(cascade: &Cascade, query: Query, width: Option<u32>) -> Option<Outcome> {
    let mut environment = Environment::default();
    environment.width = width.map(f64::from);
    cascade
        .resolve(&query.with_environment(environment), &["z-index"])
        .unwrap()
        .properties
        .swap_remove("z-index")
}

fn winner(outcome: Option<&Outcome>) -> &str {
    outcome.and_then(|outcome| outcome.winner.as_ref()).map_or("auto", |winner| &winner.value)
}

/// Whether an entry rests on what a selector leaves open even of its minimal element.
fn is_left_open(outcome: Option<&Outcome>, value: &str) -> bool {
    outcome.is_some_and(|outcome| outcome.conditional.iter().any(|entry| entry.value == value))
}

#[test]
fn generated_sheets_agree_with_chromium() {
    let mut runner = TestRunner::new(generated::seeded(1));
    let strategy = (generated::sheet(), generated::page());
    let cases: Vec<(String, String, Vec<Description>)> = std::iter::repeat_with(|| {
        let (css, nodes) = strategy.new_tree(&mut runner).unwrap().current();
        let mut descriptions = Vec::new();
        (css, write(&nodes, &[], &mut descriptions), descriptions)
    })
    .take(60)
    .collect();
    let pages = |html: &String, descriptions: &[Description]| -> Vec<String> {
        [html].into_iter().chain(descriptions.iter().map(|each| &each.minimal)).cloned().collect()
    };
    let input: Vec<_> = cases
        .iter()
        .map(|(css, html, descriptions)| json!({ "css": css, "pages": pages(html, descriptions) }))
        .collect();
    let seen: Vec<Vec<Vec<Vec<String>>>> = serde_json::from_value(chromium::evaluate(
        OBSERVE,
        &json!({ "cases": input, "widths": WIDTHS }),
    ))
    .unwrap();

    let (mut winners, mut doubts) = (0, 0);
    for ((css, html, descriptions), seen) in cases.iter().zip(&seen) {
        let cascade = Cascade::from_css(css);
        assert_eq!(cascade.diagnostics(), [], "{css}");
        for (number, Description { selector, .. }) in descriptions.iter().enumerate() {
            let query = Query::new(selector).unwrap();
            let anywhere = z_index(&cascade, query.clone(), None);
            for (view, width) in WIDTHS.into_iter().enumerate() {
                let context = format!("`{selector}`, number {number}, at {width}px\n{css}\n{html}");
                let applied = &seen[0][view][number];
                let in_markup = z_index(
                    &cascade,
                    Query::in_html(html, &format!("[data-n='{number}']")).unwrap(),
                    Some(width),
                );
                assert_eq!(winner(in_markup.as_ref()), applied, "in markup: {context}");

                let is_foreseen = applied == "auto"
                    || applied == winner(anywhere.as_ref())
                    || is_left_open(anywhere.as_ref(), applied);
                assert!(is_foreseen, "incomplete, with {applied} applied: {context}");

                let (minimal, applied) =
                    (z_index(&cascade, query.clone(), Some(width)), &seen[1 + number][view][0]);
                if winner(minimal.as_ref()) == applied {
                    winners += usize::from(applied != "auto");
                } else {
                    assert!(
                        is_left_open(minimal.as_ref(), applied),
                        "unsound, with {applied} applied: {context}"
                    );
                    doubts += 1;
                }
            }
        }
    }
    assert!(winners > 500 && doubts < winners / 3, "{winners} winners, and {doubts} left open");
}

/// Selectors that Chromium accepts or refuses for reasons that are easy to get wrong.
const SELECTORS: &str = r"a:hover:focus-visible;a::before:hover;::before::marker;::after::before;a::before b;a:before;::-webkit-nonsense;
    ::-webkit-scrollbar-thumb:hover;::-moz-selection;:-moz-focusring;:-ms-input-placeholder;::-webkit-input-placeholder;:-webkit-any(a, b);
    :-webkit-autofill;:is();:is(:nonsense);:not();:not(:nonsense);:not(::before);:has();:has(:has(a));:has(:is(:has(a)));:has(> a, + b);> a;a >;a > > b;
    a,;*|a;|a;svg|a;[a=b i];[a=b x];[a=1];[a='1'];[a|=b];[*|a];#1a;.1a;.\31 a;a*;.a div#b;[a]b;:nth-child(2n + 1 of a, b);:nth-of-type(1 of a);:nth-child();
    :lang(en);:dir(rtl);:host;:host(a);::slotted(a);::part(a):hover;::file-selector-button:hover;::placeholder:hover;::selection:window-inactive;
    ::backdrop;::details-content;::picker(select);::view-transition-old(root);:state(a);:popover-open;:user-invalid;:open;:modal;:playing;:blank;
    :matches(a);:local-link;:target-within;:scope;&;a&;:HOVER;::BEFORE;: hover;a/**/b;a/**/.b;:first;:left;:current;:past;:xr-overlay;:interest-source;
    :target-current;:target-before;:active-view-transition;:-webkit-drag;:-webkit-full-page-media;:-webkit-full-screen-ancestor;:horizontal;:has-slotted;
    :muted;:heading;::search-text;::checkmark;::column;::scroll-marker;::scroll-button(up);::grammar-error;::cue(a);::highlight(a);::marker:hover;
    ::part();::part(a b);::part(a, b);::highlight(a b);::picker(a);::scroll-button(*);::scroll-button(next);::slotted(a b);::slotted(a, b);::slotted(:has(a));
    ::cue(a, b);::cue(a b);::view-transition-old();::view-transition-old(*.b.c);::view-transition-old(.b);::view-transition-old(a b);:state();:state(a b);
    :active-view-transition-type(a, b);:host(a b);:host(a, b);:-webkit-any(a b);:nth-child(1 of ::before);::part(a)::before:hover;::part(a):hover::before;
    ::part(a):not(:hover, .a);::part(a):not(:not(:hover));::before:not(:is(a));::column::scroll-marker:target-current;::-webkit-made-up(a)";

/// Each of these is tried after each of them that is a pseudo-element.
const SEQUELS: &str = "::before ::backdrop ::checkmark ::column ::cue ::cue(a) ::details-content ::file-selector-button ::first-line ::highlight(a) \
    ::interest-button ::marker ::part(a) ::permission-icon ::picker(select) ::placeholder ::scroll-button(up) ::scroll-marker ::scroll-marker-group \
    ::search-text ::select-listbox ::selection ::slotted(a) ::view-transition ::view-transition-old(a) ::-webkit-input-placeholder ::-webkit-made-up \
    ::-webkit-scrollbar-thumb :active :checked :current :disabled :focus :focus-within :horizontal :hover :only-child :root :target-current \
    :window-inactive :-webkit-autofill :dir(rtl) :has(a) :is(a) :not(a) :not(:hover) :nth-child(1) :state(a)";

#[test]
fn selectors_are_valid_where_chromium_says_so() {
    let elements = SEQUELS.split(' ').filter(|first| first.starts_with("::"));
    let pairs =
        elements.flat_map(|first| SEQUELS.split(' ').map(move |second| format!("{first}{second}")));
    let selectors: Vec<String> =
        SELECTORS.split(';').map(|text| text.trim().to_owned()).chain(pairs).collect();
    let script = "return input.map((text) => { const sheet = new CSSStyleSheet(); sheet.replaceSync(`${text} { top: 0 }`); return sheet.cssRules.length === 1 })";
    let accepted: Vec<bool> =
        serde_json::from_value(chromium::evaluate(script, &json!(selectors))).unwrap();
    let is_accepted = |selector: &str| {
        Cascade::from_css(&format!("{selector} {{ top: 0 }}")).rules().count() == 1
    };
    let wrong: Vec<_> = selectors
        .iter()
        .zip(accepted)
        .filter(|(selector, accepted)| is_accepted(selector) != *accepted)
        .collect();
    assert!(wrong.is_empty(), "Chromium's verdicts differ on {wrong:?}");
}

/// An inherited property, with a value that no element has by default.
const INHERITED: [(&str, &str); 16] = [
    ("color", "rgb(1, 2, 3)"),
    ("cursor", "cell"),
    ("font-family", "mark"),
    ("font-size", "77px"),
    ("font-style", "oblique 11deg"),
    ("font-weight", "123"),
    ("letter-spacing", "7px"),
    ("line-height", "77px"),
    ("list-style-type", "lower-greek"),
    ("overflow-wrap", "anywhere"),
    ("text-align", "right"),
    ("text-indent", "7px"),
    ("text-transform", "lowercase"),
    ("white-space-collapse", "break-spaces"),
    ("word-spacing", "7px"),
    ("border-collapse", "collapse"),
];

#[test]
fn inheritance_stops_where_the_browsers_sheet_intervenes() {
    let tags = "a address b big blockquote button center cite code dd dfn dialog em fieldset h1 h2 h3 h4 h5 h6 hr i img input kbd label legend li mark \
                menu nobr ol optgroup option output p pre q samp select small span strong sub sup table textarea tt ul var";
    let pages: Vec<String> =
        tags.split_whitespace().map(|tag| format!("<div><{tag} id=it href=#>")).collect();
    let css = format!(
        "div {{ {} }}",
        INHERITED.map(|(name, value)| format!("{name}: {value}")).join(";")
    );
    let script = "document.head.appendChild(document.createElement('style')).textContent = input.css;
        return input.pages.map((html) => {
          document.body.innerHTML = html;
          const [outer, inner] = ['div', '#it'].map((selector) => getComputedStyle(document.querySelector(selector)));
          return input.names.map((name) => outer.getPropertyValue(name) === inner.getPropertyValue(name));
        });";
    let names = INHERITED.map(|(name, _)| name);
    let inherits: Vec<Vec<bool>> = serde_json::from_value(chromium::evaluate(
        script,
        &json!({ "css": css, "pages": pages, "names": names }),
    ))
    .unwrap();

    let cascade = Cascade::from_css(&css);
    let mut wrong = Vec::new();
    for (html, inherits) in pages.iter().zip(inherits) {
        let answer = cascade.resolve(&Query::in_html(html, "#it").unwrap(), &names).unwrap();
        let differing = names
            .iter()
            .zip(inherits)
            .filter(|(name, inherits)| answer.properties.contains_key(**name) != *inherits);
        wrong.extend(differing.map(|(name, inherits)| format!("{html} {name}: {inherits}")));
    }
    assert!(wrong.is_empty(), "whether Chromium inherits: {wrong:#?}");
}
