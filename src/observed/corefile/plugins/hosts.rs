//! `hosts [FILE [ZONES...]]`, with its inline entries.

use std::collections::BTreeMap;
use std::net::IpAddr;

use super::usual_fallthrough;
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::quote;
use crate::base::{Place, Replacement, among, names};
use crate::input::corefile::{Directive, Word, is_placeholder, lex};
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::mounts::Content;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::rules::INVALID_SETTING;
use crate::observed::corefile::zones::Zones;

const OPTIONS: &str = "fallthrough fallthrough_unsupported no_reverse ttl reload";

pub struct Hosts {
    pub place: Place,
    pub zones: Zones,
    pub fallthrough: Zones,
    /// The edit that gives it `fallthrough`.
    pub add_fallthrough: Option<Replacement>,
    /// By canonical name, with that name's first place. A blanked address is left out.
    pub entries: BTreeMap<String, (Vec<IpAddr>, Place)>,
    /// The path of a file that may hold more.
    pub unseen_file: Option<String>,
}

impl Hosts {
    pub fn read(directive: &Directive, lines: &[Line], block: &Zones, loader: &mut Loader) -> Hosts {
        let mut hosts = Hosts {
            place: directive.line(),
            zones: Zones::of(directive.arguments.get(1..).unwrap_or(&[]), block),
            fallthrough: usual_fallthrough(directive, lines),
            add_fallthrough: directive.add_option("fallthrough"),
            entries: BTreeMap::new(),
            unseen_file: None,
        };
        if let Some(path) = directive.arguments.first() {
            match loader.mounts.content(path.text()) {
                Content::Text(text) => {
                    for line in lex(&text).words.chunk_by(|_, next| !next.starts_line) {
                        hosts.add(&line[0], &line[1..]);
                    }
                }
                Content::Unseen => hosts.unseen_file = Some(path.text().to_owned()),
                Content::Missing => {}
            }
        }
        let mut passed_on: Option<&Word> = None;
        for &Line { name, values } in lines {
            if name.is("fallthrough") {
                passed_on = Some(name);
            } else if among(OPTIONS, name.text()) {
                continue;
            } else if let Some(option) = passed_on {
                let fault =
                    format!("`hosts` takes no entry after `fallthrough`, such as {}", quote(name.text()));
                loader
                    .refuse(&INVALID_SETTING, name.place(), &fault)
                    .related(Some(&option.place()), "`fallthrough`")
                    .help("Make `fallthrough` the last line, and close the braces after it.");
                break;
            } else if !hosts.add(name, values) {
                hosts.note_skipped(name, loader);
            }
        }
        hosts
    }

    /// Whether the line is an entry.
    fn add(&mut self, first: &Word, names: &[Word]) -> bool {
        let address = net::parse_ip(first.text().split('%').next().unwrap_or(""), LeadingZeros::Refused);
        if address.is_none() && !is_placeholder(first.text()) {
            return false;
        }
        for name in names {
            let (addresses, _) =
                self.entries.entry(names::canonical(name.text())).or_insert((Vec::new(), name.place()));
            addresses.extend(address);
        }
        true
    }

    fn note_skipped(&mut self, first: &Word, loader: &mut Loader) {
        let message = format!(
            "{} is neither an option of `hosts` nor an address, so its line is skipped.",
            quote(first.text())
        );
        let finding = loader.misread(first, message);
        match names::closest(first.text(), &mut OPTIONS.split(' ')) {
            Some(meant) => {
                if meant == "fallthrough" {
                    self.add_fallthrough = first.token.replace(meant);
                }
                finding.suggest(meant, first.token.replace(meant))
            }
            None => finding.help("An entry is an address, and then its names."),
        };
    }
}
