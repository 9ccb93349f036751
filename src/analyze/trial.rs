//! Writes another CIDR into a cluster's files, and reads them again.

use std::net::IpAddr;

use super::{Parsed, Plan, Survey, parse};
use crate::base::net::{self, IpNet, LeadingZeros};
use crate::base::{Findings, Origin, Place, Replacement, Severity, Span, sorted_by};
use crate::cluster::layout::{Block, BlockRole};
use crate::request::{File, FileContent, Request};
use crate::settings::Settings;

/// What a run costs beyond its text, as a number of bytes.
const OVERHEAD: usize = 2 << 10;

/// The edits that put `cidr` in the place of a block, and move the DNS addresses that are written out.
pub(super) fn edits_for(
    block: &Block,
    cidr: IpNet,
    survey: &Survey,
    parsed: &Parsed,
) -> Option<Vec<Replacement>> {
    let place = block.range.place.as_ref()?;
    let old = block.range.value;
    let span = place.value_from.unwrap_or(place.span);
    let first = match block.range.origin {
        Origin::Default => added(place, cidr, survey)?,
        _ => replaced(span, parsed, &|text| {
            (net::parse_cidr(text, LeadingZeros::Decimal)?.trunc() == old).then(|| cidr.to_string())
        })?,
    };
    let mut edits = vec![first];
    if block.role != BlockRole::Services {
        return Some(edits);
    }
    let moved = |text: &str| {
        let address: IpAddr = text.parse().ok()?;
        let offset = net::number_of(address).wrapping_sub(net::number_of(old.network()));
        Some(
            net::nth(cidr, offset)
                .filter(|moved| old.contains(&address) && moved.is_ipv6() == address.is_ipv6())?
                .to_string(),
        )
    };
    let of_service = survey
        .model
        .cluster
        .iter()
        .flat_map(|cluster| &cluster.dns_service_ips)
        .map(|address| &address.place);
    let of_kubelets =
        survey.model.nodes.iter().flat_map(|node| node.cluster_servers()).map(|server| &server.place);
    let spans = of_service.chain(of_kubelets).flatten().map(|place| place.value_from.unwrap_or(place.span));
    let mut spans = sorted_by(spans.collect(), Ord::cmp);
    spans.dedup();
    let file = parsed.sources.file_of(span);
    let in_same_file = spans.into_iter().filter(|span| parsed.sources.file_of(*span) == file);
    edits.extend(in_same_file.filter_map(|span| replaced(span, parsed, &moved)));
    Some(edits)
}

/// An edit of the text at `span`, inside any quotes.
fn replaced(span: Span, parsed: &Parsed, new_text: &dyn Fn(&str) -> Option<String>) -> Option<Replacement> {
    let source = parsed.sources.files.get(parsed.sources.file_of(span))?;
    let spelt = source.text.text().get(span.start - source.span.start..span.end - source.span.start)?;
    let bare = spelt.trim_matches(['"', '\'']);
    let start = span.start + spelt.find(bare)?;
    Some(Replacement { span: Span { start, end: start + bare.len() }, text: new_text(bare)? })
}

/// An edit that writes a field or a flag which is missing.
fn added(place: &Place, cidr: IpNet, survey: &Survey) -> Option<Replacement> {
    let path = place.path.as_deref()?;
    let piece = survey.group.pieces.iter().find(|piece| piece.span.contains(place.span))?;
    if let Some(command) = piece.command() {
        let end = command.span().end;
        return path
            .starts_with("--")
            .then(|| Replacement { span: Span { start: end, end }, text: format!(" {path}={cidr}") });
    }
    let field = piece.document()?.root().at(path);
    let is_list = ["Subnets", "Blocks", "Nets", "serviceNetwork"].iter().any(|ending| path.ends_with(ending));
    if is_list { field.set_yaml(&format!("[\"{cidr}\"]")) } else { field.set_string(&cidr.to_string()) }
}

/// The files of one cluster.
pub(super) struct Trial<'a> {
    given: &'a [File],
    options: &'a Request,
    parsed: &'a Parsed,
    files: Vec<usize>,
}

/// The ids of the rules that report an error or a warning, in order.
type Problems = Vec<&'static str>;

impl<'a> Trial<'a> {
    pub fn new(
        given: &'a [File],
        options: &'a Request,
        parsed: &'a Parsed,
        survey: &Survey,
        block: &Block,
    ) -> Self {
        let mut files: Vec<usize> = survey.group.pieces.iter().map(|piece| piece.from.file).collect();
        files.extend(parsed.config_position());
        // A Terraform module is all the files of its folder, and of the one that calls it.
        let spans = block.range.place.iter().flat_map(|place| [Some(place.span), place.value_from]).flatten();
        for name in spans.map(|span| parsed.file_name(span)).filter(|name| is_terraform(name)) {
            let siblings = parsed.sources.files.iter().enumerate();
            let siblings =
                siblings.filter(|(_, file)| is_terraform(&file.name) && folder(&file.name) == folder(name));
            files.extend(siblings.map(|(index, _)| index));
        }
        let mut files = sorted_by(files, Ord::cmp);
        files.dedup();
        Trial { given, options, parsed, files }
    }

    pub fn cost(&self) -> usize {
        OVERHEAD + self.files.iter().map(|&file| self.parsed.sources.files[file].span.len()).sum::<usize>()
    }

    pub fn problems(&self, edits: &[Replacement]) -> Option<Problems> {
        Some(self.run(edits, None)?.0)
    }

    /// Whether the edits give a cluster that has `cidr`, in no overlap, and no problem that is new.
    pub fn accepts(&self, edits: &[Replacement], cidr: IpNet, before: &Problems) -> bool {
        let Some((after, is_in_use)) = self.run(edits, Some(cidr)) else { return false };
        let mut unmatched = before.iter();
        is_in_use && after.iter().all(|rule| unmatched.any(|known| known == rule))
    }

    fn run(&self, edits: &[Replacement], cidr: Option<IpNet>) -> Option<(Problems, bool)> {
        let request =
            self.options.with_files(self.files.iter().map(|&file| self.edited(file, edits)).collect());
        let given = Settings::new(&request).ok()?;
        let mut findings = Findings::default();
        let parsed = parse(&request, &given, &mut |_| {}, &mut findings).ok()?;
        let plan = Plan::new(&parsed, &given, &mut findings);
        let mut is_in_use = false;
        for survey in plan.survey() {
            is_in_use |= survey.model.layout.blocks.iter().any(|block| Some(block.range.value) == cidr);
            findings.append(survey.findings);
        }
        let quoted = cidr.map(|cidr| format!("`{cidr}`"));
        let mut problems = Vec::new();
        // Consequences count too, or a finding that a refusal held back would look new once that is gone.
        for finding in findings.iter() {
            is_in_use &=
                !(finding.is_overlap && quoted.as_ref().is_some_and(|cidr| finding.message.contains(cidr)));
            if finding.severity != Severity::Info {
                problems.push(finding.rule.id);
            }
        }
        Some((sorted_by(problems, Ord::cmp), is_in_use))
    }

    fn edited(&self, file: usize, edits: &[Replacement]) -> File {
        let source = &self.parsed.sources.files[file];
        let mut text = source.text.text().to_owned();
        let own = edits.iter().filter(|edit| source.span.contains(edit.span)).collect();
        for edit in sorted_by(own, |a: &&Replacement, b| b.span.cmp(&a.span)) {
            text.replace_range(
                edit.span.start - source.span.start..edit.span.end - source.span.start,
                &edit.text,
            );
        }
        let File { overrides, found, .. } = &self.given[file];
        File {
            name: Some(source.name.clone()),
            text: FileContent::Text(text),
            overrides: overrides.clone(),
            found: *found,
        }
    }
}

fn is_terraform(name: &str) -> bool {
    let name = name.trim_end_matches(".json");
    name.ends_with(".tf") || name.ends_with(".tfvars")
}

fn folder(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}
