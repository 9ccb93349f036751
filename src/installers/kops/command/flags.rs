//! What each flag of `kops create cluster` puts into the Cluster.

use super::cluster_name;
use super::draft::{Draft, UNKNOWN};
use crate::base::wording::list;
use crate::base::{Place, Set, Token, among};
use crate::fields::Validator;
use crate::input::{CommandLine, LIMIT};
use crate::installers::kops::object;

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

/// What kOps always writes, and what it takes from elsewhere unless a flag says otherwise.
const START: &[(&str, &str)] = &[
    ("apiVersion", "kops.k8s.io/v1alpha2"),
    ("metadata.name", UNKNOWN),
    ("spec.authorization.rbac", "{}"),
    ("spec.configBase", UNKNOWN),
    ("spec.etcdClusters", UNKNOWN),
    ("spec.networking", UNKNOWN),
    ("spec.subnets", UNKNOWN),
];

/// No field of a spec has a longer path.
const LONGEST_PATH: usize = 200;

pub fn draft(line: &CommandLine, release: u16, validator: &mut Validator) -> Draft {
    let program = Place::from(line.words.first().map(|program| program.place.span).unwrap_or_default());
    let mut flags = Flags { line, release, program, validator, draft: Draft::default() };
    flags.add_plain_values();
    let is_private =
        flags.choice("--topology", &["public", "private"]).is_some_and(|topology| topology.text == "private");
    let cloud = flags.add_cloud(is_private);
    flags.add_plugin();
    flags.add_api(&cloud, is_private);
    flags.add_overrides();
    flags.check_quorum();
    flags.draft
}

struct Flags<'f, 'j> {
    line: &'f CommandLine,
    release: u16,
    /// Where a value points that no flag gave.
    program: Place,
    validator: &'f mut Validator<'j>,
    draft: Draft,
}

impl Flags<'_, '_> {
    fn add_plain_values(&mut self) {
        START.iter().for_each(|(path, yaml)| self.draft.yaml(path, yaml, &self.program));
        if let Some(name) = cluster_name(self.line) {
            self.draft.string("metadata.name", &name);
        }
        for (value, path) in
            COPIED.iter().filter_map(|(flag, path)| Some((self.line.values(flag).pop()?, path)))
        {
            self.draft.string(path, &value);
        }
        if let [main, additional @ ..] = &self.items("--network-cidr")[..] {
            self.draft.string("spec.networkCIDR", main);
            self.draft.list("spec.additionalNetworkCIDRs", additional, "@");
        }
        self.draft.list("spec.kubernetesApiAccess", &self.items("--admin-access"), "@");
        self.draft.list("spec.sshAccess", &self.items("--ssh-access"), "@");
        if let Some(flag) = self.line.flag("--ipv6").filter(|flag| !flag.text.ends_with("=false")) {
            self.draft.yaml("spec.nonMasqueradeCIDR", "'::/0'", &Place::named(flag.place.span, "--ipv6"));
        }
    }

    /// Gives the cloud's name. Without `--cloud`, kOps tells it from the zones.
    fn add_cloud(&mut self, is_private: bool) -> String {
        let mut seen = Set::default();
        let mut zones =
            ["--zones", "--control-plane-zones", "--master-zones"].map(|flag| self.items(flag)).concat();
        zones.retain(|zone| seen.insert(zone.text.clone()));
        let guess = zones.first().and_then(|zone| match zone.text.as_bytes() {
            [_, _, b'-', .., b'0'..=b'9', b'a'..=b'z'] => Some(Token::new("aws", zone.place.clone())),
            [.., b'0'..=b'9', b'-', b'a'..=b'z'] => Some(Token::new("gce", zone.place.clone())),
            _ => None,
        });
        let Some(cloud) = self.line.value("--cloud").or(guess) else { return String::new() };
        self.draft.string("spec.cloudProvider", &cloud);
        if cloud.text == "aws" && self.line.flag("--subnets").is_none() {
            let private = "{name: @, zone: @, type: Private}, {zone: @, type: Utility}";
            self.draft.list(
                "spec.subnets",
                &zones,
                if is_private { private } else { "{name: @, zone: @, type: Public}" },
            );
        }
        cloud.text
    }

    fn add_plugin(&mut self) {
        let names: Vec<_> = PLUGINS.iter().flat_map(|(names, ..)| names.split(' ')).collect();
        let chosen = match self.line.flag("--networking") {
            Some(_) => self.choice("--networking", &names),
            None => {
                Some(Token::new(if self.release >= 27 { "cilium" } else { "kubenet" }, self.program.clone()))
            }
        };
        let Some(chosen) = chosen else { return };
        if let Some((_, path, yaml)) = PLUGINS.iter().find(|(names, ..)| among(names, &chosen.text)) {
            self.draft.yaml(&format!("spec.networking.{path}"), yaml, &chosen.place);
        }
        if chosen.text == "kube-router" || chosen.text.starts_with("cilium") {
            self.draft.yaml("spec.kubeProxy.enabled", "false", &chosen.place);
        }
    }

    fn add_api(&mut self, cloud: &str, is_private: bool) {
        let chosen = self.choice("--dns", &["public", "private", "none"]);
        let has_gossip_name = cluster_name(self.line).is_some_and(|name| name.text.ends_with(".k8s.local"));
        let dns_type = match (chosen.as_ref().map(|chosen| chosen.text.as_str()), self.release) {
            (Some("public"), _) => "Public",
            (Some("private"), _) => "Private",
            (Some(_), _) => "None",
            _ if self.line.flag("--dns").is_some() => UNKNOWN,
            (_, 29..) if self.line.flag("--dns-zone").is_none() => "None",
            (_, 26..=28) if cloud == "hetzner" => "None",
            (_, 27..=28) if cloud == "digitalocean" => "None",
            (_, 28) if cloud == "azure" => "None",
            (_, 26..=28) if has_gossip_name => "Private",
            _ => "Public",
        };
        let place = chosen.as_ref().map_or(&self.program, |chosen| &chosen.place);
        self.draft.yaml("spec.topology.dns.type", dns_type, place);
        let is_asked_for = self.choice("--api-loadbalancer-type", &["public", "internal"]).is_some();
        if is_asked_for || is_private || has_gossip_name || dns_type == "None" {
            let balancer = if cloud == "aws" { "{class: Network}" } else { "{}" };
            self.draft.yaml("spec.api.loadBalancer", balancer, &self.program);
        }
    }

    /// `--set cluster.spec.networking.podCIDR=10.4.0.0/14`. Paths into lists are left alone.
    fn add_overrides(&mut self) {
        let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_plain = |path: &&str| path.split('.').all(is_key);
        for setting in [self.items("--override"), self.items("--set")].concat() {
            let Some((key, text)) = setting.text.split_once('=') else { continue };
            let Some(path) =
                key.strip_prefix("cluster.").unwrap_or(key).strip_prefix("spec.").filter(is_plain)
            else {
                continue;
            };
            if path.len() > LONGEST_PATH {
                let message =
                    format!("This path is longer than {LONGEST_PATH} bytes, so its setting was not read.");
                self.validator.findings.add(&LIMIT, setting.name().place.span.into(), message);
                continue;
            }
            let mut value = setting.part(key.len() + 1..setting.text.len());
            value.place = Place::named(value.place.span, key);
            let path = format!("spec.{}", object::as_v1alpha2(path));
            if path == "spec.additionalSans" {
                self.draft.list(&path, &[value], "@");
            } else if matches!(text, "true" | "false") || text.parse::<i32>().is_ok() {
                self.draft.yaml(&path, text, &value.place);
            } else {
                self.draft.string(&path, &value);
            }
        }
    }

    fn check_quorum(&mut self) {
        let zones = [self.items("--control-plane-zones"), self.items("--master-zones")].concat();
        let (machines, place): (usize, _) = match self
            .line
            .values("--control-plane-count")
            .pop()
            .or(self.line.values("--master-count").pop())
        {
            Some(count) => (count.text.parse().unwrap_or(0), Some(count.place)),
            None => (zones.len(), zones.into_iter().next().map(|zone| zone.place)),
        };
        if machines > 0
            && machines.is_multiple_of(2)
            && let Some(place) = place
        {
            self.validator.invalid_at(
                place,
                &format!("it gives etcd {machines} members, and a quorum needs an odd number"),
            );
        }
    }

    fn items(&self, flag: &str) -> Vec<Token> {
        self.line.items(flag).into_iter().filter(|item| !item.text.is_empty()).collect()
    }

    /// The value of a flag with few choices. Any other is refused. Only `--dns` ignores letter case.
    fn choice(&mut self, flag: &str, allowed: &[&str]) -> Option<Token> {
        let mut value = self.line.value(flag).filter(|value| !value.text.is_empty())?;
        if flag == "--dns" {
            value.text.make_ascii_lowercase();
        }
        if !allowed.contains(&value.text.as_str()) {
            self.validator.invalid(&value, &format!("it must be {}", list(allowed, "or")));
            return None;
        }
        Some(value)
    }
}
