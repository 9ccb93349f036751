//! What kubectl prints: rarer tables, descriptions and messages.

use kubeplumb::report::ReportVerdict;

use super::*;

const READY: &str = "$ kubectl -n kube-system get pods\ncoredns-5d78c9869d-b7k2p 1/1 Running 0 9d\n";
const DENY_ALL: &str =
    "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: deny, namespace: shop}\n";

#[test]
fn a_service_is_read_from_each_layout_of_its_table() {
    let mismatch = ["service/cluster-dns-mismatch 10.96.0.10"];
    table(
        &[
            (
                "NAME CLUSTER_IP EXTERNAL_IP PORT(S) SELECTOR AGE\nkube-dns 10.32.0.10 <none> 53/UDP k8s-app=kube-dns 3d\n",
                &mismatch,
            ),
            (
                "NAME CLUSTER-IP EXTERNAL-IP PORT(S) AGE\ndb None <none> 5432/TCP 3d\nkube-dns 10.32.0.10 <none> 53/UDP 3d\n",
                &mismatch,
            ),
            ("NAMESPACE NAME TYPE CLUSTER-IP\n\nkube-system kube-dns ClusterIP 10.32.0.10\n", &mismatch),
            (
                "$ kubectl get all -nkube-system\nservice/kube-dns ClusterIP 10.32.0.10 <none> 53/UDP 3d\npod/coredns-a 1/1 Running 0 3d\n",
                &mismatch,
            ),
            ("$ kubectl get services -nlab\nkube-dns ClusterIP 10.32.0.10 <none> 53/UDP 3d\n", &[]),
        ],
        |table| {
            let text = format!("{table}$ kubelet --cluster-dns=10.96.0.10 --cluster-domain=cluster.local\n");
            assert_eq!(report(&text).gaps, [], "{table}");
            marks(&text)
        },
    );
}

#[test]
fn rarer_forms_show_a_dns_pod_that_is_down() {
    table(
        &[
            (
                "$ kubectl -n kube-system get all\npod/kube-proxy-2nzl7 1/1 Running 0 9d\n",
                &["health/dns-pods-down kubectl -n kube-system get all"],
            ),
            (
                "kube-system resolver-x2x9z 0/1 Error 4 22m k8s-app=kube-dns\n",
                &["health/dns-pods-down Error"],
            ),
            (
                "$ kubectl -n kube-system describe pod coredns-x2x9z | grep -e Ready -e Restart\n    Ready:          False\n    Restart Count:  0\n",
                &["health/dns-pods-down False"],
            ),
            (
                "Name: dns-default\nNamespace: openshift-dns\nDesired Number of Nodes Scheduled: 3\nNumber of Nodes Scheduled with Available Pods: 0\n",
                &["health/dns-pods-down 3"],
            ),
            (
                "Name:  coredns-5d78c9869d\nNamespace:  kube-system\nReplicas:  0 current / 0 desired\nPod Template:\n  Labels:  k8s-app=kube-dns\n",
                &[],
            ),
            (
                "Name:  coredns\nNamespace:  kube-system\nAPI Version:  example.com/v1\nSpec:\n  Containers:\n    Ready:  False\n",
                &[],
            ),
            (
                "$ kubectl -n kube-system get endpoints --no-headers\nkube-dns   3d\n",
                &["health/no-dns-endpoints kube-dns"],
            ),
        ],
        marks,
    );
}

#[test]
fn a_pod_that_ends_is_no_fault_beside_a_ready_one() {
    table(
        &[
            (("", "phase: Pending"), &["health/dns-pods-down Pending"]),
            (("", "phase: Failed, reason: Evicted"), &[]),
            (
                (
                    ", deletionTimestamp: '2026-01-02T03:04:05Z'",
                    "phase: Running, containerStatuses: [{ready: false}]",
                ),
                &[],
            ),
        ],
        |(metadata, status)| {
            marks(&format!(
                "{READY}$ kubectl -n kube-system get pod coredns-a -o yaml\napiVersion: v1\nkind: Pod\n\
                 metadata: {{name: coredns-a{metadata}}}\nspec: {{containers: [{{name: a, image: a}}]}}\nstatus: {{{status}}}\n"
            ))
        },
    );
}

#[test]
fn endpoints_show_their_protocols_and_may_be_blanked_out() {
    let described = |protocol: &str| {
        marks(&format!(
            "Name:  kube-dns\nNamespace:  kube-system\nSubsets:\n  Addresses:  10.244.1.2\n  Ports:\n    \
             Name  Port  Protocol\n    ----  ----  --------\n    dns   53    {protocol}\n"
        ))
    };
    assert_eq!(described("UDP"), NONE);
    assert_eq!(described("TCP"), ["service/dns-port-mismatch kube-dns"]);
    table(
        &[("", &["health/no-dns-endpoints kube-dns"]), ("subsets: [{addresses: [{ip: x.x.x.x}]}]", &[])],
        |subsets| {
            marks(&format!(
                "apiVersion: v1\nkind: Endpoints\nmetadata: {{name: kube-dns, namespace: kube-system, uid: a}}\n{subsets}\n"
            ))
        },
    );
}

#[test]
fn a_worker_needs_kube_proxy_and_a_control_plane_may_be_tainted() {
    let proxy = "$ kubectl -n kube-system get pods -o wide -l k8s-app=kube-proxy\nNAME READY STATUS RESTARTS AGE NODE\nkube-proxy-2nzl7 1/1 Running 0 9d w1\n";
    table(
        &[("", &["health/kube-proxy-down w2"]), (",node-role.kubernetes.io/control-plane=", &[])],
        |role| {
            marks(&format!(
                "{proxy}$ kubectl get nodes\nw2 Ready <none> 3d v1.31.4\n\
                 $ kubectl get nodes --show-labels\nw2 Ready <none> 3d v1.31.4 kubernetes.io/os=linux{role}\n"
            ))
        },
    );
}

#[test]
fn a_node_without_a_block_shows_in_a_description_and_in_values() {
    let values =
        "$ kubectl get nodes -o jsonpath='{range .items[*]}{.metadata.name} {.spec.podCIDR}{\"\\n\"}{end}'\n";
    table(
        &[
            ("w1 10.244.0.0/24\n\nw2\n", &["health/node-without-pod-cidr w2"]),
            ("w1 10.244.0.0/24\nw2\nerror: no such template\n", &[]),
            ("w1\nw2\n", &[]),
            (
                "w1 10.244.0.0/24\n$ kubectl describe node w2\nName:  w2\nSystem Info:\n  Architecture:  amd64\nNon-terminated Pods:  (2 in total)\n",
                &["health/node-without-pod-cidr w2"],
            ),
        ],
        |output| marks(&format!("{values}{output}")),
    );
}

#[test]
fn a_policy_blocks_dns_only_where_all_of_it_is_understood() {
    let pod = "$ kubectl -n shop get pods --show-labels\nweb 1/1 Running 0 6s app=web,team=<redacted>\n";
    let blocks = |policy: &str| {
        marks(&format!("{policy}{pod}")).iter().any(|mark| mark.starts_with("network/policy-blocks-dns"))
    };
    let selecting =
        |selector: &str| format!("{DENY_ALL}spec: {{podSelector: {selector}, policyTypes: [Egress]}}\n");
    assert!(blocks(&selecting("{matchLabels: {app: web}}")));
    assert!(!blocks(&selecting("{matchExpressions: [{key: team, operator: DoesNotExist}]}")));
    assert!(!blocks(&selecting("{matchExpressions: [{key: app, operator: '${OPERATOR}'}]}")));
    assert!(
        marks("spec:\n  podSelector: {}\n  policyTypes: [Egress]\n")[0]
            .starts_with("network/policy-blocks-dns")
    );

    let described = |selector: &str, rule: &str| {
        format!(
            "Name:  deny\nNamespace:  shop\nSpec:\n{selector}  Allowing egress traffic:\n    {rule}\n  Policy Types: Egress\n"
        )
    };
    let all = "  PodSelector:  <none>\n";
    assert!(blocks(&described(all, "To Port: 443/TCP")));
    assert!(!blocks(&described("", "To Port: 443/TCP")));
    assert!(!blocks(&described(all, "To Port: <redacted>")));
    assert!(!blocks(&described(
        all,
        "To Port: 53/UDP\n    To:\n      PodSelector: app=db\n      <redacted>"
    )));
}

#[test]
fn a_namespaces_labels_are_read_from_its_description() {
    let policy = format!(
        "{DENY_ALL}spec:\n  podSelector: {{}}\n  policyTypes: [Egress]\n  egress: [{{to: [{{namespaceSelector: {{matchLabels: {{role: dns}}}}}}]}}]\n"
    );
    let with = |label| {
        report(&format!(
            "{policy}$ kubectl describe namespace kube-system\nName:    kube-system\nLabels:  {label}\nStatus:  Active\n"
        ))
    };
    assert_eq!(with("role=dns").verdict, ReportVerdict::Clean);
    assert_eq!(diagnostic(&with("role=other"), "network/policy-blocks-dns").severity, Severity::Warning);
}

#[test]
fn only_corednss_own_role_is_judged() {
    table(&[("system:coredns", &["health/dns-permission-missing PolicyRule"]), ("view", &[])], |name| {
        marks(&format!(
            "Name:  {name}\nLabels:  <none>\nPolicyRule:\n  Resources  Non-Resource URLs  Resource Names  Verbs\n  pods       []                 []              [list watch]\n"
        ))
    });
}

#[test]
fn an_image_or_a_proxy_exception_names_no_service() {
    table(
        &[("DB_URL", &["pod/name-in-other-namespace db"]), ("DB_IMAGE", &[]), ("NO_PROXY", &[])],
        |variable| {
            marks(&format!(
                "$ kubectl get services -A\ndata db ClusterIP 10.96.3.7 <none> 5432/TCP 9d\n$ kubectl -n shop get pod web -o yaml\n\
                 kind: Pod\nmetadata: {{name: web}}\nspec: {{containers: [{{env: [{{name: {variable}, value: 'db:5432'}}]}}]}}\n"
            ))
        },
    );
}

#[test]
fn a_transcript_tells_of_a_failure_and_of_what_it_lacks() {
    let transcript = report(&format!(
        "kubeplumb: transcript of read-only commands, format 1\n{READY}$ kubectl -n shop get pod web -o yaml\n\
         Error from server (NotFound): pods \"web\" not found\nkubeplumb: the kubelets of further nodes were not asked\n"
    ));
    is_left_open(&transcript, "no object named `web`");
    is_assumed(&transcript, "kubelets that were not asked");
    assert!(transcript.conclusion.unwrap().next.unwrap().command.contains(" exec "));
}

#[test]
fn a_list_in_an_unnamed_namespace_shows_no_absence() {
    let pods = "kube-proxy-2nzl7 1/1 Running 0 9d\n";
    assert_eq!(marks(&format!("$ kubectl get pods\n{pods}")), NONE);
    assert_eq!(
        problems(&report(&format!("$ kubectl get pods -n kube-system\n{pods}"))),
        ["health/dns-pods-down at 1"]
    );
}
