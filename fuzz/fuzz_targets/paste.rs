//! Decoding and the splitter, with every reader behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check("paste", &[data]));
