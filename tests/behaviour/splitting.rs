//! Where one thing in a paste ends and the next starts, and that no line is lost between them.

use kubeplumb::Analysis;

use crate::support::*;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";

/// Each listed input's first and last line.
fn stretches(report: &Analysis) -> Vec<(u32, u32)> {
    report.inputs.iter().map(|input| (input.range.start.line, input.range.end.line)).collect()
}

fn searches(text: &str) -> Vec<String> {
    report(text).pods[0].dns.clone().unwrap().searches.into_iter().skip(3).map(|name| name.value).collect()
}

#[test]
fn a_search_domain_may_be_an_english_word() {
    for above in ["", "$ cat /etc/resolv.conf\n", "It has:\n\n"] {
        assert_eq!(
            searches(&format!("{above}nameserver 192.0.2.1\nsearch corp.example it to\n")),
            ["corp.example", "it", "to"]
        );
        assert_eq!(
            searches(&format!("{above}search in my lan\nnameserver 192.0.2.1\n")),
            ["in", "my", "lan"]
        );
    }
}

#[test]
fn a_yaml_file_is_not_cut_at_a_blank_line_or_a_command_in_a_comment() {
    let kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\nmax-pods: 200\nclusterDNS: [10.96.0.10]\n";
    let patch = "cluster:\n  network:\n    podSubnets:\n# kubectl get nodes -o wide\n      - 10.51.0.0/16\n";
    for text in [kubelet, patch] {
        assert_eq!(stretches(&report_with("{}", &[("config.yaml", text)])), [(1, 5)], "{text}");
    }
}

#[test]
fn a_mistyped_first_line_is_part_of_its_file() {
    let report = report("cluster-cidr:10.60.0.0/16\nservice-cidr: 10.61.0.0/16\n");
    assert_eq!(problems(&report), ["yaml/syntax at 1 by k3s"]);
}

#[test]
fn any_number_of_comments_may_stand_between_a_key_and_its_items() {
    let text = format!("clusterDNS:\n{}- 10.96.0.10\n", "# note\n".repeat(40));
    assert_eq!(report(&text).pods[0].dns.clone().unwrap().nameservers[0].value, "10.96.0.10");
}

const DESCRIPTION: &str = "\
Name:         web
Namespace:    shop
Containers:
  web:
    Args:
      -conf
      /etc/web.conf
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       OOMKilled
QoS Class:          Burstable
Events:
  Type     Reason            Age  From     Message
";

#[test]
fn a_description_is_one_piece_and_no_yaml() {
    let from_state = &DESCRIPTION[DESCRIPTION.find("    State").unwrap()..];
    for (text, lines) in [(DESCRIPTION, (2, 15)), (from_state, (2, 8))] {
        let report = report(&format!("nameserver 192.0.2.1\n{text}"));
        assert_eq!((problems(&report), stretches(&report)), (vec![], vec![(1, 1), lines]));
    }
}

#[test]
fn the_events_of_a_description_are_read() {
    let event = "  Warning  DNSConfigForming  3s   kubelet  Nameserver limits were exceeded, some nameservers have been omitted\n";
    let report = report(&format!("$ kubectl describe pod web\n{DESCRIPTION}{event}"));
    assert_eq!(findings(&report), ["symptom/known-error at 16"]);
}

#[test]
fn what_echo_writes_is_read_without_the_shells_part() {
    let spec = format!("{KUBEADM}networking:\n  serviceSubnet: 10.32.0.0/16");
    for command in [
        format!("echo \"{spec}\" > kubeadm.yaml"),
        format!("$ sudo echo '\n{spec}' | sudo tee kubeadm.yaml"),
        format!("echo -e \"{}\" >kubeadm.yaml", spec.replace('\n', "\\n")),
    ] {
        let report = report(&command);
        assert_eq!(problems(&report), NONE, "{command}");
        assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.32.0.1", "{command}");
    }
    assert_eq!(searches("echo \"nameserver 192.0.2.1\nsearch lan\" > /etc/resolv.conf\n"), ["lan"]);
}

#[test]
fn lines_that_are_added_to_a_file_are_not_all_of_it() {
    let lines = "search lan\noptions ndots:2";
    for command in [
        format!("echo '{lines}' >> /etc/resolv.conf"),
        format!("tee -a /etc/resolv.conf <<EOF\n{lines}\nEOF"),
    ] {
        assert_eq!(problems(&report(&command)), NONE, "{command}");
    }
}

#[test]
fn a_document_in_an_open_fence_may_end_anywhere() {
    let spec = format!(
        "{KUBEADM}kubernetesVersion: v1.34.3\nnetworking:\n  serviceSubnet: 10.32.0.0/16\n  dnsDomain: \"cluster.local\"\napiServer:\n  certSANs: [a.example, 192.0.2.1]\n"
    );
    for end in KUBEADM.len()..spec.len() {
        let text = format!("```yaml\n{}", &spec[..end]);
        assert_eq!(problems(&report(&text)), NONE, "{text}");
    }
}

#[test]
fn a_fault_above_the_cut_is_still_one() {
    let wrong = format!("```\n{KUBEADM}networking:\n  serviceSubnet: 10.32.0.0/33\n  podSub");
    assert_eq!(problems(&report(&wrong)), ["network/malformed-range at networking.serviceSubnet by kubeadm"]);
    let broken =
        format!("```\n{KUBEADM}networking:\n    dnsDomain: a\n  podSubnet: 10.32.0.0/16\ndns: {{}}\n");
    assert_eq!(problems(&report(&broken)), ["yaml/syntax at 6"]);
}

#[test]
fn a_placeholder_is_no_value() {
    for text in [
        format!(
            "{KUBEADM}controlPlaneEndpoint: [the hostname]:6443\nnetworking:\n  podSubnet: www.xxx.yyy.zzz/16\n"
        ),
        "kubeadm init --control-plane-endpoint [the hostname] --apiserver-advertise-address www.xxx.yyy.zzz"
            .into(),
        "nameserver www.xxx.yyy.zzz\nnameserver [the router]\nsearch <my domain>\n".into(),
    ] {
        assert_eq!(problems(&report(&text)), NONE, "{text}");
    }
}

#[test]
fn the_refused_name_is_not_taken_from_a_placeholder_or_a_later_line() {
    let refusal = "x509: certificate is valid for kubernetes, kubernetes.default, not";
    let masked = format!("{refusal} [the hostname]\n");
    assert_eq!(underlined(&masked, report(&masked).diagnostics[0].location.range), "[the hostname]");
    let cut = report(&format!("{refusal}\nRetrying example.org in 5s\n"));
    assert!(cut.diagnostics.iter().all(|found| !found.message.contains("Retrying")));
}

#[test]
fn an_installer_s_command_needs_no_prompt_and_no_flag() {
    for (line, tool) in
        [("minikube start", "minikube"), ("k3d cluster create", "k3d"), ("k3d cluster create dev", "k3d")]
    {
        let tools: Vec<_> = report(line).clusters.into_iter().map(|cluster| cluster.tool).collect();
        assert_eq!(tools, [tool], "{line}");
    }
    assert_eq!(report("minikube start fails").clusters, []);
}
