//! kubectl's tables, descriptions and messages, with their labels and selectors.
#![no_main]

const OPENINGS: &str = include_str!("../openings/kubectl.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
