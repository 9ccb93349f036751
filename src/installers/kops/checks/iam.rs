//! Policies, service account permissions and the IAM authenticator.

use super::prelude::*;
use crate::base::Set;
use crate::base::wording::list;
use crate::input::LIMIT;
use crate::installers::kops::forms::is_arn_of;
use crate::installers::kops::forms::json::{self, Json};

pub static ROWS: &[Row] = &[
    ("iam.legacy", NotTrue("kOps no longer has the legacy permissions"), &[]),
    (
        "iam.serviceAccountExternalPermissions",
        Unset("it needs `enableAWSOIDCProvider`"),
        &[Until(25), Off("serviceAccountIssuerDiscovery.enableAWSOIDCProvider")],
    ),
    ("iam.serviceAccountExternalPermissions", Each(SERVICE_ACCOUNT), &[]),
    ("iam.serviceAccountExternalPermissions", Custom(accounts_are_distinct), &[]),
    ("additionalPolicies", Each(&[("", Custom(names_a_role), &[]), ("", Custom(is_a_policy), &[])]), &[]),
    (
        "externalPolicies",
        Each(&[("", Custom(names_a_role), &[]), ("", Each(&[("", Form(policy_arn_fault), &[])]), &[])]),
        &[],
    ),
    ("authentication.aws", Block(AUTHENTICATOR), &[ON_AWS]),
];

const SERVICE_ACCOUNT: &[Row] = &[
    ("name", Required("it names the service account"), &[]),
    ("namespace", Required("it names the service account's namespace"), &[]),
    (
        "aws.policyARNs",
        Required("the account needs either these or an `inlinePolicy`"),
        &[Lacks("aws.inlinePolicy")],
    ),
    ("aws.policyARNs", Unset("it excludes `inlinePolicy`"), &[Has("aws.inlinePolicy")]),
];

const NEEDS_CRD: &str = "`identityMappings` are read only if it includes `CRD`";

const AUTHENTICATOR: &[Row] = &[
    ("backendMode", Required(NEEDS_CRD), &[Has("identityMappings")]),
    ("backendMode", Form(|mode| (!mode.contains("CRD")).then_some(NEEDS_CRD)), &[Has("identityMappings")]),
    (
        "identityMappings",
        Each(&[("arn", Required("it names the role or user"), &[]), ("arn", Form(identity_arn_fault), &[])]),
        &[],
    ),
];

fn accounts_are_distinct(check: &mut Check, accounts: Node) {
    let mut seen = Set::default();
    for account in accounts.items() {
        let name = account.get("name");
        let Some(key) = account
            .get("namespace")
            .text()
            .zip(name.text())
            .map(|(namespace, name)| [namespace, name].join("/"))
        else {
            continue;
        };
        if !seen.insert(key) {
            check.invalid(name, "the list has that service account already");
        }
    }
}

fn names_a_role(check: &mut Check, policy: Node) {
    let roles = &[
        "master",
        "node",
        "bastion",
        "apiserver",
        "control-plane",
        "etcd",
        "scheduler",
        "kubecontrollermanager",
    ];
    let first = usize::from(check.object.is_v1alpha3);
    let known = match check.spec.release.minor {
        ..=25 => &roles[..4],
        26..=36 => &roles[first..5],
        _ => &roles[first..],
    };
    if !known.contains(&policy.key()) {
        check.forbid(policy, &format!("the key must be a role: {}", list(known, "or")));
    }
}

fn is_a_policy(check: &mut Check, policy: Node) {
    if policy.is_unknown() {
        return;
    }
    let parsed = json::parse(policy.str());
    if matches!(parsed, Some(Json::TooDeep)) {
        let message =
            format!("This policy nests more than {} levels deep, so it was not checked.", json::MAX_DEPTH);
        check.note(&LIMIT, policy, message);
    } else if let Some(why) = policy_fault(parsed) {
        check.invalid_unquoted(policy, why);
    }
}

fn policy_fault(policy: Option<Json>) -> Option<&'static str> {
    match policy {
        None => Some("it is not JSON; look for a missing or a trailing comma"),
        Some(Json::Null) => None,
        Some(Json::List(statements)) => statements.iter().find_map(statement_fault),
        Some(_) => Some("it must be a JSON list of statements, not a whole policy document"),
    }
}

fn statement_fault(statement: &Json) -> Option<&'static str> {
    let Json::Object(members) = statement else { return Some("each statement must be a JSON object") };
    // Go matches JSON keys in any letter case, and keeps the last.
    let member =
        |name| members.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    let is_object = |name| matches!(member(name), None | Some(Json::Null | Json::Object(_)));
    let is_strings = |name| !matches!(member(name), Some(Json::NumberOrBool | Json::Object(_)));
    if !matches!(member("Effect"), Some(Json::String("Allow" | "Deny"))) {
        Some("each statement needs an `Effect` of `Allow` or `Deny`")
    } else if !is_strings("Action") || !is_strings("Resource") {
        Some("`Action` and `Resource` are strings or lists of them")
    } else {
        (!is_object("Condition") || !is_object("Principal"))
            .then_some("`Condition` and `Principal` are JSON objects")
    }
}

fn policy_arn_fault(text: &str) -> Option<&'static str> {
    (!is_arn_of(text, "policy")).then_some("it must be like `arn:aws:iam::123456789012:policy/NAME`")
}

fn identity_arn_fault(text: &str) -> Option<&'static str> {
    (!is_arn_of(text, "role") && !is_arn_of(text, "user")).then_some("it must be the ARN of a role or a user")
}
