//! The contrast tool.

use stylescope_analysis::Snapshot;

use crate::render;
use crate::table::{Tool, answer};

pub(super) fn tools() -> Vec<Tool> {
    vec![check_contrast()]
}

pub(crate) fn check_contrast() -> Tool {
    Tool::new(
        "check_contrast",
        "Check text on its background by WCAG 2, with APCA as advice and the nearest colour that passes. \
         Takes pairs, or an element (`at` its file and line), or finds the project's own pairings.",
        answer(Snapshot::check_contrast).layout(render::contrast::report),
    )
    .command("contrast", &[])
    .narrowed_by("Failing pairings come first. Pass `pairs` or `selector` to ask about a few.")
}
