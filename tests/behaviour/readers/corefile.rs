//! A Corefile's snippets, imports and placeholders.

use crate::support::*;

const PLUGINS: &str = "    kubernetes cluster.local in-addr.arpa\n    forward . /etc/resolv.conf\n";

#[test]
fn a_faulty_snippet_or_import_is_refused_at_its_line() {
    let root = |first_line: &str| format!(".:53 {{\n    {first_line}\n{PLUGINS}}}\n");
    let (plain, snippet) = (root("errors"), "(common) {\n    errors\n}\n");
    for (text, line, words) in [
        (format!("{plain}(common)\n"), 6, "No brace follows"),
        (format!("{plain}(common) {{\n    errors\n"), 6, "never closed"),
        (format!("{snippet}{snippet}{plain}"), 4, "defined twice"),
        (root("import"), 2, "takes one name"),
        (root("import a.server b.server"), 2, "takes one name"),
        (root("import */*.server"), 2, "takes one name"),
        (format!("(common) {{\n    import common\n}}\n{}", root("import common")), 2, "imports itself"),
    ] {
        let report = report_with("{}", &[("Corefile", &text)]);
        assert_eq!(problems(&report), [format!("coredns/syntax at {line} by CoreDNS")], "{text}");
        assert!(report.diagnostics[0].message.contains(words), "{}", report.diagnostics[0].message);
    }
}

#[test]
fn a_placeholder_for_further_blocks_may_touch_the_last_brace() {
    let text = format!(".:53 {{\n{PLUGINS}}}STUBDOMAINS\n");
    assert_eq!(problems(&report_with("{}", &[("Corefile", &text)])), NONE);
}
