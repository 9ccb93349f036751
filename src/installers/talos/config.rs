//! One machine's documents and patches, read as the single config that Talos merges them into.

use std::collections::BTreeSet;

use crate::base::Token;
use crate::input::yaml::Node;
use crate::input::{CommandLine, Piece};
use crate::installers::shared::overrides;

/// Where a setting stands: in the machine config, and in the document that takes it over.
pub struct Paths {
    pub path: &'static str,
    pub kind: &'static str,
    pub key: &'static str,
}

pub type Setting = &'static Paths;

const fn moved(path: &'static str, kind: &'static str, key: &'static str) -> Paths {
    Paths { path, kind, key }
}

const fn unmoved(path: &'static str) -> Paths {
    moved(path, "", path)
}

/// The machine config has no such setting.
const fn added(kind: &'static str, key: &'static str) -> Paths {
    moved("", kind, key)
}

pub const API_SERVER: &str = "KubeAPIServerConfig";
pub const CLUSTER: &str = "KubeClusterConfig";
pub const CORE_DNS: &str = "KubeCoreDNSConfig";
pub const HOST: &str = "HostnameConfig";
pub const KUBELET: &str = "KubeletConfig";
pub const NETWORK: &str = "KubeNetworkConfig";
pub const RESOLVER: &str = "ResolverConfig";

pub const API_SERVER_ARGS: Setting = &moved("cluster.apiServer.extraArgs", API_SERVER, "extraArgs");
pub const API_SERVER_IMAGE: Setting = &moved("cluster.apiServer.image", API_SERVER, "image");
pub const AUTOMATIC_HOSTNAME: Setting = &moved("machine.features.stableHostname", HOST, "auto");
pub const CLUSTER_DNS: Setting = &moved("machine.kubelet.clusterDNS", KUBELET, "clusterDNS");
pub const CLUSTER_NAME: Setting = &moved("cluster.clusterName", CLUSTER, "clusterName");
pub const CNI: Setting = &unmoved("cluster.network.cni");
pub const CONTROLLER_MANAGER_ARGS: Setting =
    &moved("cluster.controllerManager.extraArgs", "KubeControllerManagerConfig", "extraArgs");
pub const CORE_DNS_DISABLED: Setting = &unmoved("cluster.coreDNS.disabled");
pub const CORE_DNS_ENABLED: Setting = &added(CORE_DNS, "enabled");
pub const DOMAIN: Setting = &moved("cluster.network.dnsDomain", NETWORK, "dnsDomain");
pub const ENDPOINT: Setting = &moved("cluster.controlPlane.endpoint", CLUSTER, "endpoint");
pub const EXTRA_SANS: Setting = &moved("cluster.apiServer.certSANs", API_SERVER, "certExtraSANs");
pub const FORWARD_TO_HOST: Setting =
    &moved("machine.features.hostDNS.forwardKubeDNSToHost", RESOLVER, "hostDNS.forwardKubeDNSToHost");
pub const HOST_DNS: Setting = &moved("machine.features.hostDNS.enabled", RESOLVER, "hostDNS.enabled");
pub const HOSTNAME: Setting = &moved("machine.network.hostname", HOST, "hostname");
pub const INSTALLER_IMAGE: Setting = &unmoved("machine.install.image");
pub const INTERFACES: Setting = &unmoved("machine.network.interfaces");
pub const KUBELET_ARGS: Setting = &moved("machine.kubelet.extraArgs", KUBELET, "extraArgs");
pub const KUBELET_CONFIG: Setting = &moved("machine.kubelet.extraConfig", KUBELET, "config");
pub const KUBELET_IMAGE: Setting = &moved("machine.kubelet.image", KUBELET, "image");
const MACHINE_TYPE: Setting = &unmoved("machine.type");
pub const NAMESERVERS: Setting = &moved("machine.network.nameservers", RESOLVER, "nameservers");
pub const NO_DEFAULT_SEARCH: Setting =
    &moved("machine.network.disableSearchDomain", RESOLVER, "searchDomains.disableDefault");
pub const NODE_MASK_IPV4: Setting = &added(NETWORK, "nodeCIDRMaskSizeIPv4");
pub const NODE_MASK_IPV6: Setting = &added(NETWORK, "nodeCIDRMaskSizeIPv6");
pub const NODE_SUBNETS: Setting =
    &moved("machine.kubelet.nodeIP.validSubnets", "KubeNodeConfig", "nodeIP.validSubnets");
pub const POD_SUBNETS: Setting = &moved("cluster.network.podSubnets", NETWORK, "podSubnets");
pub const SEARCH_DOMAINS: Setting =
    &moved("machine.network.searchDomains", RESOLVER, "searchDomains.domains");
pub const SERVICE_SUBNETS: Setting = &moved("cluster.network.serviceSubnets", NETWORK, "serviceSubnets");

pub struct Config<'p> {
    /// Each root with its kind, which is `""` for the machine config and its patches. The whole
    /// config comes first, since patches go on top of it. Never empty.
    roots: Vec<(&'p str, Node<'p>)>,
    /// The fields of a `Generated` config, whose file is then the first root.
    generated: Vec<(&'static str, Node<'p>)>,
    /// Its default CIDRs are IPv6.
    pub is_ipv6: bool,
}

/// The machine config that another program generates from a file of its own.
pub struct Generated<'p> {
    pub root: Node<'p>,
    /// Each path in the machine config, with the field of that file which sets it.
    pub fields: Vec<(&'static str, Node<'p>)>,
    pub is_ipv6: bool,
}

impl<'p> Config<'p> {
    pub fn new(pieces: &[&'p Piece]) -> Option<Config<'p>> {
        let is_config = |piece: &&&Piece| {
            piece
                .document()
                .is_some_and(|found| found.kind().is_empty() && found.root().get("version").is_present())
        };
        let base = pieces.iter().find(is_config);
        // The documents in the config's own file are there before any patch.
        let (mut configs, mut beside, mut patches) = (Vec::new(), Vec::new(), Vec::new());
        for piece in pieces {
            let Some(document) = piece.document() else { continue };
            let list = match base {
                _ if is_config(&piece) => &mut configs,
                Some(base) if base.from.file == piece.from.file => &mut beside,
                _ => &mut patches,
            };
            list.push((document.kind(), document.root()));
        }
        let roots = without_deleted([configs, beside, patches].concat());
        (!roots.is_empty()).then_some(Config { roots, generated: Vec::new(), is_ipv6: false })
    }

    pub fn of_generated(
        Generated { root, fields, is_ipv6 }: Generated<'p>,
        patches: &[Node<'p>],
    ) -> Config<'p> {
        let mut roots = vec![("", root)];
        roots
            .extend(without_deleted(patches.iter().map(|patch| (patch.get("kind").str(), *patch)).collect()));
        Config { roots, generated: fields, is_ipv6 }
    }

    pub fn main(&self) -> Node<'p> {
        self.roots[0].1
    }

    /// Whether a whole machine config is there, so that what is missing is unset.
    pub fn is_whole(&self) -> bool {
        self.roots[0].0.is_empty() && !self.main().tree().is_fragment
    }

    pub fn is_worker(&self) -> bool {
        matches!(self.get(MACHINE_TYPE).str(), "worker" | "join")
    }

    pub fn roots(&self) -> &[(&'p str, Node<'p>)] {
        &self.roots
    }

    /// The last document of a kind.
    pub fn document(&self, kind: &str) -> Option<Node<'p>> {
        self.roots.iter().rfind(|(found, _)| *found == kind).map(|(_, root)| *root)
    }

    /// Every value that the documents give the setting, in order.
    pub fn all(&self, setting: Setting) -> Vec<Node<'p>> {
        let value = |&(kind, root): &(&str, Node<'p>)| match kind {
            "" => Some(root.at(setting.path)),
            _ => (kind == setting.kind).then(|| root.at(setting.key)),
        };
        let values = self.generated_field(setting).into_iter().chain(self.roots.iter().filter_map(value));
        values.filter(|value| value.is_present()).collect()
    }

    /// The value that counts, or else the place where it is missing. A patch's `""` or `0` changes nothing.
    pub fn get(&self, setting: Setting) -> Node<'p> {
        let values = self.all(setting);
        let counts = values.iter().rfind(|value| value.is_set() && value.int() != Some(0));
        counts.or(values.last()).copied().unwrap_or_else(|| match self.document(setting.kind) {
            Some(root) if !setting.kind.is_empty() => root.at(setting.key),
            _ => self.generated_field(setting).unwrap_or_else(|| self.main().at(setting.path)),
        })
    }

    fn generated_field(&self, setting: Setting) -> Option<Node<'p>> {
        self.generated.iter().find(|(path, _)| *path == setting.path).map(|(_, field)| *field)
    }

    /// The items of a list to which each patch adds.
    pub fn items(&self, setting: Setting) -> Vec<Node<'p>> {
        self.all(setting).into_iter().flat_map(Node::items).collect()
    }

    pub fn tokens(&self, setting: Setting) -> Vec<Token> {
        self.items(setting).into_iter().filter_map(Node::token).collect()
    }

    /// Known to be left out or empty, so that its default applies. Without the machine config, a
    /// document is a patch of the one that talosctl generates.
    pub fn is_unset(&self, setting: Setting) -> bool {
        let value = self.get(setting);
        value.is_empty_list() || (value.is_unset() && self.is_whole())
    }

    /// The arguments of all `extraArgs`, to which each patch adds.
    pub fn arguments(&self, setting: Setting) -> CommandLine {
        let words = self.all(setting).into_iter().flat_map(|mapping| overrides::of_mapping(mapping).words);
        CommandLine { words: words.collect(), is_partial: true, ..CommandLine::default() }
    }

    pub fn has_document_for(&self, setting: Setting) -> bool {
        !setting.kind.is_empty() && self.document(setting.kind).is_some()
    }
}

/// A document with `$patch: delete` takes away the earlier ones of its kind and name.
fn without_deleted<'p>(mut roots: Vec<(&'p str, Node<'p>)>) -> Vec<(&'p str, Node<'p>)> {
    let mut deleted = BTreeSet::new();
    roots.reverse();
    roots.retain(|&(kind, root)| {
        let identity = (kind, root.get("name").str());
        if root.get("$patch").is_present() {
            deleted.insert(identity);
            return false;
        }
        kind.is_empty() || !deleted.contains(&identity)
    });
    roots.reverse();
    roots
}
