//! Talos machine configs and patches, up to the documents that 1.14 adds.
//!
//! These files hold CA keys and tokens. No check here reads those fields, so no message can show them.

mod certificate;
mod cilium;
mod config;
mod documents;
mod endpoint;
mod kubelet;
mod machine;
mod network;
mod resolver;
mod schema;

use self::config::Config;
pub(super) use self::config::Generated;
use super::shared::{overrides, versions};
use super::{Claim, Input, Installer, Signs, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};
use crate::settings::Settings;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: TALOS, title: "Talos" }, Tool::plain(TALOSCTL)],
    programs: &[TALOSCTL],
    loader,
    signs: Signs {
        keys: &[
            "machine podSubnets serviceSubnets dnsDomain certSANs controlPlane coreDNS apiServer controllerManager",
        ],
        common_keys: "cluster network proxy cni kubelet features install ca",
        roots: "version debug persist machine cluster",
        paths: "talos",
        loader: |_, _| Some(TALOSCTL),
    },
    claim,
    read,
    rules: &[&cilium::HOST_DNS_UNREACHABLE],
    extra_sans_field: "cluster.apiServer.certSANs",
    ..Installer::BARE
};

pub(super) const TALOS: &str = "talos";
const TALOSCTL: &str = "talosctl";

/// Many formats have a key `cluster`. One of these below it means Talos.
const CLUSTER_SIGNS: &[&str] =
    &["network", "controlPlane", "apiServer", "controllerManager", "coreDNS", "proxy"];
const MACHINE_SIGNS: &[&str] = &["network", "kubelet", "features", "install", "certSANs", "ca"];

fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document()?;
    let root = document.root();
    if !document.kind().is_empty() {
        return (root.get("apiVersion").str() == "v1alpha1" && document.kind().ends_with("Config"))
            .then(Claim::default);
    }
    let has = |key, signs: &[&str]| root.get(key).fields().any(|field| signs.contains(&field.key()));
    let is_whole = root.get("version").str() == "v1alpha1"
        && [root.get("machine"), root.get("cluster")].iter().any(|part| part.kind() == Kind::Map);
    (is_whole || has("cluster", CLUSTER_SIGNS) || has("machine", MACHINE_SIGNS))
        .then(|| Claim { cluster_name: None, singleton: is_whole.then_some("machine config") })
}

/// A machine config has no API group to tell it by. One that its manifests quote does not count.
fn loader(text: &str) -> Option<(usize, &'static str)> {
    let has_line = |start| text.lines().any(|line| line.starts_with(start));
    (has_line("version: v1alpha1") && has_line("machine:")).then_some((0, TALOSCTL))
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let config = Config::new(&input.own)?;
    let version = release(&config, input.settings);
    let kubernetes = kubernetes(&config, &version, input.settings);
    let mut cluster = Cluster::new(TALOS, version, kubernetes, config.main().key_place());
    cluster.name = config.get(config::CLUSTER_NAME).text().map(str::to_owned);

    let validator = &mut Validator::new(TALOSCTL, LeadingZeros::Refused, findings);
    documents::check(&input.own, &config, cluster.tool_version.value, validator);
    derive(&config, &mut cluster, validator);
    cilium::check(&config, input.all, findings);
    Some(cluster)
}

/// For an installer that generates the machine config, and lays these patches over it.
pub(super) fn derive_generated<'p>(
    generated: Generated<'p>,
    patches: &[Node<'p>],
    cluster: &mut Cluster,
    validator: &mut Validator,
) {
    for patch in patches {
        documents::check_patch(*patch, cluster.tool_version.value, validator.findings);
    }
    derive(&Config::of_generated(generated, patches), cluster, validator);
}

fn derive(config: &Config, cluster: &mut Cluster, validator: &mut Validator) {
    network::read(config, cluster, validator);
    let addresses = machine::read(config, cluster, validator);
    let endpoint = endpoint::read(config, cluster, validator);
    certificate::read(config, endpoint, &addresses, cluster);
    kubelet::read(config, cluster, validator);
    resolver::read(config, cluster, validator);

    let flags = [config::API_SERVER_ARGS, config::CONTROLLER_MANAGER_ARGS, config::KUBELET_ARGS];
    overrides::apply(flags.map(|setting| config.arguments(setting)), cluster, validator.findings);
}

fn release(config: &Config, settings: &Settings) -> Sourced<Version> {
    const USUAL: Version = Version::series(1, 12);
    let needed = documents::oldest_release(config);
    // An image's tag often lags behind a node that has been upgraded since.
    let tagged = versions::in_image(config.get(config::INSTALLER_IMAGE))
        .filter(|tag| needed.is_none_or(|needed| tag.value.minor >= needed.minor));
    settings.tool_version(TALOS).or_else(|| settings.tool_version(TALOSCTL)).or(tagged).unwrap_or_else(|| {
        match needed {
            Some(needed) => Sourced::assumed(needed, "The first release that has all of these documents."),
            None => {
                Sourced::assumed(USUAL, "The input names no version, and has none of the documents of 1.14.")
            }
        }
    })
}

fn kubernetes(config: &Config, talos: &Sourced<Version>, settings: &Settings) -> Sourced<Version> {
    let tag = |image| versions::in_image(config.get(image));
    let stated = tag(config::API_SERVER_IMAGE).or_else(|| tag(config::KUBELET_IMAGE));
    versions::kubernetes(stated, kubernetes_minor(talos.value), settings)
}

/// Talos 1.12 comes with Kubernetes 1.35, and both gain a release at the same pace.
pub(super) fn kubernetes_minor(talos: Version) -> u16 {
    const MINORS_AHEAD: u16 = 23;
    talos.minor.saturating_add(MINORS_AHEAD)
}
