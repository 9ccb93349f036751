//! What is run on a node or a workstation: resolvectl, kubeconfigs, kubeadm's log and version commands.

use kubeplumb::report::ReportVerdict;

use crate::marks::check;
use crate::support::*;

const SIGNED: &str = "[certs] apiserver serving cert is signed for DNS names [cp1 kubernetes kubernetes.default \
    kubernetes.default.svc kubernetes.default.svc.cluster.local] and IPs [10.96.0.1 192.0.2.10]\n";

fn kubeconfig(cluster: &str) -> String {
    format!(
        "$ kubectl config view\napiVersion: v1\nkind: Config\nclusters:\n- name: old\n  cluster: {{server: 'https://old.example.com'}}\n\
         - name: own\n  cluster: {{{cluster}}}\ncontexts: [{{name: a, context: {{cluster: own}}}}]\ncurrent-context: a\n"
    )
}

#[test]
fn the_current_server_is_held_against_the_certificate() {
    let public = "server: 'https://203.0.113.7:6443'";
    check(
        &format!("{SIGNED}{}", kubeconfig(public)),
        &["certificate/server-not-covered https://203.0.113.7:6443"],
    );
    check(
        &format!("{SIGNED}{}", kubeconfig("server: 'https://cp1', tls-server-name: api")),
        &["certificate/server-not-covered api"],
    );
    for cluster in [
        "server: 'https://192.0.2.10:6443'",
        "server: 'https://203.0.113.7:6443', tls-server-name: kubernetes",
        "server: 'https://203.0.113.7:6443', insecure-skip-tls-verify: true",
        "server: 'https://<my address>:6443'",
    ] {
        check(&format!("{SIGNED}{}", kubeconfig(cluster)), &[]);
    }
}

#[test]
fn kubeadms_line_is_the_api_servers_certificate() {
    let report = report(&format!("$ kubeadm init --service-cidr=10.32.0.0/16\n{SIGNED}"));
    assert!(diagnostic(&report, "certificate/missing-name").message.contains("`10.32.0.1`"));
    let etcd =
        "[certs] etcd/server serving cert is signed for DNS names [cp1 localhost] and IPs [127.0.0.1]\n";
    check(&format!("$ kubeadm init\n{SIGNED}{etcd}"), &[]);
}

#[test]
fn an_error_that_was_provoked_to_show_the_names_is_no_fault() {
    check(
        "$ kubectl --tls-server-name=probe.invalid get --raw /version\nUnable to connect to the server: x509: \
         certificate is valid for kubernetes, kubernetes.default, kubernetes.default.svc, not probe.invalid\n",
        &[],
    );
}

#[test]
fn resolvectl_predicts_the_file_that_the_kubelet_reads() {
    let text = "$ resolvectl status\nGlobal\n       Protocols: -LLMNR\nresolv.conf mode: stub\n      DNS Servers 192.0.2.1#dns.example.com 192.0.2.2:5353\n\
        \nLink 2 (eth0)\n     Protocols: +DefaultRoute +LLMNR\n   DNS Servers: 192.0.2.3\n    DNS Domain: ~. a.example.com\n                b.example.com\n\
        \nLink 3 (wg0)\n     Protocols: -DefaultRoute +LLMNR\n   DNS Servers: 127.0.0.1\n    DNS Domain: ~corp.example.com\n";
    let report = report_with(r#"{"dnsPolicy": "Default"}"#, &[("paste.txt", text)]);
    let file = &report.pods[0].dns.as_ref().unwrap().resolv_conf;
    assert_eq!(file, "search a.example.com b.example.com\nnameserver 192.0.2.1\nnameserver 192.0.2.3\n");
}

#[test]
fn output_gets_no_fix() {
    let text = "Link 2 (eth0)\n  DNS Servers: 192.0.2.1 192.0.2.2 192.0.2.3 192.0.2.4\n   DNS Domain: a.example.com localhost\n";
    check(text, &["resolv/too-many-nameservers 192.0.2.4", "resolv/search-localhost localhost"]);
    assert!(report(text).diagnostics.iter().all(|found| found.fix.is_none()));
}

#[test]
fn a_version_command_stands_in_for_the_request() {
    let version = |shown: &str, options: &str| {
        let text = format!("{shown}\n$ kubeadm init\n");
        report_with(options, &[("paste.txt", &text)]).clusters[0].tool_version.value.clone()
    };
    let long = "kubeadm version: &version.Info{Major:\"1\", Minor:\"28\", GitVersion:\"v1.28.2\"}";
    assert_eq!(version(long, "{}"), "1.28.2");
    assert_eq!(version("$ kubeadm version -o short\nv1.30.4", "{}"), "1.30.4");
    assert_eq!(version(long, r#"{"toolVersion": "1.33.1"}"#), "1.33.1");
    assert_eq!(version("Client Version: v1.28.2", "{}"), version("", "{}"));
    assert_eq!(report(long).verdict, ReportVerdict::Unchecked);
}
