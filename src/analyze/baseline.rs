//! Reads the baseline as the new files are read, and has each cluster's two versions compared.

use std::cell::RefCell;

use super::matching::{self, Identity};
use super::{Parsed, Plan, Survey, parse, peers};
use crate::base::wording::quote;
use crate::base::{Coverage, Findings, Nature, Place, Set, Severity};
use crate::config;
use crate::input::yaml::Node;
use crate::input::{self, Piece};
use crate::model::Transition;
use crate::report::{Compared, GoneCluster, KnownFindings};
use crate::request::{File, Request, RequestError};
use crate::rules;
use crate::rules::change::NewField;
use crate::settings::Settings;

pub(super) struct Baseline {
    /// Has the baseline as its `files`.
    pub request: Request,
    pub parsed: Parsed,
    pub gone: Vec<GoneCluster>,
    /// Empty unless they are to be left out.
    pub known: KnownFindings,
}

pub(super) fn compare(
    request: &Request,
    new: &Parsed,
    surveys: &mut [Survey],
    findings: &mut Findings,
) -> Result<Option<Baseline>, RequestError> {
    let Some(files) = &request.baseline else { return Ok(None) };
    let (old_request, old, mut old_findings) = read(request, files, new)?;
    let given = Settings::new(&old_request).map_err(in_baseline)?;
    let plan = Plan::new(&old, &given, &mut old_findings);
    let old_surveys = plan.survey();

    let pairs = matching::pair(&identify(&old_surveys, &old), &identify(surveys, new));
    let mut is_gone = vec![true; old_surveys.len()];
    for (survey, &position) in surveys.iter_mut().zip(&pairs) {
        let Some(position) = position else { continue };
        let was = &old_surveys[position];
        is_gone[position] = survey.model.cluster.is_none();
        let transition = Transition { before: &was.model, after: &survey.model };
        let fields =
            Counterparts { old: &was.group.pieces, new: &survey.group.pieces, by_path: RefCell::default() };
        rules::change::check(&transition, &|place| fields.of(place), &mut survey.findings);
        survey.compared = Some(Compared::new(&transition));
    }
    let gone = old_surveys.iter().zip(is_gone).filter(|(_, is_gone)| *is_gone);
    let gone =
        gone.filter_map(|(survey, _)| GoneCluster::new(&survey.model, survey.group, &old.sources)).collect();

    peers::check(&old_request, &old, &old_surveys, &mut old_findings);
    old_surveys.into_iter().for_each(|survey| old_findings.append(survey.findings));
    input::account_for_unread(&old.pieces, &old.sources, &mut old_findings);
    leave_unread_open(&old, &old_findings, new, surveys, findings);
    let mut known = KnownFindings::default();
    if request.only_new {
        known = KnownFindings::new(old_findings, &old.sources, &new.sources);
    }
    drop(plan);
    Ok(Some(Baseline { request: old_request, parsed: old, gone, known }))
}

fn identify<'s>(surveys: &'s [Survey], parsed: &'s Parsed) -> Vec<Identity<'s>> {
    surveys.iter().map(|survey| Identity::new(survey, parsed)).collect()
}

/// The baseline is read under its own `kubeplumb.yaml`. With none that is sound, it borrows the new one,
/// so that adding or repairing that file changes no cluster.
fn read(
    request: &Request,
    files: &[File],
    new: &Parsed,
) -> Result<(Request, Parsed, Findings), RequestError> {
    let named = |(index, file): (usize, &File)| File { name: Some(file.name_at(index)), ..file.clone() };
    let mut old = request.with_files(files.iter().enumerate().map(named).collect());
    let borrowed = new.config_position().map(|index| named((index, &request.files[index])));
    let is_config = |file: &File| match &request.config {
        Some(config) => file.name.as_ref() == Some(&config.name),
        None => file.name.as_deref().is_some_and(config::is_config_name),
    };
    if !old.files.iter().any(is_config) {
        old.files.extend(borrowed.clone());
    }
    let attempt = |old: Request| {
        let mut findings = Findings::default();
        let given = Settings::new(&old).map_err(in_baseline)?;
        let parsed = parse(&old, &given, &mut |_| {}, &mut findings)?;
        Ok((old, parsed, findings))
    };
    let (mut old, parsed, findings) = attempt(old)?;
    if !parsed.has_faulty_config {
        return Ok((old, parsed, findings));
    }
    old.files.retain(|file| !is_config(file));
    old.files.extend(borrowed);
    attempt(old)
}

fn in_baseline(error: RequestError) -> RequestError {
    RequestError { field: error.field.replacen("files", "baseline", 1), ..error }
}

/// Finds the baseline's fields in the new files. The items of a list share one search.
struct Counterparts<'a> {
    old: &'a [&'a Piece],
    new: &'a [&'a Piece],
    by_path: RefCell<Vec<(String, Option<NewField>)>>,
}

impl Counterparts<'_> {
    fn of(&self, place: &Place) -> Option<NewField> {
        let path = place.path.as_deref()?.split('[').next()?;
        let mut by_path = self.by_path.borrow_mut();
        if let Some((_, field)) = by_path.iter().find(|(known, _)| known == path) {
            return field.clone();
        }
        let field = self.search(place, path);
        by_path.push((path.to_owned(), field.clone()));
        field
    }

    /// A field is in a document of the same kind.
    fn search(&self, place: &Place, path: &str) -> Option<NewField> {
        let kind = self.old.iter().find(|piece| piece.span.contains(place.span))?.document()?.kind();
        let documents = self.new.iter().filter_map(|piece| piece.document());
        let roots: Vec<_> =
            documents.filter(|document| document.kind() == kind).map(|document| document.root()).collect();
        let having = |path: &str| roots.iter().find(|root| root.at(path).is_present());
        let field = having(path).or_else(|| having(path.split('.').next()?)).or(roots.first())?.at(path);
        let is_hidden =
            |node: Node| node.is_present() && (node.is_unknown() || node.str().contains(['$', '{', '<']));
        Some(NewField {
            place: field.place(),
            hides_values: is_hidden(field) || field.items().any(is_hidden),
        })
    }
}

/// A cluster whose old spec could not be read is not known to be new.
fn leave_unread_open(
    old: &Parsed,
    old_findings: &Findings,
    new: &Parsed,
    surveys: &[Survey],
    findings: &mut Findings,
) {
    if old.sources.files.iter().all(|source| source.is_config) {
        return;
    }
    let mut unread = Set::default();
    for finding in old_findings.iter().filter(|finding| finding.severity != Severity::Info) {
        if matches!(finding.rule.nature, Nature::Unreadable | Nature::NotChecked) {
            unread.insert(old.file_name(finding.place.span).to_owned());
        }
    }
    let mut understood = Set::default();
    for reading in old_findings.readings(old.pieces.len()).into_iter().flatten() {
        if reading.coverage != Coverage::Skipped {
            understood.insert(old.file_name(old.pieces[reading.piece].span).to_owned());
        }
    }
    for source in
        old.sources.files.iter().filter(|source| !source.is_config && !understood.contains(&source.name))
    {
        if !source.text.text().trim().is_empty() {
            unread.insert(source.name.clone());
        }
    }
    let is_lone_file =
        understood.is_empty() && !unread.is_empty() && old.sources.files.iter().all(|file| !file.is_found);
    for survey in
        surveys.iter().filter(|survey| !survey.compared.as_ref().is_some_and(Compared::has_clusters))
    {
        let Some(cluster) = &survey.model.cluster else { continue };
        let file = new.file_name(cluster.place.span);
        if is_lone_file || unread.contains(file) {
            let what = format!(
                "The baseline of {} could not be read, so this cluster was not compared.",
                quote(file)
            );
            findings.leave_open(
                what,
                "Give the spec that the running cluster was made from.",
                Some(cluster.place.clone()),
            );
        }
    }
}
