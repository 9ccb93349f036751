//! How CoreDNS is run: which release and build it is.

use crate::base::{Origin, Sourced, Token, Version, names};
use crate::input::yaml::Node;
use crate::input::{Content, Form, Piece};
use crate::observed::Context;

/// For each Kubernetes 1.x from which it changes, the CoreDNS 1.y.z that kubeadm installs.
const KUBEADM: [(u16, u16, u16); 15] = [
    (0, 3, 1),
    (16, 6, 2),
    (17, 6, 5),
    (18, 6, 7),
    (19, 7, 0),
    (21, 8, 0),
    (22, 8, 4),
    (23, 8, 6),
    (25, 9, 3),
    (27, 10, 1),
    (29, 11, 1),
    (31, 11, 3),
    (33, 12, 0),
    (34, 12, 1),
    (35, 13, 1),
];
const NEWEST_IN_KUBEADM: Version = Version::new(1, 14, 2);

/// The images that the CoreDNS project and Kubernetes publish, without their registry.
const STOCK_IMAGES: [&str; 2] = ["coredns/coredns:", "mirrored-coredns-coredns:"];

pub struct Build {
    /// `Set` or `Default` where it is certain, and `Derived` where it is likely.
    pub release: Sourced<Version>,
    /// It has no external plugins.
    pub is_stock: bool,
    pub is_node_cache: bool,
    pub cache_image: Option<Sourced<Version>>,
}

impl Build {
    pub fn of_cluster_dns(pieces: &[&Piece], context: &Context) -> Build {
        let images = images(pieces);
        let is_coredns = |image: &&Token| names::image_name(&image.text).ends_with("coredns");
        let image = newest(images.iter().filter(is_coredns));
        let is_stock = |image: &Token| STOCK_IMAGES.iter().any(|stock| image.text.contains(stock));
        Build {
            is_stock: image.is_some() && images.iter().filter(is_coredns).all(is_stock),
            release: given(context).or(image).unwrap_or_else(|| installed(context)),
            is_node_cache: false,
            cache_image: newest(images.iter().filter(|image| !is_coredns(image))),
        }
    }

    /// The cache is built from a CoreDNS of its own. `is_usual` if it is known to be Kubernetes's image.
    pub fn of_node_cache(&self, is_usual: bool) -> Build {
        Build {
            release: Sourced::assumed(NEWEST_IN_KUBEADM, "The node-local cache is taken to be recent."),
            is_stock: false,
            is_node_cache: is_usual || self.cache_image.is_some(),
            cache_image: self.cache_image.clone(),
        }
    }
}

/// A plain `toolVersion` is CoreDNS's only where no installer can claim it.
fn given(context: &Context) -> Option<Sourced<Version>> {
    let is_named = context
        .settings
        .named_tools()
        .any(|(field, tool)| field == "toolVersion" && tool.eq_ignore_ascii_case("coredns"));
    let version = context.settings.tool_version("coredns")?;
    let is_plausible = context.cluster.is_none() && version.value.major == 1 && version.value.minor < 20;
    (is_named || is_plausible).then_some(version)
}

fn installed(context: &Context) -> Sourced<Version> {
    if let Some(tag) = context.cluster.and_then(|cluster| cluster.coredns.image_tag.clone()) {
        return tag;
    }
    let kubernetes = &context.kubernetes;
    let row = KUBEADM.iter().rfind(|(minor, ..)| kubernetes.value.since(1, *minor));
    let release = match row {
        Some(&(_, minor, patch)) if !kubernetes.value.since(1, 36) => Version::new(1, minor, patch),
        _ => NEWEST_IN_KUBEADM,
    };
    let because = format!("kubeadm installs CoreDNS {release} with Kubernetes {}.", kubernetes.value);
    let mut release = kubernetes.derive(release, because);
    let is_kubeadms = context.cluster.is_some_and(|cluster| cluster.coredns.follows_kubeadm);
    if is_kubeadms && kubernetes.is_set() && !kubernetes.value.since(1, 36) {
        release.origin = Origin::Default;
    }
    release
}

/// The images of CoreDNS and of the node-local cache: in workloads, and in any output or prose.
fn images(pieces: &[&Piece]) -> Vec<Token> {
    let mut images = Vec::new();
    for piece in pieces {
        match &piece.content {
            Content::Document(_) => {
                let all = containers(piece).map(|container| container.get("image"));
                images.extend(all.filter(|image| is_dns_image(image.str())).filter_map(Node::token));
                images.extend(lone_image(piece));
            }
            Content::Text(form, text) if *form != Form::Corefile => {
                let words =
                    text.text().split_whitespace().map(|word| word.trim_matches(['`', '"', ',', '.']));
                images.extend(words.filter(|word| is_dns_image(word)).map(|word| text.token(word)));
            }
            _ => {}
        }
    }

    images
}

/// One line cut from a manifest or from `kubectl describe`.
pub fn lone_image(piece: &Piece) -> Option<Token> {
    let mut fields = piece.document()?.root().fields();
    let (Some(field), None) = (fields.next(), fields.next()) else { return None };
    field.token().filter(|image| field.key().eq_ignore_ascii_case("image") && is_dns_image(&image.text))
}

fn is_dns_image(image: &str) -> bool {
    let name = names::image_name(image);
    name.ends_with("coredns") || name.ends_with("dns-node-cache")
}

/// With several, an upgrade is under way, and none of them is certain.
fn newest<'t>(images: impl Iterator<Item = &'t Token>) -> Option<Sourced<Version>> {
    let tagged = images.filter_map(|image| Some((Version::parse(names::image_tag(&image.text)?)?, image)));
    let tagged: Vec<_> = tagged.filter(|(version, _)| version.major == 1).collect();
    let &(version, image) = tagged.iter().max_by_key(|(version, _)| *version)?;
    let origin =
        if tagged.iter().all(|(other, _)| *other == version) { Origin::Set } else { Origin::Derived };
    Some(Sourced::new(version, origin, "The release is that of the image's tag.").at(image.place.clone()))
}

pub fn containers(piece: &Piece) -> impl Iterator<Item = Node<'_>> {
    let root = piece.document().map(|document| document.root());
    let paths = ["spec.template.spec.containers", "spec.containers", "containers"];
    root.into_iter().flat_map(move |root| paths.into_iter().flat_map(move |path| root.at(path).items()))
}
