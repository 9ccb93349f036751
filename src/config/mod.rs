//! `kubeplumb.yaml`, in which a repository states its clusters, and what to leave out.
//!
//! pkg/kubeplumb.schema.json describes the same format, and a test holds the two together.

mod glob;
mod path;
mod read;

use indoc::indoc;

pub use glob::Glob;
pub use path::Root;
pub use read::{Known, read};

use crate::base::net::IpNet;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Place, Rule, Severity, Sourced, Token, Version};
use crate::input::Sources;
use crate::request::{Request, RequestError};

pub static RULES: &[&Rule] = &[&INVALID, &NO_EFFECT];

const AS_CONFIG: &str = r#""config": { "name": "example" }"#;

static INVALID: Rule = Rule {
    id: "config/invalid",
    title: "Invalid kubeplumb.yaml",
    severity: Severity::Error,
    summary: "`kubeplumb.yaml` has a fault, so nothing was checked.",
    explanation: indoc! {"
        The file decides which files are read, and against which cluster. With a part of it misread, a run
        would report on, or fix, files that were meant to be left out. So any fault in it ends the run.

        The package ships `kubeplumb.schema.json`, with which an editor finds most faults as you type.
    "},
    faulty: Example::with(AS_CONFIG, "version: 1\nexcludes: [charts]\n"),
    sound: Example::with(AS_CONFIG, "version: 1\nexclude: [charts]\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

static NO_EFFECT: Rule = Rule {
    id: "config/no-effect",
    title: "Setting has no effect",
    severity: Severity::Warning,
    summary: "Something that `kubeplumb.yaml` states about a cluster was not used.",
    explanation: indoc! {"
        A cluster's `files` match no file that is read, usually after a folder was renamed. Or the cluster
        states its CIDRs or its domain, though one of its files describes the cluster, which then counts.

        A cluster with no files is only reported where the run covers the folder of `kubeplumb.yaml`.
    "},
    faulty: Example::with(AS_CONFIG, "version: 1\nclusters:\n  - name: prod\n    files: [clusters/prod]\n"),
    sound: Example::with(AS_CONFIG, "version: 1\n"),
    nature: Nature::NotChecked,
    ..Rule::usual()
};

/// Empty where there is no such file.
#[derive(Default)]
pub struct Config {
    /// The file's folder, from which its patterns start.
    root: Root,
    /// The request has only some of the files that it speaks of.
    pub is_partial: bool,
    /// For all files. A cluster's own come first.
    pub options: Options,
    pub clusters: Vec<StatedCluster>,
    /// Each list holds the names or paths of clusters whose networks are joined.
    pub peers: Vec<Vec<Token>>,
    exclude: Vec<Glob>,
    ignore: Vec<Ignore>,
}

/// The fields of a request that can differ from cluster to cluster.
#[derive(Default)]
pub struct Options {
    /// With the tool's name, or `""` for whichever the input names.
    pub tool_versions: Vec<(String, Sourced<Version>)>,
    pub kubernetes_version: Option<Sourced<Version>>,
    pub upgrade_to: Option<Version>,
    pub networks: Vec<(String, IpNet)>,
}

pub struct StatedCluster {
    pub name: String,
    /// That of its name.
    pub place: Place,
    files: Vec<Glob>,
    files_place: Place,
    pub options: Options,
    /// These three are for a cluster that no file describes.
    pub service_cidrs: Vec<Sourced<IpNet>>,
    pub pod_cidrs: Vec<Sourced<IpNet>>,
    pub domain: Option<Sourced<String>>,
}

struct Ignore {
    /// Ids and families.
    rules: Vec<String>,
    /// Empty for all files.
    files: Vec<Glob>,
}

pub fn is_config_name(name: &str) -> bool {
    matches!(name.rsplit('/').next(), Some("kubeplumb.yaml" | "kubeplumb.yml"))
}

/// The position of `kubeplumb.yaml` among a request's files. Of several, the outermost counts.
pub fn find(request: &Request, sources: &Sources) -> Result<Option<usize>, RequestError> {
    let mut names = sources.files.iter().map(|source| source.name.as_str()).enumerate();
    let Some(given) = &request.config else {
        let outermost =
            names.filter(|(_, name)| is_config_name(name)).min_by_key(|(_, name)| (name.len(), *name));
        return Ok(outermost.map(|(index, _)| index));
    };
    match names.find(|(_, name)| *name == given.name) {
        Some((index, _)) => Ok(Some(index)),
        None => Err(RequestError {
            field: "config.name".to_owned(),
            problem: format!("{} is not the name of one of the files", quote(&given.name)),
        }),
    }
}

impl Config {
    /// Positions in `clusters`.
    pub fn clusters_of(&self, file: &str) -> Vec<usize> {
        (0..self.clusters.len()).filter(|&index| self.matches(&self.clusters[index].files, file)).collect()
    }

    /// The path of a file from the folder of `kubeplumb.yaml`, if it lies there.
    pub fn path_to(&self, file: &str) -> Option<String> {
        Some(self.root.path_to(file)?.join("/"))
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.matches(&self.exclude, name)
    }

    /// The ids and families of the rules that are left out for a file.
    pub fn ignored_in<'c>(&'c self, file: &'c str) -> impl Iterator<Item = &'c str> {
        let entries =
            self.ignore.iter().filter(|entry| entry.files.is_empty() || self.matches(&entry.files, file));
        entries.flat_map(|entry| &entry.rules).map(String::as_str)
    }

    fn matches(&self, globs: &[Glob], name: &str) -> bool {
        !globs.is_empty()
            && self.root.path_to(name).is_some_and(|path| globs.iter().any(|glob| glob.matches(&path)))
    }
}

impl StatedCluster {
    pub fn note_no_files(&self, findings: &mut Findings) {
        let message =
            format!("No file that is read matches, so the cluster {} was not checked.", quote(&self.name));
        findings
            .add(&NO_EFFECT, self.files_place.clone(), message)
            .help("Patterns start from the folder of this file. Correct them, or take the cluster out.");
    }

    /// The places of its CIDRs and its domain.
    pub fn address_places(&self) -> impl Iterator<Item = &Place> {
        let ranges = [&self.service_cidrs, &self.pod_cidrs].into_iter().filter_map(|ranges| ranges.first());
        let places = ranges.map(|range| &range.place).chain(self.domain.iter().map(|domain| &domain.place));
        places.flatten()
    }

    /// `spec` is the place of the file that describes the cluster.
    pub fn note_unused_addresses(&self, spec: &Place, findings: &mut Findings) {
        for place in self.address_places() {
            findings
                .add(&NO_EFFECT, place.clone(), "A file describes this cluster, so this value is not used.")
                .related(Some(spec), "This describes the cluster")
                .help("Take it out. It is for a cluster whose spec is not in the repository.");
        }
    }
}
