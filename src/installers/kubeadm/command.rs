//! `kubeadm init` and `kubeadm join`, with flags in place of a file.

use super::config::{Config, Setting};
use super::rules::CONFIG_NOT_SHOWN;
use super::validate::{self, Fault};
use super::{NAME, certificate, document, forms, versions};
use crate::base::wording::quote;
use crate::base::{Findings, Place, Token, Version, among, names};
use crate::fields::{FORBIDDEN, REQUIRED, UNKNOWN_KEY, Validator, units};
use crate::input::{CommandLine, Piece, is_blank};
use crate::installers::shared::{name_in, values};

pub const EXTRA_SANS: &str = "--apiserver-cert-extra-sans";

/// The flags of `init` that state a part of the model.
const CLUSTER_FLAGS: &str = "--service-cidr --pod-network-cidr --service-dns-domain --control-plane-endpoint \
    --apiserver-cert-extra-sans --kubernetes-version --apiserver-advertise-address";
const INIT_FLAGS: &str = "--cert-dir --feature-gates --image-repository --token-ttl";
const JOIN_FLAGS: &str = "--apiserver-advertise-address --control-plane --discovery-file --discovery-token \
    --discovery-token-ca-cert-hash --discovery-token-unsafe-skip-ca-verification --tls-bootstrap-token";
const SHARED_FLAGS: &str = "--apiserver-bind-port --certificate-key --patches --token";

/// These may stand beside `--config`. Those from `--cri-socket` on could only in earlier releases.
const BESIDE_CONFIG: &str = "--config --dry-run --ignore-preflight-errors --node-name --upload-certs --help \
    --skip-phases --skip-token-print --skip-certificate-key-print --rootfs --v --vmodule --cri-socket \
    --add-dir-header --log-file --log-file-max-size --one-output --skip-headers --skip-log-headers \
    --experimental-patches --experimental-upload-certs --experimental-control-plane \
    --skip-preflight-checks";

const FORMS: [(&str, Fault); 5] = [
    ("--cert-dir", forms::absolute_path_fault),
    ("--image-repository", forms::image_repository_fault),
    ("--discovery-file", forms::discovery_file_fault),
    ("--apiserver-bind-port", |port| {
        (port != "0" && !forms::is_port(port)).then_some("it must be a number from 1 to 65535")
    }),
    ("--token-ttl", |ttl| units::duration(ttl).is_none().then_some("it must be a duration such as `24h`")),
];

const SECRET_FORMS: [(&str, Fault); 4] = [
    ("--token", forms::token_fault),
    ("--discovery-token", forms::token_fault),
    ("--tls-bootstrap-token", forms::token_fault),
    ("--certificate-key", forms::certificate_key_fault),
];

pub struct Command<'a> {
    piece: usize,
    line: &'a CommandLine,
    is_join: bool,
    /// It runs one phase, which has flags of its own and needs only some settings.
    is_phase: bool,
}

impl<'a> Command<'a> {
    pub fn of(piece: &'a Piece) -> Option<Command<'a>> {
        let line = piece.command().filter(|line| line.program() == NAME)?;
        let operands = line.operands(&["-v", "--v", "--rootfs"]);
        let operand = |index: usize| operands.get(index).map_or("", |word| word.text.as_str());
        let (is_join, is_phase) = (operand(0) == "join", operand(1) == "phase");
        (is_join || operand(0) == "init").then_some(Command { piece: piece.id, line, is_join, is_phase })
    }

    /// Each such command makes a cluster of its own.
    pub fn runs_init(&self) -> bool {
        !self.is_join && !self.is_phase
    }

    /// With `--config`, it is the file that does.
    pub fn states_a_cluster(&self) -> bool {
        let has_setting = || CLUSTER_FLAGS.split(' ').any(|flag| self.has(flag));
        !self.is_join && !self.has("--config") && (!self.is_phase || has_setting())
    }

    pub fn describe(&self, findings: &mut Findings) {
        let kind = if self.is_join { "kubeadm join command" } else { "kubeadm init command" };
        let reading = findings.identify(self.piece, kind);
        if self.has("--config") {
            reading.partial("Its settings are in the file that `--config` names.");
        }
    }

    /// For an input that has none of kubeadm's documents.
    pub fn ask_for_config(&self, findings: &mut Findings) {
        if self.runs_init()
            && let Some(flag) = self.line.flag("--config")
        {
            let message = "The cluster's settings are in the file that `--config` names. It was not given \
                           with this command, so they were not checked.";
            let place = name_in(flag).place;
            findings.add(&CONFIG_NOT_SHOWN, place.clone(), message).help("Paste that file too.");
            findings.leave_open(
                "The file that `--config` names is not in the input.",
                "Paste that file too.",
                Some(place),
            );
        }
    }

    pub fn fill(&self, config: &mut Config) {
        if !self.states_a_cluster() {
            return;
        }
        let settings = [
            ("--service-cidr", true, &mut config.service_subnet),
            ("--pod-network-cidr", true, &mut config.pod_subnet),
            ("--service-dns-domain", false, &mut config.dns_domain),
            ("--control-plane-endpoint", false, &mut config.control_plane_endpoint),
            ("--kubernetes-version", false, &mut config.kubernetes_version),
            ("--node-name", false, &mut config.node_name),
            ("--apiserver-advertise-address", false, &mut config.advertise_address),
        ];
        for (flag, is_joined, setting) in settings {
            match self.value(flag) {
                Some(value) if is_joined => *setting = Setting::split(&value),
                Some(value) => *setting = Setting::one(value.into()),
                None if self.is_whole()
                    && self.line.values(flag).iter().all(|value| value.text.is_empty()) =>
                {
                    *setting = Setting::Unset(Some(Place::named(self.place().span, flag)));
                }
                None => {}
            }
        }
        if self.is_whole() || self.has(EXTRA_SANS) {
            config.cert_sans = Setting::Given(values(self.list(EXTRA_SANS)));
        }
        config.skips_dns |=
            self.list("--skip-phases").iter().any(|phase| document::installs_dns(&phase.text));
    }

    pub fn check(&self, release: Version, validator: &mut Validator) {
        if !self.is_phase {
            self.check_flag_names(validator);
        }
        for (flag, fault) in FORMS {
            self.check_value(self.value(flag), fault, validator);
        }
        for (flag, fault) in SECRET_FORMS {
            if let Some((why, value)) = self.value(flag).and_then(|value| Some((fault(&value.text)?, value)))
            {
                validator.invalid_at(value.place, why);
            }
        }
        for gate in self.list("--feature-gates") {
            let name = gate.name();
            versions::check_gate(&name, None, release, validator);
        }
        validate::ignored_checks(&self.list("--ignore-preflight-errors"), validator);
        if self.is_join {
            self.check_join(validator);
        }
    }

    fn check_flag_names(&self, validator: &mut Validator) {
        let own = if self.is_join { [JOIN_FLAGS, ""] } else { [INIT_FLAGS, CLUSTER_FLAGS] };
        let known =
            || own.into_iter().chain([SHARED_FLAGS, BESIDE_CONFIG]).flat_map(str::split_ascii_whitespace);
        let config = self.line.flag("--config");
        for word in self.line.words.iter().filter(|word| word.text.len() > 2 && word.text.starts_with("--")) {
            let flag = name_in(word);
            // kubeadm's flag parser takes underscores for hyphens.
            let name = flag.text.replace('_', "-");
            if !known().any(|known| known == name) {
                let message = format!("This command has no flag {}, and stops.", quote(&flag.text));
                let finding = validator.refuse(&UNKNOWN_KEY, flag.place.clone(), message);
                finding.help("See its `--help`.");
                if let Some(meant) = names::closest(&name, &mut known()) {
                    finding.suggest(meant, None);
                }
            } else if let Some(config) = config
                && !among(BESIDE_CONFIG, &name)
            {
                let message = format!("`{name}` cannot be used together with `--config`.");
                validator
                    .refuse(&FORBIDDEN, flag.place, message)
                    .related(Some(&config.place), "The file")
                    .help("Move the setting into the file.");
            }
        }
    }

    fn check_join(&self, validator: &mut Validator) {
        self.check_value(self.value("--node-name"), forms::node_name_fault, validator);
        if let Some(address) = self.value("--apiserver-advertise-address") {
            certificate::advertise_address(&address, validator);
        }
        if self.is_phase || self.has("--config") || self.has("--discovery-file") {
            return;
        }
        let endpoint = self.line.words.iter().skip_while(|word| word.text != "join").nth(1);
        let endpoint = endpoint.filter(|word| !word.text.starts_with('-') && is_literal(word));
        // Without a token, this is more likely a mention of the command than the command.
        if !self.has("--token") && !self.has("--discovery-token") {
            return;
        }
        self.check_value(endpoint.cloned(), forms::join_endpoint_fault, validator);
        let verifies = ["--discovery-token-ca-cert-hash", "--discovery-token-unsafe-skip-ca-verification"];
        if self.is_whole() && !verifies.iter().any(|flag| self.has(flag)) {
            let message = format!("With no `{}`, the node cannot verify the cluster's CA.", verifies[0]);
            validator
                .refuse(&REQUIRED, Place::named(self.place().span, verifies[0]), message)
                .help("`kubeadm token create --print-join-command` prints the whole command.");
        }
    }

    fn check_value(&self, value: Option<Token>, fault: Fault, validator: &mut Validator) {
        if let Some((why, value)) = value.and_then(|value| Some((fault(&value.text)?, value))) {
            validator.invalid(&value, why);
        }
    }

    fn is_whole(&self) -> bool {
        !self.is_phase && !self.line.is_partial
    }

    fn place(&self) -> Place {
        self.line.words.first().map(|program| program.place.clone()).unwrap_or_default()
    }

    fn has(&self, flag: &str) -> bool {
        self.line.flag(flag).is_some()
    }

    fn value(&self, flag: &str) -> Option<Token> {
        self.line.value(flag).filter(is_literal)
    }

    fn list(&self, flag: &str) -> Vec<Token> {
        self.line.items(flag).into_iter().filter(is_literal).collect()
    }
}

/// Whether kubeadm gets this very text, rather than what the shell or the user puts in its stead.
fn is_literal(value: &Token) -> bool {
    !value.text.is_empty() && !value.text.contains(['`', '<']) && !is_blank(&value.text)
}
