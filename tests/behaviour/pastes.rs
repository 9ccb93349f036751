//! The forms in which people paste things, and what is said of text that is broken or not understood.

use indoc::indoc;
use kubeplumb::report::Coverage;
use kubeplumb::{Analysis, File, FileContent, Override, ReadAs, Request, analyze};

use crate::marks::{check, marks};
use crate::support::*;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const DNS_SERVICE: &str = "\nkube-dns   ClusterIP   10.8.0.10   <none>   53/UDP\n";

fn kinds(report: &Analysis) -> Vec<&str> {
    report.inputs.iter().map(|input| input.kind.as_str()).collect()
}

#[test]
fn a_command_is_found_behind_any_prompt() {
    let prompts = [
        "",
        "$ ",
        "# ",
        "% ",
        "/ # ",
        "sh-5.1$ ",
        "ops@w1:~$ ",
        "[root@w1 ~]#",
        "core@cp1 ~ $ ",
        "➜  ~ ",
        "> ",
        "➜  infra git:(main) ✗ ",
        "(venv) me@mac infra % ",
        "controlplane $ ",
        "PS C:\\k8s> ",
        "  212  sudo -E ",
    ];
    for prompt in prompts {
        check(
            &format!("{prompt}kubeadm init --service-cidr=10.96.0.0/33\n"),
            &["network/malformed-range 10.96.0.0/33"],
        );
    }
}

#[test]
fn a_flag_keeps_its_place_however_the_shell_spells_it() {
    let commands = [
        "kubeadm init --service-cidr '10.96.0.0/33'",
        "kubeadm init --service-cidr=\"10.96.0.0/33\" 2>&1 | tee init.log",
        "kubeadm init \\\n> --token <token> \\  \n> --service-cidr=10.96.0.0/33 # note",
        "kubeadm init\n  --service-cidr=10.96.0.0/33",
        "cd /root && LANG=C sudo -u root /usr/bin/kubeadm init --service-cidr=10.96.0.0/33; echo done",
        "I ran `kubeadm init --service-cidr=10.96.0.0/33`, and it fails.",
        "We used kubeadm init with --service-cidr 10.96.0.0/33.",
        "$ echo it's\n$ kubeadm init --service-cidr='10.96.0.0/33'",
    ];
    for command in commands {
        check(command, &["network/malformed-range 10.96.0.0/33"]);
    }
}

#[test]
fn a_variable_is_its_value_if_that_was_shown_and_else_unknown() {
    let known = report("RANGE=10.32.0.0/16\nkubeadm init --service-cidr=$RANGE\n");
    assert_eq!(known.clusters[0].api_service_ip.as_ref().unwrap().value, "10.32.0.1");
    let unknown =
        report("kubeadm init --service-cidr=${RANGE} --apiserver-advertise-address $(hostname -i)\n");
    assert_eq!((problems(&unknown), &unknown.clusters[0].api_service_ip), (vec![], &None));
}

#[test]
fn the_kubelets_server_is_found_in_every_wrapper() {
    let pastes = [
        "clusterDNS:\n- **10.96.0.10**\n",
        "resolvConf: **/etc/resolv.conf**\nclusterDNS: [10.96.0.10]\n",
        "> > clusterDNS:\n> > - 10.96.0.10\n",
        "```clusterDNS:\n- 10.96.0.10```\n",
        "  \"clusterDNS\": [\n    \"10.96.0.10\"\n  ],\n",
        "{\"kubeletconfig\":{\"clusterDNS\":[\"10.96.0.10\"]}}\n",
        "$ grep -n -A1 clusterDNS config.yaml\n17:clusterDNS:\n18-- 10.96.0.10\n",
        "apiVersion: v1\ndata:\n  kubelet: |\n    clusterDNS:\n    - 10.96.0.10\n    ...\n",
        "{\"data\": {\"kubelet\": \"a: \\\"\\u00e9\\\"\\nclusterDNS:\\n- 10.96.0.10\\n\"}, \"kind\": \"ConfigMap\"}\n",
        "kind: List\nitems:\n- kind: ConfigMap\n  data:\n    kubelet: |\n      clusterDNS: [10.96.0.10]\n",
        "cat <<'END' >config.yaml\nclusterDNS:\n- 10.96.0.10\nEND\n",
        "[Service]\nEnvironment=\"KUBELET_DNS_ARGS=--cluster-dns=10.96.0.10\"\nRestart=always\n",
        "We gave kubeadm --v=5, and the kubelet still has `--cluster-dns=10.96.0.10`.\n",
        "ExecStart=/usr/lib/coreos/kubelet-wrapper --config=/c \\\n  --cluster_dns=10.96.0.10\n",
        "docker run -d example/hyperkube:v1 /hyperkube kubelet --config=/c --cluster-dns=10.96.0.10\n",
        "<pre>clusterDNS:\n- 10.96.0.10</pre>\n",
        "<pre><code>clusterDNS: [10.96.0.10]</code></pre>\n",
        "`clusterDNS:\n- 10.96.0.10`\n",
        "nameserver 10.96.0.10 search a.svc.cluster.local svc.cluster.local cluster.local options ndots:5\n",
        "KUBELET_EXTRA_ARGS=--v=2 --cluster-dns=10.96.0.10\n",
        "root 911 2.1 ? Ssl 4:02 /usr/bin/kubelet --config=/c.yaml --cluster-dns 10.96.0.10\n",
        "  CGroup: /system.slice/kubelet.service\n    └─812 /usr/bin/kubelet --config=/c --cluster-dns=10.96.0.10\n",
        "$ systemctl cat kubelet | grep dns\n  --cluster-dns=10.96.0.10 \\\n$ kubectl get svc\n",
    ];
    for paste in pastes {
        check(&format!("{paste}{DNS_SERVICE}"), &["service/cluster-dns-mismatch 10.96.0.10"]);
    }
}

#[test]
fn a_heading_vouches_for_the_rows_of_a_service_table() {
    for table in
        ["NAME  CLUSTER-IP\nkube-dns  10.8.0.10\n", "NAME CLUSTER_IP EXTERNAL_IP\nkube-dns 10.8.0.10 none\n"]
    {
        check(&format!("{table}clusterDNS: [10.96.0.10]\n"), &["service/cluster-dns-mismatch 10.96.0.10"]);
    }
}

#[test]
fn a_quotation_is_a_paste_whatever_the_file_is_called() {
    let quoted = |name, text| problems(&report_with("{}", &[(name, text)]));
    assert_eq!(quoted("resolv.conf", "> nameserver 127.0.0.1\n"), ["resolv/loopback-nameserver at 1"]);
    assert_eq!(
        quoted("up.sh", "> set -e\n> kubectl create ns default\n"),
        ["namespace/creates-system at 2 by kube-apiserver"]
    );
}

#[test]
fn kubectl_is_known_behind_a_variable_or_a_script() {
    for kubectl in ["k", "${KUBECTL}", "\"${ROOT}/cluster/kubectl.sh\""] {
        check(
            &format!("{kubectl} create namespace kube-system\n"),
            &["namespace/creates-system kube-system"],
        );
    }
}

#[test]
fn a_paste_that_is_understood_lists_nothing_as_skipped() {
    let report = report(indoc! {"
        This is the node:

        ```console
        root@w1:~# cat /etc/resolv.conf
        nameserver 192.0.2.53
        root@w1:~# kubectl exec -it web -- sh
        / # cat /etc/resolv.conf
        nameserver 10.96.0.10
        ```
        Thanks!
    "});
    assert_eq!(kinds(&report), ["node's resolv.conf", "pod's resolv.conf"]);
}

#[test]
fn two_files_from_one_cat_are_not_taken_for_the_last() {
    check(
        "$ cat /etc/resolv.conf /run/systemd/resolve/resolv.conf\nnameserver 127.0.0.53\nnameserver 192.0.2.1\n",
        &[],
    );
}

#[test]
fn a_lone_carriage_return_in_a_pasted_resolv_conf_is_still_a_fault() {
    let report = report("```\nnameserver 192.0.2.53\rsearch example.net\n```\n");
    assert_eq!(problems(&report), ["resolv/stray-text at 2"]);
}

#[test]
fn files_in_a_row_need_no_separator() {
    let text = format!(
        "{KUBEADM}nameserver 192.0.2.53\n\napiVersion: v1\nkind: Namespace\nmetadata: {{name: shop}}\n"
    );
    assert_eq!(kinds(&report(&text)), ["kubeadm ClusterConfiguration", "node's resolv.conf", "Namespace"]);
}

#[test]
fn a_blank_line_parts_an_object_from_settings_that_have_no_header() {
    let (object, settings) =
        ("apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n", "cluster-init: true\n");
    assert_eq!(kinds(&report(&format!("{object}\n{settings}"))), ["Namespace", "k3s config.yaml"]);
    assert_eq!(kinds(&report(&format!("{settings}\n{object}"))), ["k3s config.yaml", "Namespace"]);
}

#[test]
fn a_hash_is_a_comment_in_an_installers_file_and_a_prompt_elsewhere() {
    check(&format!("# kubeadm init --service-cidr=10.96.0.0/33\n{KUBEADM}"), &[]);
    check(&format!("# cat kubeadm.yaml\n---\n{KUBEADM}"), &[]);
    check(
        "# kubeadm init --service-cidr=10.96.0.0/33\nnameserver 192.0.2.53\n",
        &["network/malformed-range 10.96.0.0/33"],
    );
}

#[test]
fn a_command_in_a_comment_does_not_cut_a_file_in_two() {
    let resolv_conf = "search a.example\n# resolvectl status\nnameserver 192.0.2.53\n";
    assert_eq!(kinds(&report(resolv_conf)), ["node's resolv.conf"]);
    let settings = "cluster-cidr: 10.52.0.0/16\n# kubectl get nodes\nservice-cidr: 10.53.0.0/16\n";
    assert_eq!(kinds(&report(settings)), ["k3s config.yaml"]);
}

#[test]
fn what_was_cut_or_blanked_is_no_fault() {
    let join = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\nnodeRegistration:\n  name: w1\n";
    assert_eq!(problems(&report(join)), ["field/required at discovery.bootstrapToken by kubeadm"]);
    for elision in ["  ...", "...", "  [...]", "    <snip>", "…"] {
        check(&format!("{join}{elision}\n"), &[]);
    }
    for blank in ["***", "REDACTED", "[REDACTED]", "<cidr>", "10.x.x.x/16", "{{ ranges.pods }}", "{...}"] {
        check(&format!("{KUBEADM}networking:\n  podSubnet: {blank}\n"), &[]);
    }
}

#[test]
fn a_blanked_argument_may_have_been_any_flag() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec:\n  containers:\n  - command:\n    \
        - kube-apiserver\n    - --advertise-address=2001:db8::11\n";
    assert_eq!(marks(pod).len(), 1);
    check(&format!("{pod}    - REDACTED\n"), &[]);
}

#[test]
fn a_template_is_named_and_its_literal_parts_are_checked() {
    let text = KUBEADM.to_owned()
        + indoc! {r#"
            clusterName: {{ name | default("x") }}
            {% if balancer %}
            controlPlaneEndpoint: "{{ balancer }}:6443"
            {% else %}
            controlPlaneEndpoint: cp1:6443
            {% endif %}
            networking:
              serviceSubnet: 10.96.0.0/33
        "#};
    assert_eq!(
        findings(&report(&text)),
        ["input/template at 3", "network/malformed-range at networking.serviceSubnet"]
    );
}

#[test]
fn a_yaml_fault_is_named_where_the_slip_is() {
    let slips = [
        ("a: \"one\nb: \"two\"\n", "\"one", "never closed", Some("a: \"one\"\nb: \"two\"\n")),
        ("a: \"one”\n", "\"one”", "typographic", Some("a: \"one\"\n")),
        ("a:\n- *.example.com\n", "*.example.com", "alias", Some("a:\n- \"*.example.com\"\n")),
        ("a: b: c\n", "b: c", "colon", Some("a: \"b: c\"\n")),
        ("a:\n  b:1\n  c: 2\n", "b:1", "no space", Some("a:\n  b: 1\n  c: 2\n")),
        ("a:\n  b: 1\n  c 2\nd: 3\n", "c 2", "no colon", Some("a:\n  b: 1\n  c: 2\nd: 3\n")),
        ("a\n  b: 1\n", "a", "no colon", Some("a:\n  b: 1\n")),
        ("a:\n  - b\n  -c\nd: 1\n", "-c", "dash", Some("a:\n  - b\n  - c\nd: 1\n")),
        ("a: 1\n b: 2\n", "b: 2", "indented below", None),
        ("a:\n    b: 1\n  c: 2\n", "c: 2", "not in line", None),
        ("a: [1, 2\nb: 3\n", "[", "never closed", None),
        ("a: *nowhere\n", "*nowhere", "no anchor", None),
        ("a: \"C:\\k8s\"\n", "\\", "backslash", None),
        ("a: \"b\" c\n", "c", "already ended", None),
        ("a: b\u{1}\n", "\u{1}", "control character", None),
    ];
    for (lines, slip, cause, mended) in slips {
        let text = format!("{KUBEADM}{lines}");
        let report = report(&text);
        let found = diagnostic(&report, "yaml/syntax");
        assert_eq!(underlined(&text, found.location.range), slip, "{lines}");
        assert!(found.message.contains(cause), "{lines}: {}", found.message);
        assert_eq!(found.rejected_by.as_deref(), Some("kubeadm"));
        let after = found.fix.as_ref().map(|_| fixed(&text, &report, "yaml/syntax"));
        assert_eq!(after, mended.map(|lines| format!("{KUBEADM}{lines}")));
    }
}

#[test]
fn a_missing_comma_in_json_is_put_back() {
    let text = "{\n  \"kind\": \"KubeletConfiguration\"\n  \"maxPods\": 29\n}\n";
    assert_eq!(fixed(text, &report(text), "yaml/syntax"), text.replace("\"\n", "\",\n"));
}

#[test]
fn a_fault_in_a_paste_is_no_refusal_and_what_precedes_it_is_read() {
    let report = report(&format!(
        "```\n{KUBEADM}networking:\n  podSubnet: 10.244.0.0/16\n  serviceSubnet: 10.244.0.0/20\ndns: [\n```\n"
    ));
    assert_eq!(
        problems(&report),
        ["network/pods-overlap-services at networking.podSubnet", "yaml/syntax at 7"]
    );
    assert_eq!(report.inputs.last().unwrap().status, Coverage::Skipped);
}

#[test]
fn tabs_become_as_many_spaces_as_keep_the_structure() {
    let text = format!("{KUBEADM}etcd:\n  local:\n\tdataDir: /etcd\n").replace('\n', "\r\n");
    let report = report(&text);
    assert_eq!(problems(&report), ["yaml/tab at 5 by kubeadm"]);
    assert_eq!(fixed(&text, &report, "yaml/tab"), text.replace('\t', "    "));
}

#[test]
fn typographic_quotes_are_named_once_and_mended() {
    let text = format!("{KUBEADM}networking:\n  podSubnet: “10.244.0.0/16”\n");
    assert_eq!(problems(&report(&text)), ["input/typographic-quotes at networking.podSubnet by kubeadm"]);
    assert_eq!(fixed(&text, &report(&text), "input/typographic-quotes"), text.replace(['“', '”'], "\""));
    let command = "kubeadm init –pod-network-cidr=“10.244.0.0/16”\n";
    assert_eq!(
        fixed(command, &report(command), "input/typographic-quotes"),
        "kubeadm init --pod-network-cidr=\"10.244.0.0/16\"\n"
    );
}

#[test]
fn a_file_gives_the_same_answers_however_it_was_saved() {
    let clean = format!("# café\n{KUBEADM}networking:\n  serviceSubnet: 10.32.0.0/16\n");
    let marked = format!("\u{feff}{clean}");
    let savings: [(Vec<u8>, &[&str]); 7] = [
        (clean.replace('\n', "\r").into(), &[]),
        (marked.clone().into(), &[]),
        (clean.trim_end().replace('\n', "\r\n").into(), &[]),
        (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), &["input/encoding at 1"]),
        (clean.encode_utf16().flat_map(u16::to_be_bytes).collect(), &["input/encoding at 1"]),
        (clean.chars().map(|character| character as u8).collect(), &["input/encoding at 1"]),
        (clean.replace("  ", "\u{a0}\u{a0}").into(), &["input/invisible-character at 5"]),
    ];
    for (bytes, expected) in savings {
        let file = File { text: FileContent::Bytes(bytes), ..File::new("kubeadm.yaml", "") };
        let report = analyze(&Request { files: vec![file], ..Request::default() }).unwrap();
        assert_eq!(problems(&report), expected);
        assert_eq!(report.clusters[0].api_service_ip.as_ref().unwrap().value, "10.32.0.1");
    }
}

#[test]
fn nothing_understood_never_reads_as_no_problems() {
    for text in ["", " \n", "# to do\n", "```\n```\n", "---\n"] {
        assert_eq!(problems(&report(text)), ["input/empty at 1"], "{text}");
    }
    for text in
        ["hello", "My pods are down.", "services:\n  web:\n    image: nginx\n", "\u{0}\u{1}", "$ ls -l\n"]
    {
        assert_eq!(problems(&report(text)), ["input/unrecognised at 1"], "{text}");
    }
    assert_eq!(problems(&analyze(&Request::default()).unwrap()), ["input/empty at 1"]);
}

#[test]
fn an_unread_file_is_a_warning_but_an_unrelated_manifest_is_not() {
    let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: ci}\n";
    assert_eq!(
        (findings(&report(account)), problems(&report(account))),
        (vec!["input/unrecognised at 1".to_owned()], vec![])
    );
    let beside = |text| problems(&report_with("{}", &[("kubeadm.yaml", KUBEADM), ("other.yaml", text)]));
    assert!(beside(account).is_empty());
    assert_eq!(beside("services:\n  web: {}\n"), ["input/unrecognised at 1"]);
}

#[test]
fn the_caller_can_overrule_a_guess() {
    let text = "$ cat /etc/resolv.conf\nnameserver 192.0.2.53\n$ cat b\nnameserver 10.96.0.10\n$ cat c\nclusterDomain: a.example\n";
    let read_as = |overrides| {
        let request =
            Request { files: vec![File { overrides, ..File::new("paste", text) }], ..Request::default() };
        analyze(&request).unwrap().inputs.iter().filter_map(|input| input.read_as).collect::<Vec<_>>()
    };
    assert_eq!(read_as(vec![]), [ReadAs::NodeResolvConf, ReadAs::NodeResolvConf, ReadAs::Fragment]);
    let overrides = vec![
        Override { line: Some(4), read_as: ReadAs::PodResolvConf },
        Override { line: None, read_as: ReadAs::Whole },
    ];
    assert_eq!(read_as(overrides), [ReadAs::NodeResolvConf, ReadAs::PodResolvConf, ReadAs::Whole]);
}

#[test]
fn several_clusters_are_kept_apart() {
    let spec = |range| format!("{KUBEADM}networking:\n  serviceSubnet: {range}\n");
    let (one, two) = (spec("10.1.0.0/16"), spec("10.2.0.0/16"));
    let init_first = format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n---\n{two}");
    let (kubelet_one, kubelet_two) = ("clusterDNS: [10.1.0.10]\n", "clusterDNS: [10.2.0.10]\n");
    let owners = |files: &[(&str, &str)]| {
        let report = report_with("{}", files);
        assert_eq!(problems(&report), [""; 0]);
        report.inputs.iter().map(|input| input.cluster.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(
        owners(&[("a", &one), ("kubelet-a", kubelet_one), ("c", &init_first), ("kubelet-c", kubelet_two)]),
        [0, 0, 1, 1, 1]
    );
    assert_eq!(
        owners(&[("y/k", kubelet_two), ("x/c", &one), ("y/c", &two), ("x/k", kubelet_one)]),
        [1, 0, 1, 0]
    );
    let paste = format!("$ cat a\n{one}$ cat b\n{kubelet_one}$ cat c\n{two}$ cat d\n{kubelet_two}");
    assert_eq!(owners(&[("paste", &paste)]), [0, 0, 1, 1]);
}

#[test]
fn json_may_spell_an_emoji_as_two_escapes() {
    let text = r#"{"kind": "KubeletConfiguration", "apiVersion": "kubelet.config.k8s.io/v1beta1",
"providerID": "\ud83d\ude00", "clusterDomain": "cluster.local", "clusterDNS": ["10.96.0.10"]}"#;
    let report = report(text);
    assert_eq!(problems(&report), NONE);
    assert_eq!(report.pods[0].dns.as_ref().unwrap().nameservers[0].value, "10.96.0.10");
}
