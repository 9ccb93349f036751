//! What the pieces show of a cluster, whoever installed it: objects, node files and command output.
//! Readers refuse what the real program refuses, and leave the rest to `rules`.

pub mod apiserver;
pub mod certificate;
mod charts;
pub mod corefile;
pub mod endpoints;
pub mod host_network;
mod kube_proxy;
mod kubeconfig;
pub mod kubectl;
pub mod kubelet;
pub mod machine;
pub mod namespace;
pub mod resolv_file;
mod resolved;
pub mod service;
pub mod state;
pub mod symptom;
pub mod versions;
pub mod workload;

use crate::base::net::IpNet;
use crate::base::{Findings, Rule, Sourced, Version, sorted_by};
use crate::cluster::{Cluster, Platform};
use crate::input::{Piece, Recogniser, Sources};
use crate::settings::Settings;

/// Every reader sees every piece, since one can be two things: a Pod, and the API server's flags.
static READERS: &[&Reader] = &[
    &kubelet::READER,
    &kube_proxy::READER,
    &resolv_file::READER,
    &resolved::READER,
    &workload::READER,
    &apiserver::READER,
    &service::READER,
    &namespace::READER,
    &endpoints::READER,
    &certificate::READER,
    &host_network::READER,
    &symptom::READER,
    &charts::READER,
    &state::READER,
    &kubeconfig::READER,
    &versions::READER,
];

/// The forms of text that these readers parse. The first that starts at a line has it.
pub static FORMS: &[&Recogniser] = &[
    &kubectl::table::RECOGNISER,
    &state::MESSAGE,
    &resolved::RECOGNISER,
    &versions::RECOGNISER,
    &host_network::RECOGNISER,
    &symptom::RECOGNISER,
    &symptom::ERROR_LINE,
];

#[derive(Default)]
pub struct Observed {
    pub kubelets: Vec<kubelet::SeenKubelet>,
    pub resolv_files: Vec<resolv_file::ResolvFile>,
    /// Made from charts' values, until the Corefiles are read.
    rendered_corefiles: Vec<Piece>,
    pub workloads: Vec<workload::Workload>,
    pub api_servers: Vec<apiserver::ApiServer>,
    pub services: Vec<service::Service>,
    /// The ranges of `ServiceCIDR` objects.
    pub added_service_ranges: Vec<Sourced<IpNet>>,
    pub namespaces: Vec<namespace::NamespaceUse>,
    pub endpoints: Vec<endpoints::Endpoints>,
    /// Each pasted Pod's namespace, with an address that it has.
    pub pod_addresses: Vec<(String, std::net::IpAddr)>,
    pub corefiles: Vec<corefile::Corefile>,
    dns_servers: corefile::Servers,
    pub certificates: Vec<certificate::Certificate>,
    /// Those that seem to be another server's. Only `verify` looks at them.
    pub other_certificates: Vec<certificate::Certificate>,
    pub host: host_network::HostNetwork,
    pub state: state::State,
    pub kubeconfigs: Vec<kubeconfig::Kubeconfig>,
    pub symptoms: symptom::Symptoms,
    /// The installer. Without its input, it is only looked for beside a certificate.
    pub platform: Option<Platform>,
}

impl Observed {
    pub fn dns_services(&self) -> impl Iterator<Item = &service::Service> {
        self.services.iter().filter(|service| service.is_cluster_dns())
    }
}

pub struct Reader {
    /// Says with `Findings::identify` what the piece is, if it is one of this reader's.
    pub read: fn(&Piece, &Context, &mut Observed, &mut Findings),
    pub rules: &'static [&'static Rule],
}

pub struct Context<'a> {
    pub settings: &'a Settings<'a>,
    pub sources: &'a Sources,
    pub kubernetes: Sourced<Version>,
    /// What an installer's input says of the same cluster.
    pub cluster: Option<&'a Cluster>,
}

impl Context<'_> {
    /// Who refuses a component's configuration. An installer that is given it in its own file loads it first.
    fn loader_of(&self, piece: &Piece, component: &'static str) -> &'static str {
        self.installer_of(piece).unwrap_or(component)
    }

    /// The installer in whose own file a piece stands.
    fn installer_of(&self, piece: &Piece) -> Option<&'static str> {
        let cluster = self.cluster?;
        let is_its_file = self.sources.file_of(cluster.place.span) == piece.from.file;
        if piece.from.in_whole_file && is_its_file { Some(cluster.tool) } else { None }
    }
}

/// Files are read in the order of their names, so that the order in which they were given changes nothing.
pub fn read(pieces: &[&Piece], context: &Context, findings: &mut Findings) -> Observed {
    let name_of = |piece: &Piece| &context.sources.files[piece.from.file].name;
    let pieces = sorted_by(pieces.to_vec(), |a, b| name_of(a).cmp(name_of(b)));
    let mut observed = Observed::default();
    for reader in READERS {
        for piece in pieces.iter().filter(|piece| is_offered(piece, reader)) {
            (reader.read)(piece, context, &mut observed, findings);
        }
    }
    let rendered = std::mem::take(&mut observed.rendered_corefiles);
    let with_rendered: Vec<&Piece> = pieces.iter().copied().chain(&rendered).collect();
    corefile::read(&with_rendered, context, &mut observed, findings);
    rendered.iter().for_each(|piece| charts::identify(piece, "CoreDNS", findings));
    observed.symptoms.tie(&pieces, context);
    observed
}

/// People paste parts of objects, but nobody keeps one as a file. YAML with no `kind` in a repository is
/// some other program's, however much its keys look like a pod's or a kubelet's.
fn is_offered(piece: &Piece, reader: &Reader) -> bool {
    let reads = |other: &Reader| std::ptr::eq(reader, other);
    if !piece.is_guessed() || reads(&charts::READER) {
        return true;
    }
    !piece.from.role.is_values() && (!piece.from.is_found || reads(&host_network::READER))
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    READERS.iter().flat_map(|reader| reader.rules).chain(corefile::RULES).copied()
}
