//! What kubectl shows of a running cluster: pods, endpoints, nodes and permissions.

mod hosts;
mod policies;

use kubeplumb::report::{ReportVerdict, Severity};

use crate::marks::check;
use crate::support::*;

const DNS_PODS: &str = "$ kubectl -n kube-system get pods -l k8s-app=kube-dns\n";
const WEB_ON_W2: &str =
    "$ kubectl -n shop get pods -o wide\nweb 1/1 Running 0 6s 10.244.2.9 w2 <none> <none>\n";
const SYSTEM_PODS: &str = "$ kubectl -n kube-system get pods -o wide\n\
    coredns-5d78c9869d-x2x9z 1/1 Running 0 9d 10.244.0.2 cp1 <none> <none>\n";

fn severity(text: &str, rule: &str) -> Severity {
    diagnostic(&report(text), rule).severity
}

#[track_caller]
fn is_left_open(text: &str, words: &str) {
    let report = report(text);
    assert_eq!(report.verdict, ReportVerdict::Inconclusive, "{text}");
    assert!(report.gaps.iter().any(|gap| gap.what.contains(words)), "{:?}", report.gaps);
}

/// Whether the first pod gets an address for the API's name, which every cluster has.
fn resolves(text: &str) -> bool {
    let text = format!("{text}$ kubeadm init\n");
    let report =
        report_with(r#"{"lookups": ["kubernetes.default"], "namespace": "shop"}"#, &[("paste.txt", &text)]);
    !report.pods[0].lookups[0].addresses.is_empty()
}

#[test]
fn a_crashing_dns_pod_is_found_in_every_form() {
    for text in [
        "NAME READY STATUS RESTARTS AGE\ncoredns-5d78c9869d-x2x9z 0/1 CrashLoopBackOff 4 (3s ago) 22m\n",
        "kube-system   pod/coredns-5d78c9869d-x2x9z   0/1   CrashLoopBackOff   4   22m   10.244.1.2   w1\n",
        "> kube-dns-86f4d74b45-x2x9z   2/3   CrashLoopBackOff   4   22m\n",
        "Name:  coredns-x2x9z\nNamespace:  kube-system\nContainers:\n  coredns:\n    State:  Waiting\n      Reason:  CrashLoopBackOff\n",
        "Name: coredns-x2x9z\nNamespace: kube-system\nContainers:\ncoredns:\nState: Waiting\nReason: CrashLoopBackOff\n",
        "$ kubectl -n kube-system describe pod coredns-x2x9z | grep -A1 State\n    State:     Waiting\n      Reason:  CrashLoopBackOff\n",
        r#"{"kind": "Pod", "apiVersion": "v1", "metadata": {"name": "coredns-x2x9z", "uid": "1"},
            "spec": {"containers": [{"name": "coredns", "image": "coredns"}]}, "status": {"phase": "Running",
            "containerStatuses": [{"ready": false, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}}"#,
    ] {
        check(text, &["health/dns-pods-down CrashLoopBackOff"]);
    }
}

#[test]
fn only_a_list_without_a_ready_dns_pod_is_an_outage() {
    let crashing = "coredns-5d78c9869d-x2x9z 0/1 Error 4 22m\n";
    let all = format!("{DNS_PODS}{crashing}");
    assert_eq!(severity(&all, "health/dns-pods-down"), Severity::Error);
    assert!(!resolves(&all));
    for text in [
        format!("{all}coredns-5d78c9869d-b7k2p 1/1 Running 0 22m\n"),
        format!("$ kubectl -n kube-system get pods | grep -v Running\n{crashing}"),
        format!("$ kubectl -n kube-system get pod coredns-5d78c9869d-x2x9z\n{crashing}"),
    ] {
        assert_eq!(severity(&text, "health/dns-pods-down"), Severity::Warning, "{text}");
        assert!(resolves(&text), "{text}");
    }
}

#[test]
fn ordinary_states_of_a_healthy_cluster_are_quiet() {
    let ready = "coredns-5d78c9869d-b7k2p 1/1 Running 7 (3d ago) 22d\n";
    for other in [
        "coredns-5d78c9869d-x2x9z 0/1 Evicted 0 22d\n",
        "coredns-5d78c9869d-x2x9z 1/1 Terminating 0 22d\n",
        "coredns-5d78c9869d-b7k2p 0/1 Pending 0 0s\ncoredns-5d78c9869d-b7k2p 0/1 Running 0 2s\n",
        "helm-install-rke2-coredns-8xk2l 0/1 Completed 0 3d\n",
        "deployment.apps/kube-dns 0/0 0 0 3d\n",
        "daemonset.apps/kube-flannel-ds-arm 0 0 0 0 0 kubernetes.io/arch=arm 27m\n",
    ] {
        let text = format!("{other}{ready}");
        assert_eq!(report(&text).verdict, ReportVerdict::Clean, "{text}");
    }
}

#[test]
fn other_things_that_fail_are_never_clean() {
    is_left_open("shop web-5d78c9869d-x2x9z 0/1 CrashLoopBackOff 4 22m\n", "`web-5d78c9869d-x2x9z`");
    is_left_open("lab coredns-5d78c9869d-x2x9z 0/1 Error 4 22m\n", "`coredns-5d78c9869d-x2x9z`");
    is_left_open("coredns-x2x9z 1/1 Running 212 (20s ago) 3d\n", "restarted 212 times");
    is_left_open("$ oc -n kube-system get pods\nNo resources found\n", "no DNS pod");
    is_left_open("w1 NotReady <none> 3d v1.31.4\n", "`w1` is not ready");
    is_left_open("NAME ENDPOINTS AGE\ndb <none> 3d\n", "`db` has no ready endpoint");
    is_left_open("kube-dns-tmz7g IPv4 9153,53,53 10.244.1.2 20s\n", "whether the DNS Service's endpoints");
    is_left_open("NAME READY STATUS\nweb 1/1 Running\ndb   one   Running\n", "1 row");
}

#[test]
fn dns_that_is_scaled_away_is_found() {
    check("NAME READY UP-TO-DATE AVAILABLE AGE\ncoredns 0/0 0 0 3d\n", &["health/dns-pods-down 0/0"]);
    check(
        "NAME DESIRED CURRENT UP-TO-DATE AVAILABLE AGE\nkube-dns 2 2 2 0 3d\n",
        &["health/dns-pods-down 2"],
    );
    let empty = format!("{DNS_PODS}No resources found in kube-system namespace.\n");
    assert_eq!(problems(&report(&empty)), ["health/dns-pods-down at 1"]);
}

#[test]
fn empty_endpoints_are_found_in_every_form() {
    for text in [
        "NAME ENDPOINTS AGE\nkube-dns <none> 3d\n",
        "kube-system kube-dns <none> 3d\n",
        "$ kubectl -n kube-system get ep --no-headers\nkube-scheduler <none> 3d\nkube-dns   3d\n",
        "kube-dns-tmz7g IPv4 <unset> <unset> 20s\n",
        "Name:  kube-dns\nNamespace:  kube-system\nSubsets:\n  Addresses:  <none>\n  NotReadyAddresses:  10.244.1.2\n",
        "Name:  kube-dns-tmz7g\nNamespace:  kube-system\nAddressType:  IPv4\nEndpoints:\n  - Addresses:  10.244.1.2\n    Conditions:\n      Ready:  false\n",
        "Name: kube-dns\nNamespace: kube-system\nIP: 10.96.0.10\nPort: dns 53/UDP\nEndpoints:\nSession Affinity: None\n",
        "apiVersion: v1\nkind: Endpoints\nmetadata: {name: kube-dns, namespace: kube-system, uid: a}\nsubsets:\n- notReadyAddresses: [{ip: 10.244.1.2}]\n",
    ] {
        assert_eq!(severity(text, "health/no-dns-endpoints"), Severity::Error, "{text}");
        assert!(!resolves(text), "{text}");
    }
    assert!(resolves("kube-dns 10.244.1.2:53,10.244.2.3:53,10.244.1.2:53 + 3 more... 5s\n"));
}

#[test]
fn the_cause_of_empty_endpoints_is_reported_in_their_place() {
    let empty = "NAME ENDPOINTS AGE\nkube-dns <none> 3d\n\n";
    check(&format!("{empty}coredns-x2x9z 0/1 Pending 0 3d\n"), &["health/dns-pods-down Pending"]);
    let service = "kube-dns ClusterIP 10.96.0.10 <none> 53/UDP 5d app=dns\ncoredns-x2x9z 1/1 Running 0 5d k8s-app=kube-dns\n";
    check(&format!("{empty}{service}"), &["service/dns-selector-mismatch app=dns"]);
}

#[test]
fn a_services_own_labels_are_no_selector() {
    let pod = "coredns-x2x9z 1/1 Running 0 5d k8s-app=kube-dns\n";
    let heading = "NAME TYPE CLUSTER-IP EXTERNAL-IP PORT(S) AGE LABELS\n";
    check(&format!("{heading}kube-dns ClusterIP 10.96.0.10 <none> 53/UDP 5d team=net\n{pod}"), &[]);
}

#[test]
fn a_target_port_is_judged_by_the_corefile_or_the_containers() {
    let service = |target: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: kube-dns, namespace: kube-system}}\nspec:\n  \
             selector: {{k8s-app: kube-dns}}\n  ports: [{{port: 53, protocol: UDP, targetPort: {target}}}]\n"
        )
    };
    let pod = "---\napiVersion: v1\nkind: Pod\nmetadata: {name: coredns-a, namespace: kube-system, labels: {k8s-app: kube-dns}}\n\
        spec:\n  containers: [{name: a, image: coredns, ports: [{name: dns, containerPort: 5353}]}]\n";
    check(&format!("{}{pod}", service("domain")), &["service/dns-port-mismatch domain"]);
    assert!(!resolves(&format!("{}{pod}", service("domain"))));
    for target in ["dns", "5353"] {
        assert_eq!(report(&format!("{}{pod}", service(target))).verdict, ReportVerdict::Clean);
    }
    is_left_open(&service("1053"), "port 1053");
}

#[test]
fn kube_proxy_is_missed_only_in_a_whole_list() {
    let proxy = "kube-proxy-2nzl7 1/1 Running 0 9d 192.0.2.10 cp1 <none> <none>\n";
    check(&format!("{WEB_ON_W2}{SYSTEM_PODS}{proxy}"), &["health/kube-proxy-down w2"]);
    check(&format!("{WEB_ON_W2}{SYSTEM_PODS}"), &[]);
    for command in [
        "get pods -o wide | grep cp1",
        "get pods -o wide | grep -v w2",
        "get pods -o wide --field-selector spec.nodeName=cp1",
        "get pods -o wide -l tier=a",
    ] {
        check(&format!("{WEB_ON_W2}$ kubectl -n kube-system {command}\n{proxy}"), &[]);
    }
    check(&format!("{WEB_ON_W2}{SYSTEM_PODS}...\n{proxy}"), &[]);
    check(&format!("{}{SYSTEM_PODS}{proxy}", WEB_ON_W2.replace("w2", "fargate-ip-10-0-1-5")), &[]);
}

#[test]
fn the_node_cache_is_missed_only_where_pods_are_sent_to_it() {
    let cache = "node-local-dns-cdrsw 1/1 Running 0 9d 192.0.2.10 cp1 <none> <none>\n";
    let paste = |cache: &str, server: &str| {
        format!(
            "{WEB_ON_W2}{SYSTEM_PODS}{cache}$ kubectl get --raw /api/v1/nodes/w2/proxy/configz\n\
             {{\"kubeletconfig\":{{\"clusterDNS\":[\"{server}\"],\"clusterDomain\":\"cluster.local\"}}}}\n"
        )
    };
    check(&paste(cache, "169.254.20.10"), &["health/node-cache-down w2"]);
    check(&paste("", "169.254.20.10"), &["health/node-cache-down w2"]);
    assert!(!resolves(&paste(cache, "169.254.20.10")));
    check(&paste(cache, "10.96.0.10"), &[]);
    check(&paste("", "169.254.169.254"), &[]);
}

#[test]
fn a_refused_list_is_unknown_and_not_empty() {
    let refused = format!(
        "{DNS_PODS}apiVersion: v1\nitems: []\nkind: List\nError from server (Forbidden): pods is forbidden: \
         User \"a\" cannot list resource \"pods\" in API group \"\" in the namespace \"kube-system\"\n"
    );
    is_left_open(&refused, "may not read `pods`");
    assert_eq!(report(&refused).gaps.len(), 1);
    is_left_open(&format!("{DNS_PODS}kubeplumb: this command failed: no answer in 20 s\n"), "command failed");
}

#[test]
fn a_cluster_from_before_service_cidr_objects_is_clean() {
    let text = format!(
        "{SYSTEM_PODS}$ kubectl get servicecidrs -o yaml\n\
         error: the server doesn't have a resource type \"servicecidrs\"\nkubeplumb: this command failed\n"
    );
    assert_eq!(report(&text).verdict, ReportVerdict::Clean);
}

#[test]
fn a_missing_right_is_found_in_the_log_and_by_asking() {
    let log = "E0302 11:20:04.5 1 reflector.go:138] failed to list *v1.EndpointSlice: endpointslices.discovery.k8s.io \
        is forbidden: User \"system:serviceaccount:kube-system:coredns\" cannot list resource \"endpointslices\"\n";
    check(log, &["health/dns-permission-missing endpointslices"]);
    let asked =
        "$ kubectl auth can-i list endpointslices -A --as=system:serviceaccount:kube-system:coredns\nno\n";
    check(asked, &["health/dns-permission-missing no"]);
}

#[test]
fn a_coredns_from_before_endpoint_slices_needs_no_right_to_them() {
    let text = |tag: &str| {
        format!(
            "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {{name: 'system:coredns'}}\n\
             rules: [{{apiGroups: [''], resources: ['*'], verbs: [list, watch]}}]\n---\napiVersion: v1\nkind: Pod\n\
             metadata: {{name: coredns-a}}\nspec: {{containers: [{{name: a, image: 'coredns/coredns:{tag}'}}]}}\n"
        )
    };
    check(&text("1.7.0"), &[]);
    check(&text("1.8.4"), &["health/dns-permission-missing rules"]);
}

#[test]
fn a_nodes_block_is_held_against_whoever_needs_it_inside() {
    let blocks = "$ kubectl get nodes -o jsonpath='{.items[*].spec.podCIDR}'\n10.244.0.0/24 10.32.1.0/24\n";
    let outside = ["network/node-outside-pod-cidr 10.32.1.0/24"];
    check(&format!("{blocks}$ cat /run/flannel/subnet.env\nFLANNEL_NETWORK=10.244.0.0/16\n"), &outside);
    let manager = "$ cat a.yaml\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  \
        - {name: kube-controller-manager, command: [kube-controller-manager, --cluster-cidr=10.244.0.0/16]}\n";
    check(&format!("{blocks}{manager}"), &outside);
    check(&format!("{blocks}$ cat a.yaml\nkind: IPPool\nspec: {{cidr: 192.168.0.0/16}}\n"), &[]);
}

#[test]
fn no_block_is_a_fault_only_where_one_is_needed() {
    let node = "$ kubectl get node w1 -o yaml\napiVersion: v1\nkind: Node\nmetadata: {name: w1}\nspec: {}\n$ kubectl get pods -A\n";
    check(
        &format!(
            "{node}kube-flannel kube-flannel-ds-7h2pd 1/1 Running 0 3s\nkube-system coredns-a 1/1 Running 0 3s\n"
        ),
        &["health/node-without-pod-cidr spec"],
    );
    check(
        &format!(
            "{node}kube-system calico-node-7h2pd 1/1 Running 0 3s\nkube-system coredns-a 1/1 Running 0 3s\n"
        ),
        &[],
    );
}

#[test]
fn a_short_name_counts_only_where_it_is_a_host() {
    let paste = |list: &str, container: &str| {
        format!(
            "$ kubectl get svc {list}\ndata db ClusterIP 10.96.4.7 <none> 5432/TCP 9d\n$ cat web.yaml\napiVersion: v1\n\
             kind: Pod\nmetadata: {{name: web, namespace: shop}}\nspec:\n  containers:\n  - {container}\n"
        )
    };
    for container in [
        "env: [{name: A, value: 'pg://me@db/orders'}]",
        "args: [--db-host, db]",
        "args: ['--peers=a:1000,db:5432']",
    ] {
        check(&paste("-A", container), &["pod/name-in-other-namespace db"]);
        check(&paste("-A | grep data", container), &[]);
    }
    for container in
        ["env: [{name: POSTGRES_DB, value: db}]", "args: [db, migrate]", "args: ['pg://db:1234@other/db']"]
    {
        check(&paste("-A", container), &[]);
    }
    let failed = "$ kubectl get svc -A\ndata db ClusterIP 10.96.4.7 <none> 5432/TCP 9d\n\
        $ kubectl -n shop exec web -- nslookup db\n** server can't find db.shop.svc.cluster.local: NXDOMAIN\n";
    assert_eq!(
        diagnostic(&report(failed), "pod/name-in-other-namespace").help.as_deref(),
        Some("Write `db.data`.")
    );
}

#[test]
fn a_described_daemon_set_is_read_past_its_counts() {
    let described = |available: u8| {
        let waiting = 3 - available;
        format!(
            "$ kubectl -n kube-system describe daemonset kube-proxy
Name:           kube-proxy
Selector:       k8s-app=kube-proxy
Node-Selector:  kubernetes.io/os=linux
Labels:         k8s-app=kube-proxy
Desired Number of Nodes Scheduled: 3
Current Number of Nodes Scheduled: 3
Number of Nodes Scheduled with Up-to-date Pods: 3
Number of Nodes Scheduled with Available Pods: {available}
Number of Nodes Misscheduled: 0
Pods Status:  {available} Running / {waiting} Waiting / 0 Succeeded / 0 Failed
Events:         <none>
"
        )
    };
    let (down, up) = (report(&described(0)), report(&described(3)));
    assert_eq!(diagnostic(&down, "health/kube-proxy-down").severity, Severity::Warning);
    assert_eq!(problems(&up), NONE);
    assert!(up.inputs.iter().any(|input| input.range.start.line <= 2 && input.range.end.line == 12));
}
