//! The pipeline: input, then installers and observations, then the model, the rules and the report.

use std::rc::Rc;

use crate::base::{Findings, Likeness, Version};
use crate::input::{self, Piece, Sources};
use crate::installers::upgrade;
use crate::model::{Model, Parts};
use crate::report::{Analysis, Builder, conceal};
use crate::request::{Request, RequestError};
use crate::settings::Settings;
use crate::vocabulary::vocabulary;
use crate::{installers, observed, rules};

/// Pure and deterministic. Bad file content gives diagnostics; only a malformed request is an error.
pub fn analyze(request: &Request) -> Result<Analysis, RequestError> {
    let (mut report, sources, pieces) = with_secrets(request)?;
    conceal(&mut report, request, &sources, &pieces);
    Ok(report)
}

/// The report while it may still quote a secret, and what it was made from.
pub(crate) fn with_secrets(request: &Request) -> Result<(Analysis, Sources, Vec<Piece>), RequestError> {
    let settings = Settings::new(request)?;
    let mut findings = Findings::default();
    let mut in_text = Findings::default();
    let (sources, mut pieces) = input::read(&request.files, &vocabulary(), &mut in_text);
    input::terraform::add_clusters(&mut pieces, &sources, &installers::cluster_resources(), &mut findings);
    installers::attribute_syntax_errors(in_text, &pieces, &sources, &mut findings);
    installers::note_unknown_tools(&settings, &mut findings);

    let mut report = Builder::new(&sources, &settings);
    for group in installers::group(&pieces, &sources) {
        let model = survey(&group, &sources, &settings, &mut findings);
        rules::check(&model, &mut findings);
        let upgraded = check_upgrade(&model, &mut findings);
        report.add_model(&model, upgraded.as_ref(), &group);
    }
    if let Some((to, first)) = settings.upgrade_to.zip(pieces.first()).filter(|_| !report.has_cluster()) {
        upgrade::note_no_cluster(first.span.into(), to, &mut findings);
    }
    input::account_for_unread(&pieces, &sources, &mut findings);
    Ok((report.finish(&pieces, findings), sources, pieces))
}

/// Everything that follows from the pieces of one cluster.
fn survey<'s>(
    pieces: &[&Piece],
    sources: &Sources,
    settings: &'s Settings,
    findings: &mut Findings,
) -> Model<'s> {
    let installed = installers::read(pieces, sources, settings, findings);
    let kubernetes = match &installed {
        Some(cluster) => cluster.kubernetes_version.clone(),
        None => observed::apiserver::version(pieces).unwrap_or_else(|| settings.kubernetes_version()),
    };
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
