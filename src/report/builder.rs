//! Puts the report together, one cluster at a time.

use super::location::Locator;
use super::silence::Silence;
use super::{
    Analysis, BaselineSummary, Cluster, Compared, Conclusion, Coverage, Diagnostic, Gap, GoneCluster, Input,
    KnownFindings, NextCommand, Omitted, Peering, ReportVerdict, certificate, node, owners, pod, verdict,
};
use crate::base::{self, Assumption, Finding, Findings, Index, Reading, Severity, sorted_by};
use crate::config::Config;
use crate::grouping::Group;
use crate::input::{Piece, Sources};
use crate::model::{Inquiry, Model};
use crate::settings::Settings;

/// Beyond these a report helps nobody, and `omitted` says how many more there are.
const MAX_DIAGNOSTICS: usize = 1000;
const MAX_PODS: usize = 500;
const MAX_NODES: usize = 500;
const MAX_GAPS: usize = 100;

pub(crate) struct Builder<'a> {
    settings: &'a Settings<'a>,
    config: &'a Config,
    locator: Locator<'a>,
    baseline: Option<Locator<'a>>,
    known: KnownFindings,
    report: Analysis,
    /// Each piece with the cluster that it was read for.
    memberships: Vec<(usize, usize)>,
    has_model: bool,
    inquiries: Vec<Inquiry>,
}

impl<'a> Builder<'a> {
    pub fn new(sources: &'a Sources, settings: &'a Settings, config: &'a Config) -> Self {
        let locator = Locator::new(sources);
        let report = Analysis {
            schema_version: 1,
            verdict: ReportVerdict::Unchecked,
            headline: String::new(),
            conclusion: None,
            gaps: Vec::new(),
            nodes: Vec::new(),
            inputs: Vec::new(),
            assumptions: Vec::new(),
            next_commands: Vec::new(),
            diagnostics: Vec::new(),
            clusters: Vec::new(),
            baseline: None,
            peerings: Vec::new(),
            pods: Vec::new(),
            certificates: Vec::new(),
            verifications: Vec::new(),
            kubernetes_version: locator.fact(&settings.kubernetes_version()),
            omitted: Omitted { diagnostics: 0, pods: 0, nodes: 0, gaps: 0, notes: None },
        };
        Builder {
            settings,
            config,
            locator,
            baseline: None,
            known: KnownFindings::default(),
            report,
            memberships: Vec::new(),
            has_model: false,
            inquiries: Vec::new(),
        }
    }

    pub fn set_baseline(
        &mut self,
        sources: &'a Sources,
        gone_clusters: Vec<GoneCluster>,
        known: KnownFindings,
    ) {
        self.baseline = Some(Locator::new(sources));
        self.known = known;
        self.report.baseline = Some(BaselineSummary { gone_clusters, known_findings: 0 });
    }

    pub fn add_peering(&mut self, peering: &crate::model::Peering) {
        self.report.peerings.push(Peering::new(peering, &self.locator));
    }

    /// Gives the position of its cluster, if it has one.
    pub fn add_model(
        &mut self,
        model: &Model,
        upgraded: Option<&Model>,
        compared: Option<Compared>,
        group: &Group,
    ) -> Option<usize> {
        let Builder { locator, report, settings, .. } = self;
        let (most_pods, most_nodes) = if settings.request.brief { (0, 0) } else { (MAX_PODS, MAX_NODES) };
        if !std::mem::replace(&mut self.has_model, true) {
            report.kubernetes_version = locator.fact(&model.kubernetes);
        }
        let index = model.cluster.as_ref().map(|_| report.clusters.len());
        if let Some(cluster) = &model.cluster {
            let stated_name = group.stated.map(|stated| stated.name.clone());
            report.clusters.push(Cluster { stated_name, ..Cluster::new(cluster, model, upgraded, locator) });
        }
        self.memberships.extend(group.pieces.iter().filter_map(|piece| Some((piece.id, index?))));
        let mut node_indexes = vec![None; model.nodes.len()];
        if !model.pods.is_empty() {
            let nodes = node::nodes(model, index, most_nodes - report.nodes.len(), locator);
            report.omitted.nodes += model.nodes.len() - nodes.len();
            for (position, node) in nodes {
                node_indexes[position] = Some(report.nodes.len());
                report.nodes.push(node);
            }
        }
        let mut pods = pod::pods(model, index, &node_indexes, most_pods - report.pods.len(), locator);
        report.omitted.pods += model.pods.len() - pods.len();
        if let Some(compared) = compared {
            pods.iter_mut().for_each(|pod| pod.resolv_conf_before = compared.resolv_conf_before(pod));
            if let Some(index) = index {
                report.clusters[index].comparison = compared.comparison;
            }
        }
        report.pods.extend(pods);
        report.certificates.extend(certificate::certificates(model, index, locator));
        report.verifications.extend(certificate::verifications(model, index));
        index
    }

    pub fn add_inquiry(&mut self, inquiry: Option<Inquiry>) {
        self.inquiries.extend(inquiry);
    }

    pub fn has_cluster(&self) -> bool {
        !self.report.clusters.is_empty()
    }

    pub fn finish(mut self, pieces: &[Piece], findings: Findings) -> Analysis {
        self.add_inputs(pieces, &findings.readings(pieces.len()));
        if !self.settings.request.brief {
            self.add_assumptions(findings.assumptions());
        }
        let mut gaps = findings.gaps().to_vec();
        let mut reported = self.choose_reported(findings.without_consequences());
        gaps.extend(reported.iter().filter_map(verdict::gap_of_note));
        let answer = self.inquiries.iter().find_map(|inquiry| inquiry.conclude(&mut reported));
        let conclusion = answer.map(|answer| Conclusion::new(answer, &reported));
        let cause = conclusion.as_ref().and_then(|conclusion| conclusion.cause.as_ref()?.diagnostic);
        if cause.is_some_and(|position| reported[position].severity == Severity::Error) {
            gaps.retain(|gap| !gap.is_complaint);
        }
        self.add_gaps(gaps);

        (self.report.verdict, self.report.headline) = verdict::judge(&self.report, &reported);
        if self.report.verdict != ReportVerdict::Unchecked {
            self.report.conclusion = conclusion;
        }
        if self.settings.request.brief {
            let all = reported.len();
            let can_be_fixed = |finding: &Finding| finding.repair.as_ref().is_some_and(|repair| repair.safe);
            // A conclusion refers to diagnostics by their positions.
            if self.report.conclusion.is_none() {
                reported.retain(|finding| finding.severity != Severity::Info || can_be_fixed(finding));
            }
            self.report.omitted.notes = Some(all - reported.len());
        }
        self.report.diagnostics = reported
            .into_iter()
            .map(|finding| Diagnostic::new(finding, &self.locator, self.baseline.as_ref()))
            .collect();
        owners::label_clusters(&mut self.report.clusters);
        owners::assign_by_file(&mut self.report);
        self.report
    }

    /// A piece with no reading only frames others: prose, or the command above its output.
    fn add_inputs(&mut self, pieces: &[Piece], readings: &[Option<&Reading>]) {
        let mut clusters = vec![Vec::new(); pieces.len()];
        self.memberships.iter().for_each(|&(piece, cluster)| clusters[piece].push(cluster));
        for reading in readings.iter().flatten() {
            let piece = &pieces[reading.piece];
            let own = if reading.coverage == Coverage::Skipped { &[] } else { &clusters[piece.id][..] };
            self.report.inputs.push(Input {
                file: self.locator.file(piece.span),
                kind: reading.kind.to_string(),
                range: self.locator.range(piece.span),
                status: reading.coverage,
                note: if self.settings.request.brief {
                    None
                } else {
                    reading.note.as_deref().map(str::to_owned)
                },
                cluster: own.first().copied(),
                other_clusters: own.get(1..).unwrap_or(&[]).to_vec(),
                read_as: reading.read_as.or(piece.read_as()),
            });
        }
    }

    fn add_assumptions(&mut self, assumptions: &[Assumption]) {
        let mut seen = Index::new();
        let mut commands: Vec<NextCommand> = Vec::new();
        for Assumption { text, command, cluster, .. } in assumptions.iter().cloned() {
            let index = *seen.entry(text.to_string()).or_insert(self.report.assumptions.len());
            if let Some(cluster) = cluster {
                self.report.clusters[cluster].assumptions.push(index);
            }
            if index < self.report.assumptions.len() {
                continue;
            }
            self.report.assumptions.push(text.into_owned());
            let Some(command) = command else { continue };
            match commands.iter_mut().find(|known| known.command == command) {
                Some(known) => known.settles.push(index),
                None => commands.push(NextCommand { command: command.to_owned(), settles: vec![index] }),
            }
        }
        for cluster in &mut self.report.clusters {
            cluster.assumptions = sorted_by(std::mem::take(&mut cluster.assumptions), |a, b| a.cmp(b));
            cluster.assumptions.dedup();
        }
        self.report.next_commands = sorted_by(commands, |a, b| b.settles.len().cmp(&a.settles.len()));
    }

    fn add_gaps(&mut self, gaps: Vec<base::Gap>) {
        let start = |gap: &base::Gap| gap.place.as_ref().map(|place| place.span.start);
        let gaps = sorted_by(gaps, |a, b| start(a).cmp(&start(b)));
        self.report.omitted.gaps = gaps.len().saturating_sub(MAX_GAPS);
        self.report.gaps = gaps.iter().take(MAX_GAPS).map(|gap| Gap::new(gap, &self.locator)).collect();
    }

    /// In the order of the input.
    fn choose_reported(&mut self, mut kept: Vec<Finding>) -> Vec<Finding> {
        let silence = Silence::new(&self.settings.request.ignore, self.config, &self.locator);
        kept.retain(|finding| !silence.covers(finding));
        if let Some(baseline) = &mut self.report.baseline {
            let all = kept.len();
            kept.retain(|finding| !self.known.take(finding, self.locator.sources));
            baseline.known_findings = all - kept.len();
        }
        if kept.len() > MAX_DIAGNOSTICS {
            self.report.omitted.diagnostics = kept.len() - MAX_DIAGNOSTICS;
            kept = sorted_by(kept, |a, b| a.severity.cmp(&b.severity));
            kept.truncate(MAX_DIAGNOSTICS);
        }
        sorted_by(kept, |a, b| a.place.span.start.cmp(&b.place.span.start))
    }
}
