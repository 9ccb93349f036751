//! Runs rows over one document, and words the refusals.

use std::net::IpAddr;

use super::decode::{AND_BELOW, decode};
use super::{Constraint, Row, When, is_item, text_of};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Finding, Findings, Index, Rule, Text, Token};
use crate::fields::{REQUIRED, Validator, subject};
use crate::input::is_blank;
use crate::input::yaml::{Kind, Node};
use crate::installers::kops::NAME;
use crate::installers::kops::object::Object;
use crate::installers::kops::spec::Spec;

/// The checking of one document. A field is refused once, and never where kOps did not read it.
pub struct Check<'c, 't> {
    pub spec: &'c Spec<'t>,
    pub object: Object<'t>,
    validator: Validator<'c>,
    /// Takes the findings that would repeat another, so that callers need not ask first.
    muted: Validator<'c>,
    /// The paths that are spoken for, with `AND_BELOW` where that covers what they hold.
    reported: Index,
}

impl<'t> Check<'_, 't> {
    /// Decodes a document, and then lets `body` check it.
    pub fn run(
        spec: &Spec<'t>,
        object: Object<'t>,
        findings: &mut Findings,
        body: &mut dyn FnMut(&mut Check<'_, 't>),
    ) {
        let reported = decode(spec, &object, findings);
        let mut discarded = Findings::default();
        let validator = Validator::new(NAME, LeadingZeros::Refused, findings);
        let muted = Validator::new(NAME, LeadingZeros::Refused, &mut discarded);
        body(&mut Check { spec, object, validator, muted, reported });
    }

    pub fn rows(&mut self, block: Node<'t>, rows: &[Row]) {
        for (path, constraint, conditions) in rows {
            let node = self.object.below(block, path);
            let is_moot = !matches!(constraint, Constraint::Required(_) | Constraint::Custom(_))
                && !node.is_present()
                && !is_item(node);
            if is_moot || !conditions.iter().all(|condition| condition.holds(self.spec, &self.object, block))
            {
                continue;
            }
            if conditions.is_empty() || matches!(constraint, Constraint::Block(_) | Constraint::Each(_)) {
                self.enforce(node, *constraint);
            } else {
                self.enforce_naming_causes(node, *constraint, block, conditions);
            }
        }
    }

    fn enforce(&mut self, node: Node<'t>, constraint: Constraint) {
        match constraint {
            Constraint::Custom(check) => check(self, node),
            Constraint::Required(why) if node.is_lacking() => {
                self.missing(node, why);
            }
            Constraint::KeyForm(fault) => {
                if let Some(why) = fault(node.key()) {
                    self.forbid(node, why);
                }
            }
            Constraint::Absent(why) => {
                self.forbid(node, why);
            }
            Constraint::Unset(why) if node.is_filled() => {
                self.forbid(node, why);
            }
            Constraint::Removed(why) => {
                self.forbid(node, why).fix("Remove it", &[node.remove()]);
            }
            Constraint::NotTrue(why) if node.is_true() => {
                self.invalid(node, why);
            }
            Constraint::NotFalse(why) if node.bool() == Some(false) => {
                self.invalid(node, why);
            }
            Constraint::NotEmpty if node.text() == Some("") => {
                self.invalid(node, "give it a value or leave it out");
            }
            Constraint::OneOf(allowed) => self.one_of(node, allowed),
            Constraint::Between(least, most) => self.within(node, least.into(), most.into()),
            Constraint::AtLeast(least) => self.within(node, least.into(), i64::MAX),
            Constraint::Form(fault) => {
                if let Some(why) = text_of(node).and_then(fault) {
                    self.invalid(node, why);
                }
            }
            Constraint::Invalid(why) if text_of(node).is_some() || node.kind() == Kind::List => {
                self.invalid(node, why);
            }
            Constraint::Range => {
                self.clean_range(node);
            }
            Constraint::Address => {
                self.address(node);
            }
            Constraint::Distinct(key) => self.distinct(node, key),
            Constraint::Block(rows) if matches!(node.kind(), Kind::Map | Kind::List) => self.rows(node, rows),
            Constraint::Each(rows) => {
                node.items().chain(node.fields()).for_each(|child| self.rows(child, rows))
            }
            _ => {}
        }
    }

    /// Points what a row finds at the other settings that it depends on.
    fn enforce_naming_causes(
        &mut self,
        node: Node<'t>,
        constraint: Constraint,
        block: Node<'t>,
        conditions: &[When],
    ) {
        let earlier = std::mem::take(self.validator.findings);
        self.enforce(node, constraint);
        let found = std::mem::replace(self.validator.findings, earlier);
        self.validator.findings.append_with(found, |finding| {
            let causes =
                conditions.iter().filter_map(|condition| condition.subject(self.spec, &self.object, block));
            for place in causes.filter(|cause| cause.is_present()).map(Node::place) {
                if place.path != finding.place.path {
                    finding.related(Some(&place), "Because of this");
                }
            }
        });
    }

    pub fn one_of(&mut self, node: Node, allowed: &[&str]) {
        if node.text().is_some_and(|text| !text.is_empty() && !allowed.contains(&text)) {
            self.validator_of(node).one_of(node, allowed);
        }
    }

    fn within(&mut self, node: Node, least: i64, most: i64) {
        if node.int().is_some_and(|number| number < least || number > most) {
            self.validator_of(node).within(node, least, most);
        }
    }

    /// A range, masked. Host bits are let through.
    pub fn range(&mut self, node: Node) -> Option<IpNet> {
        let text = text_of(node)?;
        let range = net::parse_cidr(text, LeadingZeros::Refused);
        if range.is_none() && !is_blank(text) {
            let finding = self.validator_of(node).malformed_cidr(&token_of(node));
            if let Some(address) = net::parse_ip(text, LeadingZeros::Refused) {
                let alone = IpNet::from(address);
                finding.help(format!("Add a prefix length. That one address alone is `{alone}`."));
            }
        }
        range.map(|range| range.trunc())
    }

    pub fn clean_range(&mut self, node: Node) -> Option<IpNet> {
        let range = self.range(node)?;
        if net::parse_cidr(node.str(), LeadingZeros::Refused) != Some(range) {
            let meant = range.to_string();
            self.invalid(node, "it has bits set beyond its prefix length")
                .suggest(&meant, node.set_string(&meant));
        }
        Some(range)
    }

    pub fn address(&mut self, node: Node) -> Option<IpAddr> {
        let address = net::parse_ip(text_of(node)?, LeadingZeros::Refused);
        if address.is_none() {
            self.validator_of(node).address(&token_of(node));
        }
        address
    }

    fn distinct(&mut self, list: Node<'t>, key: &str) {
        let mut seen = Index::new();
        for value in list.items().map(|item| self.object.below(item, key)).collect::<Vec<_>>() {
            let Some(text) = value.text().filter(|text| !text.is_empty()) else { continue };
            let first = value.tree().node(*seen.entry(text.to_owned()).or_insert(value.id()));
            if first.id() != value.id() {
                self.invalid(value, "the list has that already")
                    .related(Some(&first.place()), "The first one");
            }
        }
    }

    pub fn missing(&mut self, node: Node, why: &str) -> &mut Finding {
        let place = node.place();
        let state = if node.is_present() { "empty" } else { "missing" };
        let message = format!("{} is {state}: {why}.", subject(&place));
        self.validator_of(node).refuse(&REQUIRED, place, message)
    }

    pub fn forbid(&mut self, node: Node, why: &str) -> &mut Finding {
        self.validator_of(node).forbidden(node, why)
    }

    /// Shows the value if it is a scalar.
    pub fn invalid(&mut self, node: Node, why: &str) -> &mut Finding {
        match node.text() {
            Some(_) => self.validator_of(node).invalid(&token_of(node), why),
            None => self.invalid_unquoted(node, why),
        }
    }

    pub fn invalid_unquoted(&mut self, node: Node, why: &str) -> &mut Finding {
        self.validator_of(node).invalid_at(node.place(), why)
    }

    pub fn refuse(&mut self, rule: &'static Rule, node: Node, message: impl Into<Text>) -> &mut Finding {
        self.validator_of(node).refuse(rule, token_of(node).place, message.into())
    }

    /// A finding that is no refusal.
    pub fn note(&mut self, rule: &'static Rule, node: Node, message: String) -> &mut Finding {
        self.validator.findings.add(rule, node.place(), message)
    }
}

impl<'c> Check<'c, '_> {
    fn validator_of(&mut self, node: Node) -> &mut Validator<'c> {
        let path = node.path();
        let mut outer_paths = path.match_indices(['.', '[']).map(|(end, _)| &path[..end]);
        if self.reported.contains_key(&path)
            || outer_paths.any(|outer| self.reported.get(outer) == Some(&AND_BELOW))
        {
            *self.muted.findings = Findings::default();
            return &mut self.muted;
        }
        self.reported.insert(path, 0);
        &mut self.validator
    }
}

fn token_of(node: Node) -> Token {
    node.token().unwrap_or_else(|| Token::new("", node.place()))
}
