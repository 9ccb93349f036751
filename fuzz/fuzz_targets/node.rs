//! A node's files and output: resolv.conf, resolvectl, routes, addresses, units, versions and prototext.
#![no_main]

const OPENINGS: &str = include_str!("../openings/node.txt");

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check_in_opening(OPENINGS, data));
