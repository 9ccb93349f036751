//! CoreDNS's Corefile.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check("Corefile", &[b".:53 {\n ", data]));
