//! The few settings of kubeadm that shape the model, wherever they were written.

use crate::base::{Place, Sourced, Token};
use crate::input::yaml::{Kind, Node};
use crate::installers::shared::{Value, values};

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
}

#[derive(Clone, Default)]
pub enum Setting {
    /// Blanked out, of the wrong type, or missing from a fragment.
    #[default]
    Unknown,
    /// kubeadm's default applies. The place is that of the field which would set it.
    Unset(Option<Place>),
    Given(Vec<Value>),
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

impl Setting {
    /// Stands for a value that an installer has refused before kubeadm could see it.
    pub const REFUSED: Setting = Setting::Given(Vec::new());

    pub fn one(value: Value) -> Setting {
        Setting::Given(vec![value])
    }

    /// Takes over a string field, unless it is left out.
    pub fn take(&mut self, node: Node) {
        match string_token(node) {
            Some(token) => *self = Setting::one(token.into()),
            None => self.take_valueless(node),
        }
    }

    /// The same for a string of values between commas.
    pub fn take_joined(&mut self, node: Node) {
        match string_token(node) {
            Some(token) => *self = Setting::split(&token),
            None => self.take_valueless(node),
        }
    }

    /// The same for a list of strings. Go reads a null item as the empty string.
    pub fn take_list(&mut self, node: Node) {
        if node.kind() != Kind::List {
            return self.take_valueless(node);
        }
        let value = |item: Node| match (item.kind(), item.token()) {
            (Kind::String, Some(token)) => Some(token.into()),
            (Kind::String | Kind::Absent, None) => Some(Sourced::set(String::new(), item.place())),
            _ => None,
        };
        *self = Setting::Given(node.items().filter_map(value).collect());
    }

    pub fn split(token: &Token) -> Setting {
        Setting::Given(values(token.split(',')))
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Setting::Given(values) => values,
            _ => &[],
        }
    }

    pub fn value(&self) -> Option<&Value> {
        self.values().first()
    }

    fn take_valueless(&mut self, node: Node) {
        if node.is_set() {
            *self = Setting::Unknown;
        } else if node.is_present() || (node.is_unset() && !matches!(self, Setting::Given(_))) {
            *self = Setting::Unset(Some(node.place()));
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

/// A value of another type is refused as the document is loaded.
pub fn string_token(node: Node) -> Option<Token> {
    node.token().filter(|_| node.kind() == Kind::String)
}
