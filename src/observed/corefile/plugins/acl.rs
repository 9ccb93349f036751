//! `acl [ZONES...] { ACTION [type TYPES...] [net CIDRS...] }`.

use super::file::RECORD_TYPES;
use crate::base::Place;
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::quote;
use crate::input::corefile::{Directive, Word, is_placeholder};
use crate::observed::corefile::loader::Loader;
use crate::observed::corefile::options::Line;
use crate::observed::corefile::rules::INVALID_SETTING;
use crate::observed::corefile::values::Value;
use crate::observed::corefile::zones::Zones;

pub struct Acl {
    pub zones: Zones,
    pub policies: Vec<Policy>,
}

pub struct Policy {
    pub place: Place,
    pub action: Action,
    /// Empty for all.
    pub types: Vec<String>,
    /// Empty for all. `None` stands for a placeholder.
    pub sources: Vec<Option<IpNet>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Allow,
    Block,
    Filter,
    Drop,
}

impl Acl {
    pub fn read(directive: &Directive, lines: &[Line], block: &Zones, loader: &mut Loader) -> Acl {
        let policies = lines.iter().filter_map(|line| policy(line, loader)).collect();
        Acl { zones: Zones::of(&directive.arguments, block), policies }
    }
}

fn policy(line: &Line, loader: &mut Loader) -> Option<Policy> {
    let action = match line.name.text().to_ascii_lowercase().as_str() {
        "allow" => Action::Allow,
        "block" => Action::Block,
        "filter" => Action::Filter,
        "drop" => Action::Drop,
        _ => return None,
    };
    let mut policy = Policy { place: line.name.place(), action, types: Vec::new(), sources: Vec::new() };
    let is_keyword = |word: &Word, keyword| word.text().eq_ignore_ascii_case(keyword);
    for section in line.values.chunk_by(|_, next| !is_keyword(next, "type") && !is_keyword(next, "net")) {
        let (keyword, words) = (&section[0], &section[1..]);
        let is_types = is_keyword(keyword, "type");
        if words.is_empty() || !(is_types || is_keyword(keyword, "net")) {
            let fault =
                format!("`acl` takes `type` or `net` and then values, not {} alone", quote(keyword.text()));
            loader.refuse(&INVALID_SETTING, keyword.place(), &fault);
            return None;
        }
        if words.iter().any(|word| word.is("*")) {
            continue;
        }
        for word in words {
            if is_types {
                Value::OneOf(RECORD_TYPES).check("type", word, loader);
                policy.types.push(word.text().to_owned());
            } else {
                policy.sources.push(source(word, loader));
            }
        }
    }
    Some(policy)
}

fn source(word: &Word, loader: &mut Loader) -> Option<IpNet> {
    let text = word.text();
    let address = net::parse_ip(text, LeadingZeros::Refused).map(IpNet::from);
    let range = address.or_else(|| net::parse_cidr(text, LeadingZeros::Refused));
    if range.is_none() && !is_placeholder(text) {
        loader.refuse(
            &INVALID_SETTING,
            word.place(),
            &format!("`net` takes addresses and CIDRs, not {}", quote(text)),
        );
    }
    range
}
