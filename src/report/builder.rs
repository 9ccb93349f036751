//! Puts the report together, one cluster at a time.

use super::location::Locator;
use super::silence::Silence;
use super::{Analysis, Cluster, Coverage, Diagnostic, Input, NextCommand, Omitted, certificate, pod};
use crate::base::{Assumption, Finding, Findings, Reading, Set, sorted_by};
use crate::input::{Piece, Sources};
use crate::rules::Model;
use crate::settings::Settings;

/// Beyond these a report helps nobody, and `omitted` says how many more there are.
const MAX_DIAGNOSTICS: usize = 1000;
const MAX_PODS: usize = 500;

pub(crate) struct Builder<'a> {
    settings: &'a Settings<'a>,
    locator: Locator<'a>,
    report: Analysis,
    /// Each piece with the cluster that it was read for.
    memberships: Vec<(usize, usize)>,
    has_model: bool,
}

impl<'a> Builder<'a> {
    pub fn new(sources: &'a Sources, settings: &'a Settings) -> Self {
        let locator = Locator::new(sources);
        let report = Analysis {
            schema_version: 1,
            inputs: Vec::new(),
            assumptions: Vec::new(),
            next_commands: Vec::new(),
            diagnostics: Vec::new(),
            clusters: Vec::new(),
            pods: Vec::new(),
            certificates: Vec::new(),
            verifications: Vec::new(),
            kubernetes_version: locator.fact(&settings.kubernetes_version()),
            omitted: Omitted { diagnostics: 0, pods: 0 },
        };
        Builder { settings, locator, report, memberships: Vec::new(), has_model: false }
    }

    pub fn add_model(&mut self, model: &Model, pieces: &[&Piece]) {
        let Builder { locator, report, .. } = self;
        if !std::mem::replace(&mut self.has_model, true) {
            report.kubernetes_version = locator.fact(&model.kubernetes);
        }
        let index = model.cluster.as_ref().map(|_| report.clusters.len());
        report.clusters.extend(model.cluster.as_ref().map(|cluster| Cluster::new(cluster, model, locator)));
        self.memberships.extend(pieces.iter().filter_map(|piece| Some((piece.id, index?))));
        let (pods, omitted) = pod::pods(model, index, MAX_PODS.saturating_sub(report.pods.len()), locator);
        report.pods.extend(pods);
        report.omitted.pods += omitted;
        report.certificates.extend(certificate::certificates(model, index, locator));
        report.verifications.extend(certificate::verifications(model, index));
    }

    pub fn has_cluster(&self) -> bool {
        !self.report.clusters.is_empty()
    }

    pub fn finish(mut self, pieces: &[Piece], findings: Findings) -> Analysis {
        self.add_inputs(pieces, &findings.readings(pieces.len()));
        self.add_assumptions(findings.assumptions());
        self.add_diagnostics(findings.without_consequences());
        self.report
    }

    /// A piece with no reading only frames others: prose, or the command above its output.
    fn add_inputs(&mut self, pieces: &[Piece], readings: &[Option<&Reading>]) {
        let mut clusters = vec![None; pieces.len()];
        self.memberships.iter().for_each(|&(piece, cluster)| clusters[piece] = Some(cluster));
        for reading in readings.iter().flatten() {
            let piece = &pieces[reading.piece];
            self.report.inputs.push(Input {
                file: self.locator.file(piece.span),
                kind: reading.kind.to_string(),
                range: self.locator.range(piece.span),
                status: reading.coverage,
                note: reading.note.as_deref().map(str::to_owned),
                cluster: clusters[piece.id].filter(|_| reading.coverage != Coverage::Skipped),
                read_as: piece.read_as(),
            });
        }
    }

    fn add_assumptions(&mut self, assumptions: &[Assumption]) {
        let mut seen = Set::default();
        let mut commands: Vec<NextCommand> = Vec::new();
        for Assumption { text, command } in assumptions.iter().cloned() {
            let index = self.report.assumptions.len();
            if !seen.insert(text.to_string()) {
                continue;
            }
            self.report.assumptions.push(text.into_owned());
            let Some(command) = command else { continue };
            match commands.iter_mut().find(|known| known.command == command) {
                Some(known) => known.settles.push(index),
                None => commands.push(NextCommand { command: command.to_owned(), settles: vec![index] }),
            }
        }
        self.report.next_commands = sorted_by(commands, |a, b| b.settles.len().cmp(&a.settles.len()));
    }

    fn add_diagnostics(&mut self, mut kept: Vec<Finding>) {
        let silence = Silence::new(&self.settings.request.ignore, &self.locator);
        kept.retain(|finding| !silence.covers(finding));
        if kept.len() > MAX_DIAGNOSTICS {
            self.report.omitted.diagnostics = kept.len() - MAX_DIAGNOSTICS;
            kept = sorted_by(kept, |a, b| a.severity.cmp(&b.severity));
            kept.truncate(MAX_DIAGNOSTICS);
        }
        let in_order = sorted_by(kept, |a, b| a.place.span.start.cmp(&b.place.span.start));
        self.report.diagnostics =
            in_order.into_iter().map(|finding| Diagnostic::new(finding, &self.locator)).collect();
    }
}
