//! Running the components that are files: Vue's, Svelte's and Astro's, and pages.

use std::rc::Rc;

use crate::code::tree::Name;
use crate::markup::Dialect;
use crate::render::condition::Condition;
use crate::render::run::Machine;
use crate::render::value::{Closure, Element, FileId, Object, Origin, ScopeId, UNDEFINED, Value};
use crate::settings::camel_case;

/// A component whose script or template is running.
pub(super) struct Instance {
    /// Where its props are variables.
    scope: ScopeId,
    given: Rc<Object>,
    /// What is left of that once its props are taken out.
    attributes: Object,
    /// What Vue's `defineProps` or `props` was given.
    declared: Value,
    options: Value,
    inherits_attributes: bool,
}

impl Machine<'_> {
    pub(super) fn instantiate(&mut self, file: FileId, given: &Rc<Object>) -> Value {
        self.page.instantiated.insert(file);
        let module = self.files[file].module.clone();
        if module.dialect == Some(Dialect::Vue) {
            let options = if module.definitions.contains_key("default") {
                self.top_level(file, &"default".into())
            } else {
                UNDEFINED
            };
            return self.vue_instance(Some(file), &options, given);
        }
        let (scope, slots) = self.open_instance(file, given, UNDEFINED);
        let rest = self.open_object().rest;
        let astro = Object {
            rest,
            ..Object::of([
                ("props", Value::Object(given.clone())),
                ("self", Value::Component(file)),
            ])
        };
        let rest = self.page.instances.last().map(|it| it.attributes.clone()).unwrap_or_default();
        let body = given.own("%body").cloned().unwrap_or(UNDEFINED);
        let locals = [
            ("$$props", Value::Object(given.clone())),
            ("$$restProps", rest.into()),
            ("$$slots", slots),
            ("%body", body),
        ];
        for (name, value) in locals
            .into_iter()
            .chain((module.dialect == Some(Dialect::Astro)).then(|| ("Astro", astro.into())))
        {
            self.declare(scope, &name.into(), value);
        }
        let result = self.run_template(file, scope);
        self.page.instances.pop();
        result
    }

    /// Starts an instance, and gives its scope and its slots.
    pub(super) fn open_instance(
        &mut self,
        file: FileId,
        given: &Rc<Object>,
        options: Value,
    ) -> (ScopeId, Value) {
        let scope = self.file_scope(file);
        let slots = given.own("$slots").cloned().unwrap_or_else(|| {
            if given.rest.is_some() {
                self.named_unknown(&"$slots".into(), Origin::None)
            } else {
                Object::default().into()
            }
        });
        let mut attributes = (**given).clone();
        attributes
            .fields
            .retain(|field| !matches!(&*field.key, "$slots" | "$scopes" | "key" | "ref"));
        self.declare(scope, &"$slots".into(), slots.clone());
        self.declare(scope, &"$self".into(), Value::Component(file));
        self.page.instances.push(Instance {
            scope,
            given: given.clone(),
            attributes,
            declared: UNDEFINED,
            options,
            inherits_attributes: true,
        });
        (scope, slots)
    }

    fn run_template(&mut self, file: FileId, scope: ScopeId) -> Value {
        match self.files[file].module.template.clone() {
            Some(function) => self.enter(&Closure { function, scope, owner: None }, &[]),
            None => self.unknown(),
        }
    }

    /// What a component of Vue's renders: one that is a `file`, or else only some `options`.
    pub(super) fn vue_instance(
        &mut self,
        file: Option<FileId>,
        options: &Value,
        given: &Rc<Object>,
    ) -> Value {
        let (scope, slots) = self.open_instance(file.unwrap_or_default(), given, options.clone());
        let option = |key: &str| {
            if let Value::Object(options) = options {
                options.own(key).cloned().unwrap_or(UNDEFINED)
            } else {
                UNDEFINED
            }
        };
        let mut this = self.declare_props(Some(&option("props")), &UNDEFINED);
        self.component_builtin("defineOptions", options, &UNDEFINED, None);
        self.declare(scope, &"$style".into(), file.map_or(UNDEFINED, Value::Sheet));

        let attributes = self.local(scope, "$attrs").unwrap_or(UNDEFINED);
        let context = Object {
            rest: self.open_object().rest,
            ..Object::of([("attrs", attributes.clone()), ("slots", slots.clone())])
        };
        let state = self.call(&option("setup"), &[this.clone().into(), context.into()]);
        this.rest = self.open_object().rest;
        this.fields.extend(Object::of([("$attrs", attributes), ("$slots", slots)]).fields);
        if let Value::Object(state) = &state {
            state
                .fields
                .iter()
                .for_each(|field| self.declare(scope, &field.key, field.value.clone()));
        }
        if let Value::Object(getters) = option("computed") {
            for getter in &getters.fields {
                let value = self.call_on(&this, &getter.value);
                this.set(&getter.key, value.clone());
                self.declare(scope, &getter.key, value);
            }
        }
        let result = match (&state, option("render"), file) {
            (Value::Function(_), ..) => self.call(&state, &[]),
            (_, render @ Value::Function(_), _) => self.call_on(&this, &render),
            (.., Some(file)) => self.run_template(file, scope),
            _ => self.unknown(),
        };
        let Some(instance) = self.page.instances.pop() else { return result };
        let inherited =
            if instance.inherits_attributes { instance.attributes } else { Object::default() };
        self.for_each_case(&result, &mut |it, root| {
            it.with_fallthrough(root, &inherited, given.own("$scopes"))
        })
    }

    fn call_on(&mut self, this: &Object, method: &Value) -> Value {
        let Value::Function(method) = method else { return self.unknown() };
        let (scope, unknown) = (self.inner_scope(method.scope, None), self.unknown());
        self.declare(scope, &"this".into(), this.clone().into());
        self.enter(&Closure { function: method.function.clone(), scope, owner: None }, &[unknown])
    }

    /// The only root of a component gets its attributes, and the marks of the files that use it.
    fn with_fallthrough(
        &mut self,
        root: &Value,
        attributes: &Object,
        scopes: Option<&Value>,
    ) -> Value {
        let Value::Element(element) = root else { return root.clone() };
        let mut props = (*element.props).clone();
        let [classes, styles] =
            ["class", "style"].map(|key| [self.field(&props, key), self.field(attributes, key)]);
        self.spread(&mut props, &attributes.clone().into());
        props.set("class", Value::Classes(classes.into()));
        props.set("style", Value::list(styles));
        props.set("$scopes", scopes.cloned().unwrap_or(UNDEFINED));
        let (kind, tag, owner, is_rendered) = (
            element.kind.clone(),
            element.tag.clone(),
            element.owner.clone(),
            element.is_rendered.clone(),
        );
        Value::Element(Rc::new(Element { kind, props: Rc::new(props), tag, owner, is_rendered }))
    }

    /// Makes variables of the props that a component of Vue's has `declared`, now or earlier, and gives them.
    fn declare_props(&mut self, declared: Option<&Value>, defaults: &Value) -> Object {
        let Some(instance) = self.page.instances.last_mut() else { return self.open_object() };
        instance.declared = declared.unwrap_or(&instance.declared).clone();
        let (scope, given, mut attributes) =
            (instance.scope, instance.given.clone(), instance.attributes.clone());
        let (mut types, is_open) = match &instance.declared {
            Value::Array(names) => (
                names.iter().filter_map(|name| Some((name.constant()?, Value::Null))).collect(),
                false,
            ),
            Value::Object(types) => (
                types.fields.iter().map(|it| (it.key.clone(), it.value.clone())).collect(),
                types.is_open(),
            ),
            other => (Vec::<(Name, Value)>::new(), !other.is_nothing()),
        };
        if is_open {
            let is_attribute = |key: &str| {
                matches!(key, "class" | "id" | "role" | "style")
                    || key.starts_with("data-")
                    || key.starts_with("aria-")
            };
            let defaulted =
                if let Value::Object(defaults) = defaults { &defaults.fields[..] } else { &[] };
            let others = given
                .fields
                .iter()
                .chain(defaulted)
                .filter(|it| !it.key.starts_with('$') && !is_attribute(&it.key));
            types.splice(..0, others.map(|it| (camel_case(&it.key).into(), UNDEFINED)));
        }
        let mut props =
            Object { rest: given.rest.clone().filter(|_| is_open), ..Object::default() };
        for (name, written) in types {
            let key = given
                .fields
                .iter()
                .map(|it| &it.key)
                .find(|key| camel_case(key) == *name)
                .unwrap_or(&name)
                .clone();
            let (value, kind) = (
                self.field(&given, &key),
                if matches!(written, Value::Object(_)) {
                    self.member(&written, &"type".into())
                } else {
                    written.clone()
                },
            );
            let is_flag =
                self.flat(&kind, 1).iter().any(|it| matches!(it, Value::Builtin("Boolean")));
            let value = value.map_leaves(&|leaf| match leaf {
                // A bare attribute is `true` only for a flag.
                Value::Text(text, _) if text.is_empty() && is_flag => Value::Bool(true),
                Value::Text(text, _) if text.is_empty() && kind.is(&UNDEFINED) => {
                    Value::choice(Condition::opaque(&name), leaf.clone(), Value::Bool(true))
                }
                _ => leaf.clone(),
            });
            let default = if matches!(written, Value::Object(_)) {
                self.member(&written, &"default".into())
            } else {
                self.member(defaults, &name)
            };
            let default = if matches!(default, Value::Function(_)) && !kind.is(&Value::Null)
                || matches!(&default, Value::Function(it) if it.function.parameters.is_empty())
            {
                self.call(&default, &[])
            } else {
                default
            };
            let value = self.or_default(&value, &default);
            let variable =
                if is_flag { self.or_default(&value, &Value::Bool(false)) } else { value.clone() };
            self.declare(scope, &name, variable);
            props.set(&name, value);
            attributes.remove(&key);
        }
        self.declare(scope, &"$props".into(), props.clone().into());
        self.declare(scope, &"$attrs".into(), attributes.clone().into());
        self.page
            .instances
            .last_mut()
            .into_iter()
            .for_each(|it| it.attributes = attributes.clone());
        props
    }

    /// The functions that know which component is running. `scope` is that of the call.
    pub(in crate::render) fn component_builtin(
        &mut self,
        name: &str,
        first: &Value,
        second: &Value,
        scope: Option<ScopeId>,
    ) -> Option<Value> {
        Some(match name {
            "$component" => self.component_named(&first.constant()?, second, self.file_of(scope?)),
            "$slotted" => {
                let props = Object::of([
                    ("children", first.clone()),
                    ("into", Value::Module(self.file_of(scope?))),
                ]);
                self.element(Value::Builtin("$slotted"), props, None)
            }
            "$content" => self.projected(&self.local(scope?, "$slots")?, &first.constant()?),
            "$prop" => {
                let (instance, key) = (self.page.instances.last_mut()?, first.constant()?);
                instance.attributes.remove(&key);
                let (scope, given, rest) =
                    (instance.scope, instance.given.clone(), instance.attributes.clone());
                self.declare(scope, &"$$restProps".into(), rest.into());
                self.field(&given, &key)
            }
            "defineProps" => self.declare_props(Some(first), &UNDEFINED).into(),
            "withDefaults" => self.declare_props(None, second).into(),
            "defineOptions" => {
                let inherits = self.member(first, &"inheritAttrs".into());
                self.page.instances.last_mut()?.inherits_attributes &=
                    !inherits.is(&Value::Bool(false));
                UNDEFINED
            }
            "useCssModule" => Value::Sheet(self.file_of(self.page.instances.last()?.scope)),
            "instance" => {
                let instance = self.page.instances.last()?;
                let slots = self.local(instance.scope, "$slots")?;
                Object::of([
                    ("props", Value::Object(instance.given.clone())),
                    ("attrs", instance.attributes.clone().into()),
                    ("slots", slots),
                ])
                .into()
            }
            _ => return None,
        })
    }

    /// What a tag in one of Vue's templates stands for, given the variable of its name.
    fn component_named(&mut self, name: &Name, variable: &Value, file: FileId) -> Value {
        if !matches!(variable, Value::Unknown(it) if matches!(it.origin, Origin::Global)) {
            return variable.clone();
        }
        let options = self
            .page
            .instances
            .last()
            .filter(|it| self.file_of(it.scope) == file)
            .map(|it| it.options.clone());
        let options = options.unwrap_or_else(|| {
            if self.files[file].module.definitions.contains_key("default") {
                self.top_level(file, &"default".into())
            } else {
                UNDEFINED
            }
        });
        let listed = match self.member(&options, &"components".into()) {
            Value::Object(all) => all
                .fields
                .iter()
                .find(|it| crate::markup::pascal_case(&it.key) == **name)
                .map(|it| it.value.clone()),
            _ => None,
        };
        let is_itself = self
            .files
            .path(file)
            .file_stem()
            .is_some_and(|stem| crate::markup::pascal_case(&stem.to_string_lossy()) == **name);
        let automatic = self
            .page
            .plan
            .graph
            .auto_imported(name)
            .map(|path| self.files.add(path))
            .or(is_itself.then_some(file));
        listed
            .or_else(|| self.page.registered.get(name).cloned())
            .or(automatic.map(Value::Component))
            .unwrap_or_else(|| variable.clone())
    }
}
