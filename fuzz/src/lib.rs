//! What every fuzz target checks. All go through the public API, each with an opening that leads
//! the splitter to one parser.

use kubeplumb::report::Edit;
use kubeplumb::{File, FileContent, Request, analyze, apply_edits, decode};

/// A text that leads to one parser. In `openings/`, each is `=== NAME` and then `before«seed»after`.
pub struct Opening {
    pub name: &'static str,
    pub before: &'static str,
    /// Sound text for the place that the fuzzer fills.
    pub seed: &'static str,
    pub after: &'static str,
}

pub fn openings(list: &'static str) -> Vec<Opening> {
    let read = |entry: &'static str| {
        let (name, text) = entry.split_once('\n')?;
        let (before, rest) = text.split_once('«')?;
        let (seed, after) = rest.split_once('»')?;
        Some(Opening { name, before, seed, after })
    };
    list.split("=== ").skip(1).map(|entry| read(entry).expect(entry)).collect()
}

/// The first byte chooses the opening, and the others take the place of its seed.
pub fn check_in_opening(list: &'static str, data: &[u8]) {
    let Some((&choice, text)) = data.split_first() else { return };
    let openings = openings(list);
    let Opening { name, before, after, .. } = openings[usize::from(choice) % openings.len()];
    check(name, &[before.as_bytes(), text, after.as_bytes()]);
}

/// A name that starts with `found/` is that of a file which a walk came upon.
///
/// The analysis does not panic or stay silent, and every range and fix lies inside the text.
pub fn check(name: &str, parts: &[&[u8]]) {
    let bytes = parts.concat();
    // A second byte order mark is a character of the text, and `apply_edits` skips only the first.
    let text = format!("\u{feff}{}", decode(&bytes).text);
    let found = name.starts_with("found/");
    let file = File { text: FileContent::Bytes(bytes), found, ..File::new(name, "") };
    let lookups = ["example.org", "kubernetes.default"].map(str::to_owned).to_vec();
    let report = analyze(&Request { files: vec![file], lookups, ..Request::default() }).unwrap();

    let may_be_unlisted = found || name == "kubeplumb.yaml";
    assert!(may_be_unlisted || !report.inputs.is_empty() || !report.diagnostics.is_empty());
    let underlines = report.diagnostics.iter().map(|diagnostic| diagnostic.location.range);
    let steps = report.pods.iter().flat_map(|pod| &pod.lookups).flat_map(|lookup| &lookup.steps);
    let stops = steps.flat_map(|step| &step.hops).filter_map(|hop| Some(hop.location.as_ref()?.range));
    for range in underlines.chain(stops).chain(report.inputs.iter().map(|input| input.range)) {
        apply_edits(&text, &[Edit { range, text: String::new() }]).unwrap();
    }
    for fix in report.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()) {
        apply_edits(&text, &fix.edits).unwrap();
    }
}
