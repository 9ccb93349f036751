//! Go, Jinja and Terraform templates, variables and placeholders.
#![no_main]

const OPENINGS: &str = include_str!("../openings/templates.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
