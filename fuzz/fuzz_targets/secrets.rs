//! The search for secrets: it does not panic, and changes a text only where it says that it did.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let redaction = kubeplumb::redact(text);
    assert_eq!(redaction.blanked.is_empty(), redaction.text == text);
});
