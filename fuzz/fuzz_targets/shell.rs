//! Shell words, lists, variables and here-documents, and the flags of the programs that are read.
#![no_main]

const OPENINGS: &str = include_str!("../openings/shell.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
