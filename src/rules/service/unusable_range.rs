//! A service CIDR that an installer hands on, or the API server starts with, but that cannot work.

use indoc::indoc;

use crate::base::net::{self, IpNet};
use crate::base::{Example, Findings, Rule, Severity, Suspect, Version};
use crate::observed::apiserver::service_range::{UNUSABLE, size_fault};
use crate::rules::{Check, Model};

pub static CHECK: Check = Check { rule: &RULE, run };

static RULE: Rule = Rule {
    id: UNUSABLE,
    title: "Unusable service CIDR",
    severity: Severity::Error,
    summary: "The API server cannot work with this service CIDR.",
    explanation: indoc! {"
        Several installers pass the CIDR on unchecked, and the API server then exits. It takes one
        CIDR of each family, the first with at least 8 addresses. Up to Kubernetes 1.33 none may be
        larger than /12 or /108.

        From 1.34 it starts with a larger CIDR, but hands out no address from an IPv6 CIDR larger
        than /64, not even to its own Service. With exactly /64, releases up to 1.34.3 give some
        Services an address outside the CIDR, which is a warning.
    "},
    faulty: Example::with(
        r#""kubernetesVersion": "1.34""#,
        "kube-apiserver --service-cluster-ip-range=fd00:96::/48\n",
    ),
    sound: Example::with(
        r#""kubernetesVersion": "1.34""#,
        "kube-apiserver --service-cluster-ip-range=fd00:96::/108\n",
    ),
    suspect: Some(Suspect::ServiceCidr),
    upstream: "kube-apiserver: `validateClusterIPFlags` in `cmd/kube-apiserver/app/options`",
    ..Rule::usual()
};

const MOST_IPV6_HOST_BITS: u8 = 64;
const LAST_WITH_STRAY_ADDRESSES: Version = Version::new(1, 34, 3);

fn run(model: &Model, findings: &mut Findings) {
    let Some(cluster) = &model.cluster else { return };
    let version = model.kubernetes.value;
    let ranges = &cluster.service_ranges;
    for (position, range) in ranges.iter().enumerate().take(3) {
        if range.is_assumed() {
            continue;
        }
        let repeats_family =
            ranges[..position].iter().any(|earlier| net::same_family(earlier.value, range.value));
        let fault = match size_fault(range.value, position == 0, model.effective.allows_wide_service_cidrs) {
            _ if repeats_family => {
                Some((Severity::Error, "the API server takes only one CIDR of each family"))
            }
            Some(why) => Some((Severity::Error, why)),
            None => allocation_fault(range.value, version),
        };
        let Some((severity, why)) = fault else { continue };
        let verdict = if severity == Severity::Error { "cannot work" } else { "is not safe" };
        let place = cluster.place_of(range);
        findings
            .add(&RULE, place, format!("The service CIDR `{}` {verdict}: {why}.", range.value))
            .unless_refused(range.place.as_ref())
            .severity(severity)
            .help("Use one CIDR from /12 to /28, one from /108 to /124, or one of each.");
    }
}

fn allocation_fault(range: IpNet, version: Version) -> Option<(Severity, &'static str)> {
    match net::host_bits(range) {
        MOST_IPV6_HOST_BITS if version <= LAST_WITH_STRAY_ADDRESSES => {
            Some((Severity::Warning, "this release gives some Services an address outside a /64"))
        }
        ..=MOST_IPV6_HOST_BITS => None,
        _ => Some((
            Severity::Error,
            "the API server starts, but no Service gets an address from a CIDR larger than /64",
        )),
    }
}
