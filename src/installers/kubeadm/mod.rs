//! kubeadm: its configuration documents, fragments of them, and its `init` and `join` commands.
//!
//! Each of those fills a `Config`, from which `derive` makes the model. Installers that end in
//! kubeadm fill a `Config` of their own, and so share its derivation and its refusals.

mod certificate;
mod command;
mod config;
mod derive;
mod document;
mod file;
mod forms;
mod node_masks;
mod on_change;
mod section;

mod ranges;
mod rules;
mod validate;
mod versions;

pub(super) use config::{Argument, Config, Setting};
pub(super) use derive::derive;
pub(super) use document::{Dialect, Section};

use super::{Claim, Input, Installer, Signs, Tool, upgrade};
use crate::base::net::LeadingZeros;
use crate::base::{Findings, Sourced, Version};
use crate::cluster::Cluster;
use crate::fields::Validator;
use crate::input::Piece;
use command::Command;
use document::Document;

const NAME: &str = "kubeadm";
const API_GROUP: &str = "kubeadm.k8s.io";

pub static INSTALLER: Installer = Installer {
    tools: &[Tool::plain(NAME)],
    programs: &[NAME],
    api_groups: &[API_GROUP],
    loader: |text| Some((text.find(API_GROUP)?, NAME)),
    signs: Signs {
        keys: &[
            "serviceSubnet podSubnet controlPlaneEndpoint localAPIEndpoint nodeRegistration certificatesDir",
        ],
        common_keys: "networking dnsDomain apiServer certSANs controllerManager kubernetesVersion advertiseAddress",
        roots: "networking serviceSubnet podSubnet dnsDomain controlPlaneEndpoint localAPIEndpoint nodeRegistration \
            certificatesDir apiServer certSANs controllerManager scheduler etcd dns kubernetesVersion clusterName \
            imageRepository featureGates bootstrapTokens discovery",
        paths: NAME,
        ..Signs::NONE
    },
    checks_upgrades: true,
    claim,
    read,
    rules: rules::RULES,
    extra_sans_field: "apiServer.certSANs",
    ..Installer::BARE
};

fn claim(piece: &Piece) -> Option<Claim> {
    let singleton = match Command::of(piece) {
        Some(command) => command.runs_init().then_some("kubeadm init"),
        None => Document::of(piece)?.singleton(),
    };
    Some(Claim { cluster_name: None, singleton })
}

fn read(input: &Input, findings: &mut Findings) -> Option<Cluster> {
    let commands: Vec<Command> = input.own.iter().filter_map(|piece| Command::of(piece)).collect();
    let documents: Vec<Document> = input.own.iter().filter_map(|piece| Document::of(piece)).collect();
    let reader = Reader { input, commands, documents };
    reader.commands.iter().for_each(|command| command.describe(findings));
    reader.documents.iter().for_each(|document| document.describe(findings));
    file::check(input, findings);

    let stated = reader.config(Version::NEWEST_KUBERNETES).kubernetes_version;
    let (release, kubernetes) = versions::choose(&stated, input.settings);
    versions::check_kubernetes(&stated, release.value, &mut validator(findings));
    if reader.documents.is_empty() {
        reader.commands.iter().for_each(|command| command.ask_for_config(findings));
    }
    if !reader.describes_a_cluster() {
        reader.check(&release, findings);
        return None;
    }
    let mut cluster = reader.cluster_at(release, kubernetes, findings);
    if let Some(to) = input.settings.upgrade_of(cluster.tool).filter(|to| *to >= cluster.tool_version.value) {
        let mut upgrade = upgrade::walk(cluster.tool_version.value, to, findings, &|release, later| {
            reader.cluster_at(release.clone(), release, later)
        });
        upgrade.steps = versions::upgrade_steps(cluster.tool_version.value, to, findings);
        cluster.upgrade = Some(upgrade);
    }
    Some(cluster)
}

/// The pieces of one cluster.
struct Reader<'a> {
    input: &'a Input<'a>,
    commands: Vec<Command<'a>>,
    documents: Vec<Document<'a>>,
}

impl Reader<'_> {
    /// What one release of kubeadm makes of the input.
    fn cluster_at(
        &self,
        release: Sourced<Version>,
        kubernetes: Sourced<Version>,
        findings: &mut Findings,
    ) -> Cluster {
        self.check(&release, findings);
        let config = self.config(release.value);
        let place = match self.documents.iter().min_by_key(|document| document.section != Section::Cluster) {
            Some(document) => document.place(),
            None => self.input.own[0].span.into(),
        };
        let mut cluster = Cluster::new(NAME, release, kubernetes, place);
        derive(&config, &mut cluster, findings);

        if self.documents.is_empty() {
            cluster.extra_sans_field = command::EXTRA_SANS;
        }
        cluster
    }

    fn check(&self, release: &Sourced<Version>, findings: &mut Findings) {
        self.commands.iter().for_each(|command| command.check(release.value, &mut validator(findings)));
        self.documents.iter().for_each(|document| document.check(release, findings));
    }

    /// A document wins over a command, since a ConfigMap shows what came of one.
    fn config(&self, release: Version) -> Config {
        // kubeadm makes up the ClusterConfiguration that an InitConfiguration comes without.
        let mut telling = self.documents.iter().filter(|document| document.section.describes_a_cluster());
        let is_made_up = telling.clone().next().is_some() && telling.all(Document::is_whole_init);
        let mut config = if is_made_up { Config::unset() } else { Config::default() };
        self.commands.iter().for_each(|command| command.fill(&mut config));
        self.documents.iter().for_each(|document| document.fill(&mut config, release));
        config
    }

    /// A node that joins, resets or upgrades says nothing of the cluster's ranges and names.
    fn describes_a_cluster(&self) -> bool {
        self.commands.iter().any(Command::states_a_cluster)
            || self.documents.iter().any(|document| document.section.describes_a_cluster())
    }
}

fn validator(findings: &mut Findings) -> Validator<'_> {
    Validator::new(NAME, LeadingZeros::Decimal, findings)
}
