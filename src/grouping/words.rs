//! What the words in the names of folders and files mean, by the habits of repositories.

use crate::base::among;
use crate::installers;

/// Each folder in one of these is named after a cluster.
const CONTAINERS: &str =
    "clusters envs environments overlays inventory inventories sites regions stages flavors flavours";

/// Each entry in one of these is named after some of one cluster's machines.
const ANSIBLE_VARIABLES: &str = "group_vars host_vars";

/// The usual names of environments, each with its other spellings.
const ENVIRONMENTS: &[(&str, &str)] = &[
    ("dev", "development"),
    ("staging", "stage stg"),
    ("prod", "production prd"),
    ("preprod", "preproduction"),
    ("nonprod", "nonproduction"),
    ("qa", ""),
    ("uat", ""),
    ("sandbox", ""),
];

const MACHINES: &str = "node nodes host hosts server servers agent agents master masters worker workers \
    controlplane control plane controller controllers cp etcd ig instancegroup instancegroups nodegroups";

/// Folders that sort one cluster's settings.
const DRAWERS: &str = "patch patches config configs conf clusterconfig vars all global d";

/// What is in these is not applied to the repository's own clusters.
const TRIALS: &str = "test tests testing e2e hack ci example examples sample samples demo demos doc docs fixtures testdata molecule";

/// The top of a machine's file system, in a copy of it.
const SYSTEM_FOLDERS: &str = "etc var run";

/// These name no cluster.
const GENERIC: &str = "cluster clusters kubernetes k8s kube config configuration app apps base common shared \
    components default defaults infra infrastructure bootstrap template templates values manifests spec";

pub fn is_container(folder: &str) -> bool {
    among(CONTAINERS, folder)
}

pub fn holds_ansible_variables(folder: &str) -> bool {
    among(ANSIBLE_VARIABLES, folder)
}

pub fn is_trial(folder: &str) -> bool {
    among(TRIALS, folder)
}

pub fn is_system_folder(folder: &str) -> bool {
    among(SYSTEM_FOLDERS, folder)
}

/// One name of a folder, a file or a cluster, taken apart.
#[derive(Default)]
pub struct Name {
    /// Its words in lower case, without the generic ones, and each environment in one spelling.
    pub words: Vec<String>,
    pub environment: Option<&'static str>,
    /// It names machines of a cluster: `controlplane`, `k8s-worker-2`.
    pub is_of_machines: bool,
    /// It names machines or a sort of settings, and so no cluster: `patches`, `config.yaml.d`.
    pub is_within_cluster: bool,
}

impl Name {
    pub fn new(text: &str) -> Name {
        let mut name = Name::default();
        let (mut has_machine, mut has_drawer, mut has_other) = (false, false, false);
        for word in text.to_ascii_lowercase().split(['-', '_', '.', ' ']) {
            let letters = word.trim_end_matches(|character: char| character.is_ascii_digit());
            if let Some(environment) = environment(word) {
                name.environment = Some(environment);
                name.words.push(environment.to_owned());
                has_other = true;
                continue;
            }
            has_drawer |= among(DRAWERS, word);
            if word.is_empty() || among(GENERIC, word) || installers::tool_ids().any(|tool| tool == word) {
                continue;
            }
            let is_machine = among(MACHINES, letters);
            has_machine |= is_machine;
            has_other |= !is_machine && !letters.is_empty() && !among(DRAWERS, word);
            name.words.push(word.to_owned());
        }
        name.is_of_machines = has_machine && !has_other;
        name.is_within_cluster = ((has_machine || has_drawer) && !has_other) || text.ends_with(".d");
        name
    }

    /// The same for `Prod_EU` and `k8s-production-eu`. Empty for a generic name.
    pub fn key(&self) -> String {
        self.words.join("-")
    }
}

fn environment(word: &str) -> Option<&'static str> {
    if word.is_empty() {
        return None;
    }
    let (name, _) = ENVIRONMENTS.iter().find(|(name, others)| *name == word || among(others, word))?;
    Some(name)
}

pub fn is_environment(folder: &str) -> bool {
    environment(folder).is_some()
}
