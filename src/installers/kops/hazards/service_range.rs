use indoc::indoc;

use super::Journey;
use crate::base::net::{self, IpNet};
use crate::base::{Example, Finding, Findings, Rule, Severity};
use crate::installers::kops::checks::dns::CLUSTER_DNS_MISMATCH;
use crate::installers::kops::example::example;
use crate::installers::kops::ranges::{FIXED_SERVICE_RANGE, FIXED_SINCE, Ranges};
use crate::installers::kops::spec::Spec;

pub static SERVICE_RANGE_MOVES: Rule = Rule {
    id: "kops/service-range-moves",
    title: "The upgrade moves the service CIDR",
    severity: Severity::Error,
    summary: "kOps 1.28 gives a running cluster another service CIDR.",
    explanation: indoc! {"
        With no `serviceClusterIPRange`, kOps up to 1.27 cuts the CIDR from the start of
        `nonMasqueradeCIDR`. From 1.28 it uses `100.64.0.0/13`, and applies that to existing clusters
        without a word. Their Services keep the old addresses while kubelets and certificates are made
        for the new ones, so pods lose DNS and fail to verify the API server.

        Write the old CIDR into the spec before the upgrade. That changes nothing on 1.27.
    "},
    faulty: Example::with(
        r#""toolVersion": "1.27", "upgradeTo": "1.28""#,
        example!("  nonMasqueradeCIDR: 10.0.0.0/8\n"),
    ),
    sound: Example::with(
        r#""toolVersion": "1.27", "upgradeTo": "1.28""#,
        example!("  nonMasqueradeCIDR: 10.0.0.0/8\n  serviceClusterIPRange: 10.0.0.0/12\n"),
    ),
    upstream: "kOps: `assignSubnets` in `upup/pkg/fi/cloudup`",
    has_fix: true,
    ..Rule::usual()
};

pub fn check(spec: &Spec, journey: Journey, findings: &mut Findings) {
    let has_crossed = journey.has_crossed(FIXED_SINCE, spec);
    let lies_ahead = !spec.since(FIXED_SINCE) && !journey.reaches(FIXED_SINCE);
    let Some(old) = (has_crossed || lies_ahead).then(|| range_at_risk(spec)).flatten() else { return };
    let new = net::literal(FIXED_SERVICE_RANGE);
    let address = |range, offset| {
        net::nth(range, offset).map_or_else(|| "none".to_owned(), |address| format!("`{address}`"))
    };
    let (harm, severity) = if old.network() != new.network() {
        let (api, dns) = (address(old, 1), address(old, 10));
        let (new_api, new_dns) = (address(new, 1), address(new, 10));
        let harm = format!(
            "The API Service moves from {api} to {new_api}, which the issued certificate lacks, and DNS from {dns} to {new_dns}."
        );
        (harm, Severity::Error)
    } else {
        (
            "The API and DNS addresses stay, but Services can be given addresses that pods use.".to_owned(),
            Severity::Warning,
        )
    };
    let pin = spec.at("serviceClusterIPRange");
    let message = format!("kOps 1.28 changes the service CIDR from `{old}` to `{new}`. {harm}");
    findings
        .add(&SERVICE_RANGE_MOVES, spec.at("nonMasqueradeCIDR").place(), message)
        .severity(if has_crossed { severity } else { Severity::Info })
        .help(how_to_keep(old, spec))
        .safe_fix("Keep the present CIDR", &[pin.set_string(&old.to_string())]);
}

/// A kubelet pinned to the old DNS address is right, and following the new range would break it.
pub fn advise_on(refusal: &mut Finding, spec: &Spec, journey: Journey) {
    if refusal.is(&CLUSTER_DNS_MISMATCH)
        && journey.has_crossed(FIXED_SINCE, spec)
        && let Some(old) = range_at_risk(spec)
    {
        refusal.help(how_to_keep(old, spec)).repair = None;
    }
}

fn how_to_keep(old: IpNet, spec: &Spec) -> String {
    format!("Set `{}: {old}` before you upgrade.", spec.at("serviceClusterIPRange").path())
}

/// The range that kOps up to 1.27 derives, if 1.28 would replace it.
pub fn range_at_risk(spec: &Spec) -> Option<IpNet> {
    let old = Ranges::new(&spec.cluster, spec.cloud, FIXED_SINCE - 1).services?;
    let stays = old.is_set() || net::is_ipv6(old.value) || old.value == net::literal(FIXED_SERVICE_RANGE);
    (!stays).then_some(old.value)
}
