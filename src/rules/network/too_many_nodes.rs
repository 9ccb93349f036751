use indoc::indoc;

use super::{Check, Model};
use crate::base::{Example, Findings, Rule, Severity};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "network/too-many-nodes",
    title: "More nodes than the CIDRs hold",
    severity: Severity::Warning,
    summary: "The input asks for more nodes than its CIDRs have room for.",
    explanation: indoc! {"
        Each node takes a whole block of the pod CIDR, however few pods it runs. With Azure CNI and no
        overlay, it takes an address of the node subnet for every pod that it could run. Once that room is
        used up, further nodes do not come up.

        If only the autoscaler's upper limit does not fit, this is a note.
    "},
    faulty: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          clusterNetwork:
          - {cidr: 10.128.0.0/21, hostPrefix: 23}
    "}),
    sound: Example::of(indoc! {"
        apiVersion: v1
        baseDomain: example.com
        networking:
          clusterNetwork:
          - {cidr: 10.128.0.0/18, hostPrefix: 23}
    "}),
    upstream: "kube-controller-manager: `AllocateNext` in `pkg/controller/nodeipam/ipam/cidrset`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    // Room for exactly one node has a rule of its own.
    let Some(room) = cluster.node_capacity().filter(|room| room.value != 1 && !room.is_assumed()) else {
        return;
    };
    let demands = [
        (&cluster.room.requested_nodes, Severity::Warning, "the cluster starts with"),
        (&cluster.room.most_nodes, Severity::Info, "autoscaling may ask for"),
    ];
    for (nodes, severity, demand) in demands {
        let Some(nodes) = nodes.as_ref().filter(|nodes| nodes.value > room.value) else { continue };
        let message = format!(
            "{} That is room for {} nodes, but {demand} {}. The rest do not come up.",
            room.because, room.value, nodes.value
        );
        findings
            .add(&RULE, cluster.place_of(&room), message)
            .severity(severity)
            .unless_refused(room.place.as_ref())
            .related(nodes.place.as_ref(), nodes.because.clone())
            .help("Use a wider CIDR, or let each node take fewer addresses. Leave room for an upgrade's extra nodes.");
        return;
    }
}
