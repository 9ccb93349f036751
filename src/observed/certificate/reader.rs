//! Takes the certificates out of a piece, and tells the API server's from others.

use indoc::indoc;

use super::Certificate;
use crate::base::{Example, Findings, Rule, Severity, Span};
use crate::cluster::sans::SERVICE_NAME;
use crate::input::certificate::{self, Contents, Item};
use crate::input::{Content, Form, Piece};
use crate::observed::{Context, Observed, Reader};

pub static READER: Reader = Reader { read, rules: &[&PRIVATE_KEY, &UNREADABLE] };

/// Each is compared with every required name, so this keeps the work linear.
const MOST_CERTIFICATES: usize = 32;

/// The subjects that installers give the API server.
const COMMON_NAMES: [&str; 4] = ["kube-apiserver", "kubernetes-master", "apiserver", "kubernetes"];

static PRIVATE_KEY: Rule = Rule {
    id: "certificate/private-key",
    title: "A private key was pasted",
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
    ..Rule::USUAL
};

static UNREADABLE: Rule = Rule {
    id: "certificate/unreadable",
    title: "Damaged certificate",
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
    ..Rule::USUAL
};

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let items = match &piece.content {
        Content::Text(Form::Certificate, text) => certificate::parse(text),
        Content::Text(Form::LogLine | Form::Description | Form::Prose | Form::Unknown, text)
            if text.text().contains("x509") =>
        {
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
        Item::BlankedKey => Outcome::Key,
        Item::Damaged(span, why) => report_unread(span, why, Severity::Error, findings),
        Item::Elided(span) => {
            report_unread(span, "the part with its names is cut out", Severity::Info, findings)
        }
    });
    let Some(outcome) = outcomes.max() else { return };
    let (kind, note) = outcome.words();
    let reading = findings.identify(piece.id, kind);
    match outcome {
        Outcome::Whole => reading.note(note),
        Outcome::Authority | Outcome::Foreign => reading.skipped(note),
        _ => reading.partial(note),
    };
    if outcome == Outcome::TooMany {
        findings.leave_open(note, "Give fewer certificates at a time.", Some(piece.span.into()));
    }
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
