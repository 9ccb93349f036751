//! The names and forms that the splitter is told of, so that it need know no installer or reader.

use super::command::program_name;
use super::yaml::Node;
use super::{Recogniser, certificate, corefile, description, prototext, resolv_conf, terraform, unit};
use crate::base::among;

/// The forms whose parsers are in this folder.
static FORMS: &[&Recogniser] = &[
    &resolv_conf::RECOGNISER,
    &certificate::PEM,
    &certificate::OPENSSL,
    &certificate::ERROR_LINE,
    &certificate::SIGNED_LINE,
    &terraform::RECOGNISER,
    &prototext::RECOGNISER,
    &corefile::RECOGNISER,
    &description::RECOGNISER,
    &unit::RECOGNISER,
];

/// Programs whose flags describe a cluster, whoever installed it.
const COMPONENTS: &str = "kubelet kube-apiserver kube-controller-manager kube-proxy hyperkube flanneld";

pub struct Vocabulary {
    programs: Vec<&'static str>,
    api_groups: Vec<&'static str>,
    /// Whether a document with no `kind` is all of an installer's file.
    pub is_whole: fn(Node) -> bool,
    forms: Vec<&'static Recogniser>,
}

impl Vocabulary {
    /// The installers' programs and API groups, and the forms whose parsers are elsewhere.
    pub fn new(
        programs: Vec<&'static str>,
        api_groups: Vec<&'static str>,
        is_whole: fn(Node) -> bool,
        forms: &[&'static Recogniser],
    ) -> Self {
        Vocabulary { programs, api_groups, is_whole, forms: [FORMS, forms].concat() }
    }

    /// Whether a word, with or without a directory, is an installer's program.
    pub fn is_installer(&self, word: &str) -> bool {
        self.programs.contains(&program_name(word))
    }

    /// Whether a word is a program whose flags describe a cluster.
    pub fn is_cluster_program(&self, word: &str) -> bool {
        self.is_installer(word) || among(COMPONENTS, program_name(word))
    }

    /// Whether an `apiVersion` is in an installer's group, or in a group below that.
    pub fn is_installer_api(&self, api_version: &str) -> bool {
        let group = api_version.split('/').next().unwrap_or(api_version);
        let is_within = |known: &&str| {
            group.strip_suffix(known).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
        };
        self.api_groups.iter().any(is_within)
    }

    pub fn programs(&self) -> impl Iterator<Item = &'static str> {
        self.programs.iter().copied()
    }

    pub fn forms(&self) -> impl Iterator<Item = &'static Recogniser> {
        self.forms.iter().copied()
    }

    /// The form that starts at the first word of `rest`.
    pub fn form_at(&self, rest: &str) -> Option<&'static Recogniser> {
        self.forms().find(|recogniser| (recogniser.starts)(rest))
    }
}
