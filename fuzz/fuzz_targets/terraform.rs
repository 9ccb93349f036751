//! HCL's parser, repair and evaluator, and plans and states as JSON and as they are printed.
#![no_main]

const OPENINGS: &str = include_str!("../openings/terraform.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
