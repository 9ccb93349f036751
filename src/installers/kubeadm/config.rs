//! The few settings of kubeadm that shape the model, wherever they were written.

use crate::input::yaml::{Kind, Node};
use crate::installers::shared::Value;
pub use crate::installers::shared::setting::{Setting, string_token};

/// By default nothing is known.
#[derive(Default)]
pub struct Config {
    pub cluster_name: Setting,
    pub kubernetes_version: Setting,
    /// One value for each range.
    pub service_subnet: Setting,
    pub pod_subnet: Setting,
    pub dns_domain: Setting,
    pub control_plane_endpoint: Setting,
    pub cert_sans: Setting,
    /// Of the first control plane node.
    pub node_name: Setting,
    pub advertise_address: Setting,
    pub api_server_args: Vec<Argument>,
    pub controller_manager_args: Vec<Argument>,
    /// The controller manager may have arguments that the input does not show.
    pub may_hide_arguments: bool,
    /// The `kubeletExtraArgs` of single nodes, each with words for its kubelet.
    pub kubelet_args: Vec<(&'static str, Vec<Argument>)>,
    /// kubeadm is told not to install CoreDNS.
    pub skips_dns: bool,
    pub dns_image_tag: Setting,
}

/// One of a component's `extraArgs`.
pub struct Argument {
    pub name: String,
    /// `None` where it is blanked out or of the wrong type.
    pub value: Option<Value>,
}

impl Config {
    /// What `kubeadm init` starts from.
    pub fn unset() -> Config {
        let unset = || Setting::Unset(None);
        Config {
            service_subnet: unset(),
            pod_subnet: unset(),
            dns_domain: unset(),
            control_plane_endpoint: unset(),
            cert_sans: unset(),
            ..Config::default()
        }
    }
}

impl Argument {
    /// Reads a mapping, as v1beta3 has it, or a list of names and values. kubeadm takes an empty
    /// value for none.
    pub fn all_in(node: Node) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for entry in node.fields().chain(node.items()) {
            let (name, value) = match node.kind() {
                Kind::Map => (entry.key(), entry),
                _ => (entry.get("name").str(), entry.get("value")),
            };
            if value.text() != Some("") {
                arguments
                    .push(Argument { name: name.to_owned(), value: string_token(value).map(Value::from) });
            }
        }
        arguments
    }

    /// The one that counts.
    pub fn last<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Argument> {
        arguments.iter().rfind(|argument| argument.name == name)
    }

    pub fn value_of<'a>(arguments: &'a [Argument], name: &str) -> Option<&'a Value> {
        Argument::last(arguments, name)?.value.as_ref()
    }
}
