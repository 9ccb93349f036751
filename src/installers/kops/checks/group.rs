//! Instance groups, on any cloud.

use super::api::names_a_subnet;
use super::prelude::*;
use crate::base::wording::quote;
use crate::installers::kops::forms::{arn_resource, is_arn_of};
use crate::installers::kops::object::Object;
use crate::installers::kops::spec::GroupRole;

const CONTROL_PLANE: When = RoleIs(GroupRole::ControlPlane);
const API_SERVER: When = RoleIs(GroupRole::ApiServer);
const NEEDS_DNS: &str = "that role cannot be used with DNS type `None`";
const KARPENTER: &[When] = &[Since(36), Is("manager", "Karpenter")];

pub static ROWS: &[Row] = &[
    ("role", Required("it says what the machines are for, such as `Node`"), &[]),
    ("role", Custom(known_role), &[]),
    (
        "role",
        Invalid("that role exists only on AWS and, from kOps 1.36, on GCE"),
        &[API_SERVER, NotOn(&[Aws, Gce])],
    ),
    ("role", Invalid("that role exists only on AWS"), &[Until(35), API_SERVER, OFF_AWS]),
    ("role", Invalid(NEEDS_DNS), &[API_SERVER, DNS_NONE, ON_AWS]),
    ("role", Invalid(NEEDS_DNS), &[Until(36), API_SERVER, DNS_NONE]),
    ("", Block(KARPENTER_GROUP), KARPENTER),
    ("minSize", Custom(at_most_one), &[CONTROL_PLANE]),
    ("maxSize", Custom(at_most_one), &[CONTROL_PLANE]),
    ("", Custom(sizes_in_order), &[]),
    ("subnets", Required("a control plane group is tied to a subnet"), &[CONTROL_PLANE]),
    ("subnets", Each(&[("", Custom(names_a_subnet), &[])]), &[]),
    ("subnets", Custom(has_a_default), &[Lacks("subnets")]),
    ("zones", Required("a group on GCE names its zones"), &[Since(35), On(&[Gce])]),
    ("gcpProvisioningModel", OneOf(&["STANDARD", "SPOT"]), &[On(&[Gce])]),
    ("tenancy", OneOf(&["default", "dedicated", "host"]), &[]),
    (
        "containerd.gvisor.enabled",
        NotTrue("gVisor is for groups with the role `Node`"),
        &[RoleIsNot(GroupRole::Node)],
    ),
    ("rootVolumeIops", AtLeast(0), &[]),
    ("rootVolumeThroughput", AtLeast(0), &[]),
    ("volumes", Unset(AWS_ONLY), &[OFF_AWS]),
    ("volumes", Each(VOLUME), &[]),
    ("volumeMounts", Each(MOUNT), &[]),
    ("warmPool", Absent(AWS_ONLY), &[Until(25), OFF_AWS]),
    ("additionalUserData", Each(USER_DATA), &[]),
    ("iam.profile", NotEmpty, &[]),
    ("iam.profile", Form(profile_fault), &[]),
    ("nodeLabels", Each(&[("", KeyForm(node_label_fault), &[])]), &[]),
    ("cloudLabels", Each(&[("", Custom(cloud_label), &[])]), &[]),
    ("taints", Each(&[("", Form(taint_fault), &[])]), &[]),
    ("taints", Distinct(""), &[]),
    ("externalLoadBalancers", Each(LOAD_BALANCER), &[]),
];

const KARPENTER_GROUP: &[Row] = &[
    ("manager", Invalid(AWS_ONLY), &[OFF_AWS]),
    ("role", Invalid("Karpenter manages only groups with the role `Node`"), &[RoleIsNot(GroupRole::Node)]),
    ("minSize", AtLeast(1), &[]),
    ("maxSize", AtLeast(1), &[]),
    ("minSize", Custom(has_static_capacity), &[Has("minSize")]),
    ("image", Form(karpenter_image_fault), &[]),
];

const NO_DEVICE: &str = "it names the device, such as `/dev/xvdd`";

const VOLUME: &[Row] = &[
    ("device", Required(NO_DEVICE), &[]),
    ("size", Required("it is the size in GiB"), &[]),
    ("size", AtLeast(1), &[]),
];

const MOUNT: &[Row] = &[
    ("device", Required(NO_DEVICE), &[]),
    ("path", Required("it says where to mount the device"), &[]),
    ("filesystem", Required("it is `ext4` or `xfs`"), &[]),
    // `btfs` is kOps's own spelling.
    ("filesystem", OneOf(&["ext4", "xfs", "btfs"]), &[]),
];

const USER_DATA: &[Row] = &[
    ("name", Required("a part of the user data is known by its name"), &[]),
    ("content", Required("it is what cloud-init gets"), &[]),
    ("type", Required("it is a cloud-init type, such as `text/x-shellscript`"), &[]),
    (
        "type",
        OneOf(&[
            "text/x-shellscript",
            "text/cloud-config",
            "text/cloud-config-archive",
            "text/cloud-boothook",
            "text/part-handler",
            "text/upstart-job",
            "text/x-include-url",
            "text/x-include-once-url",
        ]),
        &[],
    ),
];

const LOAD_BALANCER: &[Row] = &[
    ("loadBalancerName", Absent("an entry has a name or a target group, not both"), &[Has("targetGroupArn")]),
    ("loadBalancerName", Form(|name| (name.len() > 32).then_some("it may have at most 32 characters")), &[]),
    ("targetGroupArn", NotEmpty, &[]),
    ("targetGroupArn", Form(target_group_fault), &[]),
];

fn known_role(check: &mut Check, role: Node) {
    let roles = ["Master", "Node", "Bastion", "APIServer", "ControlPlane"];
    let known = match (check.spec.since(26), check.object.is_v1alpha3) {
        (false, _) => &roles[..4],
        (true, false) => &roles[..],
        (true, true) => &roles[1..],
    };
    check.one_of(role, known);
}

fn at_most_one(check: &mut Check, size: Node) {
    if size.int().is_some_and(|size| size > 1) {
        check
            .invalid(size, "a control plane group holds one machine")
            .help("Add a group for each further machine.");
    }
}

/// `minSize` or `maxSize`, with its default.
pub fn size(group: &Object, key: &str) -> Option<i64> {
    let node = group.at(key);
    match GroupRole::of(group) {
        _ if !node.is_unset() => node.int(),
        Some(GroupRole::ControlPlane | GroupRole::Bastion) => Some(1),
        _ => (group.at("manager").str() != "Karpenter").then_some(2),
    }
}

fn sizes_in_order(check: &mut Check, group: Node) {
    let Some((least, most)) = size(&check.object, "minSize").zip(size(&check.object, "maxSize")) else {
        return;
    };
    let (min_size, max_size) = (group.get("minSize"), group.get("maxSize"));
    if least > most && max_size.is_set() {
        let verb = if min_size.is_set() { "is" } else { "defaults to" };
        check.invalid(max_size, &format!("`minSize` {verb} {least}"));
    } else if least > most {
        check.invalid(min_size, &format!("`maxSize` defaults to {most}"));
    }
}

fn has_a_default(check: &mut Check, subnets: Node) {
    let all = &check.spec.ranges.subnets;
    if check.spec.shows_every_subnet() && all.iter().all(|subnet| subnet.node.get("type").str() == "Utility")
    {
        check.missing(subnets, "the cluster has only Utility subnets, which a group never gets by default");
    }
}

fn has_static_capacity(check: &mut Check, min_size: Node) {
    let Some(gates) = check.spec.at("karpenter.featureGates").token() else { return };
    let mut settings = gates.text.split(',').filter_map(|gate| gate.split_once('='));
    let setting = settings.rfind(|(name, _)| name.trim() == "StaticCapacity");
    if !setting.is_some_and(|(_, value)| value.trim().eq_ignore_ascii_case("true")) {
        check
            .forbid(min_size, "it needs Karpenter's gate `StaticCapacity=true`")
            .related(Some(&gates.place), "The gates");
    }
}

fn karpenter_image_fault(image: &str) -> Option<&'static str> {
    let image = image.trim();
    let is_id_or_parameter = image.starts_with("ami-") || image.starts_with("ssm:");
    let lacks_a_half = image.split_once('/').is_some_and(|(owner, name)| owner.is_empty() || name.is_empty());
    (image.contains("://") || image == "ssm:" || (lacks_a_half && !is_id_or_parameter))
        .then_some("Karpenter finds an image by `ami-ID`, `ssm:PARAMETER`, `NAME` or `OWNER/NAME`")
}

fn profile_fault(text: &str) -> Option<&'static str> {
    (!is_arn_of(text, "instance-profile"))
        .then_some("it must be like `arn:aws:iam::123456789012:instance-profile/NAME`")
}

fn target_group_fault(text: &str) -> Option<&'static str> {
    let parts =
        arn_resource(text).and_then(|resource| resource.strip_prefix("targetgroup/")?.split_once('/'));
    parts.is_none_or(|(name, id)| name.len() > 32 || id.contains('/')).then_some(
        "it must be an ARN that ends in `targetgroup/NAME/ID`, with a name of at most 32 characters",
    )
}

fn taint_fault(text: &str) -> Option<&'static str> {
    let (pair, effect) = text.split_once(':')?;
    (effect.contains(':') || pair.matches('=').count() > 1).then_some("a taint is written `key=value:Effect`")
}

fn node_label_fault(key: &str) -> Option<&'static str> {
    (key.matches('/').count() > 1).then_some("a label's key has at most one slash")
}

fn cloud_label(check: &mut Check, label: Node) {
    if label.key() == "kops.k8s.io/instancegroup" {
        if let Some(name) =
            check.object.name().text().filter(|&name| label.text().is_some_and(|value| value != name))
        {
            check.invalid(label, &format!("it must be the group's own name, {}", quote(name)));
        }
    } else if is_reserved_label(label.key()) {
        check.forbid(label, "kOps sets that label itself");
    }
}

pub fn is_reserved_label(key: &str) -> bool {
    let prefixes = ["kubernetes.io/cluster/", "k8s.io/role/", "kops.k8s.io/"];
    matches!(key, "Name" | "KubernetesCluster") || prefixes.iter().any(|prefix| key.starts_with(prefix))
}
