//! Where the output of `kubectl describe` starts and ends among other text. It looks like YAML and is not.

use super::line::LineKind;
use super::lines::{first_line, indent, next_content};
use super::{Form, Next, Provenance, Recogniser};

pub static RECOGNISER: Recogniser = Recogniser {
    form: Form::Description,
    starts,
    continues,
    is_promised,
    #[cfg(test)]
    own: &[
        "Name:        web\nStart Time:  noon\nLabels:      a=b\n             c=d\nIPs:\n  IP:  192.0.2.1\nEvents:      <none>",
        "Containers:\n  web:\n    Args:\n      --port=80\n    State:     Waiting\n      Reason:  Error",
        "State:       Waiting\n  Reason:    CrashLoopBackOff\nLast State:  Terminated",
        "Name: kube-dns\nNamespace: kube-system\nLabels: a=b\nc=d\nEndpoints:\nEvents: <none>",
        "Events:\n  Type    Reason  Message\n  Normal  Pulled  The image is on the node",
    ],
    #[cfg(test)]
    not_own: &[
        "Name:    db.shop\nAddress: 192.0.2.1",
        "Type: AWS::EKS::Cluster\nProperties:\n  Name: demo",
        "Conditions:\n  IsProduction: true",
        "Events:\nnone so far",
        "name:  web\nnamespace:  shop",
    ],
    ..Recogniser::BARE
};

/// The labels at which people start to copy.
const OPENING_LABELS: &[&str] = &[
    "Name",
    "Namespace",
    "Node",
    "Labels",
    "Annotations",
    "Selector",
    "Status",
    "Type",
    "IP",
    "Container ID",
    "Image",
    "State",
    "Last State",
];

fn starts(rest: &str) -> bool {
    if is_collapsed(rest) {
        return true;
    }
    let Some((label, value)) = label_and_value(first_line(rest)) else { return false };
    let next = next_content(rest);
    let below = next.trim_start();
    match label {
        "Events" | "Conditions" => value.is_empty() && below.starts_with("Type  "),
        "Containers" | "Init Containers" => value.is_empty() && indent(next) > 0 && below.ends_with(':'),
        // nslookup has `Name:` too.
        _ if below.starts_with("Address") => false,
        _ => OPENING_LABELS.contains(&label) && !value.is_empty() && label_and_value(below).is_some(),
    }
}

/// A web page shows each run of spaces as one, and that is what gets copied.
fn is_collapsed(text: &str) -> bool {
    let has_one_space = |line: &str, label: &str| {
        line.strip_prefix(label).is_some_and(|value| !value.starts_with([' ', '\t']))
    };
    has_one_space(text, "Name: ") && has_one_space(next_content(text), "Namespace: ")
}

fn continues(next: &Next) -> bool {
    let first = first_line(next.so_far);
    if first.starts_with("Name: ") && label_and_value(first).is_none() {
        return !next.follows_blank
            && !next.line.content.starts_with("Name: ")
            && (!next.is_sentence() || next.line.content.contains(": "));
    }
    let is_text = matches!(next.line.kind, LineKind::Other | LineKind::Sentence | LineKind::Log);
    if next.is_indented {
        return is_text || !next.follows_blank;
    }
    // A copy that starts in the middle goes on further left.
    if next.line.indent > 0 && is_text && !next.follows_blank {
        return true;
    }
    // Each object is a piece of its own.
    label_and_value(next.line.content).is_some_and(|(label, value)| {
        label != "Name" && (!next.follows_blank || !value.is_empty() || next.starts(Form::Description))
    })
}

/// `grep` may have picked any line.
fn is_promised(line: &str, from: &Provenance) -> bool {
    from.is_output_of("kubectl")
        && from.is_output_of("describe")
        && label_and_value(line).is_some_and(|(_, value)| !value.is_empty())
}

/// A label starts with a capital. Its value is aligned with the others, so more than a space parts them.
fn label_and_value(line: &str) -> Option<(&str, &str)> {
    if !line.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }
    let (label, value) = line.trim_end().split_once(':')?;
    let is_label = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -()".contains(&byte));
    let is_aligned = value.is_empty() || value.starts_with("  ") || value.starts_with('\t');
    // A DaemonSet's counts are printed outside the columns.
    if is_label && (is_aligned || label.contains("Number of Nodes")) {
        Some((label, value.trim_start()))
    } else {
        None
    }
}
