use indoc::indoc;

use super::review::keep;
use super::{Review, edited};
use crate::base::{Findings, Nature, Rule, Severity, net};
use crate::cluster::change_policy::Topic;

pub static RULE: Rule = Rule {
    id: "change/node-blocks-overlap",
    title: "New node blocks overlap old ones",
    severity: Severity::Warning,
    summary: "With larger node blocks, a new Node can get addresses that an old one holds.",
    explanation: indoc! {"
        The controller manager starts, and all looks well. But it counts in blocks of the new size: when one
        old Node leaves, the whole larger block is free, with the part that its neighbour still has. Two
        Nodes then give out the same pod addresses. Smaller blocks are safe.
    "},
    faulty: edited!("k3s server", "k3s server --kube-controller-manager-arg=node-cidr-mask-size=23"),
    sound: edited!("k3s server", "k3s server --kube-controller-manager-arg=node-cidr-mask-size=25"),
    nature: Nature::Change,
    upstream: "kube-controller-manager: `Release` in `pkg/controller/nodeipam/ipam/cidrset`",
    ..Rule::usual()
};

pub fn check(review: &Review, findings: &mut Findings) {
    let Some((before, after)) = review.clusters() else { return };
    let Some((old_ranges, new_ranges)) = review.ranges(Topic::PodCidr) else { return };
    if review.is_guarded(Topic::NodeMask) || !review.can_compare(&before.node_masks, &after.node_masks) {
        return;
    }
    for (old_range, old) in old_ranges.iter().zip(&before.node_masks) {
        for (new_range, new) in new_ranges.iter().zip(&after.node_masks) {
            if new.value >= old.value || !net::overlap(old_range.value, new_range.value) {
                continue;
            }
            let message = format!(
                "Each Node's block of `{}` grows from a /{} to a /{}. Once an old Node leaves, the next can get a \
                 block that holds that of a Node which is still there.",
                new_range.value, old.value, new.value
            );
            review.report(&RULE, (&old.place, &new.place), message, findings).help(format!(
                "{} Or first add all the new Nodes, then remove every old one, and add none in between.",
                keep(old, new)
            ));
        }
    }
}
