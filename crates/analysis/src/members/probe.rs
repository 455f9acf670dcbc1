//! The values of all the variables of one compile, as a Sass engine gives them.
//!
//! The probe loads the stylesheet and then each module that has variables. Sass runs a module only
//! once, so those are the instances that the stylesheet configured.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::cache::Cache;
use stylescope_project::{Diagnostic, paths};
use stylescope_scss_index::{Input, Kind, Member, Syntax, canonical_name};

use super::context::{Context, Start};
use super::load::escape;
use crate::{Error, Snapshot};

/// Starts each message of the probe.
const MARK: &str = "stylescope-value ";

#[derive(Debug, Default)]
pub(super) struct Values {
    /// As `meta.inspect` writes them, by module and canonical name.
    values: FxHashMap<(PathBuf, String), String>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Values {
    pub(super) fn of(&self, variable: &Member) -> Option<&String> {
        let name = canonical_name(variable.declaration().name()).into_owned();
        self.values.get(&(variable.owner().to_path_buf(), name))
    }
}

impl Snapshot {
    pub(super) fn values_in(&self, context: &Context) -> Arc<Values> {
        static VALUES: Cache<Start, Values> = Cache::new(1024);
        self.cached(&VALUES, &context.start, |snapshot| {
            snapshot.evaluate(&context.start).unwrap_or_else(|error| Values {
                diagnostics: vec![Diagnostic::from(error)],
                ..Values::default()
            })
        })
    }

    fn evaluate(&self, start: &Start) -> Result<Values, Error> {
        let context = self.context(start.clone())?;
        let modules = context.module.with_dependencies();
        let owners = modules
            .iter()
            .enumerate()
            .filter(|(at, module)| *at == 0 || module.own_members(Kind::Variable).next().is_some());
        let owners: Vec<&Path> = owners.map(|(_, module)| module.path()).collect();
        let input = self.probe(start, &owners)?;
        let compilation = self.compile_sass_bare(&input);
        let compiled = match &*compilation {
            Ok(compiled) => compiled,
            Err(error) => {
                let mut diagnostics = error.to_diagnostics();
                let file = self.view.display(&start.path);
                if let Some(first) = diagnostics.first_mut() {
                    first.message = format!(
                        "`{file}` does not compile, so its values are unknown: {}",
                        first.message
                    );
                    if first.file.as_ref().is_some_and(|file| !self.view.is_file(file)) {
                        (first.file, first.line) = (Some(file), None);
                    }
                }
                return Ok(Values { diagnostics, ..Values::default() });
            }
        };
        let values = compiled.messages.iter().filter_map(|message| {
            let (at, rest) = message.text.strip_prefix(MARK)?.split_once(' ')?;
            let (name, value) = rest.split_once(' ')?;
            let owner = owners.get(at.parse::<usize>().ok()?)?.to_path_buf();
            Some(((owner, format!("${}", canonical_name(name))), value.to_owned()))
        });
        Ok(Values { values: values.collect(), diagnostics: compiled.diagnostics.clone() })
    }

    /// A stylesheet that reports the variables of `owners`, of which the first is the start.
    fn probe(&self, start: &Start, owners: &[&Path]) -> Result<Input, Error> {
        let mut path = self.view.absolute(start.settings_file());
        if path == start.path {
            path.set_file_name("stylescope-probe.scss");
        }
        let folder = path.parent().unwrap_or(&path);
        let url = |file: &&Path| format!("./{}", escape(&paths::relative(file, folder)));
        let mut urls: Vec<String> = owners.iter().map(url).collect();
        let mut companion = None;
        let prelude = self.prelude_of(start);
        if let Some(first) = urls.first_mut().filter(|_| prelude.is_some() || start.block.is_some())
        {
            let is_indented = Syntax::of(&start.path) == Syntax::Indented;
            *first = format!("stylescope-entry.{}", if is_indented { "sass" } else { "scss" });
            let source = match &start.block {
                Some(block) => block.clone(),
                None => self.view.read(&start.path)?.shared(),
            };
            companion = Some((first.clone(), format!("{}\n{source}", prelude.unwrap_or_default())));
        }
        let (mut loads, mut reports) = ("@use \"sass:meta\";\n".to_owned(), String::new());
        for (at, url) in urls.iter().enumerate() {
            _ = writeln!(loads, "@use \"{url}\" as m{at};");
            _ = writeln!(
                reports,
                "@each $name, $value in meta.module-variables(\"m{at}\") {{ @debug \"{MARK}{at} \" + $name + \" \" + meta.inspect($value); }}"
            );
        }
        let input = Input::text(&path, loads + &reports);
        Ok(companion
            .into_iter()
            .fold(input, |input, (name, text)| input.with_companion(name, text)))
    }
}
