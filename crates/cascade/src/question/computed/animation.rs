//! What an animation leaves behind once it has ended.

use super::computer::Work;
use crate::sheet::Declaration;
use crate::value::{self, component};

impl Work<'_, '_, '_> {
    /// The value of the last keyframe, where an animation of this longhand fills forwards.
    pub(super) fn animated(&self) -> Option<String> {
        let (computer, page) = (self.computer, &self.computer.evaluation.page);
        if self.longhand.name().starts_with("animation") {
            return None;
        }
        let list = |name: &str| {
            computer.longhand(self.element, crate::property::Property::from_name(name)?)
        };
        let played = list("animation-name").filter(|it| it.text != "none")?.text;
        let mut ended = None;
        for (at, name) in played.split(',').map(|name| name.trim().trim_matches('"')).enumerate() {
            let Some(keyframes) = page.cascade.keyframes().filter(|it| it.name == name).last()
            else {
                continue;
            };
            let frames = frames_of(&keyframes.body, &keyframes.source);
            let sets = |it: &&Declaration| {
                it.property.is_some_and(|it| {
                    it.longhands()
                        .iter()
                        .any(|it| computer.evaluation.physical(self.element, *it) == self.longhand)
                })
            };
            if !frames.iter().any(|(_, declarations)| declarations.iter().any(|it| sets(&it))) {
                continue;
            }
            let own = |name: &str| {
                let all = self.get(self.element, name).unwrap_or_default();
                all.split(',').cycle().nth(at).unwrap_or_default().trim().to_owned()
            };
            self.get(self.element, "animation-name");
            let rounds = own("animation-iteration-count").parse::<u32>().ok();
            let Some(rounds) = rounds.filter(|_| own("animation-play-state") == "running") else {
                self.unless(format!("The animation `{name}` keeps changing it."));
                continue;
            };
            if !matches!(&*own("animation-fill-mode"), "forwards" | "both") {
                continue;
            }
            let direction = own("animation-direction");
            let is_reversed = direction.ends_with("reverse")
                != (direction.starts_with("alternate") && rounds % 2 == 0);
            let ending = if is_reversed { ["from", "0%"] } else { ["to", "100%"] };
            let closing = frames
                .iter()
                .filter(|(offsets, _)| offsets.split(',').any(|it| ending.contains(&it.trim())));
            ended = closing.flat_map(|(_, declarations)| declarations).rfind(sets).and_then(
                |declaration| {
                    let lookup = |name: &str| {
                        self.variable(self.element, name).map(value::Variable::Computed)
                    };
                    let whole = value::substitute(declaration.value(), lookup).value.ok()?;
                    match declaration.property.filter(|it| it.is_shorthand()) {
                        Some(shorthand) => value::longhand_value(shorthand, &whole, self.longhand),
                        None => Some(whole),
                    }
                },
            );
        }
        ended
    }
}

/// Each keyframe's offsets, as written, and its declarations.
fn frames_of<'b>(
    body: &'b str,
    source: &stylescope_project::Location,
) -> Vec<(&'b str, Vec<Declaration>)> {
    let parts = component::parse(body).unwrap_or_default();
    let frames = parts.split_inclusive(|it| it.token == cssparser::Token::CurlyBracketBlock);
    let frame = |frame: &[component::Component<'_>]| {
        let (block, offsets) = frame.split_last()?;
        let declarations =
            Declaration::parse_inline(component::text(body, &block.children), source).ok()?;
        Some((component::text(body, offsets), declarations))
    };
    frames.filter_map(frame).collect()
}
