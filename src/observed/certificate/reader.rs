//! Takes the certificates out of a piece.

use indoc::indoc;

use super::Certificate;
use super::owner::{Owner, owner};
use crate::base::{Example, Findings, Rule, Severity, Span};
use crate::input::certificate::{self, Contents, Item};
use crate::input::{CommandLine, Content, Form, Piece};
use crate::observed::{Context, Observed, Reader};
use crate::request::ReadAs;

pub static READER: Reader = Reader { read, rules: &[&PRIVATE_KEY, &UNREADABLE] };

/// Each is compared with every required name, so this keeps the work linear.
const MOST_CERTIFICATES: usize = 32;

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
    depends_on_use: true,
    ..Rule::usual()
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
    ..Rule::usual()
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
    let has_leaf = items.iter().any(|item| matches!(item, Item::Certificate(leaf) if !leaf.is_authority));
    // The caller's word that it is another's leaves `verify` to the cluster's own names.
    let is_tested = !context.settings.request.verify.is_empty()
        && (piece.from.read_as.is_none() || context.cluster.is_none());
    let mut read_as = None;
    let outcomes = items.into_iter().map(|item| match item {
        Item::Certificate(mut contents) => {
            contents.refusal.take_if(|refusal| is_provoked(&refusal.wanted.text, piece));
            let owner = owner(&contents, has_leaf, piece, context);
            if owner == Owner::ApiServer {
                read_as = Some(ReadAs::ApiServerCertificate);
            }
            read_as.get_or_insert(ReadAs::OtherCertificate);
            keep(contents, owner, is_tested, observed)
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
    if piece.text_of(Form::Certificate).is_some() {
        reading.read_as = read_as;
    }
    match outcome {
        Outcome::Whole | Outcome::Tested => reading.note(note),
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
    Tested,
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
            Outcome::Tested => {
                ("certificate", "It seems to be no API server's. Only `verify` is tried on it.")
            }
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

fn keep(contents: Contents, owner: Owner, is_tested: bool, observed: &mut Observed) -> Outcome {
    let outcome = match owner {
        _ if contents.refusal.is_some() => Outcome::ErrorLine,
        Owner::Authority => return Outcome::Authority,
        Owner::OtherServer if !is_tested => return Outcome::Foreign,
        Owner::OtherServer => Outcome::Tested,
        Owner::ApiServer if contents.hides_names || contents.hides_addresses => Outcome::Part,
        Owner::ApiServer => Outcome::Whole,
    };
    let kept = if outcome == Outcome::Tested {
        &mut observed.other_certificates
    } else {
        &mut observed.certificates
    };
    let certificate = Certificate::new(contents, owner == Owner::ApiServer);
    if kept.iter().any(|earlier| earlier.repeats(&certificate)) {
        return outcome;
    }
    if kept.len() == MOST_CERTIFICATES {
        return Outcome::TooMany;
    }
    kept.push(certificate);
    outcome
}

/// Asking for a name that no certificate has is a way to make kubectl print those that it does have.
fn is_provoked(wanted: &str, piece: &Piece) -> bool {
    let is_asked_for = |command: &CommandLine| {
        command.flag("--raw").is_some()
            && command.value("--tls-server-name").is_some_and(|name| name.text == wanted)
    };
    wanted.ends_with(".invalid") || piece.from.command.as_deref().is_some_and(is_asked_for)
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
