//! Whether this build of CoreDNS has a plugin, and what was meant if not.

use super::loader::Loader;
use super::options;
use super::rules::{SYNTAX, UNKNOWN_PLUGIN};
use crate::base::wording::quote;
use crate::base::{Severity, Version, among, names};
use crate::input::corefile::{Directive, Word, is_placeholder, plugins};

/// Plugins of builds that distributions and charts ship.
const EXTERNAL: &str = "alternate fanout k8s_gateway k8s_event kubernetai lighthouse mdns multicluster \
    ocp_dnsnameresolver records redis rrl unbound";

/// The node-local cache's, each with the 1.x release of its image that brought it.
const IN_NODE_CACHE: [(&str, u16); 4] = [
    (
        "bind cache debug errors forward health loadbalance log loop pprof prometheus reload template whoami",
        0,
    ),
    ("hosts rewrite trace", 17),
    ("dns64", 21),
    ("bufsize timeouts", 22),
];

/// Whether the directive is a plugin's at all, perhaps a custom one's.
pub fn check(directive: &Directive, loader: &mut Loader) -> bool {
    let (word, name) = (&directive.name, directive.name.text());
    let Some(releases) = plugins::releases(name) else { return check_unknown(directive, loader) };
    if let Some(finding) = loader.check_release(&UNKNOWN_PLUGIN, word.place(), &quote(name), releases) {
        match name {
            "proxy" => finding.suggest("forward", word.token.replace("forward")),
            "federation" => finding.help("Remove it, with its options."),
            _ => finding,
        };
    } else if loader.build.is_node_cache {
        check_in_cache(word, loader);
    }
    true
}

fn check_in_cache(word: &Word, loader: &mut Loader) {
    let since = IN_NODE_CACHE.iter().find(|(names, _)| among(names, word.text())).map(|&(_, minor)| minor);
    let name = quote(word.text());
    let image = &loader.build.cache_image;
    let finding = match (since, image) {
        (Some(minor), Some(image)) if image.value < Version::new(1, minor, 0) => {
            let fault =
                format!("The node-local cache has {name} only from 1.{minor}, and this is {}", image.value);
            loader.refuse(&UNKNOWN_PLUGIN, word.place(), &fault).help("Use a newer image.")
        }
        (Some(_), _) => return,
        (None, _) => {
            let message =
                format!("The usual image of the node-local cache lacks {name}, and does not start with it.");
            loader
                .findings
                .add(&UNKNOWN_PLUGIN, word.place(), message)
                .severity(Severity::Warning)
                .help("Put it in CoreDNS's Corefile, and forward those names there.")
        }
    };
    finding.related(image.as_ref().and_then(|image| image.place.as_ref()), "The image");
}

fn check_unknown(directive: &Directive, loader: &mut Loader) -> bool {
    let (word, name) = (&directive.name, directive.name.text());
    let fault = format!("There is no plugin {}", quote(name));
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
    let owner = options::owner_of(&name.to_ascii_lowercase());
    if owner.is_none()
        && let Some(meant) = names::closest(name, &mut plugins::names())
    {
        loader.refuse(&UNKNOWN_PLUGIN, word.place(), &fault).suggest(meant, word.token.replace(meant));
    } else if is_placeholder(name) || (loader.is_cut && (owner.is_some() || !is_name)) {
        // It may belong to a line that is not shown.
    } else if let Some(owner) = owner {
        let help = format!("It is an option of `{owner}`, and belongs in that plugin's braces.");
        loader.refuse(&UNKNOWN_PLUGIN, word.place(), &fault).help(help);
    } else if name.contains(['.', ':']) && !directive.body.is_empty() {
        let fault = format!("The server block {} is inside another block", quote(name));
        loader
            .refuse(&SYNTAX, word.place(), &fault)
            .help("Close the block above it first. In `coredns-custom`, a block needs a key that ends in `.server`.");
    } else if name.starts_with(['/', ';']) {
        loader.refuse(&UNKNOWN_PLUGIN, word.place(), &fault).help("Only `#` starts a comment.");
    } else if !is_name || loader.build.is_stock {
        loader
            .refuse(&UNKNOWN_PLUGIN, word.place(), &fault)
            .help("Each line of a block starts with a plugin's name.");
    } else {
        let message =
            format!("CoreDNS's own builds have no plugin {}, and do not start with it.", quote(name));
        loader
            .findings
            .add(&UNKNOWN_PLUGIN, word.place(), message)
            .severity(if among(EXTERNAL, name) { Severity::Info } else { Severity::Warning })
            .help("Check that your image is built with it: `coredns -plugins` lists what it has.");
        return true;
    }
    false
}
