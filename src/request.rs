//! What a caller asks for.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

/// The files to analyse, and what they do not say.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "AnalysisRequest"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    /// Kinds are told from content; a name is only a hint. One file may hold several pastes.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "InputFile[]"))]
    pub files: Vec<File>,
    /// The installer's version: "1.36", "v1.36.2", or by tool, `{ kops: "1.36" }`. Default: inferred.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | Record<string, string>"))]
    pub tool_version: Option<ToolVersion>,
    /// Used where no input states one. Default: the newest known.
    #[serde(default)]
    pub kubernetes_version: Option<String>,
    /// Also report what changes or breaks when the installer moves to this version. Also by tool.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | Record<string, string>"))]
    pub upgrade_to: Option<ToolVersion>,
    /// Namespace of pods that name none, and of the sample pod. Default: "default".
    #[serde(default)]
    pub namespace: Option<String>,
    /// Who writes the pod's resolv.conf. Default: "containerd".
    #[serde(default)]
    pub runtime: Option<Runtime>,
    /// Who reads it. Default: "glibc".
    #[serde(default)]
    pub resolver: Option<Resolver>,
    /// The sample pod's `dnsPolicy`. Default: "ClusterFirst".
    #[serde(default)]
    pub dns_policy: Option<DnsPolicy>,
    /// Whether the sample pod is on the host network. Default: false.
    #[serde(default)]
    pub host_network: Option<bool>,
    /// Names to trace through each pod's resolver.
    #[serde(default)]
    pub lookups: Vec<String>,
    /// What DNS answers, by name without the final dot; "*.example.net" is a wildcard.
    /// Given: this is the whole of DNS. Absent: the cluster's own records, and stated assumptions.
    #[serde(default)]
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = r#"Record<string, string[] | "NODATA" | "SERVFAIL" | "REFUSED">"#)
    )]
    pub zone: Option<BTreeMap<String, ZoneAnswer>>,
    /// What each DNS server outside the cluster answers, by address, with ":port" if that is not 53.
    /// A name that its zone lacks is NXDOMAIN. The cluster's own records and Corefile stay in force.
    #[serde(default)]
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(
            type = r#"Record<string, Record<string, string[] | "NODATA" | "SERVFAIL" | "REFUSED"> | "unreachable">"#
        )
    )]
    pub upstreams: BTreeMap<String, UpstreamAnswers>,
    /// Names or addresses to try against the API server's certificate.
    #[serde(default)]
    pub verify: Vec<String>,
    /// The caller's own networks (VPN, Docker, office), to be checked for overlap.
    #[serde(default)]
    pub networks: Vec<NamedNetwork>,
    /// Rule ids, or families such as "resolv", to leave out.
    #[serde(default)]
    pub ignore: Vec<String>,
    /// For a caller that shows only problems and clusters. It leaves out `pods`, `nodes`, `assumptions`,
    /// the inputs' notes, and notes that have no safe fix. All is checked as usual, in about half the time.
    #[serde(default)]
    pub brief: bool,
    /// Default: the one of `files` that is named `kubeplumb.yaml`, if any is.
    #[serde(default)]
    pub config: Option<ConfigFile>,
    /// What a walk of folders could not read. Each keeps the verdict from being clean.
    #[serde(default)]
    pub unreadable: Vec<UnreadableFile>,
    /// The files as the running cluster was made from them. Clusters are matched by name, then by path.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "InputFile[]"))]
    pub baseline: Option<Vec<File>>,
    /// Leave out the findings that the `baseline` has too. Default: false.
    #[serde(default)]
    pub only_new: bool,
    /// Each list holds clusters whose networks are joined: names, paths of specs or folders, or "*".
    #[serde(default)]
    pub peers: Vec<Vec<String>>,
}

impl Request {
    /// The same options for other files, and no baseline.
    pub(crate) fn with_files(&self, files: Vec<File>) -> Request {
        Request { files, baseline: None, only_new: false, ..self.clone() }
    }
}

/// A file or a folder.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct UnreadableFile {
    pub name: String,
    /// Such as "permission denied".
    pub reason: String,
}

/// Which of a request's files is `kubeplumb.yaml`, and how its patterns meet the other files' names.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfigFile {
    pub name: String,
    /// The absolute path that relative names start from. Needed where some are absolute or start with `..`.
    #[serde(default)]
    pub working_directory: Option<String>,
    /// The request has only some of the files in its folder, so a cluster may have none.
    #[serde(default)]
    pub is_partial: bool,
}

/// One file or paste.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "InputFile"))]
pub struct File {
    /// Unique. A file without one is called "input-1", "input-2" ... by its position.
    #[serde(default)]
    pub name: Option<String>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | Uint8Array"))]
    pub text: FileContent,
    /// Overrules what its pieces are taken to be.
    #[serde(default)]
    pub overrides: Vec<Override>,
    /// It was found in a folder, and not named. What is unrelated in it is skipped without a word.
    #[serde(default)]
    pub found: bool,
}

impl File {
    pub fn new(name: &str, text: &str) -> File {
        File {
            name: Some(name.to_owned()),
            text: FileContent::Text(text.to_owned()),
            overrides: Vec::new(),
            found: false,
        }
    }

    pub(crate) fn name_at(&self, index: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("input-{}", index + 1))
    }
}

/// Text, or bytes in UTF-8, UTF-16 or Latin-1.
#[derive(Clone, Debug)]
pub enum FileContent {
    Text(String),
    Bytes(Vec<u8>),
}

impl FileContent {
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            FileContent::Text(text) => text.as_bytes(),
            FileContent::Bytes(bytes) => bytes,
        }
    }
}

/// The caller's word on what a piece is.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Override {
    /// Any line of the piece. Absent: every piece of the file to which `readAs` can apply.
    #[serde(default)]
    pub line: Option<u32>,
    pub read_as: ReadAs,
}

/// The guesses that a caller can overrule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ReadAs {
    NodeResolvConf,
    PodResolvConf,
    /// What the document omits is unknown.
    Fragment,
    /// What the document omits is unset.
    Whole,
    /// It is compared with the names that the cluster needs.
    ApiServerCertificate,
    /// A CA's or another server's.
    OtherCertificate,
}

/// One version for whichever installer the input names, or one for each tool.
#[derive(Clone, Debug)]
pub enum ToolVersion {
    Any(String),
    ByTool(BTreeMap<String, String>),
}

/// The container runtime.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    #[default]
    Containerd,
    CriO,
}

/// The library that reads a pod's resolv.conf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Resolver {
    #[default]
    Glibc,
    Musl,
    Go,
}

/// A pod's `spec.dnsPolicy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum DnsPolicy {
    #[default]
    ClusterFirst,
    ClusterFirstWithHostNet,
    Default,
    None,
}

/// A name's addresses, or "NODATA", "SERVFAIL" or "REFUSED".
#[derive(Clone, Debug)]
pub enum ZoneAnswer {
    Addresses(Vec<String>),
    Failure(String),
}

/// One server's zone, or "unreachable".
#[derive(Clone, Debug)]
pub enum UpstreamAnswers {
    Zone(BTreeMap<String, ZoneAnswer>),
    Unreachable,
}

/// A network of the caller's own.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NamedNetwork {
    pub name: String,
    pub cidr: String,
}

/// A request that cannot be run. Bad file content is never one: that gives diagnostics.
#[derive(Clone, Debug, PartialEq)]
pub struct RequestError {
    /// Such as `files[1].name`.
    pub field: String,
    pub problem: String,
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.problem)
    }
}

impl std::error::Error for RequestError {}

// Serde's untagged enums would buffer each value, which costs kilobytes and hides where a fault lies.

impl<'de> Deserialize<'de> for FileContent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Content;

        impl Visitor<'_> for Content {
            type Value = FileContent;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string or a Uint8Array")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<FileContent, E> {
                Ok(FileContent::Text(text.to_owned()))
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<FileContent, E> {
                Ok(FileContent::Bytes(bytes.to_vec()))
            }

            fn visit_byte_buf<E: de::Error>(self, bytes: Vec<u8>) -> Result<FileContent, E> {
                Ok(FileContent::Bytes(bytes))
            }
        }

        deserializer.deserialize_any(Content)
    }
}

impl<'de> Deserialize<'de> for ToolVersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Versions;

        impl<'de> Visitor<'de> for Versions {
            type Value = ToolVersion;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string such as \"1.36\", or an object of versions by tool")
            }

            fn visit_str<E: de::Error>(self, version: &str) -> Result<ToolVersion, E> {
                Ok(ToolVersion::Any(version.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, by_tool: A) -> Result<ToolVersion, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(by_tool)).map(ToolVersion::ByTool)
            }
        }

        deserializer.deserialize_any(Versions)
    }
}

impl<'de> Deserialize<'de> for UpstreamAnswers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Answers;

        impl<'de> Visitor<'de> for Answers {
            type Value = UpstreamAnswers;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of answers by name, or \"unreachable\"")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<UpstreamAnswers, E> {
                match word {
                    "unreachable" => Ok(UpstreamAnswers::Unreachable),
                    _ => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
                }
            }

            fn visit_map<A: MapAccess<'de>>(self, zone: A) -> Result<UpstreamAnswers, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(zone)).map(UpstreamAnswers::Zone)
            }
        }

        deserializer.deserialize_any(Answers)
    }
}

impl<'de> Deserialize<'de> for ZoneAnswer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Answer;

        impl<'de> Visitor<'de> for Answer {
            type Value = ZoneAnswer;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an array of addresses, \"NODATA\", \"SERVFAIL\" or \"REFUSED\"")
            }

            fn visit_str<E: de::Error>(self, code: &str) -> Result<ZoneAnswer, E> {
                Ok(ZoneAnswer::Failure(code.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, addresses: A) -> Result<ZoneAnswer, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(addresses)).map(ZoneAnswer::Addresses)
            }
        }

        deserializer.deserialize_any(Answer)
    }
}
