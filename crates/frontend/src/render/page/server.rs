//! What a server's templates ask of the page: other templates, and places inside elements that are not known.

use std::sync::Arc;

use stylescope_project::Code;

use super::Place;
use crate::entry::Build;
use crate::render::run::Machine;
use crate::render::value::{Line, Object, ScopeId, UNDEFINED, Value};
use crate::server::Templates;
use crate::server::outline::Outline;

/// Some markup as the text of an attribute.
fn as_text(value: &Value) -> Value {
    value.map_leaves(&|leaf| match leaf {
        Value::Array(parts) => Value::Join(parts.iter().map(as_text).collect()),
        Value::Repeated(item) => Value::choice(
            crate::render::condition::Condition::opaque(std::rc::Rc::as_ptr(item).addr()),
            as_text(item),
            Value::text(""),
        ),
        _ if leaf.is_nothing() => Value::text(""),
        _ => leaf.clone(),
    })
}

impl Machine<'_> {
    /// The functions that templates with directives are lowered to. `scope` is that of the call.
    pub(in crate::render) fn server_builtin(
        &mut self,
        name: &'static str,
        first: &Value,
        second: &Value,
        scope: Option<ScopeId>,
    ) -> Option<Value> {
        let is_served =
            self.page.plan.graph.entry.as_ref().is_some_and(|it| it.build == Build::Server);
        let from = || Some(self.files.path(self.file_of(scope?)).to_path_buf());
        Some(match name {
            "$text" => as_text(first),
            "$unclosed" | "$wrapped" => self.element(
                Value::Builtin(name),
                Object::of([("children", first.clone()), ("at", second.clone())]),
                None,
            ),
            "$named" => {
                let (from, templates) = (from()?, is_served.then(|| Templates::of(self.view))?);
                Value::Component(self.files.add(templates.named(
                    self.view,
                    &first.constant()?,
                    &from,
                )?))
            }
            "$parents" => {
                let (from, templates) =
                    (from()?, if is_served { Templates::of(self.view) } else { Arc::default() });
                match templates.parents(&from) {
                    [] => Value::list(
                        Outline::read(self.view, &from).extends.as_ref().map(|_| self.unknown()),
                    ),
                    parents => Value::list(
                        parents.iter().map(|parent| Value::Component(self.files.add(parent))),
                    ),
                }
            }
            _ => return None,
        })
    }

    /// Adds what a helper wraps, or else notes that an element may have been left open.
    pub(super) fn add_marker(&mut self, name: &str, props: &Object, place: &Place) {
        let line =
            if let Some(Value::Text(_, line)) = props.own("at") { *line } else { Line::default() };
        if name == "$wrapped" {
            let doubt = self.doubt(
                Code::UnknownAncestors,
                "The elements that this helper puts around its content are unknown.",
                line,
            );
            self.expand(props.own("children").unwrap_or(&UNDEFINED), &place.behind(doubt, None));
        } else {
            let doubt = self.doubt(
                Code::UnknownAncestors,
                "An element may be left open here, and would hold what follows.",
                line,
            );
            self.page.tree.nodes[place.parent].left_open = Some(doubt);
        }
    }
}
