//! Generated applications in which every two sheets contest a property, judged by a real build in Chromium.

mod framework;
mod plan;
mod sources;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub use self::framework::Framework;
use self::plan::Plan;
use self::sources::{Sources, contested};
use crate::{Client, Site, chromium, npm};

/// Opens each page, waits for its last part, and reads the properties from an element of the class `probe`.
const READ_PAGES: &str = "
    const seen = [];
    for (const { address, last } of input.pages) {
        const frame = document.body.appendChild(document.createElement('iframe'));
        await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: address }));
        const pause = (time) => new Promise((done) => setTimeout(done, time));
        for (let tries = 0; !frame.contentDocument.getElementById(last); tries++) {
            if (tries === 500) throw new Error(`${address} does not render ${last}`);
            await pause(20);
        }
        await pause(2000);
        const probe = frame.contentDocument.body.appendChild(frame.contentDocument.createElement('p'));
        probe.className = 'probe';
        const style = frame.contentWindow.getComputedStyle(probe);
        seen.push(Object.fromEntries(input.properties.map((name) => [name, style.getPropertyValue(name)]).filter(([, value]) => value)));
        frame.remove();
    }
    return seen;";
/// What Chromium saw. An application that has this file is not built again.
const SEEN: &str = ".seen.json";

/// The winning sheet of each contested property, on one page.
type Winners = BTreeMap<String, String>;

/// How the answers about some contests compare with the browser.
#[derive(Debug, Default)]
pub struct Tally {
    /// Right, and given with confidence.
    pub vouched: usize,
    /// Given with a doubt or a condition.
    pub doubted: usize,
    /// A line for each that is vouched for and wrong.
    pub wrong: Vec<String>,
}

/// One generated application, built and read.
#[derive(Debug)]
pub struct Contests {
    framework: Framework,
    plan: Plan,
    folder: PathBuf,
    seen: Vec<Winners>,
}

impl Contests {
    /// Writes the application of a `seed` into `folder`, builds it, and reads its pages.
    pub fn build(framework: Framework, seed: u64, folder: &Path) -> Self {
        let plan = Plan::generate(seed, framework != Framework::Astro);
        let sources = Sources { plan: &plan, framework };
        let json = fs::read_to_string(folder.join(SEEN)).unwrap_or_else(|_| {
            let json = read_pages(&sources, &build_site(&sources, folder)).to_string();
            fs::write(folder.join(SEEN), &json).expect("the folder is writable");
            json
        });
        let winners = serde_json::from_str(&json).expect("each page has its winners");
        Self { framework, plan, folder: folder.to_path_buf(), seen: winners }
    }

    /// Asks `binary` about each contest, as an element of the page or of its lazy component.
    pub fn judge(&self, binary: impl AsRef<OsStr>, tally: &mut Tally) {
        let sources = Sources { plan: &self.plan, framework: self.framework };
        let mut server = Client::serve(binary, &self.folder, &["--max-bytes", "0"]);
        for ((page, section), seen) in self.plan.pages().zip(&self.seen) {
            let (entry, _) = sources.address(page, section);
            let mut resolve = |part: usize| {
                let question =
                    json!({"selector": ".probe", "entry": entry, "file": sources.file(part)});
                server.call("resolve_styles", question)
            };
            let lazy_part = self.plan.lazy_part_of(page);
            let (of_page, of_lazy) = (resolve(page), lazy_part.map(resolve));
            let lazy_sheets = lazy_part.map(|part| self.plan.sheets_of(part)).unwrap_or_default();
            let is_loaded = |sheet: usize| seen.contains_key(&contested(sheet, sheet));
            // Next sends a page the CSS Modules of others, whose real classes match nothing there.
            let parts = [self.plan.root, page].into_iter().chain(section).chain(lazy_part);
            let imported: Vec<usize> = parts.flat_map(|part| self.plan.sheets_of(part)).collect();
            let is_stray = |sheet| {
                is_loaded(sheet) && sources.framework.is_next() && !imported.contains(&sheet)
            };
            for (one, other) in pairs(self.plan.sheets.len())
                .filter(|(one, other)| !is_stray(*one) && !is_stray(*other))
            {
                let is_lazy = lazy_sheets.contains(&one) || lazy_sheets.contains(&other);
                let answer = of_lazy.as_ref().filter(|_| is_lazy).unwrap_or(&of_page);
                let name = contested(one, other);
                let outcome = &answer["properties"][&name];
                let (said, right) = (outcome["winner"]["value"].as_str(), seen.get(&name));
                // Where one sheet is missing there is no contest, but the answer can still be wrong.
                let count = usize::from(one != other && is_loaded(one) && is_loaded(other));
                if is_withheld(outcome, right) {
                    tally.doubted += count;
                } else if said == right.map(String::as_str) {
                    tally.vouched += count;
                } else {
                    let file = self.folder.join(sources.file(page));
                    tally
                        .wrong
                        .push(format!("{}: {name} is {right:?}, not {said:?}", file.display()));
                }
            }
        }
    }
}

fn pairs(sheets: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..sheets).flat_map(move |one| (one..sheets).map(move |other| (one, other)))
}

/// Whether an outcome has a doubt, or gives the `right` value only under a condition.
fn is_withheld(outcome: &Value, right: Option<&String>) -> bool {
    let mut conditional = outcome["conditional"].as_array().into_iter().flatten();
    outcome["doubt"].is_string()
        || conditional.any(|entry| right.is_some_and(|it| entry["value"] == *it))
}

/// The folder of the built site.
fn build_site(sources: &Sources<'_>, folder: &Path) -> PathBuf {
    let (packages, (command, output)) = (sources.framework.packages(), sources.framework.build());
    let dependencies: BTreeMap<&str, &str> =
        packages.iter().filter_map(|it| it.rsplit_once('@')).collect();
    let manifest = json!({"private": true, "type": "module", "scripts": {"build": command}, "dependencies": dependencies});
    for (name, text) in
        sources.all().into_iter().chain([("package.json".into(), manifest.to_string())])
    {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().expect("a file is in a folder"))
            .expect("the folder can be made");
        fs::write(path, text).expect("the folder is writable");
    }
    fs::write(folder.join(".gitignore"), "node_modules\nbuild\ndist\nout\n")
        .expect("the folder is writable");
    npm::copy_into(packages, folder);
    let built = npm::command()
        .args(["run", "build"])
        .env("PATH", npm::path_with_newer_node().expect(npm::NEWER_NODE_HINT))
        .envs(["ASTRO", "NEXT", "NUXT"].map(|name| (format!("{name}_TELEMETRY_DISABLED"), "1")))
        .current_dir(folder)
        .output()
        .expect("npm starts");
    let printed = [built.stdout, built.stderr].concat();
    assert!(built.status.success(), "`{command}` failed:\n{}", String::from_utf8_lossy(&printed));
    folder.join(output)
}

fn read_pages(sources: &Sources<'_>, site: &Path) -> Value {
    let plan = sources.plan;
    let page = |(page, section)| {
        let last = plan.lazy_part_of(page).unwrap_or(page);
        json!({"address": sources.address(page, section).1, "last": format!("part{last}")})
    };
    let pages: Vec<Value> = plan.pages().map(page).collect();
    let properties: Vec<String> =
        pairs(plan.sheets.len()).map(|(one, other)| contested(one, other)).collect();
    chromium::evaluate_on(
        &Site::of(site),
        READ_PAGES,
        &json!({"pages": pages, "properties": properties}),
    )
}
