//! Internal to stylescope: styles as a running Chromium reports them.
//!
//! [`resolve`] loads a page in a headless Chromium, or attaches to a tab of one that is running, and asks over the
//! DevTools protocol which rules match an element. Nothing here is a stable API.

mod ancestors;
mod answer;
mod deadline;
mod declared;
mod error;
mod launch;
mod locate;
mod observe;
mod open;
mod policy;
mod protocol;
mod report;
mod script;
mod socket;
mod tab;

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexSet;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::internal;
use stylescope_project::{Code, Diagnostic, View};
use url::Url;

pub use ancestors::{Ancestor, Cause, Effect};
pub use answer::Live;
pub use locate::Compile;
pub use script::Bounds;

use deadline::Deadline;
use error::Error;
use locate::Locator;
use policy::Policy;
use report::Reporter;
use script::Handle;
use tab::Tab;

/// How often a page that reloads while it is read, as under a dev server that has just started, is read again.
const RETRIES: usize = 2;

/// Where the page is.
#[derive(Debug, Clone, Copy)]
pub enum Page<'a> {
    /// An address to load in a browser of our own, or the path of one of the project's files.
    Url(&'a str),
    /// A tab of the browser that listens for debuggers on a port of 127.0.0.1.
    Tab {
        /// The port.
        port: u16,
        /// A part of the tab's address.
        url: Option<&'a str>,
    },
}

/// What to ask a browser.
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    /// The page.
    pub page: Page<'a>,
    /// Picks the first element that matches, or a pseudo-element of it.
    pub selector: &'a str,
    /// The properties to report; all if there are none.
    pub properties: &'a [String],
    /// The viewport, preferences and theme of a browser of our own.
    pub environment: &'a Environment,
    /// The hosts that it may open, beside loopback addresses.
    pub allowed_hosts: &'a [String],
    /// The time that the whole question gets.
    pub timeout: Duration,
}

/// The browser that a [`Page::Url`] is loaded in: `$CHROMIUM`, else one on the PATH or in its usual place.
pub fn find_chromium() -> Result<PathBuf, Diagnostic> {
    Ok(launch::find()?)
}

/// Which declarations apply to an element of a running page, with their places in the files of `view`.
pub fn resolve(
    view: &View,
    question: &Question<'_>,
    compile: Compile<'_>,
) -> Result<Live, Diagnostic> {
    question.properties.iter().try_for_each(|name| internal::check_property(name))?;
    let policy = Policy::new(view, question.allowed_hosts)?;
    let deadline = Deadline::new(question.timeout, view.control());
    match question.page {
        Page::Url(url) => {
            let (_browser, mut tab) =
                open::load(&address(view, url)?, question.environment, policy, deadline)?;
            for _ in 0..RETRIES {
                match read(view, &mut tab, question, compile, None) {
                    Err(Error::Refused { .. }) => open::wait_until_quiet(&mut tab)?,
                    answer => return Ok(answer?),
                }
            }
            Ok(read(view, &mut tab, question, compile, None)?)
        }
        Page::Tab { port, url } => {
            let (mut tab, doubt) = open::attach(port, url, &policy, deadline)?;
            let ignored = (*question.environment != Environment::default()).then(|| {
                let message = "`environment` was not applied: an open tab is read as it is. Pass `url` in place of `port`.";
                Diagnostic::of(Code::EnvironmentIgnored, message)
            });
            Ok(read(view, &mut tab, question, compile, doubt.into_iter().chain(ignored))?)
        }
    }
}

fn address(view: &View, text: &str) -> Result<Url, Error> {
    let of_file =
        view.is_file(text).then(|| Url::from_file_path(view.absolute(text)).ok()).flatten();
    let cause =
        "it is no file of the project, and no whole address such as `http://localhost:5173/`"
            .to_owned();
    // `localhost:5173` parses, with the scheme `localhost`.
    let url = of_file.or_else(|| Url::parse(text).ok().filter(|url| !url.cannot_be_a_base()));
    url.ok_or_else(|| Error::BadUrl { url: text.to_owned(), cause })
}

fn read(
    view: &View,
    tab: &mut Tab<'_>,
    question: &Question<'_>,
    compile: Compile<'_>,
    remarks: impl IntoIterator<Item = Diagnostic>,
) -> Result<Live, Error> {
    tab.deadline.begin("reading the page");
    let world = Handle::isolated_world(tab)?;
    let observation = observe::observe(tab, &world, question).map_err(|error| {
        match (tab.events.refusal.take(), error) {
            (Some(refusal), _) => refusal,
            // What the page lacks may be why the element is missing.
            (None, Error::Other(mut failure)) => {
                failure.message.extend(
                    answer::missing_requests(&tab.events)
                        .into_iter()
                        .take(3)
                        .map(|gap| format!(" {gap}")),
                );
                Error::Other(failure)
            }
            (None, error) => error,
        }
    })?;

    let mut locator = Locator::new(view, compile, tab, &world, &observation.url);
    let mut files = IndexSet::new();
    let mut locate = |level: &_, declared: &_| {
        let source = locator.source(level, declared);
        files.insert(source.file.to_string());
        source
    };
    let mut live = Live::new(
        &mut Reporter { observation: &observation, locate: &mut locate },
        question.properties,
    );
    live.sheets = files.into_iter().filter(|file| file != locate::BY_SCRIPT).collect();

    let unplaced = locator.unplaced.into_iter().map(|sheet| {
        let message = format!("Some lines are those of `{sheet}`: no file of the project was found for them. A source map would name it.");
        Diagnostic::of(Code::SourceUnknown, message)
    });
    live.resolution.diagnostics =
        remarks.into_iter().chain(answer::missing_requests(&tab.events)).chain(unplaced).collect();
    tab.deadline.check()?;
    live.word(question.selector, &observation);
    Ok(live)
}
