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
    /// False for an image, an archive, a program and the like. Such a file is not read, and gets no fix.
    pub is_text: bool,
}

impl Decoded {
    pub(crate) fn from_text(text: &str, encoding: Encoding) -> Decoded {
        let bare = text.strip_prefix('\u{feff}');
        Decoded::new(bare.unwrap_or(text).to_owned(), encoding, bare.is_some())
    }

    fn new(text: String, encoding: Encoding, has_byte_order_mark: bool) -> Decoded {
        Decoded { is_text: is_text(&text, encoding), text, encoding, has_byte_order_mark }
    }
}

/// A few stray control characters are a fault in a text, which its reader reports. Binary formats
/// pad with zeros, mix them with bytes that are not Unicode, or hold about one control in ten bytes.
fn is_text(text: &str, encoding: Encoding) -> bool {
    const STRAY_CONTROLS: usize = 3;
    const BYTES_PER_CONTROL: usize = 20;
    // A terminal's log also has bells, backspaces and escapes.
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    if controls == 0 {
        return true;
    }
    if text.contains(if encoding == Encoding::Latin1 { "\0" } else { "\0\0" }) {
        return false;
    }
    controls <= STRAY_CONTROLS.max(text.len() / BYTES_PER_CONTROL)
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
                Decoded::new(text, Encoding::Latin1, bare.is_some())
            }
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, encoding: Encoding) -> Decoded {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    Decoded::from_text(&String::from_utf16_lossy(&units), encoding)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn binary_formats_are_not_text() {
        let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
        let jpeg = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01";
        let tar = b"a.yaml\0\0\0\0clusterDomain: cluster.local\n";
        let protobuf = b"\n\x02v1\x12\x03Pod\x1a\x04kube\x10\x01";
        let utf32 = b"\xff\xfe\0\0a\0\0\0:\0\0\0 \0\0\0b\0\0\0";
        for bytes in [&png[..], jpeg, tar, protobuf, utf32] {
            assert!(!decode(bytes).is_text, "{bytes:?}");
        }
    }

    #[test]
    fn damaged_text_is_text() {
        let colours = b"\x1b[1ma\x1b[0m\x07\x08\x1b[K\r\n";
        for bytes in [&b""[..], b"a: b\0\n", b"a: \x01\n", b"# caf\xe9\n", b"a\0:\0 \0b\0", colours] {
            assert!(decode(bytes).is_text, "{bytes:?}");
        }
    }
}
