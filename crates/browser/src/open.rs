//! Gets a page to read: loads one in a browser of our own, or attaches to one of the user's.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use stylescope_cascade::condition::{ColorScheme, Environment};
use stylescope_project::{Code, Diagnostic};
use url::Url;

use crate::deadline::Deadline;
use crate::error::Error;
use crate::launch::Browser;
use crate::policy::Policy;
use crate::socket::{self, Socket};
use crate::tab::{Events, Tab, text};

const VIEWPORT: (f64, f64) = (1280.0, 800.0);
/// How long a loaded page gets to finish its requests. One that holds a connection open never does.
const SETTLING: Duration = Duration::from_secs(2);

pub(crate) fn load<'a>(
    url: &Url,
    environment: &Environment,
    policy: Policy<'a>,
    deadline: Deadline,
) -> Result<(Browser, Tab<'a>), Error> {
    policy.check(url)?;
    let (browser, debugger) = Browser::launch(&policy.chromium_flags(url), &deadline)?;
    let socket = Socket::connect(debugger.port().unwrap_or(0), debugger.path(), &deadline)?;
    let mut tab = Tab::new(socket, deadline, Some(policy));
    // On the browser, not the page, so that it holds for frames, workers and new windows too.
    tab.run("Fetch.enable", &json!({}))?;
    tab.run("Browser.setDownloadBehavior", &json!({ "behavior": "deny" }))?;
    let target = tab.run("Target.createTarget", &json!({ "url": "about:blank" }))?;
    tab.main_frame = text(&target["targetId"]);
    let attached =
        tab.run("Target.attachToTarget", &json!({ "targetId": tab.main_frame, "flatten": true }))?;
    tab.session = Some(text(&attached["sessionId"]));
    emulate(&mut tab, environment)?;
    tab.run("Page.enable", &json!({}))?;
    tab.run("Network.enable", &json!({}))?;
    tab.run("Page.setLifecycleEventsEnabled", &json!({ "enabled": true }))?;

    tab.deadline.begin(format!("loading `{url}`"));
    tab.events.stages.clear();
    tab.events.opened = Some(url.to_string());
    let navigation = tab.run("Page.navigate", &json!({ "url": url.as_str() }))?;
    if let Some(cause) = navigation["errorText"].as_str() {
        let status = tab.events.document.as_ref().map(|(_, status)| format!("HTTP {status}"));
        let failure =
            Error::NotLoaded { url: url.to_string(), cause: status.unwrap_or(cause.to_owned()) };
        return Err(tab.events.refusal.take().unwrap_or(failure));
    }
    wait_until_quiet(&mut tab)?;
    Ok((browser, tab))
}

/// Waits until the current document has loaded and is quiet.
pub(crate) fn wait_until_quiet(tab: &mut Tab<'_>) -> Result<(), Error> {
    let reached = |stage: &'static str| {
        move |events: &Events| {
            events.refusal.is_some() || events.stages.iter().any(|it| it == stage)
        }
    };
    tab.wait(Duration::MAX, reached("load"))?;
    tab.wait(SETTLING, reached("networkIdle"))?;
    // A script may have gone to another page meanwhile.
    tab.wait(Duration::MAX, reached("load"))?;
    tab.events.refusal.take().map_or(Ok(()), Err)
}

fn emulate(tab: &mut Tab<'_>, environment: &Environment) -> Result<(), Error> {
    #[expect(clippy::cast_possible_truncation, reason = "the size was checked")]
    let pixels = |size: f64| size.round() as i64;
    let metrics = json!({
        "width": pixels(environment.width.unwrap_or(VIEWPORT.0)),
        "height": pixels(environment.height.unwrap_or(VIEWPORT.1)),
        "deviceScaleFactor": 1,
        "mobile": false,
    });
    tab.run("Emulation.setDeviceMetricsOverride", &metrics)?;
    let scheme =
        environment.color_scheme.unwrap_or(ColorScheme::of_theme(environment.theme.as_deref()));
    let motion = if environment.reduced_motion == Some(true) { "reduce" } else { "no-preference" };
    let features = json!([
        { "name": "prefers-color-scheme", "value": scheme },
        { "name": "prefers-reduced-motion", "value": motion },
    ]);
    let media = json!({ "media": environment.media.unwrap_or_default(), "features": features });
    tab.run("Emulation.setEmulatedMedia", &media).map(drop)
}

#[derive(Deserialize)]
struct Target {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    url: String,
}

/// Attaches to the tab whose address contains `tab_url`: a local one if there are several, the latest used first.
pub(crate) fn attach<'a>(
    port: u16,
    tab_url: Option<&str>,
    policy: &Policy<'_>,
    deadline: Deadline,
) -> Result<(Tab<'a>, Option<Diagnostic>), Error> {
    deadline.begin(format!("silent on port {port}"));
    let not_debugger =
        |_| Error::NoDebugger { port, cause: "what listens there is no debugger".to_owned() };
    let mut tabs: Vec<Target> =
        serde_json::from_str(&socket::get(port, "/json/list", &deadline)?).map_err(not_debugger)?;
    tabs.retain(|tab| tab.kind == "page" && !tab.url.starts_with("devtools:"));
    let is_local = |tab: &Target| Url::parse(&tab.url).is_ok_and(|url| policy.check(&url).is_ok());
    // The user's other tabs are none of the caller's business, so only local ones are ever named.
    let (local, others): (Vec<_>, Vec<_>) = tabs.iter().partition(|tab| is_local(tab));
    let is_wanted = |tab: &&Target| tab_url.is_none_or(|part| tab.url.contains(part));
    let mut wanted: Vec<&Target> = local.iter().copied().filter(is_wanted).collect();
    let local_matches = wanted.len();
    wanted.extend(others.iter().copied().filter(|tab| tab_url.is_some() && is_wanted(tab)));
    wanted.sort_by_key(|tab| Some(tab.url.as_str()) != tab_url);

    let Some(target) = wanted.first() else {
        let lack = tab_url.map_or_else(
            || "shows a local page".to_owned(),
            |part| format!("has `{part}` in its address"),
        );
        let message = format!(
            "None of the {} tabs on port {port} {lack}. Open the page, or pass a part of its address as `tabUrl`.",
            tabs.len()
        );
        let addresses = local.iter().map(|tab| tab.url.clone()).collect();
        return Err(Diagnostic::of(Code::NotFound, message).suggesting(addresses).into());
    };
    let doubt = (local_matches > 1 && Some(target.url.as_str()) != tab_url).then(|| {
        let message = format!(
            "{} tabs match, and `{}` was read. Pass a `tabUrl` that only one has.",
            wanted.len(),
            target.url
        );
        Diagnostic::of(Code::AmbiguousTab, message)
    });
    let socket = Socket::connect(port, &format!("/devtools/page/{}", target.id), &deadline)?;
    let mut tab = Tab::new(socket, deadline, None);
    tab.main_frame.clone_from(&target.id);
    Ok((tab, doubt))
}
