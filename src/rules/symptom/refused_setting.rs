use indoc::indoc;

use super::reasons::{self, Reason};
use crate::base::wording::quote;
use crate::base::{Example, Findings, Nature, Rule, Severity};
use crate::observed::apiserver;
use crate::observed::symptom::{Complaint, Fault, Refusal};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/refused-setting",
    title: "A program refuses a setting",
    severity: Severity::Error,
    summary: "A program's error line says that it refuses a field or a flag.",
    explanation: indoc! {"
        The API server, kubeadm, kOps and other programs refuse a field in one form: its path, the kind of
        fault, the value and the reason. The path is the program's own, and may be spelt otherwise in
        your file. Lines on an unknown field or flag are read too, and so is any other error that names
        a setting of addresses or DNS. That is a warning.

        If the file or the command is pasted as well, the finding points at the setting. The line is
        believed even where kubeplumb's own checks pass, since it comes from the release that you run.
    "},
    faulty: Example::of("error: networking.dnsDomain: Invalid value: \"a_b\": not a DNS name\n"),
    sound: Example::of("kubeadm init --service-dns-domain a.b\n"),
    nature: Nature::Failure,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let symptoms = &model.observed.symptoms;
    for refusal in symptoms.refusals.iter().filter(|refusal| refusal.complaint != Complaint::ServersDisagree)
    {
        let mut known = symptoms.errors.iter().filter(|known| matches!(known.error.fault, Fault::Other(_)));
        if !known.any(|known| refusal.extent.contains(known.place.span)) {
            report(refusal, model, findings);
        }
    }
}

fn report(refusal: &Refusal, model: &Model, findings: &mut Findings) {
    let installer = if refusal.is_installers {
        model.cluster.as_ref().zip(model.observed.platform.as_ref())
    } else {
        None
    };
    let refuser = match (&refusal.object, installer) {
        (Some(_), _) => "The API server",
        (None, Some((_, platform))) => platform.title,
        (None, None) => "The program",
    };
    let Reason { why, mut help, suspect } = reasons::of(refusal);
    if let Some((cluster, platform)) = installer.filter(|(cluster, _)| cluster.tool_version.is_assumed()) {
        help += &format!(
            " The line outranks {} {}, which is only assumed: give your release as `toolVersion`.",
            platform.title, cluster.tool_version.value
        );
    }
    let message = format!("{refuser} {}.{why}", complaint(refusal));
    let finding = findings.add(&RULE, refusal.place.clone(), message);
    finding.about(refusal.setting.as_ref()).blames(suspect).help(help);
    // kubeadm and kubectl go on after an unknown field, unless told to be strict.
    if matches!(refusal.complaint, Complaint::UnknownField | Complaint::Named) {
        finding.severity(Severity::Warning);
    } else if let Some((cluster, _)) = installer {
        finding.rejected_by(cluster.tool);
    } else if refusal.object.is_some() && refusal.setting.is_some() {
        finding.rejected_by(apiserver::PROGRAM);
    }
}

fn complaint(refusal: &Refusal) -> String {
    let mut name = quote(&refusal.name);
    if let Some((kind, object)) = &refusal.object {
        name += &format!(" of {}", quote(&format!("{kind}/{object}")));
    }
    let value = refusal.value.as_deref().map_or("the value".to_owned(), quote);
    match refusal.complaint {
        Complaint::Invalid => format!("refused {value} for {name}"),
        Complaint::Missing => format!("stopped, because {name} is not set"),
        Complaint::Forbidden | Complaint::ServersDisagree => {
            format!("does not allow {name} as it is set here")
        }
        Complaint::Duplicate => format!("stopped, because {name} repeats {value}"),
        Complaint::NotFound => format!("stopped, because {name} refers to {value}, which does not exist"),
        Complaint::UnknownField => format!("does not know the field {name}"),
        Complaint::Named => format!("gave an error that names {name}"),
        Complaint::UnknownFlag => format!("has no flag {name}, and exits"),
        Complaint::BesideConfig => format!("does not take {name} together with `--config`"),
    }
}
