//! A Node keeps its blocks of the pod CIDRs until it is deleted.

use indoc::indoc;

use super::review::{Range, Shift, family, from_to, keep, of_family};
use super::{Review, edited};
use crate::base::{Findings, Nature, Rule, Severity, net};
use crate::cluster::change_policy::Topic;

pub static NODES_OUTSIDE_POD_CIDR: Rule = Rule {
    id: "change/nodes-outside-pod-cidr",
    title: "Nodes lie outside the new pod CIDR",
    severity: Severity::Error,
    summary: "Nodes keep blocks outside the new pod CIDR, so the controller manager exits.",
    explanation: indoc! {"
        A Node's `podCIDRs` cannot be changed. At its start the controller manager marks each block as taken,
        and exits if one lies outside the pod CIDR, or is of a family that has moved or gone. With it go
        Deployments, endpoints and every other controller.

        This is a warning where the CIDR shrinks, since every Node may still be inside, and where the
        controller manager is not known to hand out the blocks.
    "},
    faulty: edited!(
        "kubeadm init --pod-network-cidr=10.244.0.0/16",
        "kubeadm init --pod-network-cidr=10.245.0.0/16"
    ),
    sound: edited!(
        "kubeadm init --pod-network-cidr=10.244.0.0/16",
        "kubeadm init --pod-network-cidr=10.244.0.0/15"
    ),
    nature: Nature::Change,
    upstream: "kube-controller-manager: `occupyCIDRs` in `pkg/controller/nodeipam/ipam`",
    ..Rule::usual()
};

pub static NODES_LACK_FAMILY: Rule = Rule {
    id: "change/nodes-lack-family",
    title: "Old nodes lack the new family",
    severity: Severity::Warning,
    summary: "A second family is added, and existing Nodes never get a block of it.",
    explanation: indoc! {"
        The controller manager gives blocks only to a Node that has none. Pods on the old Nodes stay
        single-stack, and a network plugin that expects both families does not start there.
    "},
    faulty: edited!(
        "kubeadm init --pod-network-cidr=10.244.0.0/16",
        "kubeadm init --pod-network-cidr=10.244.0.0/16,fd00:10:244::/56"
    ),
    sound: edited!("kubeadm init", "kubeadm init --service-cidr=10.96.0.0/12,fd00:10:96::/112"),
    nature: Nature::Change,
    upstream: "kube-controller-manager: `AllocateOrOccupyCIDR` in `pkg/controller/nodeipam/ipam`",
    ..Rule::usual()
};

pub static PLUGIN_KEEPS_POD_CIDR: Rule = Rule {
    id: "change/plugin-keeps-pod-cidr",
    title: "The CNI keeps the old pod CIDR",
    severity: Severity::Info,
    summary: "The pod CIDR grows, and the network plugin's own copy does not follow.",
    explanation: indoc! {"
        A wider pod CIDR is safe for the controller manager, and old Nodes keep their blocks. Most network
        plugins state the CIDR again in their own settings. This is a warning where the input shows that
        the plugin still has the old one.
    "},
    faulty: edited!(
        "kubeadm init --pod-network-cidr=10.244.0.0/16",
        "kubeadm init --pod-network-cidr=10.244.0.0/15"
    ),
    sound: edited!(
        "kubeadm init --pod-network-cidr=10.244.0.0/16",
        "kubeadm init --pod-network-cidr 10.244.0.0/16"
    ),
    nature: Nature::Change,
    ..Rule::usual()
};

const REGISTER_AGAIN: &str = "drain and delete each Node, and let it register again";

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((old, new)) = review.ranges(Topic::PodCidr) else { return };
    if !net::same_family(old[0].value, new[0].value) {
        let change = format!("The first pod CIDR changes family, {}", from_to(&old[0], &new[0]));
        return report_stranded(review, (&old[0], &new[0]), change, findings);
    }
    for old in old {
        let Some(new) = of_family(new, old) else {
            let change = format!("The {} pod CIDR, `{}`, is removed.", family(old), old.value);
            report_stranded(review, (old, &new[0]), change, findings);
            continue;
        };
        match Shift::of(old, new) {
            Shift::Same => {}
            Shift::Wider => report_wider(review, old, new, findings),
            Shift::Narrower => report_narrower(review, old, new, findings),
            Shift::Moved => report_stranded(
                review,
                (old, new),
                format!("The pod CIDR moves {}", from_to(old, new)),
                findings,
            ),
        }
    }
    for added in new.iter().filter(|new| of_family(old, new).is_none()) {
        report_added_family(review, &old[0], added, findings);
    }
}

/// Whether the controller manager is known to hand out blocks, before and after.
fn allocates(review: &Review) -> bool {
    review.clusters().is_some_and(|(old, new)| !old.node_masks.is_empty() && !new.node_masks.is_empty())
}

const WITHOUT_BLOCKS: &str = "Running pods and the network plugin keep the old addresses, and the controller manager \
    exits if it hands out the Nodes' blocks.";

fn report_stranded(review: &Review, (old, new): (&Range, &Range), change: String, findings: &mut Findings) {
    let (severity, harm) = if allocates(review) {
        (
            Severity::Error,
            "Each Node keeps its old block, so the controller manager exits, and all its controllers stop.",
        )
    } else {
        (Severity::Warning, WITHOUT_BLOCKS)
    };
    let message = format!("{change} {harm}{}", review.note_on(Topic::PodCidr));
    review
        .report(&NODES_OUTSIDE_POD_CIDR, (&old.place, &new.place), message, findings)
        .severity(severity)
        .help(format!(
            "{} A wider CIDR around it is safe. Any other needs downtime: {REGISTER_AGAIN}.",
            keep(old, new)
        ));
}

fn report_narrower(review: &Review, old: &Range, new: &Range, findings: &mut Findings) {
    let harm = if allocates(review) {
        "If any Node has a block outside the new one, the controller manager exits."
    } else {
        WITHOUT_BLOCKS
    };
    let message = format!("The pod CIDR shrinks {} {harm}", from_to(old, new));
    review.report(&NODES_OUTSIDE_POD_CIDR, (&old.place, &new.place), message, findings).severity(Severity::Warning).help(
        "First see with `kubectl get nodes --output custom-columns=NAME:.metadata.name,BLOCKS:.spec.podCIDRs` that \
         every block lies inside.",
    );
}

fn report_wider(review: &Review, old: &Range, new: &Range, findings: &mut Findings) {
    let copies = &review.after.observed.host.cni_ranges;
    if copies.iter().any(|copy| copy.value == new.value) {
        return;
    }
    let message = format!(
        "The pod CIDR grows {} Old Nodes keep their blocks, but the network plugin's own copy of the CIDR does not follow.",
        from_to(old, new)
    );
    let finding = review.report(&PLUGIN_KEEPS_POD_CIDR, (&old.place, &new.place), message, findings);
    finding.help(format!("Give the plugin `{}` too, before a Node is added.", new.value));
    if let Some(stale) = copies.iter().find(|copy| copy.value == old.value) {
        finding.severity(Severity::Warning).related(stale.place.as_ref(), "The plugin's copy");
    }
}

fn report_added_family(review: &Review, old: &Range, added: &Range, findings: &mut Findings) {
    let (harm, way) = if allocates(review) {
        ("Only new Nodes get a block of it, so pods on the others", format!("Afterwards, {REGISTER_AGAIN}."))
    } else {
        ("Running pods", "Give the network plugin a pool for it, and recreate the pods.".to_owned())
    };
    let message = format!(
        "An {} pod CIDR, `{}`, is added. {harm} stay {} only.",
        family(added),
        added.value,
        family(old)
    );
    review.report(&NODES_LACK_FAMILY, (&old.place, &added.place), message, findings).help(way);
}
