//! A node's resolv.conf, and the pod's file that follows from it.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check("resolv.conf", &[data]));
