//! The files that CoreDNS sees: the keys of its own ConfigMap, and those of `coredns-custom`.

use std::collections::BTreeMap;

use super::rules::NOT_LOADED;
use crate::base::wording::quote;
use crate::base::{Findings, map_of};
use crate::input::corefile::{Files, Import, lex, plugins};
use crate::input::yaml::Node;
use crate::input::{Document, Excerpt, embedded};

pub const CUSTOM: &str = "coredns-custom";
const FOLDER: &str = "/etc/coredns/";

/// For all Corefiles of a cluster together, so that imports of imports stay linear in the input.
const MOST_BYTES: usize = 16 << 20;
const MOST_PATTERNS: usize = 256;

pub struct Mounts<'m> {
    /// Beside the Corefile that is being read. `None` where its ConfigMap is not shown whole.
    own: Option<Keys<'m>>,
    /// `None` where no such ConfigMap is shown.
    custom: Option<Keys<'m>>,
    bytes_left: usize,
    patterns_left: usize,
}

type Keys<'m> = BTreeMap<&'m str, Key<'m>>;

struct Key<'m> {
    value: Node<'m>,
    is_read: bool,
}

pub enum Content {
    Text(Excerpt),
    Missing,
    Unseen,
}

impl<'m> Mounts<'m> {
    pub fn new() -> Self {
        Mounts { own: None, custom: None, bytes_left: MOST_BYTES, patterns_left: MOST_PATTERNS }
    }

    pub fn add_custom(&mut self, config_map: &'m Document) {
        self.custom.get_or_insert_default().append(&mut keys(config_map));
    }

    pub fn has_custom(&self) -> bool {
        self.custom.is_some()
    }

    pub fn is_custom_read(&self) -> bool {
        self.custom.iter().flatten().any(|(_, key)| key.is_read)
    }

    pub fn enter(&mut self, config_map: Option<&'m Document>) {
        self.own = config_map.map(keys);
    }

    pub fn afford_pattern(&mut self) -> bool {
        self.patterns_left = self.patterns_left.saturating_sub(1);
        self.patterns_left > 0
    }

    /// A file that a plugin opens. Its working directory is the root, where a bare name finds nothing.
    pub fn content(&mut self, path: &str) -> Content {
        if !path.contains('/') || path == "/etc/hosts" {
            return Content::Missing;
        }
        match self.matching(path) {
            Import::Found(mut texts) => texts.pop().map_or(Content::Missing, Content::Text),
            // Another volume may be mounted there.
            Import::Missing | Import::Unseen => Content::Unseen,
        }
    }

    /// Reports the keys of `coredns-custom` that hold Corefile text and that nothing has read.
    pub fn report_unread(&self, is_main_shown: bool, findings: &mut Findings) {
        for (name, key) in self.custom.iter().flatten().filter(|(_, key)| !key.is_read) {
            let Some(text) = embedded(key.value) else { continue };
            let words = lex(&text).words;
            let Some(first) = words.first() else { continue };
            let is_plugin = plugins::is_plain_name(first.text());
            if !is_plugin && !words.iter().any(|word| plugins::is_plain_name(word.text()) && word.starts_line)
            {
                continue;
            }
            let message = format!("No `import` matches the key {}, so CoreDNS never reads it.", quote(name));
            let finding = findings.add(&NOT_LOADED, key.value.key_place(), message);
            if is_imported_by_name(name) && is_main_shown {
                finding
                    .help("Put these lines into the Corefile, or import this ConfigMap there and mount it.");
            } else {
                let stem = name.rsplit_once('.').map_or(*name, |(stem, _)| stem);
                let meant = format!("{stem}.{}", if is_plugin { "override" } else { "server" });
                let is_free = self.custom.iter().all(|keys| !keys.contains_key(meant.as_str()));
                let edit = if is_free { key.value.rename_key(&meant) } else { None };
                finding
                    .help("A key with server blocks ends in `.server`, and one with plugins in `.override`.")
                    .fix(format!("Rename it to {}", quote(&meant)), &[edit]);
            }
        }
    }
}

impl Files for Mounts<'_> {
    fn matching(&mut self, pattern: &str) -> Import {
        let relative = pattern.strip_prefix(FOLDER).or(pattern.strip_prefix("./")).unwrap_or(pattern);
        let (folder, name) = relative.rsplit_once('/').unwrap_or(("", relative));
        let keys = match folder {
            "" if !relative.starts_with('/') => &mut self.own,
            _ if folder.contains("custom") => &mut self.custom,
            _ => return Import::Unseen,
        };
        let Some(keys) = keys else { return Import::Unseen };
        let glob = name.split_once('*');
        let matches = |key: &str| match glob {
            Some((start, end)) => key.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => key == name,
        };
        let mut cost = keys.len();
        let mut texts = Vec::new();
        for (_, key) in keys.iter_mut().filter(|(key, _)| matches(key)) {
            key.is_read = true;
            cost += key.value.range().len();
            if cost <= self.bytes_left {
                texts.extend(embedded(key.value));
            }
        }
        if !self.afford(cost) {
            return Import::Unseen;
        }
        if texts.is_empty() && glob.is_none() { Import::Missing } else { Import::Found(texts) }
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        self.bytes_left > 0
    }
}

/// The `data` of a ConfigMap, or a fragment that starts inside it.
pub fn data(config_map: &Document) -> Node<'_> {
    let root = config_map.root();
    if root.get("data").is_present() || root.get("kind").is_present() { root.get("data") } else { root }
}

pub fn name_of(config_map: &Document) -> &str {
    config_map.root().at("metadata.name").str()
}

/// Whether it is `coredns-custom`, or has keys as that does.
pub fn is_custom(document: &Document) -> bool {
    let is_corefile_text = |value: Node| {
        let mut lines = value.raw_text().unwrap_or("").lines();
        lines.any(|line| line.split_whitespace().next().is_some_and(plugins::is_plain_name))
    };
    matches!(document.kind(), "ConfigMap" | "")
        && (name_of(document) == CUSTOM
            || data(document)
                .fields()
                .any(|value| is_imported_by_name(value.key()) && is_corefile_text(value)))
}

fn is_imported_by_name(key: &str) -> bool {
    key.ends_with(".server") || key.ends_with(".override")
}

fn keys(config_map: &Document) -> Keys<'_> {
    map_of(data(config_map).fields().map(|value| (value.key(), Key { value, is_read: false })))
}
