//! YAML as a tree with lines.

use saphyr::{LoadableYamlNode, MarkedYaml, Scalar, YamlData};
use stylescope_project::limits::{MAX_DEPTH, too_deep};
use stylescope_project::{Code, Diagnostic};

use super::tree::{Json, Member};

/// The key that takes in the entries of other mappings.
const MERGE: &str = "<<";

pub(super) fn parse(text: &str, file: &str) -> Result<Json, Diagnostic> {
    let documents = MarkedYaml::load_from_str(text).map_err(|error| {
        let message = format!("`{file}` is not valid YAML: {}.", error.info());
        Diagnostic::of(Code::SyntaxError, message)
            .in_file(file)
            .at_line(line(error.marker().line()))
    })?;
    documents
        .first()
        .map_or(Some(Json::Null), |root| convert(root, 0))
        .ok_or_else(|| too_deep().in_file(file))
}

fn line(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

/// Nothing, if it nests too deep.
fn convert(node: &MarkedYaml<'_>, depth: usize) -> Option<Json> {
    let inner = |node| convert(node, depth + 1).filter(|_| depth < MAX_DEPTH);
    Some(match &node.data {
        YamlData::Value(Scalar::Boolean(flag)) => Json::Bool(*flag),
        YamlData::Value(Scalar::Integer(number)) => Json::Number(number.to_string().parse().ok()?),
        YamlData::Value(Scalar::FloatingPoint(number)) => Json::Number(number.0),
        YamlData::Value(Scalar::String(text)) | YamlData::Representation(text, ..) => {
            Json::from(&**text)
        }
        YamlData::Tagged(_, node) => inner(node)?,
        YamlData::Sequence(items) => Json::List(items.iter().map(inner).collect::<Option<_>>()?),
        YamlData::Mapping(entries) => {
            let (mut merged, mut own) = (Vec::new(), Vec::new());
            for (key, value) in entries {
                let (name, value) = (super::render::plain(&inner(key)?), inner(value)?);
                if name == MERGE {
                    let sources = value.items().iter().chain([&value]);
                    merged.extend(sources.flat_map(Json::members).cloned());
                } else {
                    own.push(Member { key: name.into(), line: line(key.span.start.line()), value });
                }
            }
            for member in merged {
                if own.iter().all(|it| it.key != member.key) {
                    own.push(member);
                }
            }
            Json::Object(own.into())
        }
        _ => Json::Null,
    })
}
