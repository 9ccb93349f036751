//! What terminals, commands and people add around the text that is read.

use super::*;
use crate::support::*;

const RESOLV_CONF: &str = "nameserver 192.0.2.1\nsearch localhost\n";

#[test]
fn a_flag_or_a_heading_names_the_node() {
    for (above, expected) in
        [("$ talosctl --nodes=NODE read /etc/resolv.conf", ["w1", "w2"]), ("==> NODE <==", ["w1", "w2"])]
    {
        let text = expected.map(|node| format!("{}\n{RESOLV_CONF}", above.replace("NODE", node))).concat();
        let names: Vec<_> = report(&text).nodes.into_iter().map(|node| node.name).collect();
        assert_eq!(names, expected.map(|name| Some(name.to_owned())), "{above}");
    }
    let default_node = report(&format!("$ minikube ssh cat /etc/resolv.conf\n{RESOLV_CONF}"));
    assert_eq!(default_node.nodes[0].name.as_deref(), Some("minikube"));
}

#[test]
fn a_terminal_s_doubled_carriage_returns_are_no_part_of_the_file() {
    let text = format!("$ ssh -t w1 cat /etc/resolv.conf\n{}", RESOLV_CONF.replace('\n', "\r\r\n"));
    assert_eq!(problems(&report(&text)), ["resolv/search-localhost at 3"]);
}

#[test]
fn a_remark_behind_an_arrow_is_no_part_of_the_line() {
    for arrow in ["<--", "<==", "←"] {
        let report = report(&format!(
            "$ cat /etc/resolv.conf\nnameserver 192.0.2.1\nsearch lan {arrow} not localhost\n"
        ));
        assert_eq!(problems(&report), NONE, "{arrow}");
        assert!(report.pods[0].dns.as_ref().unwrap().resolv_conf.contains(" cluster.local lan\n"), "{arrow}");
    }
}

#[test]
fn a_masked_name_in_kubeadm_s_log_may_be_the_one_that_is_needed() {
    let with = |name: &str| {
        let names =
            "kubernetes kubernetes.default kubernetes.default.svc kubernetes.default.svc.cluster.local";
        let line = format!(
            "[certs] apiserver serving cert is signed for DNS names [{name} {names}] and IPs [10.96.0.1]\n"
        );
        let spec = format!("{KUBEADM}controlPlaneEndpoint: api.example.com\n");
        problems(&report_with("{}", &[("kubeadm.yaml", &spec), ("log.txt", &line)])).len()
    };
    assert_eq!(["api.example.com", "other.example.com", "<hidden>", "[hidden]"].map(with), [0, 1, 0, 0]);
}

#[test]
fn a_line_that_grep_took_from_a_description_is_one() {
    let report =
        report("$ kubectl -n kube-system describe svc kube-dns | grep IP:\nIP:                10.96.0.10\n");
    assert_eq!(problems(&report), NONE);
    assert!(kinds(&report)[0].contains("Service"), "{:?}", kinds(&report));
}

#[test]
fn json_that_is_cut_off_ends_where_other_text_starts() {
    let cut = "{\n  \"kind\": \"KubeletConfiguration\",\n  \"clusterDNS\": [\n    \"10.96.0.10\"\n";
    for between in
        ["", "and this is the file on the node\n", "cat /etc/resolv.conf\n", "$ cat /etc/resolv.conf\n"]
    {
        let report = report(&format!("$ kubectl get --raw /configz\n{cut}{between}{RESOLV_CONF}"));
        assert_eq!(
            diagnostic(&report, "resolv/search-localhost").location.range.start.line,
            7 + between.lines().count() as u32
        );
    }
}

#[test]
fn an_error_in_a_heading_ends_the_output_above_it() {
    let table = "NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          6s\n";
    let heading = "## podSubnet: Invalid value: \"10.0.0.0/33\": no such mask\n";
    let report = report(&format!("{table}{heading}{table}"));
    let lines: Vec<_> =
        report.inputs.iter().map(|input| (input.range.start.line, input.range.end.line)).collect();
    assert_eq!(lines, [(1, 2), (3, 3), (4, 5)]);
}

#[test]
fn a_pasted_script_ends_at_a_prompt() {
    let report = report(&format!("#!/bin/sh\nswapoff -a\n$ cat /etc/resolv.conf\n{RESOLV_CONF}"));
    assert_eq!(problems(&report), ["resolv/search-localhost at 5"]);
}

#[test]
fn a_question_below_unknown_output_is_no_part_of_it() {
    let report = report(&format!(
        "{RESOLV_CONF}$ uptime -p\nup 3 days\n14:02 0.15\n\nIs there something that I have missed?\n"
    ));
    let output = report.inputs.iter().find(|input| input.kind == "command output").unwrap();
    assert_eq!((output.range.start.line, output.range.end.line), (4, 5));
}

#[test]
fn any_number_of_elisions_may_follow_a_key() {
    let report =
        report(&format!("{KUBEADM}networking:\n{}  serviceSubnet: 10.32.0.0/16\n", "  ...\n".repeat(20)));
    assert_eq!((service_cidr(&report), problems(&report)), (Some("10.32.0.0/16"), vec![]));
}

#[test]
fn a_message_in_node_parameters_may_be_blanked_out() {
    let report = report_with(
        "{}",
        &[("node.txtpb", "cluster_bootstrap {\n  initial_cluster_configuration: <redacted>\n}\n")],
    );
    assert_eq!((report.clusters.len(), problems(&report)), (1, vec![]));
}

#[test]
fn an_open_string_in_node_parameters_is_refused_on_its_line() {
    let text = "cluster_bootstrap {\n  owner_public_key: \"abc\n}\n";
    let report = report_with("{}", &[("node.txtpb", text)]);
    let found = diagnostic(&report, "metropolis/syntax");
    assert_eq!(underlined(text, found.location.range), "\"abc");
}

#[test]
fn a_unit_s_other_lines_are_listed_as_what_they_are() {
    let report = report("[Service]\nExecStart=/usr/bin/kubelet --cluster-dns=10.96.0.10\nRestart=always\n");
    assert_eq!(kinds(&report), ["systemd settings", "kubelet flags", "systemd settings"]);
}
