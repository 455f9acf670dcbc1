//! Running the rules, on a project or on what an edit has brought.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Sheet;
use stylescope_model::compare::Edit;
use stylescope_model::config::{LintLevel, config};
use stylescope_model::{Context, Error, doubts};
use stylescope_project::doubt::{Doubt, Doubts, Reach};
use stylescope_project::{Code, Diagnostic, FileKind, Location, paths, suggest};

use crate::checked::Checked;
use crate::finding::{Finding, Severity};
use crate::restyle::{Restyling, compare};
use crate::rules::{self, RULES, Rule};

/// What to check.
#[derive(Debug, Clone, Default)]
pub struct Request<'a> {
    /// The application, where it is not all of them.
    pub entry: Option<&'a str>,
    /// The codes to keep. None stands for all.
    pub codes: &'a [String],
    /// The files and folders whose findings to keep. None stands for all.
    pub paths: &'a [String],
    /// Whether notes are left out.
    pub skips_notes: bool,
}

/// What was found.
#[derive(Debug)]
pub struct Report {
    /// The gravest first, and then by file and line.
    pub findings: Vec<Finding>,
    /// What an edit restyles.
    pub restyling: Option<Restyling>,
    /// What could hide a finding.
    pub doubts: Doubts,
}

/// Checks a project, or what an `edit` brings to it.
pub fn check(
    context: &Context,
    edit: Option<&Edit>,
    request: &Request<'_>,
) -> Result<Report, Error> {
    check_with(context, edit, request, Checked::confine)
}

/// The same, by looking through every sheet. It is the oracle of the tests.
pub fn check_every_sheet(context: &Context, edit: &Edit) -> Result<Report, Error> {
    check_with(context, Some(edit), &Request::default(), |_, _| {})
}

fn check_with<'a>(
    context: &'a Context,
    edit: Option<&'a Edit>,
    request: &Request<'_>,
    narrow: fn(&mut Checked<'a>, &mut Checked<'a>),
) -> Result<Report, Error> {
    let levels = Levels::of(context, request)?;
    let wanted: Vec<&Rule> = RULES
        .iter()
        .copied()
        .filter(|rule| rule.codes().any(|code| levels.severity(code.as_str()).is_some()))
        .collect();
    let (after, mut findings, restyling): (_, Vec<Finding>, _) = if let Some(edit) = edit {
        let [mut before, mut after] = Checked::around(edit, request.entry)?;
        let restyling = compare(&mut before, &mut after, false)?;
        narrow(&mut before, &mut after);
        let findings = wanted.iter().flat_map(|rule| brought(rule, &before, &after)).collect();
        (after, findings, Some(restyling))
    } else {
        let checked = Checked::with_elements(context, request.entry)?;
        let findings = wanted.iter().flat_map(|rule| (rule.check)(&checked)).collect();
        (checked, findings, None)
    };
    let is_broken = keep_causes(&mut findings, edit.is_some());
    let paths: Vec<PathBuf> =
        request.paths.iter().map(|path| context.view.absolute(path)).collect();
    if let Some(missing) = request.paths.iter().find(|path| after.context.view.kind(path).is_none())
    {
        return Err(Error::of(
            Code::FileNotFound,
            format!(
                "`{missing}` is no file or folder of the project, so nothing in it was checked."
            ),
        ));
    }
    let is_kept = |file: &str| {
        paths.is_empty() || paths.iter().any(|path| context.view.absolute(file).starts_with(path))
    };
    let doubts = doubts_over(&after, edit, &findings, &is_kept);
    findings.retain_mut(|finding| {
        let severity = levels
            .severity(&finding.code)
            .filter(|_| is_kept(&finding.file) && !is_ignored(&after, finding));
        severity.map(|severity| finding.severity = severity).is_some()
    });
    tidy(&mut findings);
    Ok(Report {
        findings,
        restyling: restyling.map(|it| {
            if is_broken {
                Restyling { unknown: Some("a file is broken"), ..Restyling::default() }
            } else {
                it
            }
        }),
        doubts,
    })
}

/// The dropped declarations and the undefined variables of a project's sheets, without its elements.
pub fn check_values(context: &Context, entry: Option<&str>) -> Result<Vec<Finding>, Error> {
    Ok(value_findings(
        &Checked::of_sheets(context, entry)?,
        &Levels::of(context, &Request::default())?,
    ))
}

/// The same for one `sheet` that is not saved, among the project's.
pub fn check_sheet(context: &Context, sheet: &Sheet) -> Vec<Finding> {
    let reads_variables = sheet
        .rules()
        .iter()
        .flat_map(stylescope_cascade::Rule::declarations)
        .any(|it| *it.source().file == *sheet.name() && it.value().contains("var("));
    let mut checked = reads_variables
        .then(|| Checked::of_sheets(context, None).ok())
        .flatten()
        .unwrap_or_else(|| Checked::of_nothing(context));
    checked.snippet = Some(sheet);
    Levels::of(context, &Request::default())
        .map(|levels| value_findings(&checked, &levels))
        .unwrap_or_default()
}

fn value_findings(checked: &Checked<'_>, levels: &Levels) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        rules::OF_VALUES.iter().flat_map(|rule| (rule.check)(checked)).collect();
    findings.retain(|finding| {
        levels.severity(&finding.code) == Some(Severity::Error) && !is_ignored(checked, finding)
    });
    findings.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
    findings.dedup_by(|one, other| {
        (&one.file, one.line, &one.subject) == (&other.file, other.line, &other.subject)
    });
    findings
}

/// The severity of each code, as the project and the question set it.
struct Levels {
    set: FxHashMap<String, LintLevel>,
    kept: Vec<String>,
    skips_notes: bool,
}

impl Levels {
    fn of(context: &Context, request: &Request<'_>) -> Result<Self, Error> {
        let known: Vec<&str> =
            RULES.iter().flat_map(|rule| rule.codes()).map(Code::as_str).collect();
        let set: FxHashMap<String, LintLevel> = config(context)?.lint.clone().into_iter().collect();
        let named = set
            .keys()
            .map(|code| (code, Code::InvalidConfig, "`[lint]` in stylescope.toml"))
            .chain(request.codes.iter().map(|code| (code, Code::InvalidArgument, "`codes`")));
        if let Some((code, failure, place)) =
            named.into_iter().find(|(code, ..)| !known.contains(&code.as_str()))
        {
            let near = suggest::nearest(code, &known);
            let next = if near.is_empty() {
                format!(" The codes are {}.", known.join(", "))
            } else {
                suggest::did_you_mean(&near)
            };
            return Err(Error::of(
                failure,
                format!("{place} names `{code}`, which is no finding.{next}"),
            )
            .suggesting(near));
        }
        Ok(Self { set, kept: request.codes.to_vec(), skips_notes: request.skips_notes })
    }

    /// Nothing, for a code that is not reported.
    fn severity(&self, code: &str) -> Option<Severity> {
        let severity = match self.set.get(code) {
            None => Severity::of(code),
            Some(LintLevel::Error) => Severity::Error,
            Some(LintLevel::Warning) => Severity::Warning,
            Some(LintLevel::Note) => Severity::Note,
            Some(LintLevel::Off) => return None,
        };
        ((self.kept.is_empty() || self.kept.iter().any(|it| it == code))
            && !(self.skips_notes && severity == Severity::Note))
            .then_some(severity)
    }
}

/// The findings of a rule that were not there before. One that has only moved, even to another file, is not new.
fn brought(rule: &Rule, before: &Checked<'_>, after: &Checked<'_>) -> Vec<Finding> {
    let distinct = |mut findings: Vec<Finding>| {
        let mut seen = FxHashSet::default();
        findings.retain(|it| {
            seen.insert((it.code.clone(), it.file.clone(), it.line, it.subject.clone()))
        });
        findings
    };
    let mut findings = distinct((rule.check)(after));
    let mut old = if findings.is_empty() { Vec::new() } else { distinct((rule.check)(before)) };
    // Of several that are alike, those in their old rule, with their old text or in their old file are the old ones.
    let marks: [fn(&Checked<'_>, &Location) -> String; 4] = [
        |checked, at| {
            format!(
                "{} {} {}",
                at.file,
                checked.selector_at(at).unwrap_or_default(),
                checked.line(at).trim()
            )
        },
        |checked, at| format!("{} {}", at.file, checked.line(at).trim()),
        |_, at| at.file.to_string(),
        |_, _| String::new(),
    ];
    for mark in marks {
        let key = |checked: &Checked<'_>, it: &Finding| {
            (it.code.clone(), it.subject.clone(), mark(checked, &Location::new(&*it.file, it.line)))
        };
        let mut unmatched: FxHashMap<_, Vec<Finding>> = FxHashMap::default();
        for finding in old {
            unmatched.entry(key(before, &finding)).or_default().push(finding);
        }
        findings
            .retain(|finding| unmatched.get_mut(&key(after, finding)).and_then(Vec::pop).is_none());
        old = unmatched.into_values().flatten().collect();
    }
    findings
}

/// A file that is half written is one finding, and not all that follows from it. Says whether there is one.
fn keep_causes(findings: &mut Vec<Finding>, is_edit: bool) -> bool {
    let is_cause = |finding: &Finding| {
        Code::is_among(&finding.code, &[Code::CompileFailed, Code::SyntaxError])
    };
    let broken: FxHashSet<String> =
        findings.iter().filter(|it| is_cause(it)).map(|it| it.file.clone()).collect();
    findings.retain(|it| {
        is_cause(it) || !(broken.contains(&it.file) || (is_edit && !broken.is_empty()))
    });
    !broken.is_empty()
}

fn is_ignored(checked: &Checked<'_>, finding: &Finding) -> bool {
    let above = checked.line(&Location::new(&*finding.file, finding.line.saturating_sub(1)));
    above.split_once("stylescope-ignore").is_some_and(|(_, codes)| {
        codes.split(|it: char| !it.is_alphanumeric() && it != '_').any(|code| code == finding.code)
    })
}

/// Sorts findings, and leaves one for each fault: a line has one of each code, and what breaks it is said once.
fn tidy(findings: &mut Vec<Finding>) {
    let is_of_tokens = |it: &Finding| rules::is_of_tokens(&it.code);
    findings.sort_by_key(|it| (it.severity, it.file.clone(), it.line, !is_of_tokens(it)));
    let (mut seen, mut broken) = (FxHashSet::default(), FxHashSet::default());
    findings.retain(|it| {
        let line = (it.file.clone(), it.line);
        let is_new = !broken.contains(&line) && seen.insert((it.code.clone(), line.clone()));
        broken.extend(is_of_tokens(it).then_some(line));
        is_new
    });
}

/// What was not read of the files that are checked.
fn doubts_over(
    checked: &Checked<'_>,
    edit: Option<&Edit>,
    findings: &[Finding],
    is_kept: &dyn Fn(&str) -> bool,
) -> Doubts {
    let is_finding = |it: &Diagnostic| {
        findings.iter().any(|finding| {
            Some(&finding.file) == it.file.as_ref()
                && Some(finding.line) == it.line
                && finding.severity == Severity::Error
        })
    };
    let reaches = |Doubt { diagnostic, reach }: &Doubt<'_>| {
        let is_over_a_file = diagnostic.file.as_deref().is_some_and(|file| {
            checked.is_in_scope(file) && is_kept(file) && !paths::is_installed(file.as_ref())
        });
        !is_finding(diagnostic)
            && diagnostic.code != Code::SetByScript
            && (**reach == Reach::Everything || is_over_a_file)
    };
    let of_sheets = checked.doubts().filter(reaches).map(|doubt| doubt.diagnostic.clone());
    let of_elements = checked
        .sites
        .iter()
        .flat_map(|site| &site.document)
        .flat_map(|it| it.rendering.doubts.clone());
    let view = &checked.context.view;
    let is_loaded = |file: &PathBuf| {
        checked.sites.iter().any(|site| site.styles().sources().any(|it| it.as_os_str() == file))
    };
    let unloaded = edit.iter().flat_map(|it| &it.files).filter(|file| {
        FileKind::of(file).is_stylesheet()
            && view.is_file(file)
            && file.starts_with(view.root())
            && !is_loaded(file)
    });
    let unloaded = unloaded.filter(|_| findings.iter().all(|it| it.code != Code::CompileFailed)).map(|file| {
        Diagnostic::of(Code::NotLoaded, "No application loads this sheet, so its rules were not checked. Import it, or pass its page as `entry`.").reaching(Reach::Names).in_file(view.display(file))
    });
    let all = of_sheets
        .chain(of_elements)
        .chain(edit.iter().flat_map(|it| it.doubts.clone()))
        .chain(unloaded)
        .chain(rules::unread_browsers(checked));
    doubts(checked.context).with(all)
}
