use indoc::indoc;

use super::review::{from_to, keep};
use super::{Review, edited};
use crate::base::{Findings, Index, Nature, Rule, Set, Severity, Sourced};
use crate::cluster::change_policy::{Topic, Upkeep};
use crate::model::{Model, Node};

pub static RULE: Rule = Rule {
    id: "change/dns-address",
    title: "The DNS address changes",
    severity: Severity::Warning,
    summary: "The address of cluster DNS changes under running pods.",
    explanation: indoc! {"
        A pod keeps the nameserver that it started with, and a Service keeps its address. If the DNS Service
        stays, new pods ask an address that nobody has. If it is recreated, or a node's cache moves or goes,
        the running pods do. Putting a cache in front of a Service that stays is safe.
    "},
    faulty: edited!("k3s server", "k3s server --cluster-dns=10.43.0.53"),
    sound: edited!("k3s server", "k3s server --cluster-dns=10.43.0.10"),
    nature: Nature::Change,
    upstream: "containerd: `setupSandboxFiles` in its CRI plugin",
    ..Rule::usual()
};

pub fn check(review: &Review, findings: &mut Findings) {
    // What follows from a moved service CIDR is reported with it.
    let has_moved = review.clusters().is_some_and(|(old, new)| {
        old.api_service_ip().map(|address| address.value) != new.api_service_ip().map(|address| address.value)
    });
    if has_moved || review.is_guarded(Topic::DnsAddress) || review.is_guarded(Topic::ServiceCidr) {
        return;
    }
    if !check_service(review, findings) {
        check_kubelets(review, findings);
    }
}

fn check_service(review: &Review, findings: &mut Findings) -> bool {
    let [old, new] = [review.before, review.after].map(|model| &model.effective.dns_addresses);
    if !review.can_compare(old, new) || new.iter().any(|address| address.value == old[0].value) {
        return false;
    }
    let (old, new) = (&old[0], &new[0]);
    let message = format!(
        "The DNS Service's address changes {} A Service's address cannot be edited, and running pods keep the old one.{}",
        from_to(old, new),
        review.note_on(Topic::DnsAddress)
    );
    review.report(&RULE, (&old.place, &new.place), message, findings).help(format!(
        "{} Or add a second Service at the new address, recreate every pod, and only then delete the first.",
        keep(old, new)
    ));
    true
}

fn check_kubelets(review: &Review, findings: &mut Findings) {
    let name = |node: &Node| node.name.clone().unwrap_or_default();
    let mut by_name = Index::new();
    for (position, node) in review.before.nodes.iter().enumerate() {
        by_name.insert(name(node), position);
    }
    let (was_served, is_served) = (served(review.before), served(review.after));
    for node in &review.after.nodes {
        let Some(&position) = by_name.get(&name(node)) else { continue };
        let (old, new) = (review.before.nodes[position].cluster_servers(), node.cluster_servers());
        if !review.can_compare(old, new) {
            continue;
        }
        let is_platforms_choice =
            review.upkeep() == Upkeep::ByPlatform && !old[0].is_set() && !new[0].is_set();
        let stays =
            is_served.contains(&old[0].value) || new.iter().any(|server| server.value == old[0].value);
        if !stays && !is_platforms_choice {
            let is_repair = !was_served.contains(&old[0].value) && is_served.contains(&new[0].value);
            report_nameserver(review, (&old[0], &new[0]), is_repair, findings);
        }
    }
}

/// The addresses at which the input shows cluster DNS to answer.
fn served(model: &Model) -> Set {
    let cache = model.cluster.iter().filter_map(|cluster| cluster.node_local_dns.as_ref());
    let mut addresses = Set::default();
    for address in model.effective.dns_addresses.iter().chain(cache) {
        addresses.insert(address.value.to_string());
    }
    addresses
}

fn report_nameserver(
    review: &Review,
    (old, new): (&Sourced<String>, &Sourced<String>),
    is_repair: bool,
    findings: &mut Findings,
) {
    let message =
        format!("The pods' nameserver changes {} Running pods keep the old one.", from_to(old, new));
    let finding = review.report(&RULE, (&old.place, &new.place), message, findings);
    if is_repair {
        finding.severity(Severity::Info).help("Recreate the pods once the kubelets have restarted.");
    } else {
        finding.help("Keep DNS answering at the old address until every pod has been recreated.");
    }
}
