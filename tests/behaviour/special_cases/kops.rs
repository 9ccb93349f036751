//! kOps: rarer fields of a spec, and rarer flags of `kops create cluster`.

use super::*;

const CLUSTER: &str = "\
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: shop.example.com}
spec:
  authorization: {rbac: {}}
  cloudProvider: aws
  configBase: s3://state/shop
  etcdClusters:
  - {name: main, etcdMembers: [{name: a, instanceGroup: control-plane}]}
  subnets:
  - {name: a, zone: eu-west-1a, type: Private, cidr: 172.20.32.0/19}
";

fn cluster(line: &str) -> String {
    format!("{CLUSTER}  {line}\n")
}

fn object(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: kops.k8s.io/v1alpha2\nkind: {kind}\n\
         metadata: {{name: {name}, labels: {{kops.k8s.io/cluster: shop.example.com}}}}\nspec: {{{spec}}}\n"
    )
}

fn on_azure(line: &str) -> String {
    cluster(line)
        .replace("cloudProvider: aws", "cloudProvider: azure\n  cloudConfig: {azure: {subscriptionId: a}}\n  topology: {dns: {type: None}}\n  api: {loadBalancer: {type: Public}}")
        .replace("s3://state/shop", "azureblob://account/state/shop")
        .replace("zone: eu-west-1a", "region: westeurope")
        .replace("172.20.32.0/19", "10.0.32.0/19")
}

/// The path of each problem, behind its rule unless kOps refuses it.
fn faults(release: &str, text: &str) -> Vec<String> {
    let brief = |problem: &String| match problem.strip_suffix(" by kops") {
        Some(refusal) => refusal.split_once(" at ").unwrap().1.to_owned(),
        None => problem.clone(),
    };
    problems(&on_release(release, text)).iter().map(brief).collect()
}

#[test]
fn one_more_field_is_refused_or_taken() {
    table(
        &[
            (
                "kubeControllerManager: {attachDetachReconcileSyncPeriod: 500ms}",
                &["spec.kubeControllerManager.attachDetachReconcileSyncPeriod"],
            ),
            ("kubeControllerManager: {attachDetachReconcileSyncPeriod: 1m}", &[]),
            ("kubeAPIServer: {serviceNodePortRange: 30000+2767}", &[]),
            (
                "kubeAPIServer: {serviceNodePortRange: 65000+2767}",
                &["spec.kubeAPIServer.serviceNodePortRange"],
            ),
            (
                "networking: {calico: {ipv4AutoDetectionMethod: nearest}}",
                &["spec.networking.calico.ipv4AutoDetectionMethod"],
            ),
            ("networking: {calico: {ipv4AutoDetectionMethod: interface=eth.*}}", &[]),
            (
                "networking: {calico: {ipv4AutoDetectionMethod: interface=}}",
                &["spec.networking.calico.ipv4AutoDetectionMethod"],
            ),
            (
                "networking: {calico: {ipv4AutoDetectionMethod: interface=a=b}}",
                &["spec.networking.calico.ipv4AutoDetectionMethod"],
            ),
            ("additionalPolicies: {node: 'null'}", &[]),
            (
                r#"additionalPolicies: {node: '[{"Effect": "Allow", "Action": {"s3": "*"}}]'}"#,
                &["spec.additionalPolicies.node"],
            ),
            ("keyStore: 's3:///pki'", &["spec.keyStore"]),
            ("assets: {fileRepository: 'ftp://files.example.com'}", &["spec.assets.fileRepository"]),
            ("assets: {fileRepository: 'https://files.example.com/100%'}", &["spec.assets.fileRepository"]),
            ("assets: {fileRepository: 'https://files.example.com:port'}", &["spec.assets.fileRepository"]),
            (
                "api: {loadBalancer: {type: Internal, class: Network, subnets: [{name: a, privateIPv4Address: 'fd00::1'}]}}",
                &["spec.api.loadBalancer.subnets[0].privateIPv4Address"],
            ),
            (
                "api: {loadBalancer: {type: public, class: Network}}",
                &["kops/unchecked-value at spec.api.loadBalancer.type"],
            ),
            (
                "cloudLabels: {KubernetesCluster: shop}",
                &["kops/unchecked-value at spec.cloudLabels.KubernetesCluster"],
            ),
            ("clusterDNSDomain: shop_1.local", &["kops/unchecked-value at spec.clusterDNSDomain"]),
            ("networkCIDR: 10.1.0.0/16\n  additionalNetworkCIDRs: [10.2.0.0/16]", &["spec.subnets[0].cidr"]),
            ("nonMasqueradeCIDR: 100.64.0.0/32", &["spec.nonMasqueradeCIDR"]),
            (
                "kubeDNS: {nodeLocalDNS: {enabled: true}}\n  kubelet: {clusterDNS: 100.64.0.99}",
                &["spec.kubelet.clusterDNS"],
            ),
            (
                "kubeDNS: {serverIP: 100.64.0.10, nodeLocalDNS: {enabled: true}}\n  kubelet: {clusterDNS: 169.254.20.10}",
                &["spec.kubelet.clusterDNS"],
            ),
            (
                "kubeDNS: {serverIP: 100.64.0.10, nodeLocalDNS: {enabled: true}}\n  kubelet: {clusterDNS: 100.64.0.10}",
                &[],
            ),
        ],
        |line| faults("1.37", &cluster(line)),
    );
}

#[test]
fn one_changed_field_is_refused_or_taken() {
    let second_etcd = "{name: main, version: 3.5.31, etcdMembers: [{name: a, instanceGroup: control-plane}]}\n  - {name: events,";
    table(
        &[
            (
                ("example.com}", "example.com, labels: {team: shop}, annotations: {Example.com/Owner: me}}"),
                &[],
            ),
            (("example.com}", "example.com, labels: {team: my shop}}"), &["metadata.labels.team"]),
            (
                ("example.com}", "example.com, annotations: {my team: shop}}"),
                &["metadata.annotations.my team"],
            ),
            (("{rbac: {}}", "{alwaysAllow: {}}\n  kubeAPIServer: {authorizationMode: AlwaysAllow}"), &[]),
            (("zone: eu-west-1a, ", ""), &["spec.subnets[0].zone"]),
            (("{name: main,", second_etcd), &["spec.etcdClusters[1].version"]),
            (
                (
                    "  subnets:\n  - {name: a, zone: eu-west-1a",
                    "  assets: {fileRepository: 's3://files'}\n  subnets:\n  - {name: a, zone: cn-north-1a",
                ),
                &["spec.assets.fileRepository"],
            ),
        ],
        |(from, to)| faults("1.37", &CLUSTER.replace(from, to)),
    );
}

#[test]
fn older_releases_have_checks_of_their_own() {
    table(
        &[
            (("1.26", "kubeAPIServer: {serviceClusterIPRange: 100.64.0.0/13}"), &[]),
            (
                ("1.26", "kubeAPIServer: {serviceClusterIPRange: 100.64.0.0/16}"),
                &["spec.kubeAPIServer.serviceClusterIPRange"],
            ),
            (("1.27", "docker: {version: 17.1.0}"), &["spec.docker.version"]),
        ],
        |(release, line)| faults(release, &cluster(line)),
    );
    is_assumed(&on_release("1.22", CLUSTER), "kOps 1.22 is not known");
    let pasted = report(&format!("{CLUSTER}$ kops version\nClient version: unknown\n"));
    assert_eq!(pasted.clusters[0].tool_version.origin, kubeplumb::report::Origin::Assumed);
}

#[test]
fn other_clouds_have_checks_of_their_own() {
    let on = |cloud: &str| CLUSTER.replace("cloudProvider: aws", &format!("cloudProvider: {cloud}"));
    let has = |text: &str, path: &str| faults("1.37", text).iter().any(|fault| fault == path);
    assert_eq!(faults("1.37", &on_azure("assets: {fileRepository: 'azureblob://account/files'}")), NONE);
    assert_eq!(
        faults("1.37", &on_azure("assets: {fileRepository: 'azureblob://account'}")),
        ["spec.assets.fileRepository"]
    );
    assert_eq!(faults("1.37", &on_azure("").replace("10.0.32.0", "10.1.32.0")), ["spec.subnets[0].cidr"]);
    assert!(has(
        &on("linode").replace("shop.example", "the-shop.production.europe.example"),
        "metadata.name"
    ));
    assert!(!has(&on("linode"), "metadata.name"));
    assert_eq!(faults("1.37", &on_azure("").replace("azureblob:", "s3:")), ["spec.configBase"]);
    assert!(has(&on("openstack").replace(", cidr: 172.20.32.0/19", ""), "spec.subnets[0].cidr"));
    let metal = CLUSTER.replace("example.com}", "example.com, labels: {alpha.kops.k8s.io/cloud: metal}}");
    assert!(!has(&metal.replace("zone: eu-west-1a, ", ""), "spec.subnets[0].zone"));
}

#[test]
fn a_group_is_checked_with_its_cluster() {
    let karpenter = "role: Node, manager: Karpenter, minSize: 2";
    table(
        &[
            (("", "role: Bastion, minSize: 2"), &["spec.minSize"]),
            (("karpenter: {featureGates: 'StaticCapacity=true'}", karpenter), &[]),
            (("karpenter: {featureGates: 'NodeRepair=true'}", karpenter), &["spec.minSize"]),
            (("warmPool: {minSize: 3}", "role: Node, warmPool: {maxSize: 2}"), &["spec.warmPool.maxSize"]),
            (("warmPool: {minSize: 0}", "role: Node, maxPrice: '0.1'"), &["spec.maxPrice"]),
            (("warmPool: {minSize: 0}", "role: Node, maxPrice: '0.1', warmPool: {maxSize: 0}"), &[]),
        ],
        |(line, spec)| faults("1.37", &(cluster(line) + &object("InstanceGroup", "nodes", spec))),
    );
    let nodes = object("InstanceGroup", "nodes", "role: Node");
    assert_eq!(faults("1.37", &format!("{CLUSTER}{nodes}{nodes}")), ["metadata.name"]);
    assert_eq!(faults("1.37", &(CLUSTER.replace("Private", "Utility") + &nodes)), ["spec.subnets"]);
    let master = object("InstanceGroup", "masters", "role: Master, subnets: [a]");
    assert_eq!(faults("1.36", &(CLUSTER.replace("control-plane", "<redacted>") + &master)), NONE);
    assert_eq!(faults("1.37", &master.replace("v1alpha2", "v1alpha3")), ["spec.role"]);
}

#[test]
fn a_credential_needs_its_key() {
    table(&[("publicKey: ssh-ed25519 AAAAC3Nza", &[]), ("", &["spec.publicKey"])], |spec| {
        faults("1.37", &(cluster("") + &object("SSHCredential", "admin", spec)))
    });
}

#[test]
fn rarer_fields_change_what_is_derived() {
    assert_eq!(node_room(&report(&cluster("kubeControllerManager: {nodeCIDRMaskSize: 20}"))), Some("512"));
    let text = cluster("masterKubelet: {resolvConf: /etc/masters.conf}")
        + &object(
            "InstanceGroup",
            "control-plane",
            "role: Master, subnets: [a], kubelet: {clusterDomain: cluster.local}",
        );
    let settings = report(&text).nodes.into_iter().flat_map(|node| node.settings);
    assert_eq!(settings.filter(|setting| setting.fact.value == "/etc/masters.conf").count(), 2);

    let stubs = cluster("kubeDNS: {provider: KubeDNS, stubDomains: {corp.example: [192.0.2.54]}}");
    let options = r#"{"toolVersion": "1.25", "lookups": ["db.corp.example."], "upstreams": {"192.0.2.54": {"db.corp.example": ["192.0.2.7"]}}}"#;
    assert_eq!(report_with(options, &[("cluster.yaml", &stubs)]).pods[0].lookups[0].addresses, ["192.0.2.7"]);

    let in_vpc = on_release("1.27", &cluster("networking: {amazonvpc: {}}").replace(".32.0/19", ".128.0/19"));
    assert_eq!(cidrs(&in_vpc.clusters[0].service_cidrs), ["172.20.0.0/19"]);
}

#[test]
fn a_new_issuer_needs_the_old_one_beside_it() {
    let before = cluster("kubeAPIServer: {serviceAccountIssuer: 'https://old.example.com'}");
    table(
        &[
            ("", &["change/token-issuer"]),
            (", additionalServiceAccountIssuers: ['https://old.example.com']", &[]),
        ],
        |more| {
            let after =
                cluster(&format!("kubeAPIServer: {{serviceAccountIssuer: 'https://new.example.com'{more}}}"));
            let mut request = request("{}", &[("cluster.yaml", &after)]);
            request.baseline = Some(vec![kubeplumb::File::new("cluster.yaml", &before)]);
            kubeplumb::analyze(&request).unwrap().diagnostics.into_iter().map(|found| found.rule).collect()
        },
    );
}

#[test]
fn flags_are_checked_as_the_spec_that_they_make() {
    table(
        &[
            ("--zones eu-west-1a --control-plane-count 2", &["--control-plane-count"]),
            ("--zones eu-west-1a --master-zones eu-west-1a,eu-west-1b", &["--master-zones"]),
            ("--zones eu-west-1a --dns Private --dns-zone example.com", &[]),
            ("--zones eu-west-1a --dns gossip", &["--dns"]),
            ("--zones eu-west-1a --network-cidr 10.1.0.0/16,10.2.0.0", &["--network-cidr"]),
            ("--zones eu-west-1a --config-base ftp://state", &["--config-base"]),
            ("--zones eu-west-1a --set spec.subnets[0].cidr=banana", &[]),
            ("--zones eu-west-1a --set spec.kubeDNS.nodeLocalDNS.enabled=true", &[]),
            ("--zones europe-west1-b --networking amazonvpc", &["--networking"]),
            ("--zones hel1", &[]),
        ],
        |flags| faults("1.36", &format!("kops create cluster shop.example.com {flags}\n")),
    );
    let create =
        |flags| report(&format!("kops create cluster shop.example.com --zones eu-west-1a {flags}\n"));
    assert!(sans(&create("--set spec.api.additionalSANs=api.corp.example")).contains(&"api.corp.example"));
    assert_eq!(cidrs(&create("--ipv6").clusters[0].service_cidrs), ["fd00:5e4f:ce::/108"]);
}

#[test]
fn without_dns_by_default_the_certificate_has_no_public_name() {
    for (release, cloud, name, is_public) in [
        ("1.25", "hetzner", "shop.example.com", true),
        ("1.26", "hetzner", "shop.example.com", false),
        ("1.26", "digitalocean", "shop.example.com", true),
        ("1.27", "digitalocean", "shop.example.com", false),
        ("1.27", "azure", "shop.example.com", true),
        ("1.27", "azure", "shop.k8s.local", false),
        ("1.28", "azure", "shop.example.com", false),
        ("1.36", "azure --dns none", "shop.example.com", false),
    ] {
        let report = on_release(release, &format!("kops create cluster {name} --cloud {cloud}\n"));
        assert_eq!(sans(&report).contains(&&*format!("api.{name}")), is_public, "{release} {cloud} {name}");
    }
}
