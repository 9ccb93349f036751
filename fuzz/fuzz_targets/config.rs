//! `kubeplumb.yaml`, its patterns, and the paths that they are tried on. Zero bytes part the three.
#![no_main]

use kubeplumb::{File, Listing, Request, analyze, choose_entries};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let data = String::from_utf8_lossy(data);
    let mut parts = data.split('\0');
    let [text, pattern, path] = [(); 3].map(|()| parts.next().unwrap_or("prod/config.yaml"));
    kubeplumb_fuzz::check("kubeplumb.yaml", &[text.as_bytes()]);

    let config = File::new("kubeplumb.yaml", text);
    let files = vec![config.clone(), File::new(path, "service-cidr: 10.43.0.0/16\n")];
    assert!(analyze(&Request { files, ..Request::default() }).is_ok() || path == "kubeplumb.yaml");

    let entries = vec![path.to_owned(), format!("{path}/")];
    let listing =
        Listing { entries, exclude: vec![pattern.to_owned()], config: Some(config), ..Listing::default() };
    match choose_entries(&listing) {
        Ok(choices) => assert_eq!(choices.len(), 2),
        Err(error) => assert_eq!(error.field, "exclude[0]"),
    }
});
