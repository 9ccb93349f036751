//! The pipeline: input, then installers and observations, then the model, the rules and the report.

mod baseline;
mod matching;
mod peers;
mod proposals;
mod trial;

use std::rc::Rc;

use baseline::Baseline;

use crate::base::{Findings, Likeness, Set, Span, Version};
use crate::config::{self, Config};
use crate::grouping::{self, Group};
use crate::input::{self, Piece, Sources};
use crate::installers::upgrade;
use crate::model::{Inquiry, Model, Parts};
use crate::report::{Analysis, Builder, Compared, Texts, conceal};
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
    let Outcome { mut report, own_words, parsed, baseline } = run(request, on_file)?;
    let old_texts = baseline.as_ref().map(|old| old.parsed.texts(&old.request));
    conceal(&mut report, &own_words, parsed.texts(request), old_texts);
    Ok(report)
}

/// The report while it may still quote a secret, and what it was made from.
pub(crate) fn with_secrets(request: &Request) -> Result<(Analysis, Sources, Vec<Piece>), RequestError> {
    let Outcome { report, parsed, .. } = run(request, &mut |_| {})?;
    Ok((report, parsed.sources, parsed.pieces))
}

struct Outcome {
    report: Analysis,
    /// Strings of the report that are known to quote no file.
    own_words: Set,
    parsed: Parsed,
    baseline: Option<Baseline>,
}

fn run(request: &Request, on_file: &mut dyn FnMut(usize)) -> Result<Outcome, RequestError> {
    let given = Settings::new(request)?;
    let mut findings = Findings::default();
    let parsed = parse(request, &given, on_file, &mut findings)?;
    let Parsed { sources, config, pieces, .. } = &parsed;
    if parsed.has_faulty_config {
        let report = Builder::new(sources, &given, config).finish(&[], findings);
        return Ok(Outcome { report, own_words: Set::default(), parsed, baseline: None });
    }
    let plan = Plan::new(&parsed, &given, &mut findings);
    let mut surveys = plan.survey();
    let mut baseline = baseline::compare(request, &parsed, &mut surveys, &mut findings)?;
    let peerings = peers::check(request, &parsed, &surveys, &mut findings);
    proposals::add_fixes(request, &parsed, &peerings, &mut surveys, &mut findings);

    let common = given.with(&config.options);
    let mut report = Builder::new(sources, &common, config);
    if let Some(Baseline { parsed, gone, known, .. }) = &mut baseline {
        report.set_baseline(&parsed.sources, std::mem::take(gone), std::mem::take(known));
    }
    for mut survey in surveys {
        report.add_inquiry(Inquiry::new(&survey.model, &survey.group.pieces, &survey.findings));
        let cluster =
            report.add_model(&survey.model, survey.upgraded.as_ref(), survey.compared, survey.group);
        survey.findings.assign_to(cluster);
        findings.append(survey.findings);
    }
    peerings.iter().for_each(|peering| report.add_peering(peering));
    if !report.has_cluster()
        && let Some((to, first)) = common.any_upgrade().zip(pieces.first())
    {
        upgrade::note_no_cluster(first.span.into(), to, &mut findings);
    }
    input::account_for_unread(pieces, sources, &mut findings);
    input::note_unreadable(&request.unreadable, &mut findings);
    let own_words = findings.own_words();
    let report = report.finish(pieces, findings);
    drop(plan);
    Ok(Outcome { report, own_words, parsed, baseline })
}

/// One version of the files, split into pieces.
struct Parsed {
    sources: Sources,
    config: Config,
    /// Then nothing else is read.
    has_faulty_config: bool,
    pieces: Vec<Piece>,
}

impl Parsed {
    fn file_name(&self, span: Span) -> &str {
        self.sources.files.get(self.sources.file_of(span)).map_or("", |source| &source.name)
    }

    fn config_position(&self) -> Option<usize> {
        self.sources.files.iter().position(|source| source.is_config)
    }

    fn texts<'a>(&'a self, request: &'a Request) -> Texts<'a> {
        Texts { request, sources: &self.sources, pieces: &self.pieces }
    }
}

fn parse(
    request: &Request,
    given: &Settings,
    on_file: &mut dyn FnMut(usize),
    findings: &mut Findings,
) -> Result<Parsed, RequestError> {
    let mut sources = Sources::new(&request.files);
    let config = match read_config(request, &mut sources)? {
        Ok(config) => config,
        Err(faults) => {
            findings.append(*faults);
            return Ok(Parsed {
                sources,
                config: Config::default(),
                has_faulty_config: true,
                pieces: Vec::new(),
            });
        }
    };
    let mut in_text = Findings::default();
    let mut pieces = input::read_sources(&sources, &request.files, &vocabulary(), &mut in_text, on_file);
    input::terraform::add_clusters(&mut pieces, &sources, &installers::cluster_resources(), findings);
    input::roles::assign(&mut pieces, &sources, findings);
    installers::weigh_evidence(&mut pieces, findings);
    installers::mark_included(&mut pieces, &sources, findings);
    installers::attribute_syntax_errors(in_text, &pieces, &sources, findings);
    installers::note_unknown_tools(given, findings);
    Ok(Parsed { sources, config, has_faulty_config: false, pieces })
}

/// Each cluster's pieces, with the settings that hold for it.
struct Plan<'p> {
    sources: &'p Sources,
    groups: Vec<(Group<'p, 'p>, Settings<'p>)>,
}

/// What is known of one group, and found in it.
struct Survey<'p> {
    group: &'p Group<'p, 'p>,
    model: Model<'p>,
    upgraded: Option<Model<'p>>,
    /// Present once it is matched with a group of the baseline.
    compared: Option<Compared>,
    /// A list for each group keeps the cost of a look at it apart from the size of the run.
    findings: Findings,
}

impl<'p> Plan<'p> {
    fn new(
        Parsed { sources, config, pieces, .. }: &'p Parsed,
        given: &Settings<'p>,
        findings: &mut Findings,
    ) -> Self {
        let mut groups = Vec::new();
        for group in grouping::group(pieces, sources, config, findings) {
            let own = group.stated.map(|stated| given.with(&stated.options));
            let settings = own.as_ref().unwrap_or(given).with(&config.options);
            let shown = observed::versions::shown(&group.pieces);
            groups.push((group, settings.with_shown(shown)));
        }
        Plan { sources, groups }
    }

    fn survey(&self) -> Vec<Survey<'_>> {
        let mut surveys = Vec::new();
        for (group, settings) in &self.groups {
            let mut findings = Findings::default();
            let model = survey(group, self.sources, settings, &mut findings);
            rules::check(&model, &mut findings);
            let upgraded = check_upgrade(&model, &mut findings);
            surveys.push(Survey { group, model, upgraded, compared: None, findings });
        }
        surveys
    }
}

/// The inner error holds the faults of `kubeplumb.yaml`.
fn read_config(
    request: &Request,
    sources: &mut Sources,
) -> Result<Result<Config, Box<Findings>>, RequestError> {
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
    let mut observed = observed::read(pieces, &context, findings);
    if installed.is_some() || !observed.certificates.is_empty() {
        observed.platform = installers::platform(installed.as_ref(), pieces, sources);
    }
    let observed = Rc::new(observed);
    let kubernetes = context.kubernetes;
    let refusals = findings.refusals();
    Model::new(Parts { settings, kubernetes, installed, observed, refusals }, findings)
}

/// Runs the shared rules on the cluster at each release on the way, and gives the last of these models.
fn check_upgrade<'s>(model: &Model<'s>, findings: &mut Findings) -> Option<Model<'s>> {
    let cluster = model.cluster.as_ref()?;
    upgrade::note_unchecked(cluster, model.settings.upgrade_of(cluster.tool)?, findings);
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
