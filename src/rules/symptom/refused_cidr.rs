use indoc::indoc;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Example, Findings, Nature, Rule, Severity, Suspect};
use crate::observed::symptom::{CidrError, CidrFault};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "symptom/refused-cidr",
    title: "An error names a faulty CIDR",
    severity: Severity::Warning,
    summary: "An error line of an installer, a network plugin or a cloud names a fault in a CIDR.",
    explanation: indoc! {"
        The line is known only by its key words, such as \"overlaps\" or \"too small\" beside \"CIDR\" or
        \"subnet\". So read it too. If the settings are pasted as well, the finding points at each CIDR that
        the line names.
    "},
    faulty: Example::of("Error: service CIDR 10.0.0.0/16 conflicts with subnet 10.0.8.0/22\n"),
    sound: Example::of("kubeadm init --service-cidr 10.0.0.0/16\n"),
    nature: Nature::Failure,
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    for error in &model.observed.symptoms.cidr_errors {
        let (fault, help, suspect) = explain(error);
        let named = match &error.cidrs[..] {
            [] => String::new(),
            cidrs => format!(" It names {}.", list(cidrs, "and")),
        };
        let finding =
            findings.add(&RULE, error.place.clone(), format!("This error says that {fault}.{named}"));
        finding.help(help).blames(suspect);
        for setting in &error.settings {
            finding.related(Some(setting), "It is set here");
        }
    }
}

fn explain(error: &CidrError) -> (String, &'static str, Option<Suspect>) {
    let (fault, help, suspect) = match error.fault {
        CidrFault::Family => (
            "the cluster's CIDRs and the node's addresses are not of the same address families",
            "For dual stack, give the pod CIDR, the service CIDR and the node's address each one IPv4 and one IPv6 \
             value, in the same order. Otherwise keep to one family.",
            None,
        ),
        CidrFault::Overlap => (
            "two networks overlap",
            "Move one, so that the pod CIDR, the service CIDR and the nodes' subnets share no address. One of \
             them may be a default that you never set.",
            Some(Suspect::Overlap),
        ),
        CidrFault::Outside => (
            "an address or a subnet is not inside the CIDR that must hold it",
            "Change the two together. One of them may be a default that you never set.",
            None,
        ),
        CidrFault::Full => (
            "a CIDR has no free address left",
            "Add a subnet or a CIDR, or lower the number of pods that each node may run.",
            Some(Suspect::PodCidr),
        ),
        CidrFault::Changed => (
            "the settings give another CIDR than the VPC, subnet or pool that exists, which cannot be changed",
            "State the CIDR that it has, or create a new one.",
            None,
        ),
        CidrFault::Size => (
            "a CIDR does not have a size or a position that is allowed",
            "Keep each subnet inside its network, and the pod CIDR larger than one node's block. AWS takes subnets \
             from /16 to /28.",
            None,
        ),
        CidrFault::Missing => (
            "a CIDR is not set: most often the cluster was made with no pod CIDR",
            "Give the installer a pod CIDR, such as kubeadm's `--pod-network-cidr`.",
            Some(Suspect::PodCidr),
        ),
        CidrFault::Malformed => {
            ("a CIDR is malformed or empty", "Write an address and a prefix length.", None)
        }
    };
    match error.cidrs.iter().find(|cidr| net::parse_cidr(cidr, LeadingZeros::Refused).is_none()) {
        Some(cidr) if error.fault == CidrFault::Malformed => {
            (format!("{} is no CIDR: {}", quote(cidr), net::cidr_fault(cidr)), help, suspect)
        }
        _ => (fault.to_owned(), help, suspect),
    }
}
