//! Shell words, lists and here-documents.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| kubeplumb_fuzz::check("setup.sh", &[b"kubeadm init ", data]));
