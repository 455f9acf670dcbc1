//! The pseudo-elements that Chromium accepts, their arguments, and what may follow each.

use cssparser::{BasicParseError, Parser, Token};

use super::pseudo_class::{is_listed, is_state, unknown};
use super::{Draft, Grammar, Invalid, in_block};
use crate::selector::{PseudoElement, Specificity};

const PLAIN: &str = "after backdrop before checkmark column cue details-content file-selector-button \
    first-letter first-line grammar-error interest-button marker permission-icon picker-icon \
    placeholder scroll-marker scroll-marker-group search-text select-listbox selection spelling-error \
    target-text view-transition";

const FUNCTIONAL: &str = "cue highlight part picker scroll-button slotted view-transition-group \
    view-transition-group-children view-transition-image-pair view-transition-new view-transition-old";

/// The parts of a scrollbar, without their `-webkit-` prefix.
const SCROLLBAR_PARTS: &str = "resizer scrollbar scrollbar-button scrollbar-corner scrollbar-thumb \
    scrollbar-track scrollbar-track-piece";

/// The parts of form controls and media players, without their `-webkit-` prefix. Any other name
/// with that prefix parses too, but `@supports selector()` is false for it.
const CONTROL_PARTS: &str = "calendar-picker-indicator color-swatch color-swatch-wrapper \
    date-and-time-value datetime-edit datetime-edit-ampm-field datetime-edit-day-field \
    datetime-edit-fields-wrapper datetime-edit-hour-field datetime-edit-millisecond-field \
    datetime-edit-minute-field datetime-edit-month-field datetime-edit-second-field datetime-edit-text \
    datetime-edit-week-field datetime-edit-year-field file-upload-button inner-spin-button \
    input-placeholder media-controls media-controls-current-time-display media-controls-enclosure \
    media-controls-fullscreen-button media-controls-mute-button media-controls-overlay-enclosure \
    media-controls-overlay-play-button media-controls-panel media-controls-play-button \
    media-controls-time-remaining-display media-controls-timeline media-controls-timeline-container \
    media-controls-toggle-closed-captions-button media-controls-volume-slider media-slider-container \
    media-slider-thumb media-text-track-container media-text-track-display media-text-track-region \
    media-text-track-region-container meter-bar meter-even-less-good-value meter-inner-element \
    meter-optimum-value meter-suboptimum-value progress-bar progress-inner-element progress-value \
    search-cancel-button slider-container slider-runnable-track slider-thumb \
    textfield-decoration-container";

const USER_ACTIONS: &str = "active focus focus-visible focus-within hover";

/// The pseudo-classes that only the parts of a scrollbar have.
const SCROLLBAR_STATES: &str = "corner-present decrement double-button end horizontal increment \
    no-button single-button start vertical";

/// The pseudo-elements that `::slotted()` takes, besides those of view transitions.
const AFTER_SLOTTED: &str = "after backdrop before checkmark details-content file-selector-button \
    interest-button marker permission-icon picker picker-icon placeholder select-listbox";

/// Pseudo-elements, grouped by what may follow them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PseudoElementKind {
    /// `::before` and `::after`.
    Generated,
    /// One that is a real element in a shadow tree, by
    /// <https://drafts.csswg.org/css-pseudo-4/#element-backed>.
    ElementBacked,
    ControlPart,
    ScrollbarPart,
    ScrollButton,
    ScrollMarker,
    ScrollMarkerGroup,
    Column,
    SearchText,
    Selection,
    Slotted,
    ViewTransitionPart,
    /// Nothing may follow it.
    Last,
}

impl PseudoElementKind {
    /// Nothing, if Chromium knows no such pseudo-element.
    fn of(name: &str, is_function: bool) -> Option<Self> {
        if let Some(part) = name.strip_prefix("-webkit-").filter(|_| !is_function) {
            let is_scrollbar = is_listed(SCROLLBAR_PARTS, part);
            return Some(if is_scrollbar { Self::ScrollbarPart } else { Self::ControlPart });
        }
        is_listed(if is_function { FUNCTIONAL } else { PLAIN }, name).then_some(match name {
            "after" | "before" => Self::Generated,
            "details-content" | "part" | "permission-icon" | "picker" | "select-listbox" => {
                Self::ElementBacked
            }
            "cue" if !is_function => Self::ControlPart,
            "file-selector-button" => Self::ControlPart,
            "scroll-button" => Self::ScrollButton,
            "scroll-marker" => Self::ScrollMarker,
            "scroll-marker-group" => Self::ScrollMarkerGroup,
            "column" => Self::Column,
            "search-text" => Self::SearchText,
            "selection" => Self::Selection,
            "slotted" => Self::Slotted,
            _ if name.starts_with("view-transition-") => Self::ViewTransitionPart,
            _ => Self::Last,
        })
    }

    /// Whether a pseudo-class may follow. The arguments of `:is()` and `:not()` are checked in turn.
    pub(super) fn takes_pseudo_class(self, name: &str) -> bool {
        match self {
            Self::Column | Self::Slotted => false,
            _ if is_listed("is not where", name) => true,
            Self::ElementBacked => {
                is_listed("active-view-transition-type dir lang state", name)
                    || is_state(name) && name != "current" && !is_listed(SCROLLBAR_STATES, name)
            }
            Self::ControlPart => is_listed(USER_ACTIONS, name),
            Self::ScrollbarPart => {
                is_listed(SCROLLBAR_STATES, name)
                    || is_listed("active disabled enabled hover window-inactive", name)
            }
            Self::ScrollButton => {
                is_listed(USER_ACTIONS, name) || is_listed("disabled enabled", name)
            }
            Self::ScrollMarker => {
                is_listed(USER_ACTIONS, name)
                    || is_listed("target-after target-before target-current", name)
            }
            Self::ScrollMarkerGroup => is_listed("focus-within hover", name),
            Self::SearchText => name == "current",
            Self::Selection => name == "window-inactive",
            Self::ViewTransitionPart => name == "only-child",
            Self::Generated | Self::Last => false,
        }
    }

    fn takes_pseudo_element(self, name: &str, is_function: bool) -> bool {
        match self {
            Self::Generated => name == "marker",
            Self::Column => name == "scroll-marker",
            Self::ElementBacked => !(is_function && is_listed("cue part slotted", name)),
            Self::Slotted => is_listed(AFTER_SLOTTED, name) || name.starts_with("view-transition"),
            _ => false,
        }
    }
}

impl Grammar<'_> {
    /// Reads the argument of a pseudo-element whose name was just read, and adds it to the draft.
    pub(super) fn pseudo_element(
        self,
        input: &mut Parser<'_, '_>,
        name: &str,
        is_function: bool,
        draft: &mut Draft,
    ) -> Result<(), Invalid> {
        let is_made_up = name.strip_prefix("-webkit-").is_some_and(|part| {
            !is_listed(SCROLLBAR_PARTS, part) && !is_listed(CONTROL_PARTS, part)
        });
        let kind = PseudoElementKind::of(name, is_function)
            .filter(|_| !(self.is_strict && is_made_up))
            .ok_or_else(|| unknown(input, "::", name, &[PLAIN]))?;
        let written = match name {
            "-webkit-input-placeholder" => "::placeholder".to_owned(),
            "-webkit-file-upload-button" => "::file-selector-button".to_owned(),
            _ if is_function => {
                let argument = in_block(input, |input| self.element_argument(input, name, draft))?;
                format!("::{name}({argument})")
            }
            _ => format!("::{name}"),
        };
        if self.place.refuses_pseudo_elements {
            return Err(Invalid::at(input, "a pseudo-element cannot be an argument"));
        }
        let may_follow =
            draft.last_kind.is_none_or(|last| last.takes_pseudo_element(name, is_function));
        match &mut draft.pseudo_element {
            Some(outer) if !may_follow => {
                let reason = format!("`{written}` cannot follow `{}`", outer.name);
                return Err(Invalid::at(input, reason));
            }
            Some(outer) => outer.name += &written,
            None => {
                draft.pseudo_element =
                    Some(Box::new(PseudoElement { name: written, states: String::new() }));
            }
        }
        draft.last_kind = Some(kind);
        if !draft.is_started {
            draft.start();
        }
        draft.extra = draft.extra + Specificity::TYPE;
        Ok(())
    }

    /// Checks the argument of a functional pseudo-element, and gives its text.
    fn element_argument(
        self,
        input: &mut Parser<'_, '_>,
        name: &str,
        draft: &mut Draft,
    ) -> Result<String, Invalid> {
        let start = input.position();
        if matches!(name, "cue" | "slotted") {
            let list = self.argument(draft).compounds(input, name == "cue")?;
            if name == "slotted" {
                draft.extra = draft.extra + Specificity::of_list(&list);
            }
        } else if !matches!(is_argument_valid(input, name), Ok(true)) {
            return Err(Invalid::at(input, format!("`::{name}()` does not take that argument")));
        }
        Ok(input.slice_from(start).trim().to_owned())
    }
}

/// Reads the argument of a pseudo-element that takes names.
fn is_argument_valid<'i>(
    input: &mut Parser<'i, '_>,
    name: &str,
) -> Result<bool, BasicParseError<'i>> {
    const DIRECTIONS: &str = "up down left right block-start block-end inline-start inline-end";
    let is_star = |input: &mut Parser<'i, '_>| input.try_parse(|it| it.expect_delim('*')).is_ok();
    let is_name =
        |input: &mut Parser<'i, '_>| input.try_parse(|it| it.expect_ident().map(drop)).is_ok();
    Ok(match name {
        "highlight" => is_name(input),
        "picker" => input.expect_ident()?.eq_ignore_ascii_case("select"),
        "scroll-button" => {
            is_star(input) || is_listed(DIRECTIONS, &input.expect_ident()?.to_ascii_lowercase())
        }
        "part" => std::iter::from_fn(|| is_name(input).then_some(())).count() > 0,
        // The name of a view transition, its classes, or both.
        _ => {
            let mut is_valid = is_star(input) || is_name(input);
            while input.try_parse(|it| it.expect_delim('.')).is_ok() {
                if !matches!(input.next_including_whitespace()?, Token::Ident(_)) {
                    return Ok(false);
                }
                is_valid = true;
            }
            is_valid
        }
    })
}
