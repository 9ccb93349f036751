//! An API server certificate that was really issued.

use indoc::indoc;

use super::{Context, Observed, Reader};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Index, Place, Rule, Severity, Sourced, Span, Token, names};
use crate::cluster::sans::SERVICE_NAME;
use crate::input::certificate::{self, Contents, Item, San};
use crate::input::{Content, Form, Piece};

pub static READER: Reader = Reader { read, rules: &[&PRIVATE_KEY, &UNREADABLE] };

/// Each is compared with every required name, so this keeps the work linear.
const MOST_CERTIFICATES: usize = 32;

/// The subjects that installers give the API server.
const COMMON_NAMES: [&str; 4] = ["kube-apiserver", "kubernetes-master", "apiserver", "kubernetes"];

static PRIVATE_KEY: Rule = Rule {
    id: "certificate/private-key",
    severity: Severity::Warning,
    summary: "The input holds a private key.",
    explanation: indoc! {"
        No check needs the key. It is not decoded, and the report never shows it. But whoever has it
        can pose as its owner, so take it out before the text goes into a ticket or a chat. If it
        has been shared already, replace the key and its certificate.
    "},
    faulty: Example::of(
        "-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5LCBvbmx5IGFuIGV4YW1wbGUgb2Ygb25l\n-----END PRIVATE KEY-----\n",
    ),
    sound: Example::of("DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc\n"),
};

static UNREADABLE: Rule = Rule {
    id: "certificate/unreadable",
    severity: Severity::Error,
    summary: "A PEM certificate is damaged, so its names cannot be read.",
    explanation: indoc! {"
        Copying from a terminal easily loses a line or a character. Paste the file again, or only
        its names: `openssl x509 -in apiserver.crt -noout -ext subjectAltName`. If openssl fails
        too, the file itself is damaged and no server can load it. A certificate that was shortened
        on purpose, with `...`, gets only a note.
    "},
    faulty: Example::of("-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"),
    sound: Example::of("DNS:kubernetes, DNS:kubernetes.default, DNS:kubernetes.default.svc\n"),
};

pub struct Certificate {
    pub place: Place,
    pub sans: Vec<San>,
    /// Not all of its DNS names are shown.
    pub hides_names: bool,
    pub hides_addresses: bool,
    /// What a client asked for, where the certificate is known from that client's error.
    pub refused: Option<Token>,
    /// Another server's is kept only for the sake of `refused`.
    pub is_api_servers: bool,
    /// The SANs that can match something.
    held: Index,
}

impl Certificate {
    /// Whether a client that connects to this canonical name or address accepts it, if that is shown.
    pub fn covers(&self, host: &str) -> Option<bool> {
        if matching_san(&self.held, host).is_some() {
            return Some(true);
        }
        let is_hidden = if is_address(host) { self.hides_addresses } else { self.hides_names };
        (!is_hidden).then_some(false)
    }

    /// Those of the required names and addresses that it is seen not to cover.
    pub fn lacking<'r>(&self, required: &'r [Sourced<String>]) -> Vec<&'r Sourced<String>> {
        required.iter().filter(|san| self.covers(&san.value) == Some(false)).collect()
    }

    /// A sentence, behind a space, on a SAN that looks as if it covered `host`. Else nothing.
    pub fn near_miss(&self, host: &str) -> String {
        let why = |san: &San| match san.value.strip_prefix("*.") {
            Some(parent) if names::is_within(host, parent) => Some("stands for exactly one label"),
            None if san.value == host => Some("is in it as a DNS name, which no address matches"),
            _ => None,
        };
        self.sans
            .iter()
            .find_map(|san| why(san).map(|why| format!(" {} {why}.", quote(&san.value))))
            .unwrap_or_default()
    }

    /// The position in `sans` of the one that covers this canonical name or address.
    pub fn position_of(&self, host: &str) -> Option<usize> {
        matching_san(&self.held, host)
    }

    /// Each cluster domain that it was issued for, with the SAN that tells. A cut-off form is none.
    pub fn domains(&self) -> Vec<(&str, &San)> {
        let mut domains: Vec<_> =
            self.sans.iter().filter_map(|san| Some((domain_of(&san.value)?, san))).collect();
        domains.retain(|&(domain, _)| domain != "cluster");
        domains
    }

    fn new(contents: Contents, is_api_servers: bool) -> Certificate {
        let mut held = Index::new();
        for (position, san) in contents.sans.iter().enumerate() {
            if san.is_address == is_address(&san.value) {
                held.insert(san.value.clone(), position);
            }
        }
        Certificate {
            place: contents.span.into(),
            sans: contents.sans,
            hides_names: contents.hides_names,
            hides_addresses: contents.hides_addresses,
            refused: contents.refusal.map(|refusal| refusal.wanted),
            is_api_servers,
            held,
        }
    }

    /// One certificate is often shown twice: as text and as PEM, or in a log's every line.
    fn repeats(&self, other: &Certificate) -> bool {
        self.held.keys().eq(other.held.keys())
            && self.refused.as_ref().map(|host| &host.text) == other.refused.as_ref().map(|host| &host.text)
    }
}

/// Finds `host` among SANs as Go's TLS client does: a wildcard stands for the first label only.
pub fn matching_san(sans: &Index, host: &str) -> Option<usize> {
    let wildcard =
        || host.split_once('.').filter(|_| !is_address(host)).map(|(_, parent)| format!("*.{parent}"));
    sans.get(host).or_else(|| sans.get(&wildcard()?)).copied()
}

/// A name or an address as SANs are compared.
pub fn canonical_host(host: &str) -> String {
    net::parse_ip(host, LeadingZeros::Refused)
        .map_or_else(|| names::canonical(host), |address| address.to_string())
}

/// The host in a URL or in `host:port`, which is all that a client compares with the SANs.
pub fn host_of(target: &str) -> &str {
    let target = target.trim();
    let authority = target.split_once("://").map_or(target, |(_, rest)| rest).split('/').next().unwrap_or("");
    match authority.rsplit_once(':') {
        Some((host, _)) if !host.contains(':') || host.ends_with(']') => host,
        _ => authority,
    }
    .trim_matches(['[', ']'])
}

pub fn is_address(host: &str) -> bool {
    net::parse_ip(host, LeadingZeros::Refused).is_some()
}

/// The cluster domain in the API Service's full name.
pub fn domain_of(name: &str) -> Option<&str> {
    name.strip_prefix(SERVICE_NAME)?.strip_prefix('.').filter(|domain| !domain.is_empty())
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let items = match &piece.content {
        Content::Text(Form::Certificate, text) => certificate::parse(text),
        Content::Text(Form::LogLine | Form::Prose, text) if text.text().contains("x509") => {
            certificate::complaints(text)
        }
        _ => return,
    };
    let outcomes = items.into_iter().map(|item| match item {
        Item::Certificate(contents) => {
            let is_api_servers = is_api_servers(&contents, piece, context);
            keep(contents, is_api_servers, &mut observed.certificates)
        }
        Item::PrivateKey(span) => warn_of_key(span, findings),
        Item::Damaged(span, why) => report_unread(span, why, Severity::Error, findings),
        Item::Elided(span) => {
            report_unread(span, "the part with its names is cut out", Severity::Info, findings)
        }
    });
    let Some(outcome) = outcomes.max() else { return };
    let (kind, note) = outcome.words();
    let reading = findings.took(piece.id, kind);
    match outcome {
        Outcome::Whole => reading.note(note),
        Outcome::Authority | Outcome::Foreign => reading.skipped(note),
        _ => reading.partial(note),
    };
}

/// What came of an item. A piece is described by the last of these that it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Key,
    Authority,
    Foreign,
    Unread,
    ErrorLine,
    Part,
    Whole,
    TooMany,
}

impl Outcome {
    fn words(self) -> (&'static str, &'static str) {
        const OURS: &str = "API server certificate";
        match self {
            Outcome::Key => ("private key", "It is not read."),
            Outcome::Authority => ("CA certificate", "The names are in the API server's own certificate."),
            Outcome::Foreign => ("certificate", "Its names are not those of an API server."),
            Outcome::Unread => ("certificate", "Its names are cut out or cannot be read."),
            Outcome::ErrorLine => {
                ("TLS error", "It lists a certificate's names or its addresses, never both.")
            }
            Outcome::Part => (OURS, "Some of its names are blanked or cut out."),
            Outcome::Whole => (OURS, "Its names are checked, but not its dates or its signature."),
            Outcome::TooMany => {
                ("certificates", "Only the first 32 different ones of a cluster are checked.")
            }
        }
    }
}

fn keep(contents: Contents, is_api_servers: bool, kept: &mut Vec<Certificate>) -> Outcome {
    let outcome = match contents.refusal {
        Some(_) => Outcome::ErrorLine,
        None if !is_api_servers => {
            return if contents.is_authority { Outcome::Authority } else { Outcome::Foreign };
        }
        None if contents.hides_names || contents.hides_addresses => Outcome::Part,
        None => Outcome::Whole,
    };
    let certificate = Certificate::new(contents, is_api_servers);
    if kept.iter().any(|earlier| earlier.repeats(&certificate)) {
        return outcome;
    }
    if kept.len() == MOST_CERTIFICATES {
        return Outcome::TooMany;
    }
    kept.push(certificate);
    outcome
}

fn is_api_servers(contents: &Contents, piece: &Piece, context: &Context) -> bool {
    if contents.is_authority {
        // kubeadm's CA holds `kubernetes` too, but a self-signed server certificate has more.
        return contents.sans.iter().any(|san| san.value == SERVICE_NAME);
    }
    let address =
        context.cluster.and_then(|cluster| cluster.api_service_ip()).map(|address| address.value.to_string());
    let is_sign = |name: &str| {
        name == "kubernetes" || name.starts_with("kubernetes.default") || address.as_deref() == Some(name)
    };
    if contents.sans.iter().any(|san| is_sign(&san.value)) {
        return true;
    }
    match &contents.refusal {
        Some(refusal) => {
            let lists_addresses = contents.sans.iter().any(|san| san.is_address);
            is_sign(&refusal.wanted.text) || (lists_addresses && !refusal.is_of_another_server)
        }
        None => COMMON_NAMES.contains(&contents.common_name.as_str()) || is_from_its_file(piece, context),
    }
}

fn is_from_its_file(piece: &Piece, context: &Context) -> bool {
    let words = piece.from.command.iter().flat_map(|command| &command.words).map(|word| &word.text);
    let mut paths = words.chain([&context.sources.files[piece.from.file].name]);
    paths.any(|path| path.ends_with("apiserver.crt") || path.ends_with("apiserver.pem"))
}

fn warn_of_key(span: Span, findings: &mut Findings) -> Outcome {
    findings
        .add(&PRIVATE_KEY, span.into(), "This is a private key. It was not read, and no check needs it.")
        .help("Take it out before sharing this text. If it has been shared, replace the key.");
    Outcome::Key
}

fn report_unread(span: Span, why: &str, severity: Severity, findings: &mut Findings) -> Outcome {
    findings.add(&UNREADABLE, span.into(), format!("This certificate cannot be read: {why}.")).severity(severity).help(
        "Paste it again, or paste the output of `openssl x509 -in apiserver.crt -noout -ext subjectAltName`.",
    );
    Outcome::Unread
}
