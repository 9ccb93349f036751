//! The YAML tree with its positions, the diagnosis of faults, JSON, and the outline of a file in a folder.
#![no_main]

const OPENINGS: &str = include_str!("../openings/yaml.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
