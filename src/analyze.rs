//! The pipeline: input, then installers and observations, then the model, the rules and the report.

use std::rc::Rc;

use crate::base::{Findings, Likeness, Version};
use crate::config::{self, Config};
use crate::grouping::{self, Group};
use crate::input::{self, Piece, Sources};
use crate::installers::upgrade;
use crate::model::{Model, Parts};
use crate::report::{Analysis, Builder, conceal};
use crate::request::{Request, RequestError};
use crate::settings::Settings;
use crate::vocabulary::vocabulary;
use crate::{catalog, installers, observed, rules};

/// Pure and deterministic. Bad file content gives diagnostics; only a malformed request is an error.
pub fn analyze(request: &Request) -> Result<Analysis, RequestError> {
    analyze_with_progress(request, &mut |_| {})
}

/// The same. Parsing takes most of the time, and `on_file` is told how many files it is done with.
pub fn analyze_with_progress(
    request: &Request,
    on_file: &mut dyn FnMut(usize),
) -> Result<Analysis, RequestError> {
    let (mut report, sources, pieces) = run(request, on_file)?;
    conceal(&mut report, request, &sources, &pieces);
    Ok(report)
}

/// The report while it may still quote a secret, and what it was made from.
pub(crate) fn with_secrets(request: &Request) -> Result<(Analysis, Sources, Vec<Piece>), RequestError> {
    run(request, &mut |_| {})
}

fn run(
    request: &Request,
    on_file: &mut dyn FnMut(usize),
) -> Result<(Analysis, Sources, Vec<Piece>), RequestError> {
    let given = Settings::new(request)?;
    let mut sources = Sources::new(&request.files);
    let config = match read_config(request, &mut sources)? {
        Ok(config) => config,
        Err(faults) => {
            let report = Builder::new(&sources, &given, &Config::default()).finish(&[], faults);
            return Ok((report, sources, Vec::new()));
        }
    };
    let mut findings = Findings::default();
    let mut in_text = Findings::default();
    let mut pieces = input::read_sources(&sources, &request.files, &vocabulary(), &mut in_text, on_file);
    input::terraform::add_clusters(&mut pieces, &sources, &installers::cluster_resources(), &mut findings);
    installers::attribute_syntax_errors(in_text, &pieces, &sources, &mut findings);
    installers::note_unknown_tools(&given, &mut findings);

    let common = given.with(&config.options);
    let mut report = Builder::new(&sources, &common, &config);
    for group in grouping::group(&pieces, &sources, &config, &mut findings) {
        let own = group.stated.map(|stated| given.with(&stated.options).with(&config.options));
        // A list for each group keeps the cost of a look at it apart from the size of the run.
        let mut found = Findings::default();
        let model = survey(&group, &sources, own.as_ref().unwrap_or(&common), &mut found);
        rules::check(&model, &mut found);
        let upgraded = check_upgrade(&model, &mut found);
        report.add_model(&model, upgraded.as_ref(), &group);
        findings.append(found);
    }
    if let Some((to, first)) = common.upgrade_to.zip(pieces.first()).filter(|_| !report.has_cluster()) {
        upgrade::note_no_cluster(first.span.into(), to, &mut findings);
    }
    input::account_for_unread(&pieces, &sources, &mut findings);
    input::note_unreadable(&request.unreadable, &mut findings);
    Ok((report.finish(&pieces, findings), sources, pieces))
}

/// The inner error holds the faults of `kubeplumb.yaml`.
fn read_config(request: &Request, sources: &mut Sources) -> Result<Result<Config, Findings>, RequestError> {
    let Some(index) = config::find(request, sources)? else { return Ok(Ok(Config::default())) };
    sources.files[index].is_config = true;
    Ok(config::read(
        &sources.files[index],
        &request.config.clone().unwrap_or_default(),
        &catalog::known_names(),
    ))
}

/// Everything that follows from the pieces of one cluster.
fn survey<'s>(
    group: &Group,
    sources: &Sources,
    settings: &'s Settings,
    findings: &mut Findings,
) -> Model<'s> {
    let pieces = &group.pieces;
    let mut installed = installers::read(pieces, sources, settings, findings);
    let kubernetes = match &installed {
        Some(cluster) => cluster.kubernetes_version.clone(),
        None => observed::apiserver::version(pieces).unwrap_or_else(|| settings.kubernetes_version()),
    };
    match (group.stated, &installed) {
        (Some(stated), Some(cluster)) => stated.note_unused_addresses(&cluster.place, findings),
        (Some(stated), None) => installed = installers::stated::cluster(stated, &kubernetes),
        (None, _) => {}
    }
    admit_if_unknown(kubernetes.value, findings);
    let context = observed::Context { settings, sources, kubernetes, cluster: installed.as_ref() };
    let observed = Rc::new(observed::read(pieces, &context, findings));
    let kubernetes = context.kubernetes;
    let refusals = findings.refusals();
    Model::new(Parts { settings, kubernetes, installed, observed, refusals }, findings)
}

/// Runs the shared rules on the cluster at each release on the way, and gives the last of these models.
fn check_upgrade<'s>(model: &Model<'s>, findings: &mut Findings) -> Option<Model<'s>> {
    let cluster = model.cluster.as_ref()?;
    upgrade::note_unchecked(cluster, model.settings.upgrade_to?, findings);
    let mut upgraded = None;
    for stage in &cluster.upgrade.as_ref()?.stages {
        let parts = Parts {
            settings: model.settings,
            kubernetes: stage.cluster.kubernetes_version.clone(),
            installed: Some(stage.cluster.clone()),
            observed: model.observed.clone(),
            refusals: model.refusals.joined(&stage.findings.refusals()),
        };
        let mut found = Findings::default();
        let later = upgraded.insert(Model::new(parts, &mut found));
        rules::check(later, &mut found);
        found.drop_consequences_of(&later.refusals);
        findings.add_from_release(stage.release, found, Likeness::Message);
    }
    upgraded
}

fn admit_if_unknown(kubernetes: Version, findings: &mut Findings) {
    let newest = Version::NEWEST_KUBERNETES;
    if kubernetes > newest {
        let text =
            format!("Kubernetes {kubernetes} is assumed to behave like {newest}, the newest that is known.");
        findings.assume(text, None);
    }
}
