//! What to do for an upgrade, in order.

use super::{credentials, gossip, service_range};
use crate::base::wording::join;
use crate::base::{Finding, Findings, Version, names};
use crate::cluster::Step;
use crate::installers::kops::NAME;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::ranges::FIXED_SINCE;
use crate::installers::kops::release::GOSSIP_REMOVED_SINCE;
use crate::installers::kops::spec::Spec;

/// `spec` is read at the release that the upgrade starts from.
pub fn plan(spec: &Spec, to: Version, findings: &Findings) -> Vec<Step> {
    let crosses = |minor| !spec.since(minor) && to.since(1, minor);
    let mut plan = Plan { spec, steps: Vec::new() };
    if crosses(FIXED_SINCE)
        && let Some(old) = service_range::range_at_risk(spec)
    {
        let field = spec.at("serviceClusterIPRange").path();
        plan.run(
            format!("Before kOps 1.28, set `{field}: {old}`, so that the service CIDR stays."),
            "edit cluster",
            "",
        );
    }
    if credentials::is_exposed(spec, to.minor)
        || (crosses(credentials::SINCE) && credentials::is_exposed(spec, credentials::SINCE))
    {
        plan.say("Before any worker is replaced, move to DNS type `None` or give workers the `S3_*` variables through `additionalUserData`.");
    }
    let leaves_gossip = crosses(GOSSIP_REMOVED_SINCE) && spec.is_gossip();
    let is_left_to_mend = |finding: &Finding| {
        finding.rejected_by == Some(NAME) && !(leaves_gossip && finding.is(&gossip::GOSSIP))
    };
    if findings.iter().any(is_left_to_mend) {
        let mend = "Fix each refusal, and apply that change before you move to the release that refuses it.";
        plan.run(mend.to_owned(), "edit cluster", "");
    }
    if leaves_gossip {
        plan.leave_gossip();
    }
    plan.run(format!("With kOps {to}, read the changes that it would make."), "update cluster", "");
    if to.since(1, 31) {
        plan.run("Apply them, the control plane first.".to_owned(), "reconcile cluster", " --yes");
    } else {
        plan.run("Apply them.".to_owned(), "update cluster", " --yes");
        plan.run("Replace the nodes.".to_owned(), "rolling-update cluster", " --yes");
    }
    plan.steps
}

struct Plan<'p> {
    spec: &'p Spec<'p>,
    steps: Vec<Step>,
}

impl Plan<'_> {
    fn leave_gossip(&mut self) {
        let spec = self.spec;
        self.say(
            "Stop at kOps 1.36 to leave gossip. On this cluster 1.37 can only `get`, `validate` and `delete`, or `edit` and `replace` it into DNS type `None`.",
        );
        let first = if spec.has_load_balancer() {
            "With 1.36, take the workers out of the mesh."
        } else {
            "Bring the cluster up to date with 1.36."
        };
        self.run(first.to_owned(), "reconcile cluster", " --yes");

        let mut edits = vec![format!("set `{}: None`", spec.at("topology.dns.type").path())];
        if !spec.at("api.loadBalancer").is_present() && !spec.is_on(Cloud::OpenStack) {
            edits.push("add `spec.api.loadBalancer`".to_owned());
        }
        if spec.is_on(Cloud::Aws) && spec.at("api.loadBalancer.class").str() != "Network" {
            edits.push("set `spec.api.loadBalancer.class: Network`".to_owned());
        }
        let settings = gossip::SETTINGS.into_iter().filter(|path| spec.at(path).is_present());
        edits.extend(settings.map(|path| format!("remove `spec.{path}`")));
        self.run(format!("Still with 1.36, {}.", join(edits, "and")), "edit cluster", "");

        let rights = if spec.is_on(Cloud::Aws) {
            "the state bucket and to `ec2:DescribeInstances`"
        } else {
            "the state store"
        };
        let apply = format!(
            "Replace the control plane. protokube goes, with ports 3993, 3998, 3999 and 4000 and the workers' rights to {rights}. Workers must reach port 3988 of the load balancer."
        );
        self.run(apply, "reconcile cluster", " --yes");
        self.run(
            "Check that the cluster is healthy before you take 1.37.".to_owned(),
            "validate cluster",
            " --wait 10m",
        );
    }

    fn say(&mut self, text: &'static str) {
        self.steps.push(Step { text: text.into(), command: None });
    }

    fn run(&mut self, text: String, verb: &str, flags: &str) {
        let name = Some(self.spec.cluster.name().str()).filter(|name| names::subdomain_fault(name).is_none());
        let name = name.map(|name| format!(" --name {name}")).unwrap_or_default();
        self.steps
            .push(Step { text: text.into(), command: Some(format!("kops {verb}{name}{flags}").into()) });
    }
}
