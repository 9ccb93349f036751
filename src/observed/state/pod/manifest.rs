//! A pod or a workload as YAML or JSON.

use super::{Health, PodState, Replicas};
use crate::base::Token;
use crate::base::net::{self, LeadingZeros};
use crate::input::yaml::Node;
use crate::observed::kubectl::{Kind, Labels, Metadata};
use crate::observed::state::hosts;

pub fn read(kind: Kind, mut metadata: Metadata, root: Node) -> PodState {
    let template = match kind {
        Kind::Pod => root,
        _ if root.at("spec.jobTemplate").is_present() => root.at("spec.jobTemplate.spec.template"),
        _ => root.at("spec.template"),
    };
    let spec = template.get("spec");
    let first = spec.get("containers").items().next();
    let image = first.and_then(|container| container.get("image").token());
    // A patch has a kind and a name too, and only some of the labels and ports.
    let is_whole = !root.tree().is_fragment
        && image.is_some()
        && (kind == Kind::Pod || kind == Kind::OtherWorkload || root.at("spec.selector").is_present());
    metadata.labels = Labels::of_map(template.at("metadata.labels"));
    metadata.labels.is_complete &= is_whole;

    let mut pod = PodState::new(kind, metadata);
    pod.node = spec.get("nodeName").token();
    pod.address = net::parse_ip(root.at("status.podIP").str(), LeadingZeros::Decimal);
    pod.is_on_host_network = spec.get("hostNetwork").is_true();
    pod.bypasses_cluster_dns = matches!(spec.get("dnsPolicy").str(), "Default" | "None");
    pod.has_own_names = spec.at("dnsConfig.searches").is_filled() || spec.get("hostAliases").is_filled();
    pod.ports = is_whole.then(|| spec.get("containers").items().flat_map(ports).collect());
    pod.image = image;
    pod.memory_limit = first.and_then(|container| container.at("resources.limits.memory").token());
    for container in spec.get("initContainers").items().chain(spec.get("containers").items()) {
        add_short_names(container, &mut pod.short_names);
    }
    match kind {
        Kind::Pod => pod.health = health(root),
        Kind::Deployment => pod.replicas = replicas(root, "spec.replicas", "status.readyReplicas"),
        Kind::DaemonSet if pod.metadata.is_live => {
            pod.replicas = replicas(root, "status.desiredNumberScheduled", "status.numberReady");
        }
        _ => {}
    }
    pod
}

fn ports(container: Node<'_>) -> impl Iterator<Item = (String, u16)> {
    container.get("ports").items().filter_map(|port| {
        Some((port.get("name").str().to_owned(), u16::try_from(port.get("containerPort").int()?).ok()?))
    })
}

fn add_short_names(container: Node, names: &mut Vec<Token>) {
    hosts::add_from_arguments(&container.get("command").tokens(), names);
    hosts::add_from_arguments(&container.get("args").tokens(), names);
    for variable in container.get("env").items() {
        if let Some(value) = variable.get("value").token() {
            hosts::add_short_names(variable.get("name").str(), &value, names);
        }
    }
}

/// The API server leaves out a count of 0.
fn replicas(root: Node, desired: &str, ready: &str) -> Option<Replicas> {
    let number = |node: Node| u32::try_from(node.int()?).ok();
    let has_status = root.at("status.observedGeneration").is_present() && !root.tree().is_fragment;
    Some(Replicas {
        desired: number(root.at(desired))?,
        ready: number(root.at(ready)).or(has_status.then_some(0)),
        place: root.at(desired).place(),
    })
}

fn health(root: Node) -> Option<Health> {
    let status = root.get("status");
    let condition = |name: &str| status.get("conditions").items().find(|item| item.get("type").str() == name);
    let containers = || status.get("containerStatuses").items();
    let unready = containers().find(|container| !container.get("ready").is_true());
    let is_ready = match condition("Ready") {
        Some(ready) => ready.get("status").str() == "True",
        None if containers().len() > 0 => unready.is_none(),
        None if status.get("phase").text()? == "Running" => return None,
        None => false,
    };
    let of_container = |path: &str| unready?.at(path).token();
    let deletion = root.at("metadata.deletionTimestamp").token();
    let phase = status.get("phase").token();
    let has_ended = matches!(status.get("phase").str(), "Succeeded" | "Failed");
    let shown = match deletion {
        Some(time) => Token::new("Terminating", time.place),
        None if has_ended => phase?,
        None => of_container("state.waiting.reason")
            .or_else(|| of_container("state.terminated.reason"))
            .or(phase)
            .unwrap_or_else(|| Token::new("Running", status.place())),
    };
    // An item of a list has a parent.
    let mut health = Health::new(is_ready, shown, root.parent().is_none());
    health.evidence.extend(unready.map(|container| container.get("ready").place()));
    health.last_end = of_container("lastState.terminated.reason");
    health.complaint = condition("PodScheduled").and_then(|scheduled| scheduled.get("message").token());
    Some(health)
}
