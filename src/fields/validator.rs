//! Refusals of single fields, in the name of one real program.

use std::net::IpAddr;

use super::rules::{FORBIDDEN, INVALID, MALFORMED_RANGE, REQUIRED, UNSUPPORTED};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::wording::{list, quote};
use crate::base::{Finding, Findings, Place, Rule, Sourced, Text, Token, names};
use crate::input::is_blank;
use crate::input::yaml::Node;

/// Every check passes over what is blanked out or missing from a fragment.
pub struct Validator<'f> {
    pub findings: &'f mut Findings,
    /// The `rejectedBy` of its findings. `None` where the value is accepted and does harm later.
    pub program: Option<&'static str>,
    pub zeros: LeadingZeros,
}

impl<'f> Validator<'f> {
    pub fn new(program: &'static str, zeros: LeadingZeros, findings: &'f mut Findings) -> Self {
        Validator { findings, program: Some(program), zeros }
    }

    /// The same checks in another program's name, or in none.
    pub fn speaking_for(&mut self, program: Option<&'static str>) -> Validator<'_> {
        Validator { findings: self.findings, program, zeros: self.zeros }
    }

    pub fn refuse(&mut self, rule: &'static Rule, place: Place, message: impl Into<Text>) -> &mut Finding {
        let finding = self.findings.add(rule, place, message);
        if let Some(program) = self.program {
            finding.rejected_by(program);
        }
        finding
    }

    /// "`path` is missing: {why}." Tells whether the field is set.
    pub fn required(&mut self, node: Node, why: &str) -> bool {
        if node.is_unset() {
            let place = node.place();
            let message = format!("{} is missing: {why}.", subject(&place));
            self.refuse(&REQUIRED, place, message);
        }
        node.is_set()
    }

    /// "`path` cannot be used here: {why}."
    pub fn forbidden(&mut self, node: Node, why: &str) -> &mut Finding {
        let place = node.key_place();
        let message = format!("{} cannot be used here: {why}.", subject(&place));
        self.refuse(&FORBIDDEN, place, message)
    }

    /// "`path` cannot be `value`: {why}." Not for secrets, since it shows the value.
    pub fn invalid(&mut self, value: &Token, why: &str) -> &mut Finding {
        let message = format!("{} cannot be {}: {why}.", subject(&value.place), quote(&value.text));
        self.refuse(&INVALID, value.place.clone(), message)
    }

    /// "`path` is not valid: {why}." For lists, mappings and secrets.
    pub fn invalid_at(&mut self, place: Place, why: &str) -> &mut Finding {
        let message = format!("{} is not valid: {why}.", subject(&place));
        self.refuse(&INVALID, place, message)
    }

    /// Refuses a field that is set, if `fault` gives a reason. Tells whether it passed.
    pub fn check(&mut self, node: Node, fault: fn(&str) -> Option<&'static str>) -> bool {
        let Some((token, why)) = node.text().and_then(fault).and_then(|why| Some((node.token()?, why)))
        else {
            return true;
        };
        self.invalid(&token, why);
        false
    }

    /// Refuses a field that is set to anything else. Tells whether it passed.
    pub fn one_of(&mut self, node: Node, allowed: &[&str]) -> bool {
        let Some(token) = node.token().filter(|token| !allowed.contains(&token.text.as_str())) else {
            return true;
        };
        let message = format!(
            "{} is {}, but must be {}.",
            subject(&token.place),
            quote(&token.text),
            list(allowed, "or")
        );
        let finding = self.refuse(&UNSUPPORTED, token.place, message);
        if let Some(meant) = names::closest(&token.text, &mut allowed.iter().copied()) {
            finding.suggest(meant, node.set_string(meant));
        }
        false
    }

    /// Refuses a whole number outside the bounds, which are inclusive.
    pub fn within(&mut self, node: Node, least: i64, most: i64) {
        if let Some(token) = node.int().filter(|number| !(least..=most).contains(number)).and(node.token()) {
            let bounds = if most == i64::MAX {
                format!("at least {least}")
            } else {
                format!("from {least} to {most}")
            };
            self.invalid(&token, &format!("it must be {bounds}"));
        }
    }

    /// A range with its host bits kept; `trunc` masks them off.
    pub fn cidr(&mut self, value: &Token) -> Option<Sourced<IpNet>> {
        let range = net::parse_cidr(&value.text, self.zeros);
        if range.is_none() && !is_blank(&value.text) {
            self.malformed_cidr(value);
        }
        Some(Sourced::set(range?, value.place.clone()))
    }

    pub fn malformed_cidr(&mut self, value: &Token) -> &mut Finding {
        let (name, text) = (subject(&value.place), quote(&value.text));
        let message = format!("{name} holds {text}, which is not a CIDR: {}.", net::cidr_fault(&value.text));
        self.refuse(&MALFORMED_RANGE, value.place.clone(), message)
    }

    pub fn address(&mut self, value: &Token) -> Option<Sourced<IpAddr>> {
        let address = net::parse_ip(&value.text, self.zeros);
        if address.is_none() && !is_blank(&value.text) {
            self.invalid(value, "it must be one IP address, with no port, prefix length or zone");
        }
        Some(Sourced::set(address?, value.place.clone()))
    }
}

/// How a message names the field or flag at a place.
pub fn subject(place: &Place) -> String {
    place.path.as_deref().map_or_else(|| "This value".to_owned(), quote)
}
