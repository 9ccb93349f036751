//! The forms in which a cloud's cluster is stated. Each cloud fills one description from any of them.

use super::ranges::Range;
use super::{Command, PARTLY_CHECKED, Setting, versions};
use crate::base::net::{self, LeadingZeros};
use crate::base::wording::join;
use crate::base::{Findings, Place, Sourced};
use crate::cluster::Cluster;
use crate::input::terraform::{Field, Resource};
use crate::input::yaml::Node;
use crate::input::{Content, Piece};
use crate::installers::Tool;
use crate::settings::Settings;

pub const TERRAFORM: &str = "terraform";

/// What one setting is called: as a flag, in the API's output, in the Terraform resource and in the
/// common module. Spaces part other spellings, and `""` means that the form has no such setting.
pub type Names = [&'static str; 4];

pub enum Source<'p> {
    Command(Command<'p>),
    /// What the cloud's command line prints of a cluster, or a part of that.
    Output(Node<'p>),
    Terraform(Resource<'p>),
}

impl<'p> Source<'p> {
    /// `kinds` are the installer's `resources`.
    pub fn of_terraform(piece: &'p Piece, kinds: &[&str]) -> Option<Source<'p>> {
        let Content::Terraform(block) = &piece.content else { return None };
        let resource = block.resource();
        kinds.iter().any(|kind| resource.is(kind)).then_some(Source::Terraform(resource))
    }

    pub fn get(&self, [flag, output, attribute, input]: Names) -> Setting {
        let names = match self {
            Source::Command(_) => flag,
            Source::Output(_) => output,
            Source::Terraform(resource) if resource.is_module_call() => input,
            Source::Terraform(_) => attribute,
        };
        let settings = names.split_ascii_whitespace().map(|name| match self {
            Source::Command(command) => command.get(name),
            Source::Output(root) => in_output(*root, name),
            Source::Terraform(resource) => setting(&resource.at(name)),
        });
        settings.reduce(Setting::or).unwrap_or(Setting::Unset(None))
    }

    /// The same for a setting whose flag takes no value.
    pub fn switch(&self, names: Names) -> Setting {
        match self {
            Source::Command(command) => command.switch(names[0]),
            _ => self.get(names),
        }
    }

    pub fn resource(&self) -> Option<Resource<'p>> {
        match self {
            Source::Terraform(resource) => Some(*resource),
            _ => None,
        }
    }

    /// The cluster exists, so nothing is refused, and what is not shown gets no default.
    pub fn is_running(&self) -> bool {
        matches!(self, Source::Output(_)) || self.resource().is_some_and(Resource::exists)
    }

    /// Who refuses what the cloud would, or nobody for a cluster that exists.
    pub fn refuser(&self, program: &'static str) -> Option<&'static str> {
        if self.is_running() { None } else { Some(program) }
    }

    /// Says what the piece is, and tells whether it makes a cluster at all.
    pub fn identify(&self, piece: &Piece, cloud: &Tool, findings: &mut Findings) -> bool {
        let form = match self {
            Source::Command(_) => "create command",
            Source::Output(_) => "cluster description",
            Source::Terraform(_) => "cluster in Terraform",
        };
        let reading = findings.identify(piece.id, format!("{} {form}", cloud.title));
        let is_off =
            self.get(["", "", "count", "count"]).is("0") || self.get(["", "", "", "create"]).is("false");
        if is_off {
            reading.skipped("With these variables, `count` or `create` switches the cluster off.");
        } else {
            reading.partial(PARTLY_CHECKED);
        }
        !is_off
    }

    /// A cloud has no release of its own, so that of Kubernetes stands for it.
    pub fn new_cluster(&self, cloud: &Tool, name: Names, version: Names, settings: &Settings) -> Cluster {
        let version = versions::in_setting(&self.get(version))
            .or_else(|| settings.tool_version(cloud.id))
            .unwrap_or_else(|| settings.kubernetes_version());
        let place: Place = match self {
            Source::Command(command) => command.head.into(),
            Source::Output(root) => root.key_place(),
            Source::Terraform(resource) => resource.head().into(),
        };
        let mut cluster = Cluster::new(cloud.id, version.clone(), version, place);
        cluster.name = self.get(name).value().map(|name| name.value.clone());
        cluster
    }

    /// An attribute that could not be evaluated was not checked, so the result is not clean.
    pub fn leave_open_if_unknown(&self, settings: &[(&str, &Setting)], findings: &mut Findings) {
        let Some(resource) = self.resource().filter(|resource| !resource.is_cut()) else { return };
        let unknown = settings.iter().filter(|(_, setting)| setting.is_unknown());
        let names: Vec<String> = unknown.map(|(name, _)| (*name).to_owned()).collect();
        if !names.is_empty() {
            findings.leave_open(
                format!("These files do not determine {} of this cluster.", join(names, "or")),
                "Add the file with the values, or check a plan: `terraform show -json plan.out`.",
                Some(resource.head().into()),
            );
        }
    }

    /// Call it last.
    pub fn finish(&self, findings: &mut Findings) {
        if let Source::Terraform(resource) = self {
            resource.report_remarks(findings);
        }
    }
}

/// A scalar, or a list of them.
pub fn setting(field: &Field) -> Setting {
    if field.is_unset() {
        return Setting::Unset(Some(field.place()));
    }
    let items = field.items();
    match field.token() {
        Some(token) => Setting::one(token.into()),
        None if items.is_empty() => Setting::Unknown,
        None => Setting::of_each(items.iter().map(setting).collect()),
    }
}

/// The known CIDRs among these attributes of another resource. Their form is for that resource's checks.
pub fn networks_in(resource: Resource, paths: &str) -> Vec<Range> {
    networks_at(&resource.body(), paths)
}

pub fn networks_at(block: &Field, paths: &str) -> Vec<Range> {
    let mut ranges = Vec::new();
    for field in paths.split_ascii_whitespace().map(|path| block.at(path)) {
        for token in field.items().iter().chain([&field]).filter_map(Field::token) {
            let range = net::parse_cidr(&token.text, LeadingZeros::Decimal);
            ranges.extend(range.map(|range| Sourced::set(range.trunc(), token.place)));
        }
    }
    ranges
}

/// A query may have cut the outer keys off. A deployment template has the same keys, and expressions for values.
fn in_output(root: Node, path: &str) -> Setting {
    let inner_paths = path.match_indices('.').map(|(dot, _)| &path[dot + 1..]);
    let node =
        inner_paths.fold(root.at(path), |found, path| if found.is_present() { found } else { root.at(path) });
    let setting = Setting::of(node);
    if setting.values().iter().any(|value| value.value.starts_with('[')) {
        return Setting::Unknown;
    }
    setting
}
