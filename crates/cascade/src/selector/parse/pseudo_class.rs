//! The pseudo-classes that Chromium accepts.

use cssparser::{Parser, Token, parse_nth};
use stylescope_project::suggest;

use super::{Draft, Grammar, Invalid, Place, in_block};
use crate::selector::{CountedSiblings, Nth, Simple, Specificity};

const STATES: &str = "active active-view-transition any-link autofill checked corner-present current \
    decrement default defined disabled double-button enabled end focus focus-visible focus-within \
    fullscreen future horizontal hover in-range increment indeterminate interest-source interest-target \
    invalid link modal no-button open optional out-of-range past picture-in-picture placeholder-shown \
    popover-open read-only read-write required single-button start target target-after target-before \
    target-current user-invalid user-valid valid vertical visited window-inactive xr-overlay \
    -webkit-drag -webkit-full-page-media -webkit-full-screen -webkit-full-screen-ancestor";

const STRUCTURAL: &str =
    "root scope empty first-child last-child only-child first-of-type last-of-type only-of-type";

/// The pseudo-elements that one colon may introduce.
const LEGACY_ELEMENTS: &str = "after before first-letter first-line";

/// What only other browsers know, apart from names with a vendor's prefix.
const FOREIGN: &str = "blank buffering has-slotted heading local-link matches muted paused playing seeking stalled volume-locked";

/// Whether `name` is one of the space-separated `names`.
pub(super) fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub(super) fn is_state(name: &str) -> bool {
    matches!(without_argument(name), Some(Simple::State(_)))
}

impl Grammar<'_> {
    /// Reads what follows a colon.
    pub(super) fn pseudo(
        self,
        input: &mut Parser<'_, '_>,
        draft: &mut Draft,
    ) -> Result<(), Invalid> {
        let start = input.position();
        let mut token = input.next_including_whitespace().ok().cloned();
        let has_two_colons = token == Some(Token::Colon);
        if has_two_colons {
            token = input.next_including_whitespace().ok().cloned();
        }
        let (name, is_function) = match token {
            Some(Token::Ident(name)) => (name.to_ascii_lowercase(), false),
            Some(Token::Function(name)) => (name.to_ascii_lowercase(), true),
            _ => return Err(Invalid::at(input, "a name must follow the colon")),
        };
        if self.scoping_pseudo(input, &name, is_function, draft)? {
            return Ok(());
        }
        if has_two_colons || (!is_function && is_listed(LEGACY_ELEMENTS, &name)) {
            return self.pseudo_element(input, &name, is_function, draft);
        }
        let simple = if is_function {
            in_block(input, |input| self.functional(input, &name, draft))?
        } else {
            without_argument(&name)
                .ok_or_else(|| unknown(input, ":", &name, &[STATES, STRUCTURAL]))?
        };
        let last_kind = draft.last_kind.or(self.place.follows);
        if last_kind.is_some_and(|kind| !kind.takes_pseudo_class(&name)) {
            let element = draft.pseudo_element.as_ref();
            let element =
                element.map_or("that pseudo-element".to_owned(), |it| format!("`{}`", it.name));
            return Err(Invalid::at(input, format!("`:{name}` cannot follow {element}")));
        }
        let Some(element) = &mut draft.pseudo_element else {
            draft.push(simple);
            return Ok(());
        };
        element.states.extend([":", input.slice_from(start)]);
        draft.extra = draft.extra + Specificity::of_simple(&simple);
        Ok(())
    }

    fn functional(
        self,
        input: &mut Parser<'_, '_>,
        name: &str,
        draft: &mut Draft,
    ) -> Result<Simple, Invalid> {
        let inner = self.argument(draft);
        let word = |input: &mut Parser<'_, '_>| {
            let word = input.expect_ident().map(|word| word.to_ascii_lowercase()).ok();
            word.ok_or_else(|| Invalid::at(input, format!("`:{name}()` takes a name")))
        };
        Ok(match name {
            "is" => Simple::Is(inner.forgiving_list(input)?),
            "where" => Simple::Where(inner.forgiving_list(input)?),
            "not" => Simple::Not(inner.list(input)?),
            "-webkit-any" => {
                draft.extra = draft.extra + Specificity::CLASS;
                Simple::Where(inner.compounds(input, true)?)
            }
            "has" if self.place.refuses_has => {
                return Err(Invalid::at(input, "`:has()` is not allowed in this argument"));
            }
            "has" => {
                let place = Place { refuses_has: true, is_anchored: true, ..inner.place };
                Simple::Has(Self { place, ..inner }.list(input)?)
            }
            "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" => {
                let (step, offset) = parse_nth(input)
                    .map_err(|_| Invalid::at(input, format!("`:{name}()` takes `an+b`")))?;
                let among = if name.ends_with("type") {
                    CountedSiblings::Type
                } else if input.try_parse(|input| input.expect_ident_matching("of")).is_ok() {
                    let place = Place {
                        refuses_pseudo_elements: self.place.refuses_pseudo_elements,
                        ..inner.place
                    };
                    CountedSiblings::Matching(Self { place, ..inner }.list(input)?)
                } else {
                    CountedSiblings::Children
                };
                Simple::Nth(Box::new(Nth { step, offset, from_end: name.contains("last"), among }))
            }
            "lang" => Simple::Lang(word(input)?.into()),
            "dir" => Simple::Dir(word(input)?.into()),
            "host" | "host-context" => {
                draft.push(Simple::Host(None));
                Simple::Is(inner.compounds(input, false)?)
            }
            "state" | "active-view-transition-type" => {
                let start = input.position();
                word(input)?;
                while name != "state" && input.try_parse(Parser::expect_comma).is_ok() {
                    word(input)?;
                }
                Simple::State(format!("{name}({})", input.slice_from(start).trim()).into())
            }
            _ => {
                return Err(unknown(
                    input,
                    ":",
                    name,
                    &["is where not has nth-child nth-of-type lang dir"],
                ));
            }
        })
    }

    /// The grammar of an argument at this point of a selector.
    pub(super) fn argument(self, draft: &Draft) -> Self {
        Self {
            place: Place {
                is_argument: true,
                is_anchored: false,
                refuses_pseudo_elements: true,
                follows: draft.last_kind.or(self.place.follows),
                extent: draft.extent,
                ..self.place
            },
            ..self
        }
    }
}

fn without_argument(name: &str) -> Option<Simple> {
    let among =
        || if name.ends_with("type") { CountedSiblings::Type } else { CountedSiblings::Children };
    let edge = |from_end| Nth { step: 0, offset: 1, from_end, among: among() };
    Some(match name {
        "root" => Simple::Root,
        "scope" => Simple::Scope,
        "empty" => Simple::Empty,
        "host" => Simple::Host(None),
        "first-child" | "first-of-type" => Simple::Nth(Box::new(edge(false))),
        "last-child" | "last-of-type" => Simple::Nth(Box::new(edge(true))),
        "only-child" | "only-of-type" => Simple::Only(Box::new([edge(false), edge(true)])),
        "-webkit-any-link" => Simple::State("any-link".into()),
        "-webkit-autofill" => Simple::State("autofill".into()),
        name if is_listed(STATES, name) => Simple::State(name.into()),
        _ => return None,
    })
}

pub(super) fn unknown(input: &Parser<'_, '_>, colons: &str, name: &str, known: &[&str]) -> Invalid {
    let is_foreign = name.starts_with('-') || is_listed(FOREIGN, name);
    let names = known.iter().flat_map(|names| names.split(' ')).filter(|_| !is_foreign);
    Invalid {
        is_foreign,
        suggestions: suggest::nearest(name, names)
            .iter()
            .map(|near| format!("{colons}{near}"))
            .collect(),
        ..Invalid::at(input, format!("`{colons}{name}` is unknown to Chromium"))
    }
}
