//! Pairings in a terminal, each shown as text on its background.

use anstyle::{RgbColor, Style};
use stylescope_analysis::{ContrastReport, Pairing, Snapshot};

use super::{BAD, DIM, GOOD, NAME, WARNING, paint};

pub(crate) fn report(report: &ContrastReport, _: &Snapshot) -> String {
    let verdict = paint(if report.ok { GOOD } else { BAD }, &report.summary);
    let rows: String = report.pairings.iter().map(row).collect();
    format!("{rows}{}{verdict}\n", if rows.is_empty() { "" } else { "\n" })
}

fn row(pairing: &Pairing) -> String {
    let [text, fill] =
        pairing.painted().map(|[red, green, blue]| Some(RgbColor(red, green, blue).into()));
    let sample = paint(Style::new().fg_color(text).bg_color(fill), " Sample ");
    let figures = format!("{:>7} {:<8}", pairing.rounded_ratio(), pairing.level);
    let theme = pairing.theme.as_ref().map(|name| format!(" [{name}]")).unwrap_or_default();
    let advice =
        pairing.suggestion.as_ref().map(|color| format!("; {color} passes")).unwrap_or_default();
    let page = if pairing.assumes_white { " over white" } else { "" };
    let advice = if pairing.exempt { advice + "; exempt" } else { advice };
    let advice = if pairing.doubt.is_some() { advice + "; in doubt" } else { advice };
    let mark = match pairing {
        Pairing { doubt: Some(_), .. } => WARNING,
        Pairing { pass: true, .. } => GOOD,
        _ => BAD,
    };
    let Pairing { foreground, background, apca, .. } = pairing;
    format!(
        "{sample} {} {} {}\n",
        paint(mark, figures),
        paint(NAME, format_args!("{}{theme}", pairing.full_label())),
        paint(DIM, format_args!(" {foreground} on {background}{page}, Lc {apca:.0}{advice}")),
    )
}
