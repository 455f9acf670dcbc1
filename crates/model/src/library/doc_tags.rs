//! What SassDoc's tags say of a member.

use stylescope_scss_index::Doc;

/// `private`, where SassDoc says so.
pub fn access(doc: &Doc) -> Option<&'static str> {
    doc.is_private.then_some("private")
}

/// Never empty, so that a client can test it for truth.
pub fn deprecation(doc: &Doc) -> Option<String> {
    let reason = doc.deprecated.as_deref()?;
    Some(if reason.is_empty() { "Deprecated." } else { reason }.to_owned())
}
