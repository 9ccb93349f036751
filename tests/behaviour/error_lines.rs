//! Programs' own error lines: alone, behind a log's prefix, and beside the file that they are about.

use kubeplumb::report::Coverage;

use crate::marks::check;
use crate::support::*;

const REFUSED: &str = "symptom/refused-setting";
const COREFILE: &str = "symptom/refused-corefile";

fn message(text: &str, rule: &str) -> String {
    diagnostic(&report(text), rule).message.clone()
}

fn help(text: &str, rule: &str) -> String {
    diagnostic(&report(text), rule).help.clone().unwrap()
}

#[test]
fn a_refused_field_reads_the_same_in_every_wrapping() {
    let error = r#"networking.podSubnet: Invalid value: "10.244.0.0/33": couldn't parse subnet"#;
    let escaped = error.replace('"', "\\\"");
    for text in [
        error.to_owned(),
        format!("error: {error}\r\n"),
        format!("I get **{error}** every time."),
        format!("It says `{error}`"),
        format!("### {error}\n\nWhy?\n"),
        format!("> {error}\n"),
        format!("- {error}\n"),
        format!("```\n[{error}]\n```\n"),
        format!("May  1 10:00:00 cp1 setup[91]: {error}\n"),
        format!("time=\"2024-05-01T10:00:00Z\" level=fatal msg=\"{escaped}\" step=init\n"),
        format!("{{\"level\":\"error\",\"msg\":\"{escaped}\"}}\n"),
        error.replace('"', "“").replace("33“", "33”"),
        error.replace("value: ", "value:\n  "),
    ] {
        assert_eq!(
            message(&text, REFUSED),
            "The program refused `10.244.0.0/33` for `networking.podSubnet`. It is no CIDR: an IPv4 prefix length \
             is from 0 to 32.",
            "{text}"
        );
        check(&text, &["symptom/refused-setting networking.podSubnet: Invalid value"]);
    }
}

#[test]
fn each_error_of_a_list_keeps_the_object_and_its_own_reason() {
    let text = r#"The Service "db" is invalid: [spec.ports: Required value, spec.clusterIPs: Invalid value: []string{"10.96.0.9"}: taken by now, spec.type: Unsupported value: "Nodeport": pick another]"#;
    let messages: Vec<_> = report(text).diagnostics.into_iter().map(|found| found.message).collect();
    assert_eq!(
        messages,
        [
            "The API server stopped, because `spec.ports` of `Service/db` is not set.",
            "The API server refused `10.96.0.9` for `spec.clusterIPs` of `Service/db`. Its reason: `taken by now`.",
            "The API server refused `Nodeport` for `spec.type` of `Service/db`. Its reason: `pick another`.",
        ]
    );
}

#[test]
fn the_same_words_from_http_or_in_prose_are_no_refusal() {
    for line in [
        "Error: Get https://registry.example.com/v2/: Forbidden: denied",
        "error: status 403: Forbidden",
        "error pulling example.com/app.v2: Not found: no such tag",
        "It prints an unknown field warning, and an unknown flag one too.",
        "Note: Required values are listed below.",
        "[INFO] plugin/reload: Running configuration",
        "[WARNING] plugin/kubernetes: starting server with unsynced Kubernetes API",
    ] {
        check(&format!("{line}\n\nnameserver 192.0.2.53\n"), &[]);
    }
}

#[test]
fn a_line_that_bears_out_a_check_joins_its_finding() {
    let text = "$ kubeadm init --pod-network-cidr=10.244.0.0/33\n\
        networking.podSubnet: Invalid value: \"10.244.0.0/33\": couldn't parse subnet\n";
    let report = report(text);
    assert_eq!(problems(&report), ["network/malformed-range at --pod-network-cidr by kubeadm"]);
    assert_eq!(report.diagnostics[0].related[0].range.start.line, 2);
}

#[test]
fn a_line_outranks_an_assumed_release() {
    let spec = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  ...\n  networking:\n    cilium:\n      \
        ipam: eni\n      disableMasquerade: true\n";
    assert_eq!(problems(&report(spec)), NONE);
    let text = format!("{spec}\nError: spec.networking.cilium.masquerade: Forbidden: not with this IPAM\n");
    assert_eq!(
        problems(&report(&text)),
        ["symptom/refused-setting at spec.networking.cilium.disableMasquerade by kops"]
    );
    assert!(help(&text, REFUSED).contains("only assumed"));
}

#[test]
fn a_line_is_tied_only_to_the_object_and_the_value_that_it_names() {
    let service = |name, address| {
        format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec:\n  clusterIP: {address}\n")
    };
    let line = "The Service \"db\" is invalid: spec.clusterIPs: Invalid value: []string{\"10.96.0.9\"}: already allocated\n";
    let found = |manifest: &str| {
        let report = report_with("{}", &[("log", line), ("app.yaml", manifest)]);
        diagnostic(&report, REFUSED).location.file.clone()
    };
    assert_eq!(found(&service("db", "10.96.0.9")), "app.yaml");
    assert_eq!(found(&service("web", "10.96.0.9")), "log");
    assert_eq!(found(&service("db", "10.96.0.8")), "log");
}

#[test]
fn errors_on_flags_and_keys_point_at_them() {
    check(
        "$ kubelet --network-plugin=cni --cluster-dns=10.96.0.10 --cluster-domain=a.b\nError: unknown flag: --network-plugin\n",
        &["symptom/refused-setting --network-plugin=cni"],
    );
    assert_eq!(
        message(
            "Error: invalid argument \"10.96.0.0\" for \"--service-cidr\" flag: no valid CIDR\n",
            REFUSED
        ),
        "The program refused `10.96.0.0` for `--service-cidr`. It is no CIDR: it has no prefix length."
    );
    assert!(
        help("can not mix '--config' with arguments [service-cidr]\n", REFUSED).contains("into the file")
    );
    let cut_off = report("error: it has an unknown flag:\n--help is of no use\n");
    assert!(cut_off.diagnostics.iter().all(|found| found.rule != REFUSED));
}

#[test]
fn refusals_past_the_limit_are_not_dropped_in_silence() {
    let text: String = (0..40).map(|index| format!("error: spec.field{index}: Required value\n")).collect();
    let report = report(&text);
    assert_eq!((report.diagnostics.len(), report.inputs[0].status), (32, Coverage::Partial));
}

#[test]
fn a_corefile_error_is_explained_alone() {
    for (line, expected) in [
        (
            "/etc/coredns/Corefile:4 - Error during parsing: Unknown directive 'proxy'",
            "line 4 of `Corefile`. `proxy` was",
        ),
        (
            "2024/05/01 10:00:00 plugin/cache: /etc/coredns/Corefile:9 - Error during parsing: unknown property 'ttl'",
            "`cache` has no option `ttl`",
        ),
        (
            "[ERROR] Restart failed: plugin/forward: not an IP address or file: \"dns.example\"",
            "`dns.example` is neither",
        ),
        ("plugin/hosts: this plugin can only be used once per Server Block", "has `hosts` twice"),
        ("Corefile:4 - Error during parsing: Unknown directive ‘acl’", "no plugin `acl`"),
        ("cannot serve dns://.:53 - it is already defined", "the zone `.:53`"),
        ("no action found for directive 'hosts' with server type 'dns'", "no plugin `hosts`"),
        (
            "/etc/coredns/custom/a.server:2 - Syntax error: Unexpected token '}', expecting '{'",
            "line 2 of `a.server`",
        ),
    ] {
        let text = format!("$ kubectl -n kube-system logs coredns-1\n{line}\n");
        assert!(message(&text, COREFILE).contains(expected), "{line}: {}", message(&text, COREFILE));
        assert_eq!(problems(&report(&text)).len(), 1, "{line}");
    }
}

#[test]
fn a_corefile_error_is_tied_to_the_line_that_has_its_word() {
    let config_map = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: coredns\ndata:\n  Corefile: |\n    .:53 {\n        \
        kubernetes cluster.local\n        alternate NXDOMAIN . 192.0.2.1\n        forward . 192.0.2.53\n    }\n";
    for number in [3, 12] {
        let line =
            format!("/etc/coredns/Corefile:{number} - Error during parsing: Unknown directive 'alternate'\n");
        let report = report_with("{}", &[("coredns.yaml", config_map), ("log", &line)]);
        let refusals: Vec<_> =
            report.diagnostics.iter().filter(|found| found.rejected_by.is_some()).collect();
        assert_eq!(refusals.len(), 1);
        assert_eq!(refusals[0].location.range.start.line, 9);
        assert!(refusals[0].related.iter().any(|related| related.file == "log"));
    }
}

#[test]
fn k3s_names_the_setting_on_which_servers_disagree() {
    let rule = "symptom/servers-disagree";
    let fatal =
        "level=fatal msg=\"starting kubernetes: critical configuration value mismatch between servers\"\n";
    assert!(message(fatal, rule).contains("a setting differs"));
    let text = format!(
        "$ k3s server --cluster-init --cluster-cidr 10.60.0.0/16\n\
         level=warning msg=\"critical configuration mismatched: ClusterIPRanges.slice[0].IP.slice[13]\"\n{fatal}"
    );
    let report = report(&text);
    assert_eq!(problems(&report), ["symptom/servers-disagree at 2"]);
    assert!(report.diagnostics[0].message.contains("`cluster-cidr`"));
    assert_eq!(report.diagnostics[0].related[0].range.start.line, 1);
}

#[test]
fn advice_on_sans_names_the_setting_of_the_installer_that_the_text_speaks_of() {
    let advice = |context: &str, wanted: &str| {
        let text = format!("{context}\nx509: certificate is valid for 10.43.0.1, 127.0.0.1, not {wanted}\n");
        help(&text, "certificate/name-refused")
    };
    assert!(
        advice("I copied rke2.yaml to my laptop.", "192.0.2.7")
            .starts_with("Add `192.0.2.7` to RKE2's `tls-san`")
    );
    assert!(advice("We run v1.30.5+k3s1 here.", "[my address]").starts_with("Add it to k3s's `tls-san`"));
    assert!(advice("It was made with kubeadm.", "192.0.2.7").contains("to kubeadm's `apiServer.certSANs`,"));
    assert!(advice("What kind of error is this?", "192.0.2.7").contains("the installer's extra SANs"));
}

#[test]
fn a_silent_upstream_is_explained_by_its_address() {
    let line = |server: &str, why: &str| {
        format!("[ERROR] plugin/errors: 2 example.org. A: read udp 10.244.0.3:4012->{server}:53: {why}\n")
    };
    let explained = |text: &str| message(text, "symptom/known-error");
    let of_cache = "[ERROR] plugin/errors: 2 db.svc.cluster.local. A: dial tcp 10.233.0.3:53: i/o timeout\n";
    assert!(explained(of_cache).contains("a cache on a node"));
    assert!(explained(&line("169.254.116.108", "i/o timeout")).contains("Talos"));
    assert!(explained(&line("192.168.1.1", "read: no route to host")).contains("firewall"));
    let covered =
        format!("$ kubeadm init --pod-network-cidr=192.168.0.0/16\n{}", line("192.168.1.1", "i/o timeout"));
    assert!(explained(&covered).contains("lies in the pod CIDR `192.168.0.0/16`"));
}

#[test]
fn an_error_on_a_cidr_is_known_by_its_key_words_and_tied_by_its_values() {
    let rule = "symptom/refused-cidr";
    for (line, expected) in [
        (
            "│ Error: creating cluster: Message=\"service CIDR 10.0.0.0/16 conflicts with 10.0.8.0/22\"",
            "overlap",
        ),
        (
            "cluster-cidr: [10.42.0.0/16 fd42::/56] and node-ip: [10.1.1.4], must have the same IP version",
            "families",
        ),
        ("I get `the plugin failed to parse CIDR for the pod` here.", "malformed"),
        ("It stops with error: the subnet 10.9.0.0/24 is not within the VPC", "not inside"),
        ("level=fatal msg=\"invalid CIDR address: 10.42.0.0./16\"", "`10.42.0.0./16` is no CIDR"),
    ] {
        assert!(message(line, rule).contains(expected), "{line}");
    }
    let report = report(
        "$ k3s server --cluster-cidr 10.60.0.0/16\nlevel=fatal msg=\"CIDR 10.60.0.0/16 overlaps a route\"\n",
    );
    assert_eq!(diagnostic(&report, rule).related[0].path.as_deref(), Some("--cluster-cidr"));
    for quiet in [
        "It fails, and I wonder if the pod CIDR overlaps with my subnet.",
        "I0501 10:00:00.1 allocator.go:9] no CIDR overlaps the service CIDR",
    ] {
        check(&format!("{quiet}\n\nnameserver 192.0.2.53\n"), &[]);
    }
}

#[test]
fn a_title_is_read_with_the_prose_below_it() {
    let text = "# nslookup: can't resolve 'db.shop.svc'\n\nThis is what I see in the pod.\n";
    check(text, &["symptom/failed-lookup db.shop.svc"]);
    check("# was: nslookup: can't resolve 'db.shop.svc'\n\nnameserver 192.0.2.53\n", &[]);
}

#[test]
fn a_name_that_was_cut_off_is_not_taken_from_the_next_line() {
    check("error: could not resolve host:\nThen it stops.\n\nnameserver 192.0.2.53\n", &[]);
}

#[test]
fn other_programs_tell_of_failed_lookups_in_their_own_words() {
    for line in [
        "2024/05/01 10:00:00 [error] 13#13: *4 db.shop.svc could not be resolved (3: Host not found)",
        "nginx: [emerg] host not found in resolver \"kube-dns.kube-system.svc\" in nginx.conf:43",
        "level=error err=\"lookup _pg._tcp.db.shop.svc on 10.96.0.10:53: no such host\"",
        ";; communications error to 10.96.0.10#53: timed out",
        "socket.gaierror: [Errno -3] Temporary failure in name resolution",
        "E: Temporary failure resolving 'deb.example.org'",
    ] {
        assert_eq!(problems(&report(line)), ["symptom/failed-lookup at 1"], "{line}");
    }
}

#[test]
fn an_answer_for_one_service_shows_the_domain_that_another_name_lacks() {
    let text = "error: lookup db.shop.svc.cluster.local on 10.96.0.10:53: no such host\n\n\
        $ nslookup db.shop\nName: db.shop.svc.k8s.example\nAddress: 10.96.4.7\n";
    assert!(message(text, "symptom/failed-lookup").contains("the cluster domain is `k8s.example`"));
}

#[test]
fn a_private_address_for_a_public_name_gives_a_search_domain_away() {
    let public = "$ nslookup example.org\nName: example.org\nAddress: 203.0.113.7\n";
    let ping = |name, address| format!("$ ping example.org\nPING {name} ({address}): 56 data bytes\n");
    check(
        &format!("{public}{}", ping("example.org", "192.168.1.9")),
        &["symptom/caught-by-search example.org"],
    );
    check(&format!("{public}{}", ping("example.org", "203.0.113.8")), &[]);
    let bare = "PING example.org.lab.test (127.0.0.1) 56(84) bytes of data.\n";
    assert!(message(bare, "symptom/caught-by-search").contains("the search domain `lab.test`"));
}

#[test]
fn flannels_published_manifest_has_its_own_pod_cidr() {
    let apply = "$ kubectl apply -f https://github.com/flannel-io/flannel/releases/latest/download/kube-flannel.yml\n";
    let found =
        |cidr, apply| problems(&report(&format!("$ kubeadm init --pod-network-cidr={cidr}\n{apply}")));
    assert_eq!(found("10.224.0.0/16", apply), ["network/cni-range-differs at 2"]);
    assert_eq!(found("10.244.0.0/16", apply), NONE);
    assert_eq!(found("10.224.0.0/16", "$ kubectl apply -f kube-flannel.yml\n"), NONE);
}

#[test]
fn an_error_of_any_form_that_names_a_setting_is_tied_to_it() {
    let text =
        "$ k3s server --node-external-ip 192.0.2.9\nlevel=fatal msg=\"cannot bind to node-external-ip\"\n";
    check(text, &["symptom/refused-setting --node-external-ip"]);
    for quiet in [
        "level=info msg=\"Running kubelet with cluster-dns, and it must not fail\"",
        "Error: cannot tag subnet-0a1b2c3d",
        "[ERROR] Failed to read /etc/coredns/Corefile.base",
        "It cannot be the clusterDomain, I think.",
    ] {
        check(&format!("{quiet}\n\nnameserver 192.0.2.53\n"), &[]);
    }
}

#[test]
fn coredns_that_cannot_reach_the_api_has_no_fault_in_its_corefile() {
    let refused =
        "plugin/kubernetes: Get \"https://10.43.0.1:443/version\": dial tcp 10.43.0.1:443: i/o timeout\n";
    check(refused, &["symptom/api-unreachable dial tcp"]);
    let waiting = "[INFO] plugin/ready: Still waiting on: \"kubernetes\"\n".repeat(3);
    check(&waiting, &[]);
    assert_eq!(problems(&report(&format!("DNS fails here.\n\n{waiting}"))), ["symptom/api-unreachable at 5"]);
}

#[test]
fn a_corefile_error_may_have_lost_its_position() {
    assert!(
        message("I get `Error during parsing: Unknown directive 'acl'` here.", COREFILE)
            .contains("no plugin `acl`")
    );
}
