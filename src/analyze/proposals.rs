//! Proposes a free CIDR for each overlap. What an installer accepts is found out by trying: the
//! cluster's files are edited and read again, so no limit of any installer is stated twice.

use std::collections::BTreeMap;

use super::trial::{Trial, edits_for};
use super::{Parsed, Survey};
use crate::base::net::{self, IpNet};
use crate::base::wording::{count, quote};
use crate::base::{Finding, Findings, PlaceKey, Replacement, sorted_by};
use crate::cluster::free_cidr;
use crate::cluster::layout::{Block, BlockRole};
use crate::model::Peering;
use crate::request::Request;

/// All trials together read at most the input once more, and this many bytes.
const SPARE_BYTES: usize = 512 << 10;
const MOST_TRIALS_PER_CIDR: usize = 5;

pub(super) fn add_fixes(
    request: &Request,
    parsed: &Parsed,
    peerings: &[Peering],
    surveys: &mut [Survey],
    findings: &mut Findings,
) {
    let mut lists: Vec<Findings> =
        surveys.iter_mut().map(|survey| std::mem::take(&mut survey.findings)).collect();
    let mut skipped = 0;
    if lists.iter().chain([&*findings]).flat_map(Findings::iter).any(wants_proposal) {
        let mut proposer = Proposer::new(request, parsed, peerings, surveys);
        for list in lists.iter_mut().chain([&mut *findings]) {
            let found = std::mem::take(list);
            list.append_with(found, |finding| proposer.amend(finding));
        }
        skipped = proposer.skipped;
    }
    surveys.iter_mut().zip(lists).for_each(|(survey, list)| survey.findings = list);
    if skipped > 0 {
        let text = format!(
            "No free CIDR was looked for in {}. Check fewer files at once.",
            count(skipped, "further overlap")
        );
        findings.assume(text, None);
    }
}

fn wants_proposal(finding: &Finding) -> bool {
    finding.is_overlap && finding.repair.is_none() && finding.from_version.is_none()
}

/// A position in the surveys, and one in that model's layout.
type BlockId = (usize, usize);

#[derive(Clone)]
struct Proposal {
    cidr: IpNet,
    edits: Vec<Replacement>,
}

struct Proposer<'a> {
    request: &'a Request,
    /// The request without its files.
    options: Request,
    parsed: &'a Parsed,
    peerings: &'a [Peering],
    surveys: &'a [Survey<'a>],
    movable: BTreeMap<PlaceKey, BlockId>,
    tried: BTreeMap<BlockId, Option<Proposal>>,
    bytes_left: usize,
    skipped: usize,
}

impl<'a> Proposer<'a> {
    fn new(
        request: &'a Request,
        parsed: &'a Parsed,
        peerings: &'a [Peering],
        surveys: &'a [Survey<'a>],
    ) -> Self {
        let mut movable = BTreeMap::new();
        for (position, survey) in surveys.iter().enumerate() {
            for (index, block) in survey.model.layout.blocks.iter().enumerate() {
                if let Some(place) = &block.range.place
                    && (block.is_clusters_own() || block.role == BlockRole::Subnet)
                {
                    movable.insert(place.key(), (position, index));
                }
            }
        }
        let bytes_left = SPARE_BYTES + parsed.sources.files.last().map_or(0, |file| file.span.end);
        Proposer {
            request,
            options: request.with_files(Vec::new()),
            parsed,
            peerings,
            surveys,
            movable,
            tried: BTreeMap::new(),
            bytes_left,
            skipped: 0,
        }
    }

    fn block(&self, (survey, index): BlockId) -> &'a Block {
        &self.surveys[survey].model.layout.blocks[index]
    }

    /// Among peers, it names the file too.
    fn label(&self, id: BlockId) -> String {
        let block = self.block(id);
        match &block.range.place {
            Some(place) if !self.peerings.is_empty() => {
                format!("{} in {}", block.label, quote(self.parsed.file_name(place.span)))
            }
            _ => block.label.to_string(),
        }
    }

    fn amend(&mut self, finding: &mut Finding) {
        if !wants_proposal(finding) {
            return;
        }
        for id in self.sides(finding) {
            if !self.tried.contains_key(&id) {
                if self.bytes_left == 0 {
                    self.skipped += 1;
                    return;
                }
                let proposal = self.search(id);
                self.tried.insert(id, proposal);
            }
            let Some(Proposal { cidr, edits }) = self.tried[&id].clone() else { continue };
            let (label, old) = (self.label(id), self.block(id).range.value);
            let advice = format!("For {label}, the nearest that is free is `{cidr}`.");
            let help = finding.help.take().map_or(advice.clone(), |help| format!("{help} {advice}"));
            let edits: Vec<_> = edits.into_iter().map(Some).collect();
            finding.help(help).fix(format!("Move {label} from `{old}` to `{cidr}`"), &edits);
            return;
        }
    }

    /// The easiest to move comes first: that of a cluster which does not run yet, and one that is written.
    fn sides(&self, finding: &Finding) -> Vec<BlockId> {
        let places = std::iter::once(&finding.place).chain(finding.related.iter().map(|(place, _)| place));
        let mut sides: Vec<BlockId> =
            places.filter_map(|place| self.movable.get(&place.key())).copied().collect();
        let is_virtual = |id: &BlockId| matches!(self.block(*id).role, BlockRole::Pods | BlockRole::Services);
        if sides.iter().any(is_virtual) {
            sides.retain(is_virtual);
        }
        let effort = |id: &BlockId| (self.surveys[id.0].compared.is_some(), !self.block(*id).range.is_set());
        sorted_by(sides, |a, b| effort(a).cmp(&effort(b)))
    }

    fn search(&mut self, id: BlockId) -> Option<Proposal> {
        let (survey, block) = (&self.surveys[id.0], self.block(id));
        let wanted = block.range.value;
        edits_for(block, wanted, survey, self.parsed)?;
        let (within, mut taken) = self.room_for(id);
        let trial = Trial::new(&self.request.files, &self.options, self.parsed, survey, block);
        let cost = trial.cost() + taken.len();
        self.bytes_left = self.bytes_left.saturating_sub(cost);
        let before = trial.problems(&[])?;
        for _ in 0..MOST_TRIALS_PER_CIDR {
            let cidr = free_cidr::nearest(wanted, within, &taken)?;
            let edits = edits_for(block, cidr, survey, self.parsed)?;
            self.bytes_left = self.bytes_left.saturating_sub(cost);
            if trial.accepts(&edits, cidr, &before) {
                return Some(Proposal { cidr, edits });
            }
            // What a platform keeps for itself comes in blocks of a /16 or more.
            let around = if within.is_none() && !net::is_ipv6(cidr) {
                cidr.prefix_len().min(16)
            } else {
                cidr.prefix_len()
            };
            taken.push(IpNet::new(cidr.addr(), around).ok()?.trunc());
        }
        None
    }

    /// The network that a block has to stay in, and all that it has to keep clear of.
    fn room_for(&self, id: BlockId) -> (Option<IpNet>, Vec<IpNet>) {
        let own = self.block(id);
        let blocks = &self.surveys[id.0].model.layout.blocks;
        let is_home = |outer: &&Block| {
            own.role == BlockRole::Subnet
                && outer.role == BlockRole::Network
                && outer.range.value.contains(&own.range.value)
        };
        let within = blocks.iter().rfind(is_home).map(|network| network.range.value);
        let cluster = self.surveys[..id.0].iter().filter(|survey| survey.model.cluster.is_some()).count();
        let peered = self.peerings.iter().filter(|peering| peering.clusters.contains(&cluster));
        let all = blocks.iter().chain(peered.flat_map(|peering| &peering.layout.blocks));
        let mut taken: Vec<_> = all.filter(|block| !is_home(block)).map(|block| block.range.value).collect();
        for (other, proposal) in &self.tried {
            if other.0 == id.0 || !self.peerings.is_empty() {
                taken.extend(proposal.as_ref().map(|proposal| proposal.cidr));
            }
        }
        (within, taken)
    }
}
