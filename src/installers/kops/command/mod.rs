//! `kops create cluster`. Its flags are turned into the Cluster that kOps would write, and that is
//! judged like any other.

mod draft;

use super::release::Release;
use super::{NAME, object};
use crate::base::net::LeadingZeros;
use crate::base::wording::list;
use crate::base::{Findings, Place, Token, Version};
use crate::cluster::Cluster;
use crate::fields::{Judge, REQUIRED, UNKNOWN_KEY, WRONG_TYPE};
use crate::input::yaml::{self, Node};
use crate::input::{CommandLine, is_blank};
use draft::Draft;

/// Flags whose value goes into one field as it is.
const COPIED: &[(&str, &str)] = &[
    ("--kubernetes-version", "spec.kubernetesVersion"),
    ("--state", "spec.configBase"),
    ("--config-base", "spec.configBase"),
    ("--vpc", "spec.networkID"),
    ("--network-id", "spec.networkID"),
    ("--dns-zone", "spec.dnsZone"),
    ("--master-public-name", "spec.masterPublicName"),
    ("--api-public-name", "spec.masterPublicName"),
    ("--discovery-store", "spec.serviceAccountIssuerDiscovery.discoveryStore"),
];

/// The names for `--networking`, the plugin that they choose, and its settings.
const PLUGINS: &[(&str, &str, &str)] = &[
    ("cilium cilium-etcd", "cilium", "{}"),
    ("cilium-eni", "cilium.ipam", "eni"),
    ("calico", "calico", "{}"),
    ("amazonvpc amazon-vpc-routed-eni", "amazonvpc", "{}"),
    ("kubenet", "kubenet", "{}"),
    ("kindnet", "kindnet", "{}"),
    ("flannel flannel-vxlan flannel-udp", "flannel", "{}"),
    ("kube-router", "kuberouter", "{}"),
    ("gcp gce", "gce", "{}"),
    ("cni", "cni", "{}"),
    ("kopeio kopeio-vxlan", "kopeio", "{}"),
    ("canal", "canal", "{}"),
    ("weave", "weave", "{}"),
    ("external", "external", "{}"),
];

/// The flags that take no value, so that the word after one may be the cluster's name.
const SWITCHES: &str = "--yes -y --bastion --dry-run --ipv6 --associate-public-ip --disable-subnet-tags \
    --encrypt-etcd-storage --os-octavia --os-kubelet-ignore-az";

pub fn is_create_cluster(line: &CommandLine) -> bool {
    line.program() == NAME
        && line.words.windows(2).any(|pair| pair[0].text == "create" && pair[1].text == "cluster")
}

pub fn cluster_name(line: &CommandLine) -> Option<Token> {
    let takes_value = |word: &str| {
        word.starts_with('-') && !word.contains('=') && !SWITCHES.split(' ').any(|switch| switch == word)
    };
    let mut operands =
        line.words.windows(2).filter(|pair| !takes_value(&pair[0].text) && !pair[1].text.starts_with('-'));
    let operand = || {
        let name = &operands.nth(2)?[1];
        Some(Token::new(&name.text, Place::named(name.place.span, "--name")))
    };
    line.value("--name").or_else(operand).filter(|name| !is_blank(&name.text))
}

/// Lets `judge` read the Cluster that a command makes, and words its findings for the command.
pub fn with_spec(
    line: &CommandLine,
    version: Version,
    findings: &mut Findings,
    judge: &dyn Fn(Node, &mut Findings) -> Cluster,
) -> Option<Cluster> {
    let draft =
        draft(line, Release::nearest(version).minor, &mut Judge::new(NAME, LeadingZeros::Refused, findings));
    let mut tree = yaml::parse(&draft.write(line.span())).ok()?;
    tree.is_fragment = line.words.iter().any(|word| word.text == "...");
    let mut found = Findings::default();
    let mut cluster = judge(tree.root(), &mut found);

    // kOps fills in much that the draft leaves out, and converts the values of `--set` itself.
    let is_about_draft =
        |rule| [&REQUIRED, &UNKNOWN_KEY, &WRONG_TYPE].iter().any(|own| std::ptr::eq(*own, rule));
    for mut finding in found.list.into_iter().filter(|finding| !is_about_draft(finding.rule)) {
        if let Some((path, flag)) =
            finding.place.path.as_ref().and_then(|path| Some((path, draft.flag_at(path)?)))
        {
            finding.message = finding.message.replace(&**path, flag).into();
            finding.place.path = Some(flag.clone());
        }
        finding.repair = None;
        findings.list.push(finding);
    }
    let networks = cluster.networks.iter_mut().map(|network| &mut network.range);
    for range in cluster.service_ranges.iter_mut().chain(&mut cluster.pod_ranges).chain(networks) {
        if let Some(place) = &mut range.place {
            place.path = place.path.as_ref().map(|path| draft.flag_at(path).unwrap_or(path).clone());
        }
    }
    Some(cluster)
}

fn draft(line: &CommandLine, release: u16, judge: &mut Judge) -> Draft {
    let whole = Place::from(line.words.first().map(|program| program.place.span).unwrap_or_default());
    let mut draft = Draft::default();
    draft.yaml("apiVersion", "kops.k8s.io/v1alpha2".to_owned(), &whole);
    let name = cluster_name(line);
    draft.string("metadata.name", name.as_ref().unwrap_or(&Token::new("$", whole.clone())));
    for (value, path) in COPIED.iter().filter_map(|(flag, path)| Some((line.values(flag).pop()?, path))) {
        draft.string(path, &value);
    }
    if let [main, additional @ ..] = &items(line, "--network-cidr")[..] {
        draft.string("spec.networkCIDR", main);
        draft.list("spec.additionalNetworkCIDRs", additional, "@");
    }
    draft.list("spec.kubernetesApiAccess", &items(line, "--admin-access"), "@");
    draft.list("spec.sshAccess", &items(line, "--ssh-access"), "@");
    if let Some(flag) = line.flag("--ipv6").filter(|flag| !flag.text.ends_with("=false")) {
        draft.yaml("spec.nonMasqueradeCIDR", "'::/0'".to_owned(), &Place::named(flag.place.span, "--ipv6"));
    }
    let cloud = add_cloud(line, &mut draft, judge);
    add_plugin(line, release, &whole, &mut draft, judge);

    let has_gossip_name = name.is_some_and(|name| name.text.ends_with(".k8s.local"));
    let chosen = choice(line, "--dns", &["public", "private", "none"], judge);
    let dns_type = match (chosen.as_ref().map(|chosen| chosen.text.as_str()), release) {
        (Some("public"), _) => "Public",
        (Some("private"), _) => "Private",
        (Some(_), _) => "None",
        (None, 29..) if line.flag("--dns-zone").is_none() => "None",
        (None, 26..=28) if cloud == "hetzner" => "None",
        (None, 28) if cloud == "digitalocean" || cloud == "azure" => "None",
        (None, 26..=28) if has_gossip_name => "Private",
        (None, _) => "Public",
    };
    draft.yaml(
        "spec.topology.dns.type",
        dns_type.to_owned(),
        chosen.as_ref().map_or(&whole, |chosen| &chosen.place),
    );
    let is_private = choice(line, "--topology", &["public", "private"], judge)
        .is_some_and(|topology| topology.text == "private");
    if dns_type == "None"
        || is_private
        || choice(line, "--api-loadbalancer-type", &["public", "internal"], judge).is_some()
    {
        draft.yaml(
            "spec.api.loadBalancer",
            if cloud == "aws" { "{class: Network}" } else { "{}" }.to_owned(),
            &whole,
        );
    }
    add_overrides(line, &mut draft);
    draft
}

/// Gives the cloud's name. Without `--cloud`, kOps tells it from the zones.
fn add_cloud(line: &CommandLine, draft: &mut Draft, judge: &mut Judge) -> String {
    let zones = items(line, "--zones");
    let guess = zones.first().and_then(|zone| match zone.text.as_bytes() {
        [_, _, b'-', .., b'0'..=b'9', b'a'..=b'z'] => Some(Token::new("aws", zone.place.clone())),
        [.., b'0'..=b'9', b'-', b'a'..=b'z'] => Some(Token::new("gce", zone.place.clone())),
        _ => None,
    });
    for flag in ["--control-plane-zones", "--master-zones"] {
        let named = items(line, flag);
        let has_count = line.flag("--control-plane-count").or(line.flag("--master-count")).is_some();
        if let Some(first) = named.first().filter(|_| named.len() % 2 == 0 && !has_count) {
            judge.invalid_at(
                first.place.clone(),
                "etcd gets one member in each zone, and a quorum needs an odd number",
            );
        }
    }
    let Some(cloud) = line.value("--cloud").or(guess) else { return String::new() };
    draft.string("spec.cloudProvider", &cloud);
    if cloud.text == "aws" {
        draft.list("spec.subnets", &zones, "{name: @, zone: @, type: Public}");
    }
    cloud.text
}

fn add_plugin(line: &CommandLine, release: u16, whole: &Place, draft: &mut Draft, judge: &mut Judge) {
    let names: Vec<_> = PLUGINS.iter().flat_map(|(names, ..)| names.split(' ')).collect();
    let default = Token::new(if release >= 27 { "cilium" } else { "kubenet" }, whole.clone());
    let chosen = if line.flag("--networking").is_some() {
        choice(line, "--networking", &names, judge)
    } else {
        Some(default)
    };
    let Some(chosen) = chosen else { return draft.yaml("spec.networking", "<unknown>".to_owned(), whole) };
    if let Some((_, path, yaml)) =
        PLUGINS.iter().find(|(names, ..)| names.split(' ').any(|name| name == chosen.text))
    {
        draft.yaml(&format!("spec.networking.{path}"), (*yaml).to_owned(), &chosen.place);
    }
    if chosen.text == "kube-router" || chosen.text.starts_with("cilium") {
        draft.yaml("spec.kubeProxy.enabled", "false".to_owned(), &chosen.place);
    }
}

/// `--set cluster.spec.networking.podCIDR=10.4.0.0/14`. Paths into lists are left alone.
fn add_overrides(line: &CommandLine, draft: &mut Draft) {
    for setting in [items(line, "--override"), items(line, "--set")].concat() {
        let Some((key, text)) = setting.text.split_once('=') else { continue };
        let is_plain = |path: &&str| {
            path.split('.').all(|key| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        };
        let Some(path) = key.strip_prefix("cluster.").unwrap_or(key).strip_prefix("spec.").filter(is_plain)
        else {
            continue;
        };
        let mut value = setting.part(key.len() + 1..setting.text.len());
        value.place = Place::named(value.place.span, key);
        let path = format!("spec.{}", object::as_v1alpha2(path));
        if path == "spec.additionalSans" {
            draft.list(&path, &[value], "@");
        } else if matches!(text, "true" | "false") || text.parse::<i32>().is_ok() {
            draft.yaml(&path, text.to_owned(), &value.place);
        } else {
            draft.string(&path, &value);
        }
    }
}

/// The values of a flag that may be repeated, or hold several with commas between.
fn items(line: &CommandLine, flag: &str) -> Vec<Token> {
    line.values(flag).iter().flat_map(|value| value.split(',')).filter(|item| !item.text.is_empty()).collect()
}

/// The value of a flag with few choices, in lower case. Any other is refused.
fn choice(line: &CommandLine, flag: &str, allowed: &[&str], judge: &mut Judge) -> Option<Token> {
    let mut value = line.value(flag).filter(|value| !value.text.is_empty() && !value.text.contains('$'))?;
    if flag == "--dns" {
        value.text.make_ascii_lowercase();
    }
    if !allowed.contains(&value.text.as_str()) {
        judge.invalid(&value, &format!("it must be {}", list(allowed, "or")));
        return None;
    }
    Some(value)
}
