//! What a program's reason for refusing a setting means, and what to do about it.

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Suspect, names};
use crate::observed::symptom::{Complaint, Refusal};

pub struct Reason {
    /// Sentences, each behind a space.
    pub why: String,
    pub help: String,
    pub suspect: Option<Suspect>,
}

struct Known {
    /// Any of these, in lower case.
    words: &'static [&'static str],
    why: &'static str,
    help: &'static str,
    suspect: Option<Suspect>,
}

static KNOWN: &[Known] = &[
    Known {
        words: &["smaller than the size of node"],
        why: "The pod CIDR is smaller than the block that one node gets.",
        help: "Use a larger pod CIDR, such as a /16, or a longer `node-cidr-mask-size`.",
        suspect: Some(Suspect::PodCidr),
    },
    Known {
        words: &["node-mask difference", "node-mask size difference"],
        why: "The pod CIDR would be cut into more than 65,536 blocks for nodes.",
        help: "Use a pod CIDR whose prefix is at most 16 shorter than `node-cidr-mask-size`.",
        suspect: Some(Suspect::PodCidr),
    },
    Known {
        words: &["service subnet is too large"],
        why: "A service CIDR may have at most 20 bits for addresses.",
        help: "Use at most a /12 for IPv4 and a /108 for IPv6.",
        suspect: Some(Suspect::ServiceCidr),
    },
    Known {
        words: &["already allocated"],
        why: "Another Service has it.",
        help: "Find that one with `kubectl get services -A`, or leave the field out to be given a free value.",
        suspect: None,
    },
    Known {
        words: &[
            "not configured on this cluster",
            "not configured on cluster",
            "not configured for dual-stack",
        ],
        why: "The cluster has no service CIDR of that address family.",
        help: "Use `ipFamilyPolicy: PreferDualStack` with no `ipFamilies`, or give the cluster such a CIDR.",
        suspect: Some(Suspect::ServiceCidr),
    },
    Known {
        words: &["stable controlplaneendpoint"],
        why: "The cluster was made without one, so no further control plane node can join.",
        help: "Set it in the `kubeadm-config` ConfigMap, and issue the API server's certificate again for that name.",
        suspect: None,
    },
    Known {
        words: &["corednsunsupportedplugins"],
        why: "kubeadm cannot migrate a plugin of the Corefile, or this release of CoreDNS, and stops the upgrade.",
        help: "Check the Corefile against the new CoreDNS by hand, then skip that preflight check.",
        suspect: Some(Suspect::Corefile),
    },
    Known {
        words: &["immutable", "may not change"],
        why: "It cannot be changed once it is set.",
        help: "Keep the value that the object has, or delete the object and create it again.",
        suspect: None,
    },
];

pub fn of(refusal: &Refusal) -> Reason {
    let reason = refusal.reason.to_ascii_lowercase();
    if let Some(known) = KNOWN.iter().find(|known| known.words.iter().any(|words| reason.contains(words))) {
        return Reason {
            why: format!(" {}", known.why),
            help: known.help.to_owned(),
            suspect: known.suspect,
        };
    }
    let mut why = String::new();
    if let Some(fault) = refusal.value.as_deref().and_then(|value| fault_of(value, &reason)) {
        why = format!(" {fault}.");
    } else if !reason.is_empty() {
        why = format!(" Its reason: {}.", quote(&refusal.reason));
    }
    let suspect = reason.contains("overlap").then_some(Suspect::Overlap);
    let help = match refusal.complaint {
        _ if suspect.is_some() => "Move one of the two, so that they share no address.",
        Complaint::Missing => "Set it.",
        Complaint::Duplicate => "Remove or rename one of the two.",
        Complaint::NotFound => "Correct the name, or add what it refers to.",
        Complaint::UnknownField => "Check its spelling, its indentation and the document's `apiVersion`.",
        Complaint::UnknownFlag => "Check its spelling. If an upgrade has removed the flag, take it out.",
        Complaint::BesideConfig => "Move the setting into the file.",
        _ if refusal.setting.is_some() => "Change the value, or leave it out for the default.",
        _ => "Paste the file or the command with this line, to have the setting found and checked.",
    };
    Reason { why, help: help.to_owned(), suspect }
}

/// Programs say that a value does not parse, and not why.
fn fault_of(value: &str, reason: &str) -> Option<String> {
    let has_any = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    let is_cidr = |item| net::parse_cidr(item, LeadingZeros::Refused).is_some();
    if has_any(&["parse", "valid cidr"]) && has_any(&["cidr", "subnet"]) {
        let item = value.split(',').find(|item| !is_cidr(item))?;
        return Some(format!("It is no CIDR: {}", net::cidr_fault(item)));
    }
    if has_any(&["1123 subdomain"]) {
        return Some(format!("It is no DNS name: {}", names::subdomain_fault(value)?));
    }
    if has_any(&["1123 label", "1035 label"]) {
        return Some(format!("It is no DNS label: {}", names::label_fault(value)?));
    }
    None
}
