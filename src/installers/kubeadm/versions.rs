//! What differs between releases of kubeadm, and which release reads the input.

use super::config::Setting;
use super::rules::{API_VERSION, DEPRECATED_API_VERSION, UNKNOWN_FEATURE_GATE};
use super::section::Section;
use super::{API_GROUP, NAME, forms};
use crate::base::wording::{list, quote};
use crate::base::{Findings, Rule, Severity, Sourced, Token, Version, names};
use crate::cluster::Step;
use crate::fields::Validator;
use crate::input::yaml::Node;
use crate::installers::shared::token;
use crate::settings::Settings;

/// A name, and the first and last minor release of 1.x that take it.
struct Life(&'static str, u16, u16);

const STILL: u16 = u16::MAX;

/// Each with the release from which it draws a warning.
const API_VERSIONS: [(Life, u16); 4] = [
    (Life("v1beta1", 13, 21), 17),
    (Life("v1beta2", 15, 26), 25),
    (Life("v1beta3", 22, 36), 31),
    (Life("v1beta4", 31, STILL), STILL),
];

const FEATURE_GATES: [Life; 9] = [
    Life("IPv6DualStack", 16, 23),
    Life("PublicKeysECDSA", 18, 36),
    Life("RootlessControlPlane", 22, STILL),
    Life("UnversionedKubeletConfigMap", 23, 25),
    Life("EtcdLearnerMode", 27, 32),
    Life("UpgradeAddonsBeforeControlPlane", 28, 30),
    Life("WaitForAllControlPlaneComponents", 30, 34),
    Life("ControlPlaneKubeletLocalMode", 31, 35),
    Life("NodeLocalCRISocket", 32, 36),
];

pub fn key_algorithms(release: Version) -> &'static [&'static str] {
    const ALL: &[&str] = &["RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384"];
    if release.since(1, 34) { ALL } else { &ALL[..4] }
}

pub fn is_before_v1beta4(api_version: &str) -> bool {
    matches!(api_version, "v1beta1" | "v1beta2" | "v1beta3") || api_version.starts_with("v1alpha")
}

impl Life {
    fn spans(&self, release: Version) -> bool {
        (self.1..=self.2).contains(&release.minor)
    }

    /// Why a release outside this life refuses the name.
    fn excuse(&self, release: Version) -> String {
        if release.minor < self.1 {
            format!("it came with 1.{}", self.1)
        } else {
            format!("the last release that does is 1.{}", self.2)
        }
    }
}

/// The releases of kubeadm and of Kubernetes. Either stands in for the other.
pub fn choose(stated: &Setting, settings: &Settings) -> (Sourced<Version>, Sourced<Version>) {
    let stated = stated.value().and_then(|value| Some(value.with(release_in(&value.value)?)));
    let stated = stated.filter(|version| version.value.major == 1);
    let kubernetes = stated.unwrap_or_else(|| settings.kubernetes_version());
    match settings.tool_version(NAME) {
        Some(tool) if kubernetes.is_assumed() => {
            (tool.clone(), tool.derive(tool.value, "kubeadm installs its own release unless told otherwise."))
        }
        Some(tool) => (tool, kubernetes),
        None if kubernetes.is_assumed() => (kubernetes.clone(), kubernetes),
        None => {
            (kubernetes.derive(kubernetes.value, "Taken to be as old as the Kubernetes version."), kubernetes)
        }
    }
}

/// Reads `v1.34.2`, `ci/v1.35.0-alpha.1` or `stable-1.34`.
fn release_in(text: &str) -> Option<Version> {
    let text = text.rsplit('/').next()?;
    Version::parse(text.strip_prefix("stable-").or_else(|| text.strip_prefix("latest-")).unwrap_or(text))
}

pub fn check_kubernetes(stated: &Setting, release: Version, validator: &mut Validator) {
    let Some(value) = stated.value() else { return };
    let name = value.value.rsplit('/').next().unwrap_or("");
    let version = release_in(name);
    let is_label = ["stable", "latest"].iter().any(|label| match name.strip_prefix(label) {
        Some("" | "-1") => true,
        Some(_) => version.is_some_and(|version| version.patch().is_none()),
        None => false,
    });
    if !is_label && !forms::is_full_version(name) {
        let finding =
            validator.invalid(&token(value), "it needs three numbers, or a label such as `stable-1`");
        if let Some(series) = version.filter(|version| version.patch().is_none()) {
            let label = format!("stable-{series}");
            finding.fix(format!("Ask for the newest patch of {series}"), &[value.rewrite(&label)]);
        }
    } else if version.is_some_and(|version| !version.since(release.major, release.minor.saturating_sub(1))) {
        validator
            .invalid(
                &token(value),
                &format!("kubeadm {release} installs nothing over one minor release older"),
            )
            .help("Use the kubeadm of that Kubernetes release.");
    }
}

pub fn check_api_version(
    root: Node,
    section: Section,
    release: &Sourced<Version>,
    validator: &mut Validator,
) {
    let Some(written) = root.get("apiVersion").token() else { return };
    let name = written.text.rsplit('/').next().unwrap_or("");
    let known = API_VERSIONS.iter().find(|(life, _)| life.0 == name);
    let (version, quoted) = (release.value, quote(&written.text));
    let newest =
        API_VERSIONS.iter().rfind(|(life, _)| life.spans(version)).map_or("v1beta4", |(life, _)| life.0);
    let why = match known {
        None => "no release does".to_owned(),
        Some((life, _)) if !life.spans(version) => life.excuse(version),
        Some(_) if matches!(section, Section::Reset | Section::Upgrade) && is_before_v1beta4(name) => {
            "this kind came with `v1beta4`".to_owned()
        }
        Some((life, deprecated)) if version.minor >= *deprecated => {
            let message = format!("{quoted} is deprecated, and kubeadm 1.{} refuses it.", life.2 + 1);
            let finding = validator.findings.add(&DEPRECATED_API_VERSION, written.place, message);
            finding.help(format!("`kubeadm config migrate` rewrites the file as `{newest}`."));
            if release.is_assumed() {
                finding.severity(Severity::Info);
            }
            return;
        }
        Some(_) => return,
    };
    let help = match known {
        Some((life, _)) if version.minor > life.2 => {
            format!("Run `kubeadm config migrate` with kubeadm 1.{}, the last that can.", life.2)
        }
        _ if release.is_set() => format!("Write the file as `{API_GROUP}/{newest}`."),
        _ => format!(
            "Write the file as `{API_GROUP}/{newest}`, or give your kubeadm's release as `toolVersion`."
        ),
    };
    let message = format!("kubeadm {version} does not read {quoted} here: {why}.");
    validator.refuse(&API_VERSION, written.place, message).help(help);
}

/// `field` is the gate's entry, where it stands in YAML.
pub fn check_gate(gate: &Token, field: Option<Node>, release: Version, validator: &mut Validator) {
    let known = FEATURE_GATES.iter().find(|life| life.0 == gate.text);
    let why = match known {
        Some(life) if life.spans(release) => return,
        Some(life) => life.excuse(release),
        None => "this field is for kubeadm's own gates alone".to_owned(),
    };
    let message = format!("kubeadm {release} does not take the feature gate {}: {why}.", quote(&gate.text));
    let finding = validator.refuse(&UNKNOWN_FEATURE_GATE, gate.place.clone(), message);
    let living = || FEATURE_GATES.iter().filter(|life| life.spans(release)).map(|life| life.0);
    if known.is_some() {
        finding.help("Remove it.").safe_fix("Remove the gate", &[field.and_then(Node::remove)]);
    } else if let Some(meant) = names::closest(&gate.text, &mut living()) {
        finding.suggest(meant, None);
    } else {
        finding.help(format!(
            "A Kubernetes gate belongs in a component's `feature-gates` argument. kubeadm has {}.",
            list(living(), "and")
        ));
    }
}

/// What to do about the findings that the way to `to` has added.
pub fn upgrade_steps(from: Version, to: Version, findings: &Findings) -> Vec<Step> {
    static STEPS: [(&Rule, &str, &str); 2] = [
        (
            &UNKNOWN_FEATURE_GATE,
            "take the feature gates that end out of the cluster's copy too",
            "kubectl --namespace kube-system edit configmap kubeadm-config",
        ),
        (
            &API_VERSION,
            "migrate your files with the last kubeadm that reads them",
            "kubeadm config migrate --old-config kubeadm.yaml --new-config migrated.yaml",
        ),
    ];
    let mut steps = Vec::new();
    for (rule, task, command) in STEPS {
        let mut found = findings.iter().filter(|finding| finding.is(rule));
        if let Some(release) = found.find_map(|finding| finding.from_version) {
            steps.push(Step {
                text: format!("Before {release}, {task}.").into(),
                command: Some(command.into()),
            });
        }
    }
    if to > from {
        let text = "Upgrade one minor release at a time, each with its own kubeadm, control plane first.";
        steps.push(Step { text: text.into(), command: Some("kubeadm upgrade plan".into()) });
    }
    steps
}
