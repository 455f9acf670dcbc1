//! `stylescope doctor`.

use std::process::ExitCode;

use anstyle::Style;
use stylescope_analysis::internal::{Area, Survey};
use stylescope_analysis::{Error, Options, Snapshot};
use stylescope_project::View;
use stylescope_project::process::{Enforcement, NodeProgram};

use super::init;
use crate::cli::Console;
use crate::render::{self, BAD, BOLD, GOOD, WARNING, paint};
use crate::session::Session;

pub(super) fn run(session: &Session) -> ExitCode {
    Console::new(session).answer(|snapshot| survey(snapshot, session), layout)
}

fn survey(snapshot: &Snapshot, session: &Session) -> Result<Survey, Error> {
    let mut survey = snapshot.survey()?;
    let (options, view) = (session.flags.options()?, snapshot.view());
    survey.areas.push(scripts(view, &options));
    let cache = options.cache.iter().map(|folder| folder.display().to_string());
    survey.areas.push(Area::new("cache", cache, "Nothing is kept between runs."));

    let (connected, broken) = init::connected(view);
    let connected = connected.into_iter().map(str::to_owned);
    let advice = "No agent is connected in this project. Run `stylescope init`.";
    survey.areas.push(Area::new("agents", connected, advice));
    if survey.ok && !broken.is_empty() {
        survey.ok = false;
        "An agent cannot start stylescope: see the diagnostics.".clone_into(&mut survey.summary);
    }
    survey.diagnostics.extend(broken);
    Ok(survey)
}

/// What holds the project's JavaScript on this system.
fn scripts(view: &View, options: &Options) -> Area {
    let area = |lines: &[&str], advice: Option<&str>| {
        let mut area = Area::new("scripts", lines.iter().map(|&line| line.to_owned()), "");
        area.advice = advice.map(str::to_owned);
        area
    };
    let Some(node) = NodeProgram::find(view).ok().filter(|_| !options.no_exec) else {
        return area(&["none is run"], None);
    };
    if options.trust {
        let advice = "`--trust` gives the project's JavaScript your rights and your environment.";
        return area(&["not confined"], Some(advice));
    }
    let Enforcement { has_landlock, has_signal_scope, has_seccomp, has_network_permission, .. } =
        Enforcement::probe(view, &node);
    let files = if has_landlock {
        "files: confined by Landlock"
    } else {
        "files: held only by Node's permissions, which links, addons and child processes get round"
    };
    let sockets = match (has_seccomp, has_network_permission) {
        (true, _) => "sockets: refused by seccomp",
        (false, true) => "sockets: refused only by Node's permissions",
        (false, false) => "sockets: not refused",
    };
    let signals =
        if has_signal_scope { "signals: confined by Landlock" } else { "signals: not confined" };
    let environment = match options.allow_env.as_slice() {
        [] => "environment: filtered".to_owned(),
        names => format!("environment: filtered, but for {}", names.join(", ")),
    };
    let advice =
        "This stops accidents, not malice. Pass `--no-exec` for a project that you distrust.";
    area(
        &[files, sockets, signals, &environment],
        (!has_landlock || !has_seccomp).then_some(advice),
    )
}

fn layout(survey: &Survey, _: &Snapshot) -> String {
    let section = |name: &str, lines: Vec<String>| {
        format!(
            "{}{}\n",
            paint(BOLD, format_args!("{name:<11}")),
            lines.join(&format!("\n{:11}", ""))
        )
    };
    let areas = survey.areas.iter().map(|area| {
        let found = area.found.iter().map(|line| paint(Style::new(), line));
        section(
            area.name,
            found.chain(area.advice.iter().map(|advice| paint(WARNING, advice))).collect(),
        )
    });
    format!(
        "{}{}{}\n{}",
        section("root", vec![paint(Style::new(), &survey.root)]),
        areas.collect::<String>(),
        render::warnings(&survey.diagnostics),
        paint(if survey.ok { GOOD } else { BAD }, &survey.summary),
    )
}
