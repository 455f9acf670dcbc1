//! The states that markup gives a form control, by
//! <https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes>.

use super::{Matcher, Verdict};
use crate::element::Element;

/// The values of an `<input>`'s `type`, grouped by the attributes that apply to them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum InputType {
    /// Also what a missing or unknown `type` means.
    Text,
    /// `email` and `url`, whose text has a syntax.
    Address,
    Number,
    DateOrTime,
    Range,
    Color,
    Checkbox,
    Radio,
    File,
    Submit,
    Image,
    /// `button`, `reset` and `hidden`.
    Passive,
}

impl InputType {
    /// Nothing for an element that is no `<input>`.
    fn of(element: &Element) -> Option<Self> {
        let name = element.attribute("type").unwrap_or_default().to_ascii_lowercase();
        element.is(&["input"]).then_some(match name.as_str() {
            "email" | "url" => Self::Address,
            "number" => Self::Number,
            "date" | "datetime-local" | "month" | "time" | "week" => Self::DateOrTime,
            "range" => Self::Range,
            "color" => Self::Color,
            "checkbox" => Self::Checkbox,
            "radio" => Self::Radio,
            "file" => Self::File,
            "submit" => Self::Submit,
            "image" => Self::Image,
            "button" | "hidden" | "reset" => Self::Passive,
            _ => Self::Text,
        })
    }

    fn is_typed_into(self) -> bool {
        matches!(self, Self::Text | Self::Address | Self::Number | Self::DateOrTime)
    }

    fn can_be_required(self) -> bool {
        self.is_typed_into() || matches!(self, Self::Checkbox | Self::Radio | Self::File)
    }
}

impl Matcher<'_> {
    fn element(&self, node: usize) -> &Element {
        &self.tree.nodes[node].element
    }

    fn has_attribute(&self, node: usize, name: &str) -> bool {
        self.element(node).attribute(name).is_some()
    }

    fn input_type(&self, node: usize) -> Option<InputType> {
        InputType::of(self.element(node))
    }

    fn nearest(&self, node: usize, tag: &str) -> Option<usize> {
        self.tree.lineage(node).skip(1).find(|&ancestor| self.element(ancestor).is(&[tag]))
    }

    fn descendants(&self, node: usize) -> std::ops::Range<usize> {
        node + 1..self.tree.end_of(node)
    }

    /// A state of an untouched control. Only markup shows enough to say that it holds.
    pub(super) fn initial_state(&self, holds: bool) -> Verdict {
        if holds && !self.tree.is_whole { Verdict::Unknown } else { Verdict::currently(holds) }
    }

    pub(super) fn required(&self, node: usize) -> Verdict {
        match self.input_type(node) {
            Some(kind) if !kind.can_be_required() => Verdict::Never,
            None if self.element(node).is(&["button"]) => Verdict::Never,
            _ => self.feature(node, self.has_attribute(node, "required")),
        }
    }

    pub(super) fn disabled(&self, node: usize) -> Verdict {
        let is_option = self.element(node).is(&["optgroup", "option"]);
        let disables = |(child, ancestor): (usize, usize)| {
            let element = self.element(ancestor);
            self.has_attribute(ancestor, "disabled")
                && (element.is(&["fieldset"]) && !self.is_first_legend(child)
                    || is_option && element.is(&["optgroup", "select"]))
        };
        let mut steps = self.tree.lineage(node).zip(self.tree.lineage(node).skip(1));
        match self.has_attribute(node, "disabled") || steps.any(disables) {
            false if !self.tree.is_whole => Verdict::If,
            is_disabled => is_disabled.into(),
        }
    }

    fn is_first_legend(&self, node: usize) -> bool {
        let is_legend = |node: usize| self.element(node).is(&["legend"]);
        let previous = |node: &usize| self.tree.nodes[*node].links.previous;
        is_legend(node) && !std::iter::successors(previous(&node), previous).any(is_legend)
    }

    pub(super) fn editable(&self, node: usize) -> Verdict {
        let element = self.element(node);
        if element.tag.is_none() {
            return Verdict::Unknown;
        }
        if element.is(&["input", "textarea"]) {
            let takes_text = self.input_type(node).is_none_or(InputType::is_typed_into);
            let is_writable = takes_text && !self.has_attribute(node, "readonly");
            return (!self.disabled(node)).min(is_writable.into());
        }
        let setting = self.tree.lineage(node).find_map(|node| {
            match self.element(node).attribute("contenteditable")?.to_ascii_lowercase().as_str() {
                "" | "true" | "plaintext-only" => Some(true),
                "false" => Some(false),
                _ => None,
            }
        });
        setting.unwrap_or(false).into()
    }

    pub(super) fn placeholder_shown(&self, node: usize) -> Verdict {
        match self.input_type(node) {
            None | Some(InputType::Text | InputType::Address | InputType::Number) => {
                self.initial_state(self.has_attribute(node, "placeholder") && self.is_blank(node))
            }
            Some(_) => Verdict::Never,
        }
    }

    /// Whether a field starts with no text. A number field discards a value that is no number.
    fn is_blank(&self, node: usize) -> bool {
        match self.input_type(node) {
            None => !self.tree.nodes[node].has_text,
            Some(InputType::Number) => self.number(node, "value").is_none(),
            Some(_) => self.element(node).attribute("value").is_none_or(str::is_empty),
        }
    }

    fn number(&self, node: usize, attribute: &str) -> Option<f64> {
        self.element(node).attribute(attribute)?.parse().ok().filter(|it: &f64| it.is_finite())
    }

    pub(super) fn checked(&self, node: usize) -> Verdict {
        match self.input_type(node) {
            None => match self.nearest(node, "select") {
                Some(select) if self.tree.is_whole && !self.has_attribute(select, "multiple") => {
                    Verdict::currently(self.selected_option(select) == Some(node))
                }
                _ => Verdict::currently(self.has_attribute(node, "selected")),
            },
            Some(InputType::Checkbox) => Verdict::currently(self.has_attribute(node, "checked")),
            Some(InputType::Radio) => Verdict::currently(self.checked_radio(node) == Some(node)),
            Some(_) if self.has_attribute(node, "type") => Verdict::Never,
            Some(_) => Verdict::If,
        }
    }

    fn options(&self, select: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.descendants(select).filter(|&node| self.element(node).is(&["option"]))
    }

    /// The option that a `<select>` starts with. A drop-down list falls back on its first.
    fn selected_option(&self, select: usize) -> Option<usize> {
        let is_enabled = |&option: &usize| {
            let mut owners = self.tree.lineage(option).take_while(|&node| node != select);
            !owners.any(|node| self.has_attribute(node, "disabled"))
        };
        let marked = self.options(select).rfind(|&option| self.has_attribute(option, "selected"));
        marked.or_else(|| self.options(select).find(is_enabled).filter(|_| self.drops_down(select)))
    }

    fn drops_down(&self, select: usize) -> bool {
        !self.has_attribute(select, "multiple")
            && self.number(select, "size").is_none_or(|size| size <= 1.0)
    }

    /// The radio buttons that have the name and the form of this one.
    fn radio_group(&self, radio: usize) -> impl DoubleEndedIterator<Item = usize> {
        let name = self.element(radio).attribute("name").filter(|name| !name.is_empty());
        let form = self.nearest(radio, "form");
        (0..self.tree.nodes.len()).filter(move |&other| {
            other == radio
                || name.is_some()
                    && self.element(other).attribute("name") == name
                    && self.input_type(other) == Some(InputType::Radio)
                    && self.nearest(other, "form") == form
        })
    }

    fn checked_radio(&self, radio: usize) -> Option<usize> {
        self.radio_group(radio).rfind(|&other| self.has_attribute(other, "checked"))
    }

    pub(super) fn indeterminate(&self, node: usize) -> Verdict {
        match self.input_type(node) {
            None => self.initial_state(!self.has_attribute(node, "value")),
            Some(InputType::Radio) => self.initial_state(self.checked_radio(node).is_none()),
            Some(_) => Verdict::If,
        }
    }

    pub(super) fn default(&self, node: usize) -> Verdict {
        if self.submits(node) {
            return match self.nearest(node, "form") {
                Some(form) if self.tree.is_whole => {
                    (self.descendants(form).find(|&other| self.submits(other)) == Some(node)).into()
                }
                Some(_) => Verdict::Unknown,
                None => Verdict::If,
            };
        }
        let is_marked = match self.input_type(node) {
            Some(InputType::Checkbox | InputType::Radio) => self.has_attribute(node, "checked"),
            Some(_) => false,
            None => self.has_attribute(node, "selected"),
        };
        self.feature(node, is_marked)
    }

    fn submits(&self, node: usize) -> bool {
        let element = self.element(node);
        let has_type =
            |name| element.attribute("type").is_some_and(|it| it.eq_ignore_ascii_case(name));
        matches!(self.input_type(node), Some(InputType::Submit | InputType::Image))
            || element.is(&["button"]) && !has_type("button") && !has_type("reset")
    }

    /// Whether the browser checks a control's value at all, by
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#barred-from-constraint-validation>.
    fn is_validated(&self, node: usize) -> bool {
        let is_candidate = match self.input_type(node) {
            Some(InputType::Image | InputType::Passive) => false,
            Some(_) => !self.has_attribute(node, "readonly"),
            None if self.element(node).is(&["textarea"]) => !self.has_attribute(node, "readonly"),
            None => self.element(node).is(&["select"]) || self.submits(node),
        };
        is_candidate && !self.disabled(node).holds() && self.nearest(node, "datalist").is_none()
    }

    /// `:valid`, or else `:invalid`.
    pub(super) fn validity(&self, node: usize, wants_valid: bool) -> Verdict {
        let is_valid = if self.element(node).is(&["fieldset", "form"]) {
            let controls = self.descendants(node).filter(|&control| self.is_validated(control));
            let each: Vec<_> = controls.map(|control| self.starts_valid(control)).collect();
            if each.contains(&Some(false)) {
                Some(false)
            } else {
                (self.tree.is_whole && !each.contains(&None)).then_some(true)
            }
        } else if self.is_validated(node) {
            self.starts_valid(node)
        } else {
            return Verdict::If;
        };
        is_valid.map_or(Verdict::Unknown, |is_valid| self.initial_state(is_valid == wants_valid))
    }

    /// Whether an untouched control meets its constraints. Nothing, where that takes a `pattern`, a
    /// `step` or the syntax of an address or a date.
    fn starts_valid(&self, node: usize) -> Option<bool> {
        let has = |attribute| self.has_attribute(node, attribute);
        match self.input_type(node) {
            None if self.element(node).is(&["select"]) => {
                if has("required") {
                    self.tree.is_whole.then(|| self.has_choice(node))
                } else {
                    Some(true)
                }
            }
            None => Some(!(self.required(node).holds() && self.is_blank(node))),
            Some(InputType::Checkbox) => Some(!has("required") || has("checked")),
            Some(InputType::File) => Some(!has("required")),
            // Chromium does not require a radio button that has no name.
            Some(InputType::Radio) => {
                let is_required =
                    self.radio_group(node).any(|it| self.has_attribute(it, "required"));
                Some(!is_required || !has("name") || self.checked_radio(node).is_some())
            }
            Some(kind) if !kind.is_typed_into() => Some(true),
            Some(_) if self.is_blank(node) => Some(!has("required")),
            Some(InputType::Text) => (!has("pattern")).then_some(true),
            Some(InputType::Number) if self.is_out_of_range(node) => Some(false),
            Some(InputType::Number) => {
                let is_whole = |name| self.number(node, name).is_none_or(|it| it.fract() == 0.0);
                (!has("step") && is_whole("value") && is_whole("min")).then_some(true)
            }
            Some(_) => None,
        }
    }

    /// Whether a `<select>` starts with an option other than its placeholder, an empty first one.
    fn has_choice(&self, select: usize) -> bool {
        self.selected_option(select).is_some_and(|option| {
            let known = &self.tree.nodes[option];
            let is_empty = known.element.attribute("value").map_or(!known.has_text, str::is_empty);
            let is_first =
                known.links.parent == Some(select) && self.options(select).next() == Some(option);
            !(is_empty && is_first && self.drops_down(select))
        })
    }

    /// `:in-range`, or else `:out-of-range`. Chromium takes a blank field to be in range.
    pub(super) fn range(&self, node: usize, wants_in_range: bool) -> Verdict {
        let has_limit = self.has_attribute(node, "min") || self.has_attribute(node, "max");
        match self.input_type(node).filter(|_| self.is_validated(node)) {
            Some(InputType::Range) => self.initial_state(wants_in_range),
            Some(InputType::Number | InputType::DateOrTime) if self.is_blank(node) => {
                self.initial_state(wants_in_range)
            }
            Some(InputType::Number) if has_limit => {
                self.initial_state(wants_in_range != self.is_out_of_range(node))
            }
            Some(InputType::DateOrTime) if has_limit => Verdict::Unknown,
            _ => Verdict::If,
        }
    }

    fn is_out_of_range(&self, node: usize) -> bool {
        self.number(node, "value").is_some_and(|value| {
            self.number(node, "min").is_some_and(|min| value < min)
                || self.number(node, "max").is_some_and(|max| value > max)
        })
    }
}
