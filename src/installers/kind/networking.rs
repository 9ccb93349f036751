//! kind's `networking`: its defaults, which depend on `ipFamily`, and its own refusals.

use crate::base::{Sourced, Token, net};
use crate::fields::Validator;
use crate::input::yaml::{Kind, Node};
use crate::installers::kubeadm::{Config, Setting};
use crate::installers::shared::{self, Value, values};

struct Family {
    name: &'static str,
    services: &'static [&'static str],
    pods: &'static [&'static str],
    api_address: &'static str,
}

/// The first is the default.
const FAMILIES: [Family; 3] = [
    Family { name: "ipv4", services: &["10.96.0.0/16"], pods: &["10.244.0.0/16"], api_address: "127.0.0.1" },
    Family { name: "ipv6", services: &["fd00:10:96::/112"], pods: &["fd00:10:244::/56"], api_address: "::1" },
    Family {
        name: "dual",
        services: &["10.96.0.0/16", "fd00:10:96::/112"],
        pods: &["10.244.0.0/16", "fd00:10:244::/56"],
        api_address: "127.0.0.1",
    },
];

/// Sets the ranges and kind's own SANs. Gives the address that the kubeconfig will name.
pub fn fill(networking: Node, config: &mut Config, validator: &mut Validator) -> Option<Value> {
    let field = networking.get("ipFamily");
    validator.one_of(field, &FAMILIES.map(|family| family.name));
    validator.one_of(networking.get("kubeProxyMode"), &["iptables", "ipvs", "nftables", "none"]);
    validator.within(networking.get("apiServerPort"), -1, 65535);
    let family = FAMILIES.iter().find(|family| field.is_unset() || family.name == field.str());

    let (services, pods) = (networking.get("serviceSubnet"), networking.get("podSubnet"));
    config.service_subnet = ranges(services, family.map(|family| family.services), field, validator);
    config.pod_subnet = ranges(pods, family.map(|family| family.pods), field, validator);

    let field = networking.get("apiServerAddress");
    let default = match family {
        Some(family) if field.is_unset() => Some(
            Sourced::default(family.api_address.to_owned(), "kind's default `apiServerAddress`.")
                .at(field.place()),
        ),
        _ => None,
    };
    let address = field.token().map(Value::from).or(default);
    let localhost = Sourced::default("localhost".to_owned(), "kind adds it, for clients on the host.");
    config.cert_sans = Setting::Given([localhost].into_iter().chain(address.clone()).collect());
    address
}

/// An empty list takes the search line away.
pub fn search_domains(list: Node) -> Option<Sourced<Vec<String>>> {
    let domains = list.tokens().into_iter().map(|domain| domain.text).collect();
    (list.kind() == Kind::List).then(|| Sourced::set(domains, list.place()))
}

/// The defaults also tell how many ranges, of which family, `ipFamily` allows.
fn ranges(field: Node, defaults: Option<&[&str]>, family: Node, validator: &mut Validator) -> Setting {
    let default = |range: &&str| Sourced::default((*range).to_owned(), "kind's default.").at(field.place());
    match (field.token(), defaults) {
        (Some(token), _) if passes(&token, defaults, family, validator) => Setting::split(&token),
        (Some(_), _) => Setting::REFUSED,
        (None, Some(defaults)) if field.is_unset() => Setting::Given(defaults.iter().map(default).collect()),
        (None, _) => Setting::Unknown,
    }
}

/// What is wrong with a dual-stack pair is left to kubeadm, which has the same rule.
fn passes(value: &Token, defaults: Option<&[&str]>, family: Node, validator: &mut Validator) -> bool {
    let ranges = shared::ranges::parse(&values(value.split(',')), validator);
    let why = match (&ranges[..], defaults) {
        ([], _) => return false,
        ([_, _, ..], Some([_])) => "two CIDRs need `ipFamily: dual`",
        ([only], Some([default])) if net::is_ipv6(only.value) != default.contains(':') => {
            "it is not of the cluster's `ipFamily`, which is `ipv4` by default"
        }
        _ => return true,
    };
    validator
        .invalid(value, why)
        .related(family.is_set().then(|| family.place()).as_ref(), "The cluster's family");
    false
}
