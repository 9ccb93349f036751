//! Kubespray: the group variables from which it writes kubeadm's configuration, and its own DNS.

mod dns;
mod on_change;
mod ranges;
mod release;
mod variables;

use super::kubeadm::{self, Config, Setting};
use super::shared::{PARTLY_CHECKED, Value};
use super::{Claim, Input, Installer, Signs, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::{Decoder, Schema, Validator, subject};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};

use variables::{LONGEST_VALUE, MOST_REFERENCES, Variables};

const NAME: &str = "kubespray";
const EXTRA_SANS: &str = "supplementary_addresses_in_ssl_keys";

/// Besides those that start with `kube_`, the variables that only Kubespray has.
const SIGNS: [&str; 10] = [
    "dns_mode",
    "dns_domain",
    "enable_nodelocaldns",
    "nodelocaldns_ip",
    "resolvconf_mode",
    "upstream_dns_servers",
    "ipv6_stack",
    "loadbalancer_apiserver",
    "apiserver_loadbalancer_domain_name",
    "supplementary_addresses_in_ssl_keys",
];

/// Ansible takes any variable, so only a near miss of one that matters here is an unknown key.
static SCHEMA: Schema = Schema::new(
    "Variables
  kube_service_addresses kube_service_addresses_ipv6 kube_pods_subnet kube_pods_subnet_ipv6 kube_pods_subnets: any
  kube_network_plugin kube_network_node_prefix kube_network_node_prefix_ipv6 enable_nodelocaldns: any
  supplementary_addresses_in_ssl_keys apiserver_loadbalancer_domain_name *: any",
);

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: NAME, title: "Kubespray" }],
    signs: Signs {
        keys: &["kube_service_addresses kube_service_addresses_ipv6 kube_pods_subnet kube_pods_subnet_ipv6 \
            kube_network_plugin kube_network_node_prefix kube_proxy_mode kube_proxy_strict_arp kube_config_dir \
            kube_apiserver_ip kube_api_anonymous_auth kube_owner dns_mode enable_nodelocaldns nodelocaldns_ip \
            resolvconf_mode upstream_dns_servers loadbalancer_apiserver apiserver_loadbalancer_domain_name \
            supplementary_addresses_in_ssl_keys"],
        common_keys: "kube_version cluster_name dns_domain container_manager ipv4_stack ipv6_stack",
        paths: "kubespray k8s_cluster k8s-cluster",
        loader: |_, _| Some(NAME),
        ..Signs::NONE
    },
    claim,
    read,
    rules: &[&ranges::REFUSED_RANGE],
    extra_sans_field: EXTRA_SANS,
    ..Installer::BARE
};

fn claim(piece: &Piece) -> Option<Claim> {
    let root = piece.document()?.root();
    let is_sign = |field: Node| field.key().starts_with("kube_") || SIGNS.contains(&field.key());
    // A hyphen cannot stand in a variable's name, and does in nearly every key of k3s.
    let is_foreign = |field: Node| {
        let key = field.key();
        matches!(key, "kind" | "apiVersion")
            || key.contains('-')
            || key.contains("k3s")
            || key.contains("rke2")
    };
    let singleton = root.get("kube_service_addresses").is_present().then_some(NAME);
    (root.fields().any(is_sign) && !root.fields().any(is_foreign))
        .then_some(Claim { cluster_name: None, singleton })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let variables = Variables::new(&input.own)?;
    let validator = &mut Validator::new(NAME, LeadingZeros::Refused, findings);
    let (release, kubernetes) = release::read(&variables, input.settings, validator);
    for piece in &input.own {
        let root = piece.document()?.root();
        Decoder::new(&SCHEMA, NAME, release.value, "").check(root, "Variables", validator.findings);
    }
    check_choices(&variables, release.value, validator);

    let mut config = Config { may_hide_arguments: variables.is_fragment, ..Config::unset() };
    config.dns_domain = variables.value("dns_domain").map_or(Setting::Unknown, Setting::one);
    ranges::fill(&variables, &mut config, validator);
    fill_sans(&variables, release.value, &mut config);

    let mut cluster = Cluster::new(NAME, release, kubernetes, input.own[0].document()?.root().key_place());
    kubeadm::derive(&config, &mut cluster, findings);
    dns::derive(&variables, input.all, &mut cluster, findings);
    add_addresses(&variables, &mut cluster);
    on_change::fill(&variables, &mut cluster);
    if !variables.is_known(EXTRA_SANS) || !variables.is_known("apiserver_loadbalancer_domain_name") {
        cluster.leave_out("apiServerSans", "A name comes from a template that could not be worked out.");
    }
    describe(&input.own, &variables, findings);
    cluster.extra_sans_field = EXTRA_SANS;
    cluster.reissue_steps =
        "Run Kubespray's `cluster.yml` again. It replaces a certificate that lacks a name.";
    Some(cluster)
}

/// Call it once all variables have been looked up.
fn describe(pieces: &[&Piece], variables: &Variables, findings: &mut Findings) {
    let past_limit = variables.first_past_limit();
    for piece in pieces {
        let reading = findings.identify(piece.id, "Kubespray variables").partial(PARTLY_CHECKED);
        if let Some(place) = past_limit.filter(|place| piece.span.contains(place.span)) {
            let note = format!(
                "{} was not worked out: it takes more than {MOST_REFERENCES} references, as a circle of them \
                 does, or a value of more than {LONGEST_VALUE} bytes.",
                subject(place)
            );
            reading.partial(note.clone());
            findings.leave_open(note, "Write the value out.", Some(place.clone()));
        }
    }
}

fn check_choices(variables: &Variables, release: Version, validator: &mut Validator) {
    const PLUGINS: [&str; 10] = [
        "calico",
        "cilium",
        "flannel",
        "kube-ovn",
        "kube-router",
        "macvlan",
        "cloud",
        "cni",
        "custom_cni",
        "none",
    ];
    validator.one_of(variables.field("dns_mode"), &["coredns", "coredns_dual", "manual", "none"]);
    validator.one_of(variables.field("resolvconf_mode"), &["host_resolvconf", "docker_dns", "none"]);
    validator.one_of(variables.field("kube_proxy_mode"), &["ipvs", "iptables", "nftables"]);
    // Earlier releases had more plugins.
    if release.since(2, 31) {
        validator.one_of(variables.field("kube_network_plugin"), &PLUGINS);
    }
}

fn fill_sans(variables: &Variables, release: Version, config: &mut Config) {
    let fixed = |name: &str| Sourced::default(name.to_owned(), "Kubespray adds it to every certificate.");
    let mut sans = vec![fixed("localhost"), fixed("127.0.0.1")];
    sans.extend(release.since(2, 28).then(|| fixed("::1")));
    let balancer = variables.field("apiserver_loadbalancer_domain_name");
    match variables.resolve(balancer) {
        Some(name) if variables.field("loadbalancer_apiserver").kind() == Kind::Map => {
            config.control_plane_endpoint = Setting::one(name);
        }
        Some(name) => sans.push(name),
        None if balancer.is_present() || release.since(2, 31) => {}
        None => sans.push(fixed("lb-apiserver.kubernetes.local")),
    }
    sans.extend(virtual_addresses(variables));
    sans.extend(variables.list(EXTRA_SANS));
    config.cert_sans = Setting::Given(sans);
}

fn virtual_addresses(variables: &Variables) -> Vec<Value> {
    let balancer = variables.resolve(variables.field("loadbalancer_apiserver").get("address"));
    balancer.into_iter().chain(variables.value("kube_vip_address")).collect()
}

fn add_addresses(variables: &Variables, cluster: &mut Cluster) {
    for (label, values) in [
        ("the API endpoint", virtual_addresses(variables)),
        ("the upstream resolver", variables.list("upstream_dns_servers")),
    ] {
        values.iter().filter_map(dns::address).for_each(|address| cluster.add_address(label, &address));
    }
}
