//! At-rules: those that shape the cascade are read, and the others are passed over or reported.

use std::sync::Arc;

use cssparser::{ParseError, Parser, ParserInput, Token};
use stylescope_project::doubt::{Doubt, Reach, Target, UnreadRule};
use stylescope_project::{Code, Diagnostic, Location, suggest};

use super::parse::{Context, Reader, excerpt, prelude};
use super::{Group, GroupKind, Import, Keyframes, LayerMention, Registration, Scope};
use crate::condition;
use crate::selector::{Grammar, Selector, Simple};
use crate::value::Syntax;

/// The at-rules that declare nothing for elements.
const BESIDE_THE_CASCADE: [&str; 10] = [
    "charset",
    "color-profile",
    "counter-style",
    "font-face",
    "font-feature-values",
    "font-palette-values",
    "page",
    "position-try",
    "view-transition",
    "viewport",
];

/// The at-rules whose misspellings are no build step's own.
const COMMON: [&str; 7] =
    ["container", "font-face", "import", "keyframes", "media", "property", "supports"];

type Parsed<'i, T> = Result<T, ParseError<'i, ()>>;

/// The parts of a dotted layer name.
type LayerName = Vec<Arc<str>>;

impl Reader<'_> {
    /// Reads what follows an at-keyword.
    pub(super) fn at_rule(
        &mut self,
        input: &mut Parser<'_, '_>,
        name: &str,
        source: &Location,
        context: &Context,
    ) {
        let (text, has_block) = prelude(input, true);
        let text = text.trim();
        let mut inner = context.clone();
        let within = |kind| Some(Group::new(kind, name, text, context.group.clone()));
        match (name, has_block) {
            ("import", false) => return self.import(text, source, context),
            ("layer", false) if context.parents.is_some() => {
                return self.misplaced(name, text, source);
            }
            ("layer", false) => return self.layer_statement(text, source, context),
            ("namespace", false) => return self.namespace(text, source),
            ("value", false) if self.is_module() => return,
            ("charset", _) => return,
            ("media", true) => inner.group = Some(Group::media(text, context.group.clone())),
            ("supports", true) => inner.group = within(GroupKind::Supports(supports(text))),
            ("container", true) => inner.group = within(GroupKind::Container),
            ("starting-style", true) => inner.group = within(GroupKind::StartingStyle),
            ("layer", true) => match read(text, |input| optional(input, layer_name)) {
                Some(name) => {
                    inner.layer = self.mention_layer(name, context.layer, context.group.as_ref());
                }
                None => return self.malformed(name, text, source),
            },
            ("scope", true) => {
                let Some(scope) = self.scope(text, source, context) else { return };
                inner = Context {
                    parents: None,
                    is_in_scope: true,
                    group: within(GroupKind::Scope(scope)),
                    ..inner
                };
                inner.owner = self
                    .selectors(":where(:scope)", source, &inner)
                    .map(|root| (root, source.clone()));
            }
            ("theme", true) => inner.owner = Some(([Selector::root()].into(), source.clone())),
            ("property", true) => return self.property(input, text, source, context),
            _ => return self.leaf(input, name, text, has_block, source, context),
        }
        self.accepts_imports = false;
        self.block(input, &inner);
    }

    /// Reads an at-rule that holds no style rules.
    fn leaf(
        &mut self,
        input: &mut Parser<'_, '_>,
        name: &str,
        text: &str,
        has_block: bool,
        source: &Location,
        context: &Context,
    ) {
        match name {
            "keyframes" | "-webkit-keyframes" if has_block => {
                let Some(name) =
                    read(text, |input| Ok(input.expect_ident_or_string()?.to_string()))
                else {
                    return self.malformed(name, text, source);
                };
                let body = input.parse_nested_block(rest).unwrap_or_default().into();
                self.sheet.keyframes.push(Keyframes { name, source: source.clone(), body });
            }
            _ if BESIDE_THE_CASCADE.contains(&name) => {}
            _ if name.starts_with('-') => return,
            "media" | "supports" | "container" | "scope" | "import" | "keyframes" | "property" => {
                return self.malformed(name, text, source);
            }
            _ if let Some(meant) = COMMON.iter().find(|it| suggest::is_one_slip(name, it)) => {
                let message = format!("A browser drops `@{name}`, which is no at-rule.");
                let slip = Diagnostic::of(Code::SyntaxError, message);
                return self.report(source, slip.suggesting(vec![format!("@{meant}")]));
            }
            _ => return self.unmodelled(name, source, context),
        }
        self.accepts_imports = false;
    }

    /// Reports an at-rule that needs a build step, once for each name.
    fn unmodelled(&mut self, name: &str, source: &Location, context: &Context) {
        let reach = match (&context.owner, name) {
            (Some((selectors, _)), _) => Reach::Rules(selectors.iter().map(unread_rule).collect()),
            // The rules that use these are conditional, or are reported themselves.
            (None, "custom-media" | "define-mixin") => Reach::Names,
            (None, _) => Reach::Everything,
        };
        let subject = format!("@{name}");
        let mut reported = self.sheet.diagnostics.iter_mut();
        if let Some(first) = reported.find(|it| it.subjects().contains(&subject)) {
            let so_far = Doubt::of(first).map_or(Reach::Nothing, |doubt| doubt.reach.clone());
            *first = first.clone().reaching(so_far.union(reach));
        } else {
            let message = format!(
                "`{subject}` is not modelled, so whatever a build step or a browser makes of it is missing here."
            );
            self.report(
                source,
                Diagnostic::of(Code::NotModelled, message).about([subject]).reaching(reach),
            );
        }
    }

    fn namespace(&mut self, text: &str, source: &Location) {
        self.has_namespaces = true;
        let default = read(text, |input| Ok(input.expect_url_or_string()?.to_string()));
        if default.is_some_and(|url| url != "http://www.w3.org/1999/xhtml") {
            let message = "A default `@namespace` is not modelled: a browser applies these rules only to the elements of that namespace.";
            self.report(source, Diagnostic::of(Code::NotModelled, message));
        }
    }

    fn malformed(&mut self, name: &str, text: &str, source: &Location) {
        let message = format!("`@{name} {}` is malformed, so a browser drops it.", excerpt(text));
        self.report(source, Diagnostic::of(Code::SyntaxError, message));
    }

    fn misplaced(&mut self, name: &str, text: &str, source: &Location) {
        let message = format!(
            "`@{name} {}` is inside a style rule, so a browser drops it. Move it out.",
            excerpt(text)
        );
        self.report(source, Diagnostic::of(Code::SyntaxError, message));
    }

    fn import(&mut self, text: &str, source: &Location, context: &Context) {
        if context.is_nested || !self.accepts_imports {
            let message = format!(
                "`@import {}` follows another rule, so a browser ignores it. Move it to the top.",
                excerpt(text)
            );
            return self.report(source, Diagnostic::of(Code::LateImport, message));
        }
        let parts = read(text, |input| {
            let url = input.expect_url_or_string()?.to_string();
            let layer = input.try_parse(|input| match input.next()? {
                Token::Ident(word) if word.eq_ignore_ascii_case("layer") => Ok(None),
                Token::Function(word) if word.eq_ignore_ascii_case("layer") => {
                    input.parse_nested_block(layer_name).map(Some)
                }
                _ => Err(input.new_custom_error(())),
            });
            let condition = input.try_parse(|input| {
                input.expect_function_matching("supports")?;
                input.parse_nested_block(rest)
            });
            Ok((url, layer.ok(), condition.ok(), rest(input)?))
        });
        let Some((url, layer, condition, media)) = parts else {
            return self.malformed("import", text, source);
        };
        let mut group = condition.map(|condition| {
            let condition = format!("({condition})");
            Group::new(GroupKind::Supports(supports(&condition)), "supports", &condition, None)
        });
        if !media.is_empty() {
            group = Some(Group::media(media, group));
        }
        let layer = layer.and_then(|name| self.mention_layer(name, None, group.as_ref()));
        let layers_before = self.sheet.layers.len();
        self.sheet.imports.push(Import {
            url,
            source: source.clone(),
            group,
            layer,
            layers_before,
        });
    }

    fn layer_statement(&mut self, text: &str, source: &Location, context: &Context) {
        let Some(names) = read(text, |input| input.parse_comma_separated(layer_name)) else {
            return self.malformed("layer", text, source);
        };
        for name in names {
            self.mention_layer(Some(name), context.layer, context.group.as_ref());
        }
    }

    /// Records each part of a name, or an anonymous layer, and returns the innermost.
    fn mention_layer(
        &mut self,
        name: Option<LayerName>,
        mut parent: Option<usize>,
        group: Option<&Arc<Group>>,
    ) -> Option<usize> {
        for name in name.map_or_else(|| vec![None], |parts| parts.into_iter().map(Some).collect()) {
            self.sheet.layers.push(LayerMention { parent, name, group: group.cloned() });
            parent = Some(self.sheet.layers.len() - 1);
        }
        parent
    }

    fn scope(&mut self, text: &str, source: &Location, context: &Context) -> Option<Scope> {
        fn bracketed<'i>(input: &mut Parser<'i, '_>) -> Parsed<'i, &'i str> {
            input.expect_parenthesis_block()?;
            input.parse_nested_block(rest)
        }
        let parts = read(text, |input| {
            let start = input.try_parse(bracketed).ok();
            let end = optional(input, |input| {
                input
                    .expect_ident_matching("to")
                    .map_err(Into::into)
                    .and_then(|()| bracketed(input))
            })?;
            Ok((start, end))
        });
        let Some((start, end)) = parts else {
            self.malformed("scope", text, source);
            return None;
        };
        let mut list = |text: Option<&str>, context| {
            text.map_or(Some(None), |text| self.selectors(text, source, context).map(Some))
        };
        let inside = Context { is_in_scope: true, ..Context::default() };
        let scope = Scope { start: list(start, context)?, end: list(end, &inside)? };
        let mut members = scope.start.iter().chain(&scope.end).flat_map(|list| list.iter());
        if members.any(|member| member.pseudo_element.is_some()) {
            self.malformed("scope", text, source);
            return None;
        }
        Some(scope)
    }

    fn property(
        &mut self,
        input: &mut Parser<'_, '_>,
        name: &str,
        source: &Location,
        context: &Context,
    ) {
        if context.is_in_style_rule {
            return self.misplaced("property", name, source);
        }
        self.accepts_imports = false;
        match self.registration(input, name, source, context) {
            Some(registration) => self.sheet.registrations.push(registration),
            None => self.malformed("property", name, source),
        }
    }

    /// Nothing, if the rule is invalid. Of each descriptor, the last valid one counts.
    fn registration(
        &self,
        input: &mut Parser<'_, '_>,
        name: &str,
        source: &Location,
        context: &Context,
    ) -> Option<Registration> {
        let name = read(name, |input| Ok(input.expect_ident()?.to_string()))
            .filter(|name| name.starts_with("--"))?;
        let descriptors = self.descriptors(input);
        let values = |name: &'static str| {
            let valid =
                descriptors.iter().filter(move |it| it.name() == name && !it.is_important());
            valid.rev().map(super::Declaration::value)
        };
        let syntax = values("syntax").find_map(|value| {
            Syntax::parse(&read(value, |input| Ok(input.expect_string()?.to_string()))?)
        })?;
        let inherits =
            values("inherits").find_map(|value| value.to_ascii_lowercase().parse().ok())?;
        let initial = values("initial-value").next();
        initial.map_or(syntax.is_universal(), |value| syntax.accepts_initial(value)).then(|| {
            Registration {
                name: name.into(),
                syntax: Arc::new(syntax),
                inherits,
                initial: initial.map(str::to_owned),
                group: context.group.clone(),
                layer: context.layer,
                source: source.clone(),
            }
        })
    }
}

fn supports(prelude: &str) -> bool {
    condition::supports(prelude, |text| {
        Grammar { is_strict: true, ..Grammar::default() }
            .parse(text)
            .is_ok_and(|list| list.len() == 1)
    })
}

/// Parses the whole of a prelude.
fn read<'i, T>(
    text: &'i str,
    parse: impl for<'t> FnOnce(&mut Parser<'i, 't>) -> Parsed<'i, T>,
) -> Option<T> {
    Parser::new(&mut ParserInput::new(text)).parse_entirely(parse).ok()
}

fn optional<'i, 't, T>(
    input: &mut Parser<'i, 't>,
    parse: impl FnOnce(&mut Parser<'i, 't>) -> Parsed<'i, T>,
) -> Parsed<'i, Option<T>> {
    if input.is_exhausted() { Ok(None) } else { parse(input).map(Some) }
}

#[expect(clippy::unnecessary_wraps, reason = "it is passed to `parse_nested_block`")]
fn rest<'i>(input: &mut Parser<'i, '_>) -> Parsed<'i, &'i str> {
    let start = input.position();
    while input.next().is_ok() {}
    Ok(input.slice_from(start).trim())
}

fn layer_name<'i>(input: &mut Parser<'i, '_>) -> Parsed<'i, LayerName> {
    let mut parts = vec![input.expect_ident()?.as_ref().into()];
    // No space may come on either side of a dot.
    let dot = |input: &mut Parser<'i, '_>| match input.next_including_whitespace() {
        Ok(Token::Delim('.')) => Ok(()),
        _ => Err(()),
    };
    while input.try_parse(dot).is_ok() {
        match input.next_including_whitespace()? {
            Token::Ident(part) if parts.len() < stylescope_project::limits::MAX_DEPTH => {
                parts.push(part.as_ref().into());
            }
            _ => return Err(input.new_custom_error(())),
        }
    }
    Ok(parts)
}

/// A rule that may give the elements of a selector any property.
fn unread_rule(selector: &Selector) -> UnreadRule {
    let class = selector.subject().iter().find_map(|simple| match simple {
        Simple::Class(name, _) => Some(name),
        _ => None,
    });
    let target = class.map_or(Target::Any, |name| Target::Class(name.to_string()));
    UnreadRule { target, properties: vec!["*".to_owned()] }
}
