//! A node's resolv.conf as the kubelet reads it, or a pod's as it stands.

use super::machine::Whereabouts;
use super::{Context, Observed, Reader, kubectl};
use crate::base::{Findings, Origin, Place, Replacement, Sourced, Span, Token, Version, names};
use crate::cluster::{Kubelet, ResolvLists};
use crate::input::resolv_conf::{self, Line, NAMESERVER, OPTIONS, SEARCH};
use crate::input::{CommandLine, Form, Piece};
use crate::request::ReadAs;

pub static READER: Reader = Reader { read, rules: &[] };

pub struct ResolvFile {
    pub place: Place,
    pub from: Whereabouts,
    pub is_pods: bool,
    /// It is what `resolvectl status` leads to, and no file was pasted.
    pub is_predicted: bool,
    /// Its path on the machine, where a command shows it.
    pub path: Option<String>,
    /// The pod that a command names.
    pub pod_name: Option<String>,
    /// Lines may be missing, as in the output of `grep`.
    pub is_partial: bool,
    /// Its start, for a runtime that copies it as it is.
    pub text: String,
    pub lines: Vec<Line>,
    /// The first of `lines`, where a byte order mark hides its keyword. It is then not in `lines`.
    pub hidden_line: Option<Line>,
    pub lists: ResolvLists,
    /// Words of the file that the kubelet does not take.
    pub dropped: Vec<Dropped>,
}

/// A word that does not get into a pod's file. Its reason says why not.
#[derive(Clone, Debug)]
pub struct Dropped {
    /// The keyword of its list.
    pub list: &'static str,
    pub word: Sourced<String>,
}

fn read(piece: &Piece, context: &Context, observed: &mut Observed, findings: &mut Findings) {
    let Some(text) = piece.text_of(Form::ResolvConf) else { return };
    let is_pods = piece.read_as() == Some(ReadAs::PodResolvConf);
    let mut lines = resolv_conf::lines(text);
    let source = &context.sources.files[piece.from.file];
    let is_named = source.name.ends_with("resolv.conf");
    let is_marked = source.has_byte_order_mark && is_named && !is_pods;
    let hides_first =
        is_marked && lines.first().is_some_and(|line| line.keyword.place.span.start == source.span.start);
    let hidden_line = hides_first.then(|| lines.remove(0));
    let command = piece.from.command.as_deref();
    // A lone line, or lines quoted in a sentence, may be a selection unless a command printed them.
    let is_quoted = !piece.from.in_whole_file || (!is_named && !text.text().trim().contains('\n'));

    let mut file = ResolvFile {
        place: piece.span.into(),
        from: Whereabouts::of(piece, context.sources),
        is_pods,
        is_predicted: false,
        path: piece.from.path.clone(),
        pod_name: if is_pods { command.and_then(pod_name) } else { None },
        is_partial: piece.from.is_cut || (command.is_none() && is_quoted),
        text: text.text().chars().take(4096).collect(),
        lines: Vec::new(),
        hidden_line,
        lists: ResolvLists::default(),
        dropped: Vec::new(),
    };
    file.take_lists(&lines, context.kubernetes.value);
    file.lines = lines;
    observed.resolv_files.push(file);
    findings.identify(piece.id, if is_pods { "pod's resolv.conf" } else { "node's resolv.conf" });
}

fn pod_name(command: &CommandLine) -> Option<String> {
    let operands = kubectl::operands(command);
    let verb = operands.iter().position(|word| ["exec", "run", "rsh"].contains(&&*word.text))?;
    Some(operands.get(verb + 1)?.text.rsplit('/').next()?.to_owned())
}

impl ResolvFile {
    /// For a pod's file that starts its search line as the kubelet does: the namespace and the domain.
    pub fn cluster_suffixes(&self) -> Option<(&str, &str)> {
        let first: Vec<&str> = self.lists.searches.iter().take(3).map(|word| &*word.value).collect();
        if self.is_pods { resolv_conf::cluster_suffixes(&first) } else { None }
    }

    /// The kubelet's settings that such a file gives away. Any further server may be the pod's own.
    pub fn shown_kubelet(&self) -> Option<Kubelet> {
        let (_, domain) = self.cluster_suffixes()?;
        let server = self.lists.nameservers.first();
        let server = server.map(|first| first.derive(first.value.clone(), "The pod's first nameserver."));
        Some(Kubelet {
            place: Some(self.place.clone()),
            cluster_dns: server.map(|server| vec![server]),
            cluster_domain: Some(
                self.lists.searches[2].derive(domain.to_owned(), "The pod's third search domain."),
            ),
            ..Kubelet::default()
        })
    }

    /// Its search domains without the cluster's.
    pub fn other_searches(&self) -> &[Sourced<String>] {
        &self.lists.searches[self.cluster_suffixes().map_or(0, |_| 3)..]
    }

    /// Where to point for the file as a whole.
    pub fn first_word(&self) -> &Place {
        self.lines.first().map_or(&self.place, |line| &line.keyword.place)
    }

    pub fn lines_of(&self, keyword: &'static str) -> impl DoubleEndedIterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.keyword.text == keyword)
    }

    /// The edit that takes a search domain out. Its line goes too, unless that would revive another.
    pub fn removal_of(&self, word: Span) -> Option<Replacement> {
        let line =
            &self.lines[self.lines.partition_point(|line| line.keyword.place.span <= word).checked_sub(1)?];
        let index = line.values.partition_point(|value| value.place.span < word);
        line.values.get(index).filter(|value| value.place.span == word)?;
        if line.values.len() == 1 && self.lines.len() > 1 && self.lines_of(SEARCH).nth(1).is_none() {
            return line.removal.clone();
        }
        let before = index.checked_sub(1).map_or(&line.keyword, |before| &line.values[before]);
        Some(Replacement { span: Span { start: before.place.span.end, end: word.end }, text: String::new() })
    }

    fn take_lists(&mut self, lines: &[Line], kubernetes: Version) {
        let merges_options = self.is_pods || merges_options(kubernetes);
        for Line { keyword, values, .. } in lines {
            match &*keyword.text {
                NAMESERVER => {
                    self.lists.nameservers.extend(values.first().map(|word| self.word(word, &word.text)))
                }
                SEARCH => {
                    let earlier = std::mem::take(&mut self.lists.searches);
                    drop_all(&mut self.dropped, SEARCH, &earlier, "A later `search` line replaces this one.");
                    values.iter().for_each(|word| self.take_search(word, kubernetes));
                }
                OPTIONS => {
                    if !merges_options {
                        let earlier = std::mem::take(&mut self.lists.options);
                        let why = "Up to Kubernetes 1.25 a later `options` line replaces this one.";
                        drop_all(&mut self.dropped, OPTIONS, &earlier, why);
                    }
                    values.iter().for_each(|word| self.lists.options.push(self.word(word, &word.text)));
                }
                _ => {}
            }
        }
    }

    fn take_search(&mut self, word: &Token, kubernetes: Version) {
        let text = match &*word.text {
            text if self.is_pods => text,
            "." if kubernetes == Version::new(1, 25, 0) => ".",
            "." if kubernetes.since(1, 25) => {
                let root = [self.word(word, ".")];
                return drop_all(&mut self.dropped, SEARCH, &root, "The kubelet leaves the root domain out.");
            }
            text => names::without_root(text),
        };
        self.lists.searches.push(self.word(word, text));
    }

    fn word(&self, word: &Token, text: &str) -> Sourced<String> {
        let because =
            if self.is_pods { "Stated in the pod's resolv.conf." } else { "From the node's resolv.conf." };
        Sourced::new(text.to_owned(), Origin::Set, because).at(word.place.clone())
    }
}

/// Whether the kubelet merges a file's options by name, rather than taking the last line whole.
pub fn merges_options(kubernetes: Version) -> bool {
    kubernetes.since(1, 26)
}

/// The options that take a number.
pub const NUMERIC_OPTIONS: [&str; 3] = ["ndots", "timeout", "attempts"];

pub fn option_name(option: &str) -> &str {
    option.split(':').next().unwrap_or(option)
}

pub fn drop_all(
    dropped: &mut Vec<Dropped>,
    list: &'static str,
    words: &[Sourced<String>],
    why: &'static str,
) {
    dropped.extend(words.iter().map(|word| Dropped { list, word: word.clone().because(why) }));
}
