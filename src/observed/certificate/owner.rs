//! Tells the API server's certificate from a CA's and from another server's.

use crate::cluster::sans::SERVICE_NAME;
use crate::input::Piece;
use crate::input::certificate::Contents;
use crate::observed::Context;
use crate::request::ReadAs;

/// The subjects that installers give the API server. A cluster's CA is often called `kubernetes` too.
const COMMON_NAMES: [&str; 3] = ["kube-apiserver", "kubernetes-master", "apiserver"];
const SHARED_NAME: &str = "kubernetes";

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    ApiServer,
    Authority,
    OtherServer,
}

/// `has_leaf` tells that the piece also holds a certificate without the CA flag.
pub fn owner(contents: &Contents, has_leaf: bool, piece: &Piece, context: &Context) -> Owner {
    let is_authority = contents.is_authority && !is_self_signed_servers(contents, has_leaf);
    match piece.from.read_as {
        Some(ReadAs::ApiServerCertificate) if !(is_authority && has_leaf) => Owner::ApiServer,
        _ if is_authority => Owner::Authority,
        Some(ReadAs::OtherCertificate) => Owner::OtherServer,
        _ if is_api_servers(contents, piece, context) => Owner::ApiServer,
        _ => Owner::OtherServer,
    }
}

/// `openssl req -x509` sets the CA flag on whatever it makes. A real CA names no host but, at most, itself.
fn is_self_signed_servers(contents: &Contents, has_leaf: bool) -> bool {
    if contents.sans.iter().any(|san| san.value == SERVICE_NAME) {
        return true;
    }
    let subject = contents.common_name.as_str();
    let is_host = subject.contains('.') && !subject.contains([' ', '@']);
    let names_others = contents.sans.iter().any(|san| !san.value.eq_ignore_ascii_case(subject));
    !has_leaf && (is_host || names_others || COMMON_NAMES.contains(&subject))
}

fn is_api_servers(contents: &Contents, piece: &Piece, context: &Context) -> bool {
    let address =
        context.cluster.and_then(|cluster| cluster.api_service_ip()).map(|address| address.value.to_string());
    let is_shared_name = |name: &str| name == SHARED_NAME && !contents.is_authority;
    let is_sign = |name: &str| {
        is_shared_name(name) || name.starts_with("kubernetes.default") || address.as_deref() == Some(name)
    };
    if contents.sans.iter().any(|san| is_sign(&san.value)) {
        return true;
    }
    if let Some(refusal) = &contents.refusal {
        let lists_addresses = contents.sans.iter().any(|san| san.is_address);
        return is_sign(&refusal.wanted.text) || (lists_addresses && !refusal.is_of_another_server);
    }
    let subject = contents.common_name.as_str();
    COMMON_NAMES.contains(&subject) || is_shared_name(subject) || is_from_its_file(piece, context)
}

fn is_from_its_file(piece: &Piece, context: &Context) -> bool {
    let words = piece.from.command.iter().flat_map(|command| &command.words).map(|word| &word.text);
    let mut paths = words.chain([&context.sources.files[piece.from.file].name]);
    paths.any(|path| path.ends_with("apiserver.crt") || path.ends_with("apiserver.pem"))
}
