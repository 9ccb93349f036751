//! One thing in a paste: a document, a command line, a file's text or a command's output.

use std::rc::Rc;

use super::lines::starts_with_any;
use super::terraform::ClusterBlock;
use super::yaml::{Node, Tree};
use super::{CommandLine, Excerpt, resolv_conf};
use crate::base::{Span, Token};
use crate::request::ReadAs;

/// API groups in which every document is meant to describe a cluster.
const CLUSTER_GROUPS: &[&str] = &["kubeadm", "kops", "kubelet"];

pub struct Piece {
    /// Its position among the request's pieces.
    pub id: usize,
    pub span: Span,
    pub from: Provenance,
    pub content: Content,
}

/// What the text around a piece tells of it.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// Its position in `Sources::files`.
    pub file: usize,
    pub file_name: Rc<str>,
    /// Its file was come upon in a folder, and nobody named it.
    pub is_found: bool,
    /// It is rendered before any program is given it, as its tags or its file's name show.
    pub is_template: bool,
    pub role: Role,
    /// No installer may claim it: too little of it looks like one's, or it is read as a part of another file.
    pub is_foreign: bool,
    /// The namespace that a kustomization puts it in.
    pub namespace: Option<Token>,
    /// It is one of the documents of a file with no prompt, fence, prose or elision, so a
    /// program's rules for files apply.
    pub in_whole_file: bool,
    /// The command whose output it is.
    pub command: Option<Rc<CommandLine>>,
    /// The path that this command shows, such as `/etc/resolv.conf`.
    pub path: Option<String>,
    /// The machine that it was typed at or shown on. `None` for what a pod or the API server printed.
    pub host: Option<String>,
    /// Its key in the ConfigMap that held it.
    pub config_map_key: Option<String>,
    /// That ConfigMap, whose other keys are the files beside it.
    pub config_map: Option<Document>,
    /// Lines were left out, by an elision or a filter such as `grep`, so nothing missing is a fault.
    pub is_cut: bool,
    /// The filter that it was piped through, also one that only drops lines, as `grep -v` does.
    pub filter: Option<Rc<CommandLine>>,
    /// It is a part of a document whose YAML fault has been reported.
    pub is_broken: bool,
    /// It was printed in a container, through `kubectl exec` or a shell opened that way.
    pub in_pod: bool,
    /// It goes on with a long `List`, after this many of its items.
    pub items_before: usize,
    /// The caller's word on what it is.
    pub read_as: Option<ReadAs>,
}

impl Provenance {
    pub fn shows_resolv_conf(&self) -> bool {
        self.path.as_ref().is_some_and(|path| path.ends_with("resolv.conf"))
    }

    /// Whether one of these programs printed it, also through `kubectl exec`, `ssh` or the like.
    pub fn is_output_of(&self, programs: &str) -> bool {
        self.command.as_ref().is_some_and(|command| command.runs(programs))
    }
}

/// What a document is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// It is laid over another object.
    Patch,
    /// A chart's values, whose keys mean what the chart makes of them.
    ChartValues,
    /// The `values.yaml` of a chart itself, which whoever installs it overrules.
    ChartDefaults,
    /// A `kustomization.yaml`, or a chart's `Chart.yaml`.
    Index,
}

impl Role {
    pub fn is_values(self) -> bool {
        matches!(self, Role::ChartValues | Role::ChartDefaults)
    }
}

pub enum Content {
    Document(Document),
    Command(Rc<CommandLine>),
    Text(Form, Excerpt),
    /// A cluster's block, which lies inside the piece of its Terraform file, plan or state.
    Terraform(ClusterBlock),
}

/// The forms of text other than YAML and command lines. Each has a reader of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    ResolvConf,
    Corefile,
    /// PEM blocks, `openssl x509` output, or the "valid for X, not Y" line.
    Certificate,
    ProtoText,
    /// What `kubectl describe` prints of one object.
    Description,
    /// nslookup, dig, ping and the like.
    LookupOutput,
    /// Any further form, by a name for the report. Its recogniser declares it as a constant.
    Other(&'static str),
    LogLine,
    Prose,
    Unknown,
}

/// A YAML or JSON document, or one item of a `List`.
#[derive(Clone, Debug)]
pub struct Document {
    pub tree: Rc<Tree>,
    pub root: usize,
}

impl Document {
    pub fn root(&self) -> Node<'_> {
        self.tree.node(self.root)
    }

    /// `""` where there is none.
    pub fn kind(&self) -> &str {
        self.root().get("kind").str()
    }

    /// The two halves of `apiVersion`. The core group is `""`.
    pub fn group_and_version(&self) -> (&str, &str) {
        let api_version = self.root().get("apiVersion").str();
        api_version.split_once('/').unwrap_or(("", api_version))
    }
}

impl Piece {
    pub fn document(&self) -> Option<&Document> {
        match &self.content {
            Content::Document(document) => Some(document),
            _ => None,
        }
    }

    /// An object's namespace, if that is stated and known.
    pub fn namespace(&self) -> Option<Token> {
        self.from.namespace.clone().or_else(|| self.document()?.root().at("metadata.namespace").token())
    }

    pub fn is_meant_for_cluster(&self) -> bool {
        self.document()
            .is_some_and(|document| starts_with_any(document.root().get("apiVersion").str(), CLUSTER_GROUPS))
    }

    /// Only its keys tell what it is: it has no `kind` or version, and no command or ConfigMap speaks for it.
    pub fn is_guessed(&self) -> bool {
        let is_placed = self.from.config_map_key.is_some() || self.from.path.is_some();
        let has_header = |root: Node| {
            root.get("kind").is_present()
                || root.get("apiVersion").is_present()
                || root.get("version").str() == "v1alpha1"
        };
        !is_placed && self.document().is_some_and(|document| !has_header(document.root()))
    }

    /// How it is read, where that is a guess that the caller can overrule.
    pub fn read_as(&self) -> Option<ReadAs> {
        match &self.content {
            Content::Document(document) if document.tree.is_fragment => Some(ReadAs::Fragment),
            Content::Document(_) => Some(ReadAs::Whole),
            Content::Text(Form::ResolvConf, text) => Some(resolv_conf::whose(text, &self.from)),
            _ => None,
        }
    }

    pub fn command(&self) -> Option<&CommandLine> {
        match &self.content {
            Content::Command(command) => Some(command),
            _ => None,
        }
    }

    pub fn text_of(&self, wanted: Form) -> Option<&Excerpt> {
        match &self.content {
            Content::Text(form, text) if *form == wanted => Some(text),
            _ => None,
        }
    }
}
