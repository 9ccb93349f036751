//! OpenShift: `install-config.yaml`, and the Network object of a running cluster.
//!
//! An install-config holds a pull secret and often passwords. No check here reads those fields.

mod networks;
mod on_change;

use super::shared::{PARTLY_CHECKED, Setting, loose_keys, versions};
use super::{Claim, Input, Installer, Tool};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::{Cluster, address_in};
use crate::fields::Validator;
use crate::input::Piece;
use crate::input::yaml::Node;

pub static INSTALLER: Installer = Installer {
    tools: &[Tool { id: OPENSHIFT, title: "OpenShift" }],
    is_whole: is_install_config,
    claim,
    read,
    ..Installer::BARE
};

const OPENSHIFT: &str = "openshift";
const NEWEST: Version = Version::series(4, 20);
/// OpenShift 4.20 holds Kubernetes 1.33, and both gain a release at the same pace.
const MINORS_AHEAD: u16 = 13;

fn is_install_config(root: Node) -> bool {
    root.get("apiVersion").str() == "v1"
        && root.get("baseDomain").is_present()
        && !root.get("kind").is_present()
}

fn claim(piece: &Piece) -> Option<Claim> {
    let document = piece.document()?;
    let root = document.root();
    let is_own = match document.kind() {
        "Network" => document.group_and_version().0 == "config.openshift.io",
        "" => {
            let has_host_prefix = |entry: Node| entry.get("hostPrefix").is_present();
            is_install_config(root) || root.at("networking.clusterNetwork").items().any(has_host_prefix)
        }
        _ => false,
    };
    is_own.then(|| Claim { singleton: Some(OPENSHIFT), ..Claim::default() })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let piece = input.own[0];
    let document = piece.document()?;
    let root = document.root();
    let is_object = document.kind() == "Network";
    let kind = if is_object { "OpenShift Network" } else { "OpenShift install-config" };
    findings.identify(piece.id, kind).partial(PARTLY_CHECKED);

    let release = versions::tool(OPENSHIFT, NEWEST, input.settings);
    let kubernetes =
        versions::kubernetes(None, release.value.minor.saturating_add(MINORS_AHEAD), input.settings);
    let mut cluster = Cluster::new(OPENSHIFT, release, kubernetes, root.key_place());
    cluster.use_default_domain("OpenShift's cluster domain is fixed. `baseDomain` does not change it.", None);
    let validator = &mut Validator::new(OPENSHIFT, LeadingZeros::Refused, findings);
    // The cluster keeps its install-config in a ConfigMap, and whichever installer made it took that.
    let is_installed = piece.from.config_map_key.is_some();
    if is_installed {
        validator.program = None;
    }
    if is_object {
        networks::read_object(root, &mut cluster, validator);
    } else {
        cluster.name = root.at("metadata.name").text().map(str::to_owned);
        networks::read_install_config(root, &mut cluster, validator);
        if !is_installed {
            count_nodes(root, &mut cluster);
        }
    }
    cluster.leave_out_missing_ranges("The input does not show this CIDR, or it is refused.");
    cluster.dns_service_ips.extend(cluster.service_ranges.first().and_then(|range| address_in(range, 10)));
    cluster.dns_service_name = "dns-default";
    cluster.dns_service_namespace = "openshift-dns";
    cluster.point_kubelet_at_dns_service();
    add_sans(&mut cluster);
    let networking = if is_object { root.get("spec") } else { loose_keys::at(root, "networking") };
    on_change::fill(networking, is_object, &mut cluster);
    Some(cluster)
}

fn count_nodes(root: Node, cluster: &mut Cluster) {
    let compute = root.get("compute");
    let mut pools: Vec<Node> = compute.items().collect();
    if pools.is_empty() {
        pools.push(compute);
    }
    pools.push(loose_keys::at(root, "controlPlane"));
    for pool in pools {
        let replicas = Setting::of(pool.get("replicas")).or_default("3", "The installer's default.");
        cluster.room.request(replicas.number(), None, 1);
    }
}

/// The API server has several certificates. This is the one that pods are shown.
fn add_sans(cluster: &mut Cluster) {
    cluster.add_service_name_sans();
    for name in ["", ".default", ".default.svc", ".default.svc.cluster.local"] {
        cluster.add_san(Sourced::default(
            [OPENSHIFT, name].concat(),
            "OpenShift's other name for the API Service.",
        ));
    }
    cluster.add_first_address_sans();
    cluster.leave_out(
        "apiServerSans",
        "`localhost`, `api.<name>.<baseDomain>` and `api-int.<name>.<baseDomain>` each have a certificate of their own.",
    );
    cluster.reissue_steps = "OpenShift issues these certificates itself. For another name, add a certificate of your \
        own under `spec.servingCerts.namedCertificates` of the APIServer object.";
}
