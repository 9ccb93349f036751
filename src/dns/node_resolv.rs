//! Which resolv.conf the kubelet reads, and the lists that it gets from there.

use std::net::IpAddr;

use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Place, Sourced, Text};
use crate::cluster::{Kubelet, ResolvLists, ResolvSource, UPLINK_PATH};
use crate::input::is_blank;
use crate::observed::resolv_file::ResolvFile;

/// systemd-resolved's listener, which stands in its stub file.
pub const STUB_ADDRESS: &str = "127.0.0.53";

#[derive(Default)]
pub struct NodeResolv {
    /// What the kubelet gets, where the input shows that.
    pub lists: Option<ResolvLists>,
    /// The pasted files that it reads. Pods get the first.
    pub read: Vec<NodeFile>,
    pub unread: Vec<Unread>,
    /// Set where `lists` rests on a guess.
    pub assumption: Option<&'static str>,
    /// Nothing shows that the kubelet reads the pasted file.
    pub is_guessed: bool,
}

impl NodeResolv {
    /// Its lists, each with the pasted file that it was read from, if any.
    pub fn all_lists<'a>(
        &'a self,
        files: &'a [ResolvFile],
    ) -> Vec<(&'a ResolvLists, Option<&'a ResolvFile>)> {
        if self.read.is_empty() {
            return self.lists.iter().map(|lists| (lists, None)).collect();
        }
        self.read.iter().map(|file| (&file.lists, Some(&files[file.index]))).collect()
    }
}

pub struct NodeFile {
    /// Its position in `Observed::resolv_files`.
    pub index: usize,
    /// After what the installer changes in them.
    pub lists: ResolvLists,
    /// It is known to be the one that the kubelet reads, even if it holds the stub's address.
    pub is_certain: bool,
}

pub struct Unread {
    pub index: usize,
    /// The end of a sentence.
    pub because: Text,
    /// The setting that turns the kubelet away from it.
    pub setting: Option<Place>,
    /// The server for which an installer discards the file.
    pub culprit: Option<Sourced<String>>,
    /// It is discarded for what it holds, and built-in servers take its place.
    pub is_replaced: bool,
}

/// `files` are the node's own, with their positions in `Observed::resolv_files`.
pub fn choose_resolv(
    kubelet: &Kubelet,
    files: &[(usize, &ResolvFile)],
    pod_file: Option<&ResolvFile>,
) -> NodeResolv {
    let has_uplink = files.iter().any(|(_, file)| is_at(file, UPLINK_PATH));
    let mut node = NodeResolv::default();
    for &(index, file) in files {
        match why_unread(index, file, kubelet.resolv_conf.as_ref(), has_uplink) {
            Some(unread) => node.unread.push(unread),
            None => node.read.push(NodeFile {
                index,
                lists: adjusted(file.lists.clone(), kubelet),
                is_certain: file.path.as_deref() == Some(UPLINK_PATH)
                    || stated_path(kubelet).is_some_and(|path| !path.value.ends_with(UPLINK_PATH)),
            }),
        }
    }
    node.lists = node.read.first().map(|file| file.lists.clone());
    if let Some(first) = node.read.first() {
        node.unread.iter_mut().for_each(|unread| unread.is_replaced = false);
        let is_partial = files.iter().any(|&(index, file)| index == first.index && file.is_partial);
        if is_partial && first.lists.searches.is_empty() {
            node.assumption = Some(
                "Only a part of the node's resolv.conf is shown. It is assumed to have no search domain.",
            );
        }
        node.is_guessed = stated_path(kubelet).is_none()
            && !matches!(kubelet.resolv_conf, Some(ResolvSource::FirstRoutable { .. }));
    } else {
        node.lists = without_file(&mut node, kubelet, pod_file).map(|lists| adjusted(lists, kubelet));
    }
    node
}

fn stated_path(kubelet: &Kubelet) -> Option<&Sourced<String>> {
    match &kubelet.resolv_conf {
        Some(ResolvSource::Path(path)) if !path.is_assumed() => Some(path),
        _ => None,
    }
}

fn why_unread(
    index: usize,
    file: &ResolvFile,
    source: Option<&ResolvSource>,
    has_uplink: bool,
) -> Option<Unread> {
    let unread = |because: Text| Unread { index, because, setting: None, culprit: None, is_replaced: false };
    match source {
        Some(ResolvSource::Path(path)) if !path.is_assumed() => {
            let because = match &*path.value {
                "" => "its `resolvConf` is empty".into(),
                path if file.path.is_none() || is_at(file, path) => return None,
                path => format!("it reads {}", quote(path)).into(),
            };
            Some(Unread { setting: path.place.clone(), ..unread(because) })
        }
        Some(ResolvSource::Written(_)) => Some(unread("the installer gives it a file of its own".into())),
        Some(ResolvSource::FirstRoutable { paths, tolerated, .. }) => {
            if file.path.is_some() && !paths.iter().any(|path| is_at(file, path)) {
                return Some(unread("the installer does not look there".into()));
            }
            let servers = &file.lists.nameservers;
            let culprit = servers.iter().find(|server| !is_routable(&server.value, tolerated)).cloned();
            let because = match &culprit {
                Some(server) => {
                    format!("the installer discards a file with the nameserver {}", quote(&server.value))
                        .into()
                }
                None if servers.is_empty() && !file.is_partial => {
                    "the installer discards a file with no nameserver".into()
                }
                None => return None,
            };
            Some(Unread { culprit, is_replaced: true, ..unread(because) })
        }
        _ => {
            let is_stub = file.lists.nameservers.iter().any(|server| server.value == STUB_ADDRESS);
            (has_uplink && is_stub && !is_at(file, UPLINK_PATH))
                .then(|| unread(format!("installers point it at `{UPLINK_PATH}` instead").into()))
        }
    }
}

fn is_at(file: &ResolvFile, path: &str) -> bool {
    let plain = |path: &str| path.replace("/var/run/", "/run/");
    // A relative path is in a directory that the paste does not show.
    file.path
        .as_deref()
        .is_some_and(|own| plain(own) == plain(path) || (!own.starts_with('/') && path.ends_with(own)))
}

fn is_routable(server: &str, tolerated: &[IpAddr]) -> bool {
    let Some(address) = net::parse_ip(server, LeadingZeros::Refused) else { return is_blank(server) };
    let is_local = net::is_own_machine(address) || net::is_link_local(address);
    tolerated.contains(&address) || !(is_local || address.is_multicast())
}

/// The lists where no pasted node file gives them.
fn without_file(
    node: &mut NodeResolv,
    kubelet: &Kubelet,
    pod_file: Option<&ResolvFile>,
) -> Option<ResolvLists> {
    match &kubelet.resolv_conf {
        Some(ResolvSource::Path(path)) if path.value.is_empty() => Some(ResolvLists::default()),
        Some(ResolvSource::Written(lists)) => Some(lists.clone()),
        Some(ResolvSource::FirstRoutable { fallback, .. })
            if node.unread.iter().any(|file| file.is_replaced) =>
        {
            node.assumption =
                Some("The node is assumed to have no other resolv.conf that the installer would accept.");
            Some(fallback.clone())
        }
        _ => {
            let shown = pod_file.map(inherited);
            shown.or_else(|| kubelet.search_override.is_some().then(ResolvLists::default))
        }
    }
}

/// What a pod's file shows of the node's: all of it, or the search domains after the cluster's.
fn inherited(file: &ResolvFile) -> ResolvLists {
    if file.cluster_suffixes().is_none() {
        return file.lists.clone();
    }
    let because =
        "It follows the cluster's domains in the pasted pod's file, so it is taken to be the node's.";
    let searches = file.other_searches().iter().map(|word| word.derive(word.value.clone(), because));
    ResolvLists { searches: searches.collect(), ..ResolvLists::default() }
}

fn adjusted(mut lists: ResolvLists, kubelet: &Kubelet) -> ResolvLists {
    if let Some(searches) = &kubelet.search_override {
        lists.searches = searches.value.iter().map(|domain| searches.with(domain.clone())).collect();
    }
    if kubelet.replaces_loopback {
        for server in lists.nameservers.iter_mut().filter(|server| is_loopback(&server.value)) {
            let because = "The installer swaps a loopback nameserver for an address of the host.";
            *server = Sourced {
                place: server.place.take(),
                ..Sourced::assumed("<host-address>".to_owned(), because)
            };
        }
    }
    lists
}

/// Whether a nameserver means "this machine", which inside a pod is the pod.
pub fn is_loopback(server: &str) -> bool {
    net::parse_ip(server, LeadingZeros::Decimal).is_some_and(net::is_own_machine)
}
