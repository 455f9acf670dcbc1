//! What a running page really shows.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_browser::{Live, Page, Question};
use stylescope_cascade::condition::Environment;
use stylescope_model::sheets::styles_of;
use stylescope_model::{Context, Error};

use crate::styles::{Answered, Asked};

/// The largest side of a viewport, in px.
const LARGEST_VIEWPORT: f64 = 10_000.0;

/// The arguments of [`Snapshot::live_resolve`](crate::Snapshot::live_resolve).
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LiveResolve {
    /// Picks the first element of the page that matches.
    pub selector: String,
    /// A local page to load in a headless Chromium.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Or: the remote debugging port of a running browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// With `port`: a part of the tab's URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab_url: Option<String>,
    /// Only these properties. Much smaller.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<String>,
    /// With `url`: the viewport and the theme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
}

impl LiveResolve {
    fn page(&self) -> Result<Page<'_>, Error> {
        match (&self.url, self.port, &self.tab_url) {
            (Some(url), None, None) => Ok(Page::Url(url)),
            (None, Some(port), url) => Ok(Page::Tab { port, url: url.as_deref() }),
            (Some(_), _, _) => Err(Error::invalid_argument(
                "`url` loads a page, and `port` and `tabUrl` pick one that is open. Pass only one kind.",
            )),
            (None, None, _) => Err(Error::invalid_argument(
                "Pass the `url` of a page to load, or the `port` of a browser that was started with `--remote-debugging-port`.",
            )),
        }
    }
}

pub(crate) fn live_resolve(
    context: &Context,
    args: &LiveResolve,
) -> Result<Answered<Live, LiveResolve>, Error> {
    let environment = args.environment.clone().unwrap_or_default();
    let mut sides = environment.width.iter().chain(&environment.height);
    if !sides.all(|side| (1.0..=LARGEST_VIEWPORT).contains(side)) {
        let message = format!(
            "The `width` and `height` of `environment` must be from 1 to {LARGEST_VIEWPORT}."
        );
        return Err(Error::invalid_argument(message));
    }
    let question = Question {
        page: args.page()?,
        selector: &args.selector,
        properties: &args.properties,
        environment: &environment,
        allowed_hosts: &context.options().allow_hosts,
        timeout: context.options().timeout,
    };
    let compile =
        |file: &Path| styles_of(context, &[file.to_owned()]).cascade.sheets().cloned().collect();
    let answer = stylescope_browser::resolve(&context.view, &question, &compile)?;
    let query = Asked {
        arguments: args.clone(),
        application: None,
        files_analyzed: answer.sheets.clone(),
        files_total: None,
    };
    Ok(Answered { answer, query })
}
