//! Looking up a variable as Ansible does: in the files, then among Kubespray's defaults.

use std::cell::OnceCell;

use crate::base::{Index, Origin, Place, Sourced};
use crate::input::Piece;
use crate::input::yaml::{Kind, Node};
use crate::installers::shared::{Value, place_of};

const DEFAULTS: [(&str, &str); 21] = [
    ("cluster_name", "cluster.local"),
    ("dns_domain", "{{ cluster_name }}"),
    ("kube_service_addresses", "10.233.0.0/18"),
    ("kube_pods_subnet", "10.233.64.0/18"),
    ("kube_service_addresses_ipv6", "fd85:ee78:d8a6:8607::1000/116"),
    ("kube_pods_subnet_ipv6", "fd85:ee78:d8a6:8607::1:0/112"),
    ("kube_network_node_prefix", "24"),
    ("kube_network_node_prefix_ipv6", "120"),
    ("kube_network_plugin", "calico"),
    ("calico_ipam_host_local", "false"),
    ("calico_pool_blocksize", "26"),
    ("calico_pool_blocksize_ipv6", "122"),
    ("kubelet_max_pods", "110"),
    ("ipv4_stack", "true"),
    ("ipv6_stack", "{{ enable_dual_stack_networks }}"),
    ("enable_dual_stack_networks", "false"),
    ("dns_mode", "coredns"),
    ("enable_nodelocaldns", "true"),
    ("nodelocaldns_ip", "169.254.25.10"),
    ("resolvconf_mode", "host_resolvconf"),
    ("remove_default_searchdomains", "false"),
];

/// How many references one value may follow in all, which also ends a circle of them.
pub const MOST_REFERENCES: u8 = 8;

/// No name or range is longer, and each reference to a value copies it.
pub const LONGEST_VALUE: usize = 1024;

pub struct Variables<'a> {
    /// The root of the first file, where a variable that is not set would stand.
    first_file: Node<'a>,
    fields: Vec<Node<'a>>,
    /// Positions in `fields`. A later file wins.
    by_name: Index,
    /// What the files leave out may be set in lines that are not shown.
    pub is_fragment: bool,
    past_limit: OnceCell<Place>,
}

impl<'a> Variables<'a> {
    pub fn new(pieces: &[&'a Piece]) -> Option<Self> {
        let files: Vec<Node> = pieces.iter().filter_map(|piece| Some(piece.document()?.root())).collect();
        let fields: Vec<Node> = files.iter().flat_map(|file| file.fields()).collect();
        let mut by_name = Index::new();
        for (position, field) in fields.iter().enumerate() {
            by_name.insert(field.key().to_owned(), position);
        }
        let is_fragment = files.iter().all(|file| file.tree().is_fragment);
        Some(Variables {
            first_file: *files.first()?,
            fields,
            by_name,
            is_fragment,
            past_limit: OnceCell::new(),
        })
    }

    pub fn field(&self, name: &str) -> Node<'a> {
        self.find(name).unwrap_or_else(|| self.first_file.get(name))
    }

    /// `None` where it is empty, has no default, or takes more of Jinja than plain references.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.look_up(name, &mut { MOST_REFERENCES })
    }

    pub fn resolve(&self, field: Node) -> Option<Value> {
        self.expand(self.written(field)?, &mut { MOST_REFERENCES })
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.value(name)?.value.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn is(&self, name: &str, text: &str) -> bool {
        self.value(name).is_some_and(|value| value.value == text)
    }

    /// The items that can be worked out. A lone value counts as a list of one.
    pub fn list(&self, name: &str) -> Vec<Value> {
        let field = self.field(name);
        field.items().chain([field]).filter_map(|item| self.resolve(item)).collect()
    }

    /// Whether `list` gives all that is written there.
    pub fn is_known(&self, name: &str) -> bool {
        let field = self.field(name);
        let mut items =
            field.items().chain([field]).filter(|item| item.raw_text().is_some_and(|text| !text.is_empty()));
        items.all(|item| self.resolve(item).is_some())
    }

    /// The first value that a look-up gave up on for its length or its references.
    pub fn first_past_limit(&self) -> Option<&Place> {
        self.past_limit.get()
    }

    fn find(&self, name: &str) -> Option<Node<'a>> {
        Some(self.fields[*self.by_name.get(name)?]).filter(|field| field.is_present())
    }

    fn look_up(&self, name: &str, references: &mut u8) -> Option<Value> {
        if let Some(field) = self.find(name) {
            return self.expand(self.written(field)?, references);
        }
        let (_, default) = DEFAULTS.iter().find(|(known, _)| *known == name && !self.is_fragment)?;
        let default = Sourced::default((*default).to_owned(), format!("Kubespray's default `{name}`."));
        self.expand(default.at(Place::named(self.first_file.key_place().span, name)), references)
    }

    /// Replaces each `{{ name }}`. A value that is only a reference is the other value, place and all.
    fn expand(&self, value: Value, references: &mut u8) -> Option<Value> {
        let Some((before, rest)) = value.value.split_once("{{") else { return Some(value) };
        let (name, after) = rest.split_once("}}")?;
        if *references == 0 {
            self.past_limit.get_or_init(|| place_of(&value));
            return None;
        }
        *references -= 1;
        let inner = self.look_up(name.trim(), references)?;
        if before.is_empty() && after.is_empty() {
            return Some(inner);
        }
        let text = format!("{before}{}{after}", inner.value);
        self.expand(Sourced { value: text, origin: Origin::Derived, ..value }, references)
    }

    fn written(&self, field: Node) -> Option<Value> {
        let text = field.raw_text()?;
        if text.len() > LONGEST_VALUE {
            self.past_limit.get_or_init(|| field.place());
            return None;
        }
        if field.kind() == Kind::Blank && text.contains("{{") {
            return Some(Sourced::set(text.to_owned(), field.place()));
        }
        field.token().map(Value::from)
    }
}
