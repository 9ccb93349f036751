use indoc::indoc;

use super::workloads;
use crate::base::wording::quote;
use crate::base::{Example, Findings, Rule, Severity, Token, names};
use crate::input::is_blank;
use crate::observed::resolv_file::NUMERIC_OPTIONS;
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: "pod/ineffective-option",
    title: "Resolver option does not work",
    severity: Severity::Warning,
    summary: "An entry of `dnsConfig.options` does not do what it seems to.",
    explanation: indoc! {"
        Kubernetes checks neither names nor values, and resolvers skip what they do not know. An
        option written as `name: ndots:2` is a new name, so `ndots:5` stays beside it, in an order
        that changes from pod to pod. Each resolver reads an `ndots` that is no number differently.
    "},
    faulty: Example::of("dnsConfig:\n  options:\n  - name: ndots:2\n"),
    sound: Example::of("dnsConfig:\n  options:\n  - name: ndots\n    value: \"2\"\n"),
    upstream: "kubelet: `mergeDNSOptions` in `pkg/kubelet/network/dns`",
    ..Rule::usual()
};

fn run(model: &Model, findings: &mut Findings) {
    let configs = workloads(model).filter_map(|(_, workload)| workload.dns_config.as_ref());
    for (name, value) in configs.flat_map(|config| &config.options) {
        let Some((token, message)) = fault(name, value.as_ref()) else { continue };
        let help = "Write the option's exact name as `name`, and its number as `value`, in quotes.";
        findings.add(&RULE, token.place.clone(), message).help(help);
    }
}

fn fault<'a>(name: &'a Token, value: Option<&'a Token>) -> Option<(&'a Token, String)> {
    let quoted = quote(&name.text);
    if name.text.starts_with("ndots:") {
        return Some((
            name,
            format!("{quoted} is a name of its own, so it does not replace `ndots:5`, and either may win."),
        ));
    }
    let stem = name.text.split('=').next()?;
    if stem.contains(':') {
        return None;
    }
    let meant = names::closest(stem, &mut NUMERIC_OPTIONS.into_iter())?;
    match value {
        _ if meant != name.text => {
            Some((name, format!("No resolver knows the option {quoted}. It is spelt `{meant}`.")))
        }
        None => Some((name, format!("{quoted} has no value, so resolvers use their own default."))),
        Some(value) if is_blank(&value.text) || value.text.bytes().all(|byte| byte.is_ascii_digit()) => None,
        Some(value) => Some((
            value,
            format!("{} is not a whole number, so resolvers differ on what {quoted} is.", quote(&value.text)),
        )),
    }
}
