//! Why CoreDNS gets no reply from the server that its error line names.

use std::net::{IpAddr, Ipv4Addr};

use crate::base::wording::quote;
use crate::base::{Finding, Suspect, net};
use crate::observed::symptom::Sighting;
use crate::rules::Model;

const TALOS_HOST_DNS: IpAddr = IpAddr::V4(Ipv4Addr::new(169, 254, 116, 108));

pub fn explain(sighting: &Sighting, model: &Model, finding: &mut Finding) {
    finding.blames(Some(Suspect::Upstream));
    if sighting.line.contains("no next plugin") {
        return explain_unserved(sighting, model, finding);
    }
    let Some(server) = sighting.peer else { return };
    let pod_cidrs = model.cluster.iter().flat_map(|cluster| &cluster.pod_ranges);
    let covering = pod_cidrs.filter(|cidr| !cidr.is_assumed()).find(|cidr| cidr.value.contains(&server));
    // CoreDNS answers the cluster's zones itself. The cache sends them on, over TCP.
    let is_from_cache = [".cluster.local.", ".arpa."].iter().any(|zone| sighting.line.contains(zone))
        && sighting.line.contains("dial tcp");
    let (why, help) = if is_from_cache || model.is_dns_address(server) {
        finding.blames(Some(Suspect::DnsService));
        (
            "That is the DNS Service, so this is a cache on a node that cannot reach CoreDNS.".to_owned(),
            "Check the DNS pods, and that TCP to port 53 passes between nodes.",
        )
    } else if let Some(cidr) = covering {
        finding.blames(Some(Suspect::Overlap)).related(cidr.place.as_ref(), "The pod CIDR");
        (
            format!("It lies in the pod CIDR `{}`, so queries never leave the pod network.", cidr.value),
            "Use a pod CIDR that is clear of the nodes' network, or an upstream server outside it.",
        )
    } else if server == TALOS_HOST_DNS {
        (
            "That is Talos's resolver on the node, which pods cannot reach through Cilium's eBPF host routing."
                .to_owned(),
            "With Cilium set `bpf.hostLegacyRouting: true`. Otherwise turn `forwardKubeDNSToHost` off.",
        )
    } else if net::is_own_machine(server) {
        (
            "Inside its pod that address is CoreDNS's own, not the node's.".to_owned(),
            "Set the kubelet's `resolvConf` to a file that lists the real servers, then recreate the CoreDNS pods.",
        )
    } else if sighting.line.contains("no route to host") {
        (
            "The query is rejected on its way, most often by the node's firewall.".to_owned(),
            "Let the node's firewall forward and masquerade traffic from the pod CIDR, or turn it off.",
        )
    } else if sighting.line.contains("network is unreachable") && server.is_ipv6() {
        (
            "CoreDNS's pod has no route for IPv6.".to_owned(),
            "List only IPv4 servers in the resolv.conf that the kubelet reads.",
        )
    } else if sighting.line.contains("connection refused") {
        (
            "That machine is reached, but nothing takes queries at its port 53.".to_owned(),
            "Start that server, or take it out of the resolv.conf that the kubelet reads.",
        )
    } else {
        finding.message =
            format!("CoreDNS got no usable reply from `{server}`, so outside names fail.").into();
        return;
    };
    finding.message = format!("CoreDNS got no usable reply from `{server}`, so names fail. {why}").into();
    finding.help(help);
}

/// The same line also reports a name that passed every plugin of its block.
fn explain_unserved(sighting: &Sighting, model: &Model, finding: &mut Finding) {
    finding.blames(Some(Suspect::Corefile));
    let name = sighting.line.split_whitespace().nth(2).unwrap_or("");
    let served = &model.effective.domains.served;
    let why = match name.trim_end_matches('.').split_once(".svc.") {
        Some((_, domain)) if domain != served => {
            format!("It ends in {}, but the `kubernetes` plugin serves {}.", quote(domain), quote(served))
        }
        _ => "Its server block has no `forward` for it.".to_owned(),
    };
    finding.message = format!("No plugin of CoreDNS answers {}, so it fails. {why}", quote(name)).into();
    finding.help(
        "Give the `kubernetes` plugin the cluster domain, and the block a `forward .` for all other names.",
    );
}
