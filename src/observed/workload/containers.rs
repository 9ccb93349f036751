//! What a pod's containers are told to do, as far as it may name a host.

use crate::base::{Token, names};
use crate::input::yaml::Node;

const CONTROL_PLANE: [&str; 5] =
    ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "cloud-controller-manager"];

/// The words that may hold a name, and whether a container is one of the control plane's.
pub fn words(spec: Node, is_bare_pod: bool) -> (Vec<Token>, bool) {
    let (mut words, mut has_control_plane) = (Vec::new(), false);
    let listed = spec.get("initContainers").items().chain(spec.get("containers").items());
    for container in listed.chain(is_container(spec).then_some(spec)) {
        if is_control_plane(container, is_bare_pod) {
            has_control_plane = true;
            continue;
        }
        words.extend(container.get("command").tokens());
        words.extend(container.get("args").tokens());
        let variables = container.get("env").items();
        let variables =
            variables.filter(|variable| !variable.get("name").str().eq_ignore_ascii_case("no_proxy"));
        words.extend(variables.filter_map(|variable| variable.get("value").token()));
    }
    (words, has_control_plane)
}

/// A fragment may start inside a container.
pub fn is_container(node: Node) -> bool {
    ["env", "args"].iter().any(|key| node.get(key).items().len() > 0)
}

/// etcd is the control plane's only as a static pod; in a workload it is an application.
fn is_control_plane(container: Node, is_bare_pod: bool) -> bool {
    let program = container.get("command").items().next().map_or("", Node::str);
    [container.get("name").str(), program, container.get("image").str()].into_iter().any(|text| {
        let name = names::image_name(text);
        CONTROL_PLANE.contains(&name) || (is_bare_pod && name == "etcd")
    })
}
