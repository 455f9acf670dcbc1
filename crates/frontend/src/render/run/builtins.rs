//! The functions that are not written in JavaScript: the language's own, and those on which the models stand.

use std::rc::Rc;

use super::Machine;
use crate::render::value::{ABSENT, Element, Object, Origin, ScopeId, UNDEFINED, Value};

/// What any script can name. Those with a `$` are what templates are lowered to.
const GLOBALS: [&str; 22] = [
    "$component",
    "$content",
    "$prop",
    "$slotted",
    "$template",
    "Array",
    "Array.from",
    "Array.isArray",
    "Boolean",
    "Object",
    "Object.assign",
    "Object.defineProperty",
    "Object.entries",
    "Object.freeze",
    "Object.fromEntries",
    "Object.keys",
    "Object.values",
    "String",
    "defineOptions",
    "defineProps",
    "useCssModule",
    "withDefaults",
];
/// What the models import. `models/stylescope.d.mts` says what each does.
const FOR_MODELS: [&str; 20] = [
    "classes",
    "clone",
    "computed",
    "context",
    "h",
    "instance",
    "isElement",
    "isKnown",
    "found",
    "merged",
    "mount",
    "omit",
    "oneOf",
    "openProps",
    "portal",
    "provide",
    "read",
    "register",
    "toArray",
    "unknown",
];

pub(super) fn global(name: &str) -> Option<Value> {
    GLOBALS.into_iter().find(|it| *it == name).map(Value::Builtin)
}

pub(super) fn named(name: &str) -> Option<Value> {
    global(name).or_else(|| FOR_MODELS.into_iter().find(|it| *it == name).map(Value::Builtin))
}

impl Machine<'_> {
    /// Calls one of them. `scope` is that of the call, where it is called by its name.
    pub(super) fn builtin(
        &mut self,
        name: &'static str,
        arguments: &[Value],
        scope: Option<ScopeId>,
    ) -> Value {
        let [first, second] = [0, 1].map(|at| arguments.get(at).unwrap_or(&UNDEFINED));
        let result = self
            .language_builtin(name, arguments)
            .or_else(|| self.model_builtin(name, arguments))
            .or_else(|| self.page_builtin(name, first, second))
            .or_else(|| match (name, first) {
                ("$template", Value::Function(template)) => Some(self.call_unwrapping(template)),
                _ => self.component_builtin(name, first, second, scope),
            });
        result.unwrap_or_else(|| self.unknown_result(&UNDEFINED, arguments))
    }

    fn language_builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().unwrap_or(&UNDEFINED);
        Some(match name {
            "Boolean" => self.truth(first).into(),
            "String" => Value::Join([first.clone()].into()),
            "Array.isArray" => self.is_a(first, "isArray", |it| matches!(it, Value::Array(_))),
            "Array.from" => {
                let items = Value::list(self.items_of(first));
                arguments
                    .get(1)
                    .map_or_else(|| items.clone(), |function| self.each(&items, function))
            }
            "Object.defineProperty" | "Object.freeze" => first.clone(),
            "Object.keys" => self.entries(first, |key, _| key),
            "Object.values" => self.entries(first, |_, value| value),
            "Object.entries" => self.entries(first, |key, value| Value::list([key, value])),
            "Object.assign" => self.for_each_case(first, &mut |it, target| {
                let Some(mut object) = it.as_object(target) else {
                    return it.unknown_result(target, arguments);
                };
                for source in &arguments[1..] {
                    it.spread(&mut object, source);
                }
                object.into()
            }),
            "Object.fromEntries" => {
                let mut object = Object::default();
                for entry in self.items_of(first) {
                    let one = self.for_each_case(&entry, &mut |it, entry| match entry {
                        Value::Array(pair) if pair.len() == 2 => {
                            let mut one = Object::default();
                            it.put(&mut one, &pair[0], pair[1].clone());
                            one.into()
                        }
                        Value::Absent(_) => Value::Null,
                        _ => it.unknown_result(entry, std::slice::from_ref(entry)),
                    });
                    self.spread(&mut object, &one);
                }
                object.into()
            }
            _ => return None,
        })
    }

    /// Whether a value is of a `kind`.
    fn is_a(&mut self, value: &Value, kind: &str, test: fn(&Value) -> bool) -> Value {
        self.for_each_case(value, &mut |it, case| match case {
            Value::Unknown(unknown) if !unknown.is_export() => {
                let verdict = it.unknown_member(unknown, &kind.into());
                it.truth(&verdict).into()
            }
            _ => Value::Bool(test(case)),
        })
    }

    fn model_builtin(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let [first, second] = [0, 1].map(|at| arguments.get(at).unwrap_or(&UNDEFINED));

        Some(match name {
            "classes" => Value::Classes(arguments.into()),
            "merged" => Value::Merged(Rc::new(first.clone()), matches!(second, Value::Bool(true))),
            "computed" => Value::Computed(Rc::new(first.clone())),
            "unknown" => self.named_unknown(
                &arguments.first().and_then(Value::constant).unwrap_or_default(),
                Origin::None,
            ),
            "openProps" => self.new_unknown(Origin::OpenProps, None).into(),
            "isKnown" => self.for_each_case(first, &mut |_, case| {
                Value::Bool(!matches!(case, Value::Unknown(_)))
            }),
            "found" => self.new_unknown(Origin::Found(first.clone()), None).into(),

            "isElement" => self.is_a(first, "isElement", |it| matches!(it, Value::Element(_))),
            "oneOf" => {
                let items = self.items_of(first);
                self.one_of(&items).read()
            }
            "toArray" => {
                let items = self.flat(first, usize::MAX).into_iter().filter(|it| !it.is_nothing());
                Value::list(items.map(|item| {
                    item.map_leaves(&|leaf| if leaf.is_nothing() { ABSENT } else { leaf.clone() })
                }))
            }
            "omit" => {
                let mut object = Object::default();
                self.spread(&mut object, first);
                for key in self.items_of(second) {
                    object.remove(&key.constant()?);
                }
                object.into()
            }
            "h" | "clone" => {
                let mut props = Object::default();
                self.spread(&mut props, second);
                if name == "h" {
                    return Some(self.element(first.clone(), props, None));
                }
                let props = Rc::new(props);
                self.for_each_case(first, &mut |it, original| match original {
                    Value::Element(original) => Value::Element(Rc::new(Element {
                        kind: original.kind.clone(),
                        props: props.clone(),
                        tag: original.tag.clone(),
                        owner: original.owner.clone(),
                        is_rendered: original.is_rendered.clone(),
                    })),
                    Value::Unknown(_) => it.element(original.clone(), (*props).clone(), None),
                    _ => original.clone(),
                })
            }
            _ => return None,
        })
    }
}
