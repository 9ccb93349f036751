//! Buckets and repositories: the state store, backups, service account discovery and assets.

use super::prelude::*;
use crate::base::Version;
use crate::base::url::Url;
use crate::installers::kops::forms::url::{parse, parse_absolute};

pub static ROWS: &[Row] = &[
    ("configBase", Custom(is_a_store), &[]),
    ("keyStore", Custom(is_a_store), &[]),
    ("secretStore", Custom(is_a_store), &[]),
    ("configBase", Custom(one_azure_account), &[]),
    ("serviceAccountIssuerDiscovery", Block(DISCOVERY), &[]),
    ("assets.containerProxy", Absent("it excludes `containerRegistry`"), &[Has("assets.containerRegistry")]),
    ("assets.fileRepository", NotEmpty, &[Since(36)]),
    ("assets.fileRepository", Custom(nodes_can_download), &[Since(36)]),
];

const DISCOVERY: &[Row] = &[
    ("discoveryStore", Unset("it excludes `discoveryService`"), &[Since(35), Has("discoveryService")]),
    ("discoveryStore", Custom(can_be_published), &[]),
    ("discoveryService", Block(&[("url", Required("it says where the service is"), &[])]), &[]),
    (
        "enableAWSOIDCProvider",
        NotTrue("it needs a `discoveryStore` to publish to"),
        &[Lacks("discoveryStore"), Lacks("discoveryService")],
    ),
];

const SCHEMES: [&str; 11] =
    ["s3", "gs", "azureblob", "swift", "do", "hos", "scw", "linode", "k8s", "file", "memfs"];
/// From here an Azure path starts with the storage account, where it started with the container.
const AZURE_ACCOUNT_SINCE: Version = Version::new(1, 35, 2);

fn is_a_store(check: &mut Check, node: Node) {
    let Some((scheme, _)) = node.str().split_once("://") else { return };
    let is_vault = scheme == "vault" && !check.spec.since(26) && node.key() != "configBase";
    if !SCHEMES.contains(&scheme) && !is_vault {
        check.invalid(node, "kOps has no such kind of store; it knows `s3://`, `gs://`, `azureblob://`, `swift://` and a few more");
    } else if scheme != "file" && scheme != "memfs" && parse_absolute(node.str()).is_none() {
        check.invalid(node, "it must be a URL that names a bucket");
    }
}

fn one_azure_account<'t>(check: &mut Check<'_, 't>, base: Node<'t>) {
    let spec = check.spec;
    if spec.version < AZURE_ACCOUNT_SINCE {
        return;
    }
    let azure = |node: Node<'t>| parse(node.str()).filter(|url| url.scheme.eq_ignore_ascii_case("azureblob"));
    let account = azure(base).map(|url| url.address);
    if spec.is_on(Azure)
        && account.is_none()
        && !base.is_unknown()
        && spec.at("cloudConfig.azure.storageAccountID").is_unset()
    {
        check.invalid(
            base,
            "with no `storageAccountID`, it must be an `azureblob://` path that names the account",
        );
    }
    let backups = spec.at("etcdClusters").items().map(|etcd| etcd.at("backups.backupStore"));
    for node in [base, spec.at("keyStore"), spec.at("secretStore")].into_iter().chain(backups) {
        let Some(url) = azure(node) else { continue };
        if url.address.is_empty() || !has_container(&url) {
            check.invalid(node, "an Azure path is `azureblob://ACCOUNT/CONTAINER/PATH`");
        } else if account != Some(url.address) && !base.is_unknown() {
            check
                .invalid(node, "it must be in the same Azure storage account as the state store")
                .related(Some(&base.place()), "The state store");
        }
    }
}

fn can_be_published(check: &mut Check, node: Node) {
    let Some(token) = node.token() else { return };
    let text = token.text.to_ascii_lowercase();
    match parse_absolute(&text).map(|url| (url.scheme, url.address)) {
        Some(("s3" | "do" | "hos" | "scw" | "linode", bucket)) if bucket.contains('.') => {
            check.invalid(node, "a bucket with a dot in its name has no valid HTTPS address");
        }
        Some(("s3" | "do" | "hos" | "scw" | "linode" | "memfs", _)) => {}
        Some(("gs", _)) if check.spec.since(29) => {}
        _ => {
            check.invalid(node, "it must be an `s3://` bucket or, from kOps 1.29, a `gs://` one");
        }
    }
}

fn nodes_can_download(check: &mut Check, node: Node) {
    let (spec, Some(token)) = (check.spec, node.token()) else { return };
    let Some(url) = parse_absolute(&token.text) else {
        check.invalid(node, "it must be a URL with a scheme and a host");
        return;
    };
    let home = match url.scheme.to_ascii_lowercase().as_str() {
        "http" | "https" => return,
        "s3" if spec.since(37) => Some(Aws),
        "gs" if spec.since(37) => Some(Gce),
        "azureblob" if spec.since(37) => Some(Azure),
        _ => None,
    };
    let is_apart = |zone: &str| zone.starts_with("cn-") || zone.contains("-iso") || zone.starts_with("eusc-");
    let why = match home {
        None => "nodes cannot download from that kind of URL; use `https://`",
        Some(_) if spec.cloud.is_some() && spec.cloud != home => {
            "nodes can read only their own cloud's buckets"
        }
        Some(Azure) if !has_container(&url) => "an Azure path is `azureblob://ACCOUNT/CONTAINER/PATH`",
        Some(Aws) if spec.ranges.subnets.iter().any(|subnet| is_apart(subnet.node.get("zone").str())) => {
            "nodes in this region's partition cannot download from `s3://`"
        }
        Some(_) => return,
    };
    check.invalid(node, why);
}

/// Azure's paths name a container after the account.
fn has_container(url: &Url) -> bool {
    !url.path.is_empty() && !url.path.starts_with('/')
}
