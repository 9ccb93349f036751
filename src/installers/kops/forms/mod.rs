//! The small languages inside a spec's strings. A `_fault` function says what is wrong with a text,
//! as the end of a sentence.

pub mod json;
pub mod pattern;
pub mod url;
pub mod version;

/// The resource of an ARN: all that follows its fifth colon.
pub fn arn_resource(text: &str) -> Option<&str> {
    text.strip_prefix("arn:")?.splitn(5, ':').nth(4)
}

pub fn is_arn_of(text: &str, kind: &str) -> bool {
    arn_resource(text).and_then(|resource| resource.split_once('/')).is_some_and(|(own, _)| own == kind)
}

pub fn security_group_fault(text: &str) -> Option<&'static str> {
    (!text.starts_with("sg-")).then_some("a security group's id starts with `sg-`")
}

/// `30000-32767`, `30000+2767` or one port.
pub fn port_range_fault(text: &str) -> Option<&'static str> {
    let text = text.trim();
    let port = |digits: &str| if digits.starts_with('+') { None } else { digits.parse::<u16>().ok() };
    let bounds = match (text.split_once('-'), text.split_once('+')) {
        (Some((low, high)), _) => port(low).zip(port(high)),
        (_, Some((low, more))) => port(low).and_then(|low| Some((low, low.checked_add(port(more)?)?))),
        _ => port(text).zip(port(text)),
    };
    bounds
        .is_none_or(|(low, high)| low > high)
        .then_some("it must be ports up to 65535, the lower first, such as `30000-32767`")
}

/// The form of a label's name, and of its value unless that is empty.
pub fn is_label_word(text: &str) -> bool {
    let is_alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|character| is_alphanumeric(character) || "-_.".contains(character))
}
