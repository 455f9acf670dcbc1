//! Projects that build with `node-sass`. Its LibSass is not run, so sasso stands in for it.

use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{Code, Diagnostic, View};

use super::releases::Release;
use super::{CompileError, Compiled, Turns};
use crate::Sheet;
use crate::resolve::installer_of;
use crate::sheet::Statement;

const PACKAGE: &str = "node-sass";

/// Whether the package that builds `entry`, or the root's, declares `node-sass`.
pub(super) fn is_declared(view: &View, entry: &Path) -> bool {
    let folders = [installer_of(view, entry), view.root().to_path_buf()];
    folders.iter().filter_map(|it| Package::holding(view, it)).any(|it| it.declares(PACKAGE))
}

impl Turns<'_> {
    /// What can be said of LibSass, given what an embedded engine has `compiled`.
    pub(super) fn as_libsass(&self, mut compiled: Compiled) -> Result<Compiled, CompileError> {
        let entry = Sheet::parse(self.loader.entry_path(), self.loader.text_of(0));
        let module_rule = entry.statements.iter().find_map(|statement| match statement {
            Statement::Use(_) | Statement::Forward(_) => statement.load(),
            _ => None,
        });
        if let Some(load) = module_rule.filter(|_| self.options.is_check) {
            let message = "This project builds with `node-sass`, which has no `@use` or `@forward`. Write `@import`, or move to the `sass` package.";
            let diagnostic = Diagnostic::of(Code::CompileFailed, message);
            return Err(self.loader.error(diagnostic, &[(0, load.line)]));
        }
        let message = format!(
            "This project builds with `node-sass`, which is not run. It has fewer features than {}, rounds colours, and moves declarations above nested rules. Move to the `sass` package to be sure.",
            compiled.compiler
        );
        let mut doubt = Diagnostic::of(Code::OtherCompiler, message).about([PACKAGE]);
        if !self.options.is_check && module_rule.is_none() {
            doubt = doubt.reaching(Release::LIBSASS.reach_over(&compiled));
        }
        compiled.diagnostics.push(doubt);
        Ok(compiled)
    }
}
