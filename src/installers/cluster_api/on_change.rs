//! What Cluster API makes of changed objects. Only a change of the control plane starts a rollout.

use super::NAME;
use crate::cluster::Cluster;
use crate::cluster::change_policy::{NEW_CLUSTER, Outcome, Reissue, Response, Topic};
use crate::input::Document;
use crate::input::yaml::Node;
use crate::installers::shared::changes::{know_by_name, stated};
use crate::installers::shared::{Setting, Value};

static USED_ONCE: Response = Response {
    outcome: Outcome::Ignored,
    what: "Cluster API admits that, but uses the value only for the first machine, so the spec just stops being true.",
    way: NEW_CLUSTER,
};

static STARTS_NO_ROLLOUT: Response = Response {
    outcome: Outcome::Ignored,
    what: "Cluster API admits that, but starts no rollout, so no certificate gets the new name.",
    way: "For a further name, add it to the control plane's `certSANs`, which does start one.",
};

static REFUSED_BY_WEBHOOK: Response = Response {
    outcome: Outcome::Refused(NAME),
    what: "The object's webhook refuses that.",
    way: NEW_CLUSTER,
};

/// The fields of `clusterConfiguration` that bear on the model, and that the webhook does not let change.
const NETWORKING: [(&str, Topic); 3] = [
    ("networking.serviceSubnet", Topic::ServiceCidr),
    ("networking.podSubnet", Topic::PodCidr),
    ("networking.dnsDomain", Topic::Domain),
];

/// Call it last. A refusal comes first, since only one guard speaks on each setting.
pub fn fill(root: Option<Node>, control_plane: Option<Node>, documents: &[&Document], cluster: &mut Cluster) {
    cluster.on_change.reissue = Reissue::WithNewMachines;
    cluster.on_change.notes = &[];
    if let Some(root) = root {
        know_by_name(&Setting::of(root.at("metadata.name")), cluster);
    }
    if let Some(control_plane) = control_plane {
        let configuration = control_plane.at("spec.kubeadmConfigSpec.clusterConfiguration");
        let networking: &[_] =
            if super::keeps_networking(control_plane, cluster) { &NETWORKING } else { &[] };
        for &(path, topic) in networking.iter().chain(&[("controlPlaneEndpoint", Topic::Endpoint)]) {
            let values = stated(&Setting::of(configuration.at(path)));
            cluster.on_change.guard(
                format!("the control plane's `{path}`"),
                Some(topic),
                values,
                &REFUSED_BY_WEBHOOK,
            );
        }
    }
    if let Some(aws) = documents.iter().find(|document| document.kind() == "AWSCluster") {
        let host = Setting::of(aws.root().at("spec.controlPlaneEndpoint.host")).values().to_vec();
        cluster.on_change.guard(
            "the AWSCluster's endpoint",
            Some(Topic::Endpoint),
            host,
            &REFUSED_BY_WEBHOOK,
        );
    }
    let kind = root.map_or("", |root| root.at("spec.controlPlaneRef.kind").str());
    if matches!(kind, "" | super::CONTROL_PLANE) {
        for topic in [Topic::ServiceCidr, Topic::PodCidr, Topic::Domain] {
            cluster.guard(topic, &USED_ONCE).allows = is_an_argument;
        }
        if cluster.on_change.endpoint.is_none() {
            let host = root.and_then(|root| root.at("spec.controlPlaneEndpoint.host").token());
            cluster.on_change.endpoint = host.map(Into::into);
        }
        cluster.guard(Topic::Endpoint, &STARTS_NO_ROLLOUT);
    }
}

/// An argument of the API server or the controller manager does start a rollout.
fn is_an_argument(old: &[Value], new: &[Value]) -> bool {
    let mut paths = old.iter().chain(new).filter_map(|value| value.place.as_ref()?.path.as_deref());
    paths.any(|path| path.contains("extraArgs"))
}
