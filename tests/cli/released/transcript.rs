//! Requests with the answers that they must get. A request is a line that starts with `$`, and `#` starts a comment.

use serde_json::Value;

/// Each request, with the lines below it.
pub fn turns(transcript: &str) -> Vec<(&str, Vec<&str>)> {
    let mut turns = Vec::new();
    for line in transcript.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("$ ") {
            Some(request) => turns.push((request, Vec::new())),
            None => turns.last_mut().unwrap().1.push(line),
        }
    }
    turns
}

/// Whether `found` has all that `wanted` has. An object may have further fields, a list that ends in
/// `"..."` may have further items and another order, and `"<number>"` stands for any number.
pub fn covers(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| found.get(key).is_some_and(|it| covers(it, wanted)))
        }
        (Value::Array(found), Value::Array(wanted)) => match wanted.split_last() {
            Some((last, some)) if last == "..." => {
                some.iter().all(|wanted| found.iter().any(|it| covers(it, wanted)))
            }
            _ => found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| covers(a, b)),
        },
        (Value::Object(_), _) => wanted == "<object>",
        (Value::Array(_), _) => wanted == "<array>",
        (Value::String(_), _) => wanted == "<string>" || found == wanted,
        (Value::Number(_), _) => wanted == "<number>" || found == wanted,
        (Value::Bool(_), _) => wanted == "<boolean>" || found == wanted,
        (Value::Null, _) => wanted.is_null(),
    }
}

#[test]
fn a_field_may_be_added_but_not_lost_or_changed() {
    use serde_json::json;
    let wanted = json!({"a": [1, "..."], "b": "<number>", "c": null});
    assert!(covers(&json!({"a": [2, 1], "b": 7, "c": null, "d": 0}), &wanted));
    assert!(!covers(&json!({"a": [2], "b": 7, "c": null}), &wanted));
    assert!(!covers(&json!({"a": [1], "b": "7", "c": null}), &wanted));
    assert!(!covers(&json!({"a": [1], "b": 7}), &wanted));
    assert!(!covers(&json!([1, 2]), &json!([1])));
}
