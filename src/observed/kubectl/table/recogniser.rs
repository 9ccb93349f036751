//! Where one of kubectl's tables starts and ends among other text.

use super::shape::{ENDPOINTS, Heading, shape};
use crate::input::{Form, Next, Provenance, Recogniser, first_line};
use crate::observed::kubectl::Kind;

pub const FORM: Form = Form::Other("table of objects");

pub static RECOGNISER: Recogniser = Recogniser {
    form: FORM,
    starts: |rest| Heading::of(first_line(rest)).is_some() || shape(first_line(rest), None).is_some(),
    continues,
    is_promised,
    #[cfg(test)]
    own: &[
        "NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          6s",
        "kube-system   coredns-6f6b679f8f-x2x9z   0/1   CrashLoopBackOff   4 (3s ago)   22s",
        "NAME       ENDPOINTS   AGE\nkube-dns               20s",
        "daemonset.apps/kube-proxy 3 3 3 3 3 <none> 7s",
        "w1   NotReady   <none>   3d   v1.31.4+k3s1",
        "NAME   PODCIDR\nw1     <none>",
        "NAME       TYPE        CLUSTER-IP   EXTERNAL-IP\nkube-dns   ClusterIP   10.96.0.10   <none>",
        "it   from   ClusterIP   10.96.0.7   <none>   80/TCP",
        "NAME   CLUSTER-IP   EXTERNAL-IP\nweb    10.96.0.7    <nodes>",
        "kube-dns   10.96.0.10   <none>   53/UDP",
    ],
    #[cfg(test)]
    not_own: &[
        "only 1/2 Running since Monday",
        "NAME   DATA   AGE\ncoredns   1   3d",
        "ratio: 1/2 Running 0 5s",
        "The ClusterIP 10.96.0.10 is not reachable",
        "type: ClusterIP None",
    ],
    ..Recogniser::BARE
};

fn continues(next: &Next) -> bool {
    let (first, line) = (first_line(next.so_far).trim_end(), next.line.content);
    let kind_of = |line, heading| shape(line, heading).map(|(kind, _)| kind);
    let heading = Heading::of(first);
    let is_other = next.starts_any_form() || next.is_sentence();
    let is_of_services =
        heading.map(|heading| heading.kind).or_else(|| kind_of(first, None)) == Some(Kind::Service);
    // Under their heading any word before an address passes for a Service, as in a resolv.conf's line.
    if is_of_services && (is_other || next.follows_blank || heading.is_none()) {
        return kind_of(line, None) == Some(Kind::Service);
    }
    if next.follows_blank {
        return false;
    }
    if heading.is_none() {
        let hint = shape(first, Some(ENDPOINTS)).map(|_| ENDPOINTS);
        return kind_of(line, hint).is_some_and(|kind| kind != Kind::Service);
    }
    // A row that cannot be read must not end the table, or those below it would seem absent.
    shape(line, heading).is_some() || (line.contains("   ") && !is_other)
}

/// With no heading, a row of Endpoints that has only unready addresses is a name and an age.
fn is_promised(line: &str, from: &Provenance) -> bool {
    from.is_output_of("kubectl")
        && from.is_output_of("ep endpoints")
        && shape(line, Some(ENDPOINTS)).is_some()
}
