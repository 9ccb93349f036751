//! Instance groups on AWS.

use super::api::SECURITY_GROUPS;
use super::prelude::*;
use super::{group, nodes};
use crate::fields::units;
use crate::installers::kops::spec::GroupRole;

pub static ROWS: &[Row] = &[("", Block(GROUP), &[ON_AWS])];

const GROUP: &[Row] = &[
    ("additionalSecurityGroups", Block(SECURITY_GROUPS), &[]),
    ("cpuCredits", NotEmpty, &[]),
    ("cpuCredits", OneOf(&["standard", "unlimited"]), &[]),
    ("instanceInterruptionBehavior", NotEmpty, &[]),
    ("instanceInterruptionBehavior", OneOf(&["hibernate", "stop", "terminate"]), &[]),
    ("instanceMetadata.httpTokens", NotEmpty, &[]),
    ("instanceMetadata.httpTokens", OneOf(&["optional", "required"]), &[]),
    ("instanceMetadata.httpPutResponseHopLimit", Between(1, 64), &[]),
    ("maxInstanceLifetime", Form(lifetime_fault), &[]),
    ("mixedInstancesPolicy", Block(MIXED_INSTANCES), &[]),
    ("rootVolumeType", NotEmpty, &[]),
    ("rootVolumeType", OneOf(&["gp3", "gp2", "io1", "io2", "standard"]), &[]),
    ("spotDurationInMinutes", OneOf(&["60", "120", "180", "240", "300", "360"]), &[]),
    ("machineType", Form(dedicated_fault), &[Has("tenancy"), IsNot("tenancy", "default")]),
    ("warmPool", Custom(warm_pool), &[]),
];

const MIXED_INSTANCES: &[Row] = &[
    ("onDemandBase", AtLeast(0), &[]),
    ("onDemandBase", Custom(within_max_size), &[]),
    ("onDemandAboveBase", Between(0, 100), &[]),
    (
        "spotAllocationStrategy",
        OneOf(&[
            "lowest-price",
            "diversified",
            "capacity-optimized",
            "capacity-optimized-prioritized",
            "price-capacity-optimized",
        ]),
        &[],
    ),
];

fn lifetime_fault(text: &str) -> Option<&'static str> {
    let seconds = units::duration(text)? as i64;
    (seconds != 0 && seconds < 86_400).then_some("it must be at least `24h`, or `0s` for no limit")
}

fn dedicated_fault(machine_type: &str) -> Option<&'static str> {
    let size = machine_type.strip_prefix("t2.")?;
    ["nano", "micro", "small", "medium", "large", "xlarge"]
        .contains(&size)
        .then_some("it runs only on shared hardware")
}

fn within_max_size(check: &mut Check, base: Node) {
    if let Some((_, most)) =
        base.int().zip(group::size(&check.object, "maxSize")).filter(|(base, most)| base > most)
    {
        check.invalid(base, &format!("it exceeds the group's `maxSize`, {most}"));
    }
}

/// Workers and API servers inherit the cluster's pool. A `maxSize` of 0 turns a pool off.
fn warm_pool<'t>(check: &mut Check<'_, 't>, own: Node<'t>) {
    let group = check.object;
    let may_have_pool = !matches!(GroupRole::of(&group), Some(GroupRole::ControlPlane | GroupRole::Bastion));
    let inherited = Some(check.spec.at("warmPool")).filter(|pool| may_have_pool && pool.is_present());
    let size = |key, is_stated: fn(Node) -> bool| match inherited {
        Some(pool) if !is_stated(own.get(key)) => pool.get(key),
        _ => own.get(key),
    };
    let (least, most) = (
        size("minSize", |least| least.int().is_some_and(|least| least != 0)),
        size("maxSize", |most| most.is_present()),
    );
    nodes::pool_sizes_in_order(check, own, least, most);
    let Some(pool) = Some(own).filter(|own| own.is_present()).or(inherited) else { return };
    if most.int() == Some(0) || most.is_unknown() {
        return;
    }
    if !may_have_pool {
        check.forbid(own, "only groups with the role `Node` or `APIServer` have a warm pool");
    }
    let mixed = if check.spec.since(34) { None } else { Some(group.at("mixedInstancesPolicy")) };
    for excluded in [group.at("maxPrice")].into_iter().chain(mixed).filter(|node| node.is_present()) {
        check
            .forbid(excluded, "the group has a warm pool, which cannot hold such machines")
            .related(Some(&pool.place()), "The pool");
    }
}
