//! The YAML tree, its positions and the diagnosis of faults.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    kubeplumb_fuzz::check(
        "spec",
        &[b"apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n", data],
    );
});
