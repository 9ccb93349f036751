//! Finds the clusters that are declared as peers, and has them checked against each other.

use super::{Parsed, Survey};
use crate::base::wording::quote;
use crate::base::{Findings, Place, sorted_by};
use crate::model::{Member, Peering};
use crate::request::Request;
use crate::rules::peers;

/// A list of peers can be as long as the input, and each is tried against every cluster.
const MOST_PEERS: usize = 1000;

/// A cluster, with the names by which it can be declared.
struct Candidate<'s> {
    survey: &'s Survey<'s>,
    names: [Option<&'s str>; 2],
    file: &'s str,
}

pub(super) fn check(
    request: &Request,
    parsed: &Parsed,
    surveys: &[Survey],
    findings: &mut Findings,
) -> Vec<Peering> {
    let mut sets: Vec<Vec<(&str, Option<&Place>)>> = Vec::new();
    for set in &request.peers {
        sets.push(set.iter().map(|peer| (peer.as_str(), None)).collect());
    }
    for set in &parsed.config.peers {
        sets.push(set.iter().map(|peer| (peer.text.as_str(), Some(&peer.place))).collect());
    }
    if sets.is_empty() {
        return Vec::new();
    }
    if sets.iter().map(Vec::len).sum::<usize>() > MOST_PEERS {
        let what = format!("More than {MOST_PEERS} peers are declared, so none was compared.");
        findings.leave_open(what, "Name a folder of clusters, or `*` for all.", None);
        return Vec::new();
    }
    let candidates: Vec<_> = surveys.iter().filter_map(|survey| Candidate::new(survey, parsed)).collect();
    let mut peerings = Vec::new();
    for set in sets {
        let members = members_of(&set, &candidates, parsed, findings);
        if members.len() > 1 {
            let peering = Peering::new(&members);
            peers::check(&peering, &members.iter().map(|member| member.model).collect::<Vec<_>>(), findings);
            members.iter().for_each(|member| leave_unknown_cidrs_open(member, findings));
            peerings.push(peering);
        }
    }
    peerings
}

fn members_of<'s>(
    set: &[(&str, Option<&Place>)],
    candidates: &[Candidate<'s>],
    parsed: &Parsed,
    findings: &mut Findings,
) -> Vec<Member<'s>> {
    // The request has no place of its own.
    let start = || match candidates.first().and_then(|first| first.survey.model.cluster.as_ref()) {
        Some(cluster) => cluster.place.clone(),
        None => parsed.pieces.first().map(|piece| piece.span.into()).unwrap_or_default(),
    };
    let mut is_member = vec![false; candidates.len()];
    let mut is_complete = true;
    for &(peer, place) in set {
        let mut is_found = false;
        for (position, candidate) in candidates.iter().enumerate() {
            let path = if place.is_some() { parsed.config.path_to(candidate.file) } else { None };
            if candidate.answers_to(peer, path.as_deref().unwrap_or(candidate.file)) {
                is_member[position] = true;
                is_found = true;
            }
        }
        is_complete &= is_found;
        if !is_found && place.is_some() && parsed.config.is_partial {
            findings.assume(
                format!("The peer {} is not among these files, so it was not compared.", quote(peer)),
                None,
            );
        } else if !is_found {
            let known: Vec<_> = candidates.iter().map(Candidate::name).collect();
            peers::note_unknown(peer, &known, place.cloned().unwrap_or_else(start), findings);
        }
    }
    let mut members = Vec::new();
    for (cluster, candidate) in candidates.iter().enumerate().filter(|(position, _)| is_member[*position]) {
        members.push(Member { cluster, name: candidate.name(), model: &candidate.survey.model });
    }
    if let ([only], Some((_, place))) = (&members[..], set.first())
        && is_complete
        && !(place.is_some() && parsed.config.is_partial)
    {
        peers::note_alone(only.name, place.cloned().unwrap_or_else(start), findings);
    }
    // Two clusters of one name are told apart by their files.
    let names: Vec<_> = sorted_by(members.iter().map(|member| member.name).collect(), Ord::cmp);
    for member in &mut members {
        if names.get(names.partition_point(|name| *name < member.name) + 1) == Some(&member.name) {
            member.name = candidates[member.cluster].file;
        }
    }
    members
}

fn leave_unknown_cidrs_open(member: &Member, findings: &mut Findings) {
    let Some(cluster) = &member.model.cluster else { return };
    let blocks = &member.model.layout.blocks;
    let shows_pods = blocks.iter().any(|block| block.shows_pod_addresses() && !block.range.is_assumed());
    let shows_services = cluster.service_ranges.iter().any(|range| !range.is_assumed());
    for (is_shown, label) in [(shows_pods, "pod"), (shows_services, "service")] {
        if !is_shown {
            let what = format!(
                "The {label} CIDR of {} is not known, so it was not compared with its peers.",
                quote(member.name)
            );
            findings.leave_open(
                what,
                "State it in the spec, or add the file that sets it.",
                Some(cluster.place.clone()),
            );
        }
    }
}

impl<'s> Candidate<'s> {
    fn new(survey: &'s Survey<'s>, parsed: &'s Parsed) -> Option<Self> {
        let cluster = survey.model.cluster.as_ref()?;
        let names = [survey.group.stated.map(|stated| stated.name.as_str()), cluster.name.as_deref()];
        Some(Candidate { survey, names, file: parsed.file_name(cluster.place.span) })
    }

    fn name(&self) -> &'s str {
        self.names[0].or(self.names[1]).unwrap_or(self.file)
    }

    fn answers_to(&self, peer: &str, path: &str) -> bool {
        let folder = peer.trim_start_matches("./").trim_end_matches('/');
        let rest = path.trim_start_matches("./").strip_prefix(folder);
        peer == "*"
            || self.names.contains(&Some(peer))
            || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}
