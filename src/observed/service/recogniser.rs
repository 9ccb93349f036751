//! Where the table of `kubectl get services` starts and ends among other text.

use crate::base::among;
use crate::input::{Form, Next, Recogniser, first_line, is_shown_address};

pub const TABLE: Form = Form::Other("table of Services");

pub static RECOGNISER: Recogniser = Recogniser {
    form: TABLE,
    starts: |rest| is_row(first_line(rest)) || is_heading(first_line(rest)),
    continues,
    #[cfg(test)]
    own: &[
        "NAME       TYPE        CLUSTER-IP   EXTERNAL-IP\nkube-dns   ClusterIP   10.96.0.10   <none>",
        "it   from   ClusterIP   10.96.0.7   <none>   80/TCP",
        "NAME   CLUSTER-IP   EXTERNAL-IP\nweb    10.96.0.7    <nodes>",
        "kube-dns   10.96.0.10   <none>   53/UDP",
    ],
    #[cfg(test)]
    not_own: &["The ClusterIP 10.96.0.10 is not reachable", "type: ClusterIP None", "NAME   READY   STATUS"],
    ..Recogniser::BARE
};

fn continues(next: &Next) -> bool {
    let line = next.line.content;
    if is_row(line) {
        return true;
    }
    let has_address = line.split_whitespace().skip(1).take(2).any(is_shown_address);
    let is_other = next.follows_blank || next.is_sentence() || next.starts_any_form();
    has_address && !is_other && is_heading(next.so_far)
}

fn is_heading(text: &str) -> bool {
    let mut columns = text.split_whitespace().take(4);
    columns.next().is_some_and(|first| first.starts_with("NAME"))
        && columns.any(|column| among("CLUSTER-IP CLUSTER_IP", column))
}

/// A name, perhaps behind a namespace, then the type and the address. Old releases print no type.
fn is_row(line: &str) -> bool {
    if line.starts_with(char::is_uppercase) && !line.contains("  ") {
        return false;
    }
    let mut cells = line.split_whitespace();
    let cells = [(); 5].map(|()| cells.next().unwrap_or(""));
    let has_ports = || line.contains("/TCP") || line.contains("/UDP");
    let is_external =
        |cell: &str| cell.is_empty() || cell.contains(['<', '.', ':', '/']) || is_shown_address(cell);
    let shows_service = |cells: &[&str]| {
        if among("ClusterIP NodePort LoadBalancer ExternalName", cells[0]) {
            return (is_shown_address(cells[1]) || cells[1] == "None") && is_external(cells[2]);
        }
        cells[1] == "<none>" && is_shown_address(cells[0]) && has_ports()
    };
    !cells[0].ends_with(':') && (shows_service(&cells[1..]) || shows_service(&cells[2..]))
}
