//! Protocol buffers in text form.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check("node", &[b"cluster_bootstrap { ", data]));
