//! CoreDNS's Corefile, and the lookups that go through it: bare, and in a ConfigMap with files beside it.
#![no_main]

const CONFIG_MAP: &str = "kind: ConfigMap\nmetadata: {name: coredns}\ndata:\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    kubeplumb_fuzz::check("Corefile", &[b".:53 {\n ", data]);
    // A zero byte starts the next key.
    let mut yaml = CONFIG_MAP.to_owned();
    for (key, text) in
        ["Corefile", "a.server", "a.override", "zone.db"].iter().zip(data.split(|&byte| byte == 0))
    {
        yaml += &format!("  {key}: |\n    {}\n", String::from_utf8_lossy(text).replace('\n', "\n    "));
    }
    kubeplumb_fuzz::check("coredns.yaml", &[yaml.as_bytes()]);
});
