//! The plugins that answer from the Corefile and its files: `template`, `hosts` and `file`.

use regex_lite::Captures;

use super::{
    At, Author, Hop, HopKind, LONGEST_ALIAS_CHAIN, MOST_RULES, Outcome, RecordType, Reply, Run, Trouble,
    as_alias,
};
use crate::base::wording::quote;
use crate::base::{Version, names};
use crate::observed::corefile::Match;
use crate::observed::corefile::plugins::{Filled, Record, Template, ZoneFile, ZoneNames};
use crate::observed::corefile::zones::suffixes;

impl<'a> Run<'a> {
    pub(super) fn template(&mut self, at: At<'a>, name: &str) -> Reply {
        let (domain, absolute) = (self.chain.domain, format!("{name}."));
        let mut is_guessed = at.block.templates.len() > MOST_RULES;
        for template in at.block.templates.iter().take(MOST_RULES) {
            let Some((zone, _)) = template.zones.find(name, domain) else { continue };
            if template.record_type != "ANY" && template.record_type != self.record_type.name() {
                continue;
            }
            let mut groups = None;
            let mut is_unknown = false;
            for pattern in template.patterns.iter().take(MOST_RULES) {
                match pattern.find(&absolute) {
                    Match::Yes(found) => groups = groups.or(Some(found)),
                    Match::No => {}
                    Match::Unknown => is_unknown = true,
                }
            }
            is_guessed |= is_unknown || template.has_condition;
            let reply = if groups.is_some() || template.patterns.is_empty() {
                self.fill(at, template, (name, zone), groups.as_ref())
            } else if is_unknown || template.fallthrough.find(name, domain).is_some() {
                continue;
            } else {
                Reply::known(
                    Outcome::Servfail,
                    "The name misses the template's `match`, and it has no `fallthrough`.",
                )
                .troubled(Trouble::NoFallthrough)
            };
            return reply.doubted(is_guessed).by_plugin("template", &template.place);
        }
        self.next(at, name).doubted(is_guessed)
    }

    fn fill(
        &mut self,
        at: At<'a>,
        template: &Template,
        (name, zone): (&str, &str),
        groups: Option<&Captures>,
    ) -> Reply {
        let because = format!("A template replies with {}.", quote(&template.rcode));
        match template.rcode.as_str() {
            "NOERROR" => {}
            "NXDOMAIN" => return Reply::known(Outcome::Nxdomain, because),
            "SERVFAIL" => return Reply::known(Outcome::Servfail, because),
            "REFUSED" => return Reply::known(Outcome::Refused, because),
            _ => return Reply::assumed(Outcome::Refused, because),
        }
        let (absolute, zone) = (format!("{name}."), format!("{zone}."));
        let fields =
            [(".Name", &*absolute), (".Zone", &*zone), (".Class", "IN"), (".Type", self.record_type.name())];
        let (mut records, mut first_owner) = (Vec::new(), None);
        for answer in template.answers.iter().take(MOST_RULES) {
            match Template::fill(answer, &fields, groups) {
                Filled::Record(owner, record) => {
                    first_owner.get_or_insert(owner);
                    records.push(record);
                }
                Filled::Malformed => {
                    return Reply::known(Outcome::Servfail, "The template's answer is no DNS record.");
                }
                Filled::Unknown => {
                    return Reply::assumed(
                        Outcome::Answer,
                        "A template answers, in a way that is not modelled.",
                    );
                }
            }
        }
        let mut reply = self.reply_with(at, &records, "A template answers it.");
        if reply.outcome == Outcome::Nodata && !records.is_empty() {
            reply = Reply::known(Outcome::Answer, "A template answers with records of another type.")
                .troubled(Trouble::NoAddress);
        }
        reply.owner = first_owner.filter(|owner| owner != name).or(reply.owner);
        reply
    }

    fn reply_with(&mut self, at: At<'a>, records: &[Record], because: &'static str) -> Reply {
        let mut addresses = Vec::new();
        for record in records {
            match record {
                Record::Alias(target) => return self.alias(at, target),
                Record::Address(address) if address.is_ipv6() == (self.record_type == RecordType::Aaaa) => {
                    addresses.push(address.to_string());
                }
                _ => {}
            }
        }
        if addresses.is_empty() {
            return Reply::known(Outcome::Nodata, "The reply holds no address of this family.");
        }
        Reply::known(Outcome::Answer, because).with(addresses)
    }

    pub(super) fn hosts(&mut self, at: At<'a>, name: &str) -> Reply {
        let domain = self.chain.domain;
        let Some(hosts) = at.block.hosts.as_ref().filter(|hosts| hosts.zones.find(name, domain).is_some())
        else {
            return self.next(at, name);
        };
        let mut entry = hosts.entries.get(name);
        if let (None, Some((_, above))) = (entry, name.split_once('.'))
            && at.corefile.release >= Some(Version::new(1, 14, 5))
        {
            entry = hosts.entries.get(&format!("*.{above}"));
        }
        if let Some((addresses, place)) = entry {
            let reply = Reply::known(Outcome::Answer, "A `hosts` entry has it.");
            let reply =
                reply.with(addresses.iter().map(ToString::to_string).collect()).of_type(self.record_type);
            return reply.at(HopKind::Record, name, Some(place)).by_plugin("hosts", &hosts.place);
        }
        // Nobody lists Service names in a file of hosts.
        let unseen = if names::is_within(name, domain) { None } else { hosts.unseen_file.as_ref() };
        if hosts.fallthrough.find(name, domain).is_none() {
            let reply = Reply::known(
                Outcome::Servfail,
                "`hosts` has no entry for it, and no `fallthrough` to pass it on.",
            );
            return reply
                .troubled(Trouble::NoFallthrough)
                .doubted(unseen.is_some())
                .by_plugin("hosts", &hosts.place);
        }
        let because = match unseen {
            Some(path) => format!("{} is not in the input, and is taken to lack the name.", quote(path)),
            None => "It has no entry for the name, which falls through.".to_owned(),
        };
        self.next(at, name).doubted(unseen.is_some()).via(Hop::plugin("hosts", &hosts.place, because))
    }

    pub(super) fn file(&mut self, at: At<'a>, name: &str) -> Reply {
        let domain = self.chain.domain;
        let files = at
            .block
            .files
            .iter()
            .take(MOST_RULES)
            .filter_map(|file| Some((file, file.zones.find(name, domain)?.0)));
        let Some((file, zone)) = files.max_by_key(|(_, zone)| zone.len()) else { return self.next(at, name) };
        let reply = self.look_in(at, file, name, zone);
        if reply.outcome == Outcome::Nxdomain && file.fallthrough.find(name, domain).is_some() {
            let hop = Hop::plugin("file", &file.place, "The zone file lacks the name, which falls through.");
            return self.next(at, name).doubted(reply.assumed).via(hop);
        }
        reply.by_plugin("file", &file.place)
    }

    fn look_in(&mut self, at: At<'a>, file: &ZoneFile, name: &str, zone: &str) -> Reply {
        let Some(names) = &file.records else { return self.guess(name, true) };
        let within = || suffixes(name).take_while(|above| above.len() >= zone.len());
        let is_delegated = |above: &str| {
            above != zone
                && names.get(above).is_some_and(|(records, _)| records.contains(&Record::NameServer))
        };
        if within().any(is_delegated) {
            return Reply::assumed(
                Outcome::Nodata,
                "The zone file refers to another server, which a pod's resolver does not ask.",
            );
        }
        // A wildcard covers only names whose nearest existing ancestor is its own parent.
        let found = match within().find(|above| names.contains_key(*above)) {
            Some(nearest) if nearest == name => names.get_key_value(name),
            Some(nearest) => names.get_key_value(format!("*.{nearest}").trim_end_matches('.')),
            None => None,
        };
        let Some((owner, (records, place))) = found else {
            return Reply::known(
                Outcome::Nxdomain,
                "The zone file has no such name, and nothing else is asked.",
            );
        };
        self.reply_from_file(at, names, records, 0).at(HopKind::Record, owner, Some(place))
    }

    /// Unlike the other plugins, `file` follows an alias within its own data, and passes on its target's failure.
    fn reply_from_file(
        &mut self,
        at: At<'a>,
        names: &ZoneNames,
        records: &[Record],
        aliases: usize,
    ) -> Reply {
        let Some(Record::Alias(target)) = records.first() else {
            return self.reply_with(at, records, "The zone file has it.");
        };
        let alone = || {
            Reply::known(Outcome::Answer, format!("An alias for {}, which gives no address.", quote(target)))
        };
        match names.get(target).filter(|(records, _)| !records.is_empty()) {
            Some(_) if aliases == LONGEST_ALIAS_CHAIN => alone().troubled(Trouble::NoAddress),
            Some((records, _)) => {
                let reply = self.reply_from_file(at, names, records, aliases + 1);
                if reply.outcome == Outcome::Nodata { alone().troubled(Trouble::NoAddress) } else { reply }
            }
            None => {
                let reply = self.follow(at, target);
                let is_passed_on = matches!(reply.outcome, Outcome::Nxdomain | Outcome::Servfail);
                if is_passed_on { reply } else { as_alias(reply, target) }
            }
        }
    }

    pub(super) fn backend(&mut self, at: At<'a>, name: &str) -> Reply {
        let mut backends = at.block.backends.iter().take(MOST_RULES);
        let Some((plugin, _)) = backends.find(|(_, zones)| zones.find(name, self.chain.domain).is_some())
        else {
            return self.next(at, name);
        };
        let reply = Reply { author: Author::Plugin(plugin.text.clone().into()), ..self.guess(name, true) };
        reply.at(HopKind::Plugin, &plugin.text, Some(&plugin.place))
    }
}
