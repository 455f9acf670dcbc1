//! Cutting an answer to size, and saying what was cut.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value};

use super::shrink::shrink;

/// The lists that `offset` pages through.
const PAGED: [&str; 2] = ["items", "occurrences"];

/// How a call asked for its page.
#[derive(Debug, Clone, Copy)]
pub(super) struct Paging {
    pub(super) offset: usize,
    pub(super) has_limit: bool,
}

/// The length of a value as compact JSON.
pub(crate) fn size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

/// Cuts `answer` to `max_bytes` (0 for no limit), as far as its shape allows. Returns whether it did.
///
/// A page gets shorter and its `nextOffset` earlier; any other answer shrinks. `advice` says how to get the rest.
pub(super) fn fit(
    answer: &mut Value,
    max_bytes: usize,
    paging: Option<Paging>,
    advice: &str,
) -> bool {
    if max_bytes == 0 || size(answer) <= max_bytes {
        return false;
    }
    let Value::Object(fields) = answer else { return false };
    let page =
        paging.zip(PAGED.into_iter().find(|key| fields.get(*key).is_some_and(Value::is_array)));
    *fields = match page {
        Some((paging, key)) => fit_page(fields, key, paging, max_bytes, advice),
        None => shrink(fields, max_bytes, advice),
    };
    true
}

fn fit_page(
    fields: &mut Map<String, Value>,
    key: &str,
    paging: Paging,
    max_bytes: usize,
    advice: &str,
) -> Map<String, Value> {
    let mut items = fields[key].as_array_mut().map(std::mem::take).unwrap_or_default();
    let others: Vec<Value> = items.split_off(items.len().min(1));
    fields[key] = Value::Array(items);
    if others.is_empty() {
        return shrink(fields, max_bytes, advice);
    }
    let ending = |next: usize| {
        format!(
            "The page was cut to {max_bytes} bytes, short of `limit`. Pass `offset: {next}` for the rest."
        )
    };
    let reserved = 32 + if paging.has_limit { 16 + ending(usize::MAX).len() } else { 0 };
    let room = max_bytes.saturating_sub(reserved);
    let wanted = size(&others).min(room / 2).min(room.saturating_sub(size(&fields[key])));
    let mut page = if size(fields) + wanted <= room {
        fields.clone()
    } else {
        shrink(fields, room - wanted, advice)
    };

    let mut left = room.saturating_sub(size(&page));
    let count = others.len();
    let kept: Vec<Value> = others
        .into_iter()
        .take_while(|item| left.checked_sub(size(item) + 1).inspect(|&rest| left = rest).is_some())
        .collect();
    if kept.len() < count {
        let next = paging.offset + 1 + kept.len();
        page.insert("nextOffset".to_owned(), next.into());
        if paging.has_limit {
            let earlier = page
                .get("truncated")
                .and_then(Value::as_str)
                .map(|text| format!(" {text}"))
                .unwrap_or_default();
            page.insert("truncated".to_owned(), format!("{}{earlier}", ending(next)).into());
        }
    }
    if let Some(items) = page[key].as_array_mut() {
        items.extend(kept);
    }
    page
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fitted(mut answer: Value, max_bytes: usize, paging: Option<Paging>) -> Value {
        fit(&mut answer, max_bytes, paging, "Ask for less.");
        assert!(size(&answer) <= max_bytes, "{} bytes: {answer}", size(&answer));
        answer
    }

    fn rows(count: usize) -> Vec<Value> {
        (0..count).map(|row| json!({"name": format!("row-{row}")})).collect()
    }

    #[test]
    fn an_answer_that_fits_is_untouched() {
        let answer = json!({"summary": "Fine.", "items": rows(3)});
        assert_eq!(fitted(answer.clone(), size(&answer), None), answer);
    }

    #[test]
    fn a_page_ends_where_the_next_starts() {
        for has_limit in [false, true] {
            let page = fitted(
                json!({"total": 900, "items": rows(500)}),
                1000,
                Some(Paging { offset: 40, has_limit }),
            );
            let kept = page["items"].as_array().unwrap();
            assert_eq!(kept[..], rows(kept.len()));
            assert!(kept.len() > 40);
            assert_eq!(page["nextOffset"], 40 + kept.len());
            assert_eq!(page["truncated"].is_string(), has_limit);
        }
    }

    #[test]
    fn diagnostics_do_not_crowd_out_a_page() {
        let page = fitted(
            json!({"items": rows(500), "diagnostics": rows(500)}),
            2000,
            Some(Paging { offset: 0, has_limit: false }),
        );
        assert!(page["items"].as_array().unwrap().len() > 40);
        assert!(page["truncated"].as_str().unwrap().contains("entries of `diagnostics`"));
    }

    #[test]
    fn a_text_is_cut_between_characters() {
        let doc = fitted(json!({"name": "guide", "body": "é".repeat(5000)}), 1000, None);
        let kept = doc["body"].as_str().unwrap().trim_end_matches('…').chars().count();
        assert!(kept > 400);
        assert_eq!(
            doc["truncated"],
            format!("To fit, this leaves out {} characters of `body`. Ask for less.", 5000 - kept)
        );
    }

    #[test]
    fn lists_are_cut_before_the_map_that_holds_them() {
        let properties: Map<_, _> = (0..20)
            .map(|n| (format!("p{n}"), json!({"winner": n, "overridden": rows(100)})))
            .collect();
        let answer = json!({"summary": "First.", "properties": properties});

        let roomy = fitted(answer.clone(), 8000, None);
        assert_eq!(roomy["properties"].as_object().unwrap().len(), 20);
        assert_eq!(roomy.as_object().unwrap().keys().next().unwrap(), "summary");

        let tight = fitted(answer, 600, None);
        assert!(tight["truncated"].as_str().unwrap().contains("entries of `properties`"));
        assert_eq!(tight["properties"]["p0"]["winner"], 0);
    }
}
