//! From a file's bytes to its text.

use serde::Serialize;

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "utf-16le")]
    Utf16Le,
    #[serde(rename = "utf-16be")]
    Utf16Be,
    #[serde(rename = "latin1")]
    Latin1,
}

/// The text that a report's positions refer to, and how to save it again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Decoded {
    /// Without the byte order mark.
    pub text: String,
    pub encoding: Encoding,
    pub has_byte_order_mark: bool,
}

impl Decoded {
    pub(crate) fn from_text(text: &str, encoding: Encoding) -> Decoded {
        let bare = text.strip_prefix('\u{feff}');
        Decoded { text: bare.unwrap_or(text).to_owned(), encoding, has_byte_order_mark: bare.is_some() }
    }
}

/// Reads UTF-8 or UTF-16, and takes anything else for Latin-1, which loses no byte.
pub fn decode(bytes: &[u8]) -> Decoded {
    match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => {
            utf16(bytes, u16::from_le_bytes, Encoding::Utf16Le)
        }
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            utf16(bytes, u16::from_be_bytes, Encoding::Utf16Be)
        }
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Decoded::from_text(text, Encoding::Utf8),
            Err(_) => {
                let bare = bytes.strip_prefix(b"\xef\xbb\xbf");
                let text = bare.unwrap_or(bytes).iter().map(|&byte| char::from(byte)).collect();
                Decoded { text, encoding: Encoding::Latin1, has_byte_order_mark: bare.is_some() }
            }
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, encoding: Encoding) -> Decoded {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    Decoded::from_text(&String::from_utf16_lossy(&units), encoding)
}
