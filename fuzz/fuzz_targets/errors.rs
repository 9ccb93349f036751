//! Error lines, with the file that they may be about, and the output of lookups.
#![no_main]

const OPENINGS: &str = include_str!("../openings/errors.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
