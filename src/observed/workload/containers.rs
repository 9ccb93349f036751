//! What a pod's containers are told to do, as far as it may name a host.

use crate::base::{Token, names};
use crate::input::is_blank;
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
        add_arguments(container, &mut words);
        for variable in container.get("env").items() {
            if !only_lists_names(variable.get("name").str()) {
                words.extend(literal_token(variable.get("value")));
            }
        }
    }
    (words, has_control_plane)
}

fn add_arguments(container: Node, words: &mut Vec<Token>) {
    let mut flag = "";
    for (index, item) in container.get("command").items().chain(container.get("args").items()).enumerate() {
        let text = item.raw_text().unwrap_or("");
        let is_program = index == 0 && !text.contains(['.', ':', ' ', '=']);
        if text.starts_with('-') {
            flag = text.split('=').next().unwrap_or(text);
        }
        if !is_program && !only_lists_names(flag) {
            words.extend(literal_token(item));
        }
        if text != flag {
            flag = "";
        }
    }
}

/// A flag or a variable for a certificate's names, or for those that bypass a proxy.
fn only_lists_names(setting: &str) -> bool {
    let setting = setting.to_ascii_lowercase().replace('-', "_");
    ["no_proxy", "_san", "_sans", "alt_names", "dns_names"].iter().any(|ending| setting.ends_with(ending))
        || matches!(setting.as_str(), "san" | "sans")
}

/// A variable beside a name leaves that a name.
fn literal_token(node: Node) -> Option<Token> {
    node.raw_token().filter(|token| !is_blank(&token.text))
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
