//! The lists of one pod, and the steps that change them.

use serde::Serialize;

use crate::base::wording::list;
use crate::base::{Index, Place, Set, Sourced, Text, Token};
use crate::cluster::ResolvLists;
use crate::input::resolv_conf::{MAX_NAMESERVERS, NAMESERVER, OPTIONS, SEARCH, SearchLimits};
use crate::observed::resolv_file::{Dropped, ResolvFile, option_name};
use crate::observed::workload::DnsConfig;

const LONGEST_DOMAIN: usize = 253;

#[derive(Default)]
pub struct PodResolv {
    pub nameservers: Vec<Word>,
    pub searches: Vec<Word>,
    pub options: Vec<Word>,
    /// What was never passed on, or was repeated or replaced.
    pub dropped: Vec<Dropped>,
    /// What a limit took, with the keyword of its list. Its reason names the limit.
    pub cut: Vec<(&'static str, Word)>,
}

#[derive(Clone)]
pub struct Word {
    pub source: Sourced<String>,
    pub from: Contributor,
}

/// Who put a word into a pod's resolv.conf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Contributor {
    /// The kubelet, from `clusterDNS`, `clusterDomain` or its own fixed values.
    Cluster,
    /// The node's resolv.conf.
    Node,
    /// The pod's `dnsConfig`.
    Pod,
}

impl Word {
    pub fn text(&self) -> &str {
        &self.source.value
    }

    pub(super) fn all(words: &[Sourced<String>], from: Contributor) -> Vec<Word> {
        words.iter().map(|word| Word { source: word.clone(), from }).collect()
    }

    fn own(token: &Token) -> Word {
        Word { source: token.clone().into(), from: Contributor::Pod }
    }
}

impl PodResolv {
    pub(super) fn of(lists: &ResolvLists, from: Contributor) -> PodResolv {
        PodResolv {
            nameservers: Word::all(&lists.nameservers, from),
            searches: Word::all(&lists.searches, from),
            options: Word::all(&lists.options, from),
            ..PodResolv::default()
        }
    }

    /// A pod's own file. Who contributed a word follows from where it stands.
    pub fn pasted(file: &ResolvFile) -> PodResolv {
        let mut resolv = PodResolv::of(&file.lists, Contributor::Node);
        if file.cluster_suffixes().is_some() {
            resolv.searches.iter_mut().take(3).for_each(|word| word.from = Contributor::Cluster);
            resolv.nameservers.iter_mut().for_each(|word| word.from = Contributor::Cluster);
            for option in &mut resolv.options {
                option.from =
                    if option.text() == "ndots:5" { Contributor::Cluster } else { Contributor::Pod };
            }
        }
        resolv
    }

    /// The length of the search list, joined with spaces.
    pub fn search_bytes(&self) -> usize {
        self.searches.iter().map(|word| word.text().len() + 1).sum::<usize>().saturating_sub(1)
    }

    /// Where a limit first cuts a contributor's words from a list, with those words and the limit in prose.
    pub fn cut_from(&self, keyword: &str, from: Contributor) -> Option<(Place, String)> {
        let cut = self.cut.iter().filter(|(list, word)| *list == keyword && word.from == from);
        let first = &cut.clone().next()?.1.source;
        let words = list(cut.map(|(_, word)| word.text()), "or");
        Some((first.place.clone()?, format!("{words}. {}", first.because)))
    }

    /// Even an empty `dnsConfig` takes the repeats out.
    pub(super) fn merge(&mut self, config: &DnsConfig) {
        self.nameservers.extend(config.nameservers.iter().map(Word::own));
        self.searches.extend(config.searches.iter().map(Word::own));
        self.drop_repeats(NAMESERVER);
        self.drop_repeats(SEARCH);

        let mut positions = self.merge_options();
        for option in &mut self.options {
            if option.text().len() == option_name(option.text()).len() + 1 {
                option.source.value.pop();
            }
        }
        for (name, value) in &config.options {
            let mut option = Word::own(name);
            option.source.value.extend(value.iter().flat_map(|value| [":", &value.text]));
            self.set_option(name.text.clone(), option, &mut positions);
        }
    }

    /// Keeps the last option of each name, and gives each name's position.
    pub(super) fn merge_options(&mut self) -> Index {
        let mut positions = Index::new();
        for option in std::mem::take(&mut self.options) {
            self.set_option(option_name(option.text()).to_owned(), option, &mut positions);
        }
        positions
    }

    fn set_option(&mut self, name: String, option: Word, positions: &mut Index) {
        let position = *positions.entry(name).or_insert(self.options.len());
        let Some(earlier) = self.options.get_mut(position) else { return self.options.push(option) };
        let word =
            std::mem::replace(earlier, option).source.because("A later option of this name replaces it.");
        self.dropped.push(Dropped { list: OPTIONS, word });
    }

    pub(super) fn drop_repeats(&mut self, list: &'static str) {
        let mut seen = Set::default();
        for word in self.take_unless(list, &mut |word| seen.insert(word.text().to_owned())) {
            self.dropped.push(Dropped { list, word: word.source.because("It repeats an earlier entry.") });
        }
    }

    /// The order matters: an over-long domain uses up a place in the count before it is dropped.
    pub(super) fn cut_to(&mut self, limits: SearchLimits) {
        self.cut_beyond(NAMESERVER, MAX_NAMESERVERS, "nameservers", |_| 1);
        self.cut_beyond(SEARCH, limits.count, "search domains", |_| 1);
        let too_long = self.take_unless(SEARCH, &mut |word| word.text().len() <= LONGEST_DOMAIN);
        self.record_cut(SEARCH, too_long, "A search domain has at most 253 characters.".into());
        self.cut_beyond(SEARCH, limits.bytes, "characters of search domains", |(index, word)| {
            word.text().len() + usize::from(index > 0)
        });
    }

    fn cut_beyond(&mut self, list: &'static str, most: usize, unit: &str, size: fn((usize, &Word)) -> usize) {
        let (mut index, mut total) = (0, 0);
        let beyond = self.take_unless(list, &mut |word| {
            total += size((index, word));
            index += 1;
            total <= most
        });
        if !beyond.is_empty() {
            self.record_cut(list, beyond, format!("A pod gets at most {most} {unit}.").into());
        }
    }

    fn record_cut(&mut self, list: &'static str, words: Vec<Word>, why: Text) {
        let explained = |word: Word| (list, Word { source: word.source.because(why.clone()), ..word });
        self.cut.extend(words.into_iter().map(explained));
    }

    /// Takes out of a list, and returns, the words that `keeps` turns down.
    fn take_unless(&mut self, list: &str, keeps: &mut dyn FnMut(&Word) -> bool) -> Vec<Word> {
        let words = if list == NAMESERVER { &mut self.nameservers } else { &mut self.searches };
        let (kept, taken) = std::mem::take(words).into_iter().partition(|word| keeps(word));
        *words = kept;
        taken
    }
}
