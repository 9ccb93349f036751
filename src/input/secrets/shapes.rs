//! Secrets that give themselves away by their form, wherever they stand.

use super::Found;

/// `-----BEGIN ` in base64, and how that goes on for a certificate.
const ENCODED_PEM: &str = "LS0tLS1CRUdJTi";
const ENCODED_CERTIFICATE: &str = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS";

pub fn find(found: &mut Found) {
    let text = found.text;
    for block in text.split("-----BEGIN ").skip(1) {
        let Some((_, body)) = block.split_once("-----").filter(|(label, _)| label.contains("PRIVATE KEY"))
        else {
            continue;
        };
        found.add(key_body(body), "private key");
    }
    for address in text.split("://").skip(1) {
        let authority = address.split([' ', '\t', '\r', '\n', '/', '"', '\'']).next().unwrap_or("");
        if let Some((_, password)) = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':')) {
            found.add(password, "password in a URL");
        }
    }
    let mut previous = "";
    for word in
        text.split(|character: char| !character.is_ascii_alphanumeric() && !"+/._-:".contains(character))
    {
        let word = word.trim_end_matches(['.', ':']);
        if word.starts_with(ENCODED_PEM) && !word.starts_with(ENCODED_CERTIFICATE) {
            let after = text[found.offset(word) + word.len()..].trim_start_matches('=');
            found.add(&text[found.offset(word)..found.offset(after)], "private key");
        } else if is_token(word) || (previous == "Bearer" && word.len() >= 16) {
            found.add(word, "token");
        }
        previous = word;
    }
}

/// Up to the end marker or, where that was cut off, as far as the lines are base64.
fn key_body(text: &str) -> &str {
    let is_encoded = |line: &&str| !line.trim_matches([' ', '\t', '>', '\r', '\n']).contains([' ', '`', ':']);
    let end = text
        .find("-----END")
        .unwrap_or_else(|| text.split_inclusive('\n').take_while(is_encoded).map(str::len).sum());
    let body = text[..end].trim_matches([' ', '\t', '>', '\r', '\n']);
    body.trim_start_matches("\\n").trim_end_matches("\\n")
}

/// A bootstrap token, a k3s or RKE2 token, a JSON web token or an AWS key id.
fn is_token(word: &str) -> bool {
    let is_random = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_bootstrap = word.split_once('.').is_some_and(|(id, secret)| {
        id.len() == 6
            && secret.len() == 16
            && is_random(id)
            && is_random(secret)
            && secret.contains(char::is_numeric)
    });
    is_bootstrap
        || (word.starts_with("K10") && word.contains("::"))
        || (word.starts_with("eyJ") && word.matches('.').count() == 2)
        || (word.starts_with("AKIA") && word.len() == 20)
}
