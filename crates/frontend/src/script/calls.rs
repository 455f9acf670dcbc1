//! What a script passes to a function that it imports.

use std::path::Path;

use oxc_ast::ast::CallExpression;
use oxc_ast_visit::{Visit, walk};
use stylescope_project::View;
use stylescope_project::lines::Lines;

use super::literal::{Evaluator, Literal};
use super::{Excerpt, Flavor};

/// The first argument of the first call that `file` makes to `function` with one.
pub(crate) fn first_argument(view: &View, file: &Path, function: &str) -> Option<Literal> {
    let text = view.read(file).ok()?;
    let lines = Lines::new(&text);
    let found = Excerpt::whole(&text, &lines).parse(Flavor::of(file), |program| {
        let mut search = Search { evaluator: Evaluator::new(program, file), function, found: None };
        search.visit_program(program);
        search.found
    });
    found.ok()?
}

struct Search<'a> {
    evaluator: Evaluator<'a>,
    function: &'a str,
    found: Option<Literal>,
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if self.found.is_none() && call.callee.is_specific_id(self.function) {
            let argument = self.alloc(call).arguments.first();
            self.found = argument.map(|it| {
                it.as_expression().map_or(Literal::Unknown, |it| self.evaluator.evaluate(it))
            });
        }
        walk::walk_call_expression(self, call);
    }
}
