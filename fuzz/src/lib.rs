//! What every fuzz target checks. All go through the public API, each with an opening that leads
//! the splitter to one parser.

use kubeplumb::report::Edit;
use kubeplumb::{File, FileContent, Request, analyze, apply_edits, decode};

/// The analysis does not panic or stay silent, and every range and fix lies inside the text.
pub fn check(name: &str, parts: &[&[u8]]) {
    let bytes = parts.concat();
    // A second byte order mark is a character of the text, and `apply_edits` skips only the first.
    let text = format!("\u{feff}{}", decode(&bytes).text);
    let file = File { text: FileContent::Bytes(bytes), ..File::new(name, "") };
    let lookups = ["example.org", "kubernetes.default"].map(str::to_owned).to_vec();
    let report = analyze(&Request { files: vec![file], lookups, ..Request::default() }).unwrap();

    assert!(!report.inputs.is_empty() || !report.diagnostics.is_empty());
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
