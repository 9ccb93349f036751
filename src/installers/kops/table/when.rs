//! The conditions under which a row applies.

use crate::input::yaml::Node;
use crate::installers::kops::cloud::Cloud;
use crate::installers::kops::object::Object;
use crate::installers::kops::spec::{GroupRole, Spec};

/// A path starts at the block, or with `/` at the Cluster's `spec`. No condition holds for a
/// value that the input does not tell.
#[derive(Clone, Copy)]
pub enum When {
    /// From this minor release of kOps.
    Since(u16),
    /// Up to and including this one.
    Until(u16),
    KubernetesSince(u16),
    KubernetesUntil(u16),
    On(&'static [Cloud]),
    NotOn(&'static [Cloud]),
    Ipv6,
    Ipv4,
    RoleIs(GroupRole),
    RoleIsNot(GroupRole),
    Has(&'static str),
    /// Left out or empty.
    Lacks(&'static str),
    /// Left out. For the few fields where kOps is content with `""`.
    Omits(&'static str),
    True(&'static str),
    /// False or left out.
    Off(&'static str),
    /// True or left out.
    NotOff(&'static str),
    Is(&'static str, &'static str),
    IsNot(&'static str, &'static str),
    StartsWith(&'static str, &'static str),
    Contains(&'static str, &'static str),
    /// No item of a list has this value, or a misspelling of it by letter case: `subnets[].type`.
    NoItem(&'static str, &'static str),
}

impl When {
    pub fn holds<'t>(self, spec: &Spec<'t>, object: &Object<'t>, block: Node<'t>) -> bool {
        let field = |path| field(spec, object, block, path);
        let is = |path, wanted: bool| {
            field(path).bool().map_or_else(|| field(path).is_unset(), |value| value == wanted)
        };
        match self {
            When::Since(minor) => spec.since(minor),
            When::Until(minor) => !spec.since(minor + 1),
            When::KubernetesSince(minor) => spec.kubernetes_since(minor),
            When::KubernetesUntil(minor) => !spec.kubernetes_since(minor + 1),
            When::On(clouds) => spec.cloud.is_some_and(|cloud| clouds.contains(&cloud)),
            When::NotOn(clouds) => spec.cloud.is_some_and(|cloud| !clouds.contains(&cloud)),
            When::Ipv6 => spec.is_ipv6(),
            When::Ipv4 => spec.ranges.is_ipv6 == Some(false),
            When::RoleIs(role) => GroupRole::of(object) == Some(role),
            When::RoleIsNot(role) => GroupRole::of(object).is_some_and(|own| own != role),
            When::Has(path) => field(path).is_filled(),
            When::Lacks(path) => field(path).is_lacking(),
            When::Omits(path) => field(path).is_unset() && !field(path).is_present(),
            When::True(path) => field(path).is_true(),
            When::Off(path) => is(path, false),
            When::NotOff(path) => is(path, true),
            When::Is(path, value) => field(path).str() == value,
            When::IsNot(path, value) => !field(path).is_unknown() && field(path).str() != value,
            When::StartsWith(path, start) => field(path).str().starts_with(start),
            When::Contains(path, part) => field(path).str().contains(part),
            When::NoItem(path, value) => {
                let (items, key) = (field(path).items(), path.rsplit('.').next().unwrap_or(path));
                let differs = |own: Node| own.text().is_some_and(|own| !own.eq_ignore_ascii_case(value));
                items.len() > 0
                    && !field(path).tree().is_fragment
                    && items.map(|item| item.get(key)).all(differs)
            }
        }
    }

    /// The field that the condition is about.
    pub(super) fn subject<'t>(
        self,
        spec: &Spec<'t>,
        object: &Object<'t>,
        block: Node<'t>,
    ) -> Option<Node<'t>> {
        if let When::RoleIs(_) | When::RoleIsNot(_) = self {
            return Some(object.at("role"));
        }
        Some(field(spec, object, block, self.path()?))
    }

    pub fn path(self) -> Option<&'static str> {
        use When::*;
        Some(match self {
            Since(_) | Until(_) | Ipv4 | RoleIs(_) | RoleIsNot(_) => return None,
            KubernetesSince(_) | KubernetesUntil(_) => "/kubernetesVersion",
            On(_) | NotOn(_) => "/cloudProvider",
            Ipv6 => "/nonMasqueradeCIDR",
            Has(path) | Lacks(path) | Omits(path) | True(path) | Off(path) | NotOff(path) => path,
            Is(path, _) | IsNot(path, _) | StartsWith(path, _) | Contains(path, _) | NoItem(path, _) => path,
        })
    }
}

fn field<'t>(spec: &Spec<'t>, object: &Object<'t>, block: Node<'t>, path: &str) -> Node<'t> {
    let path = path.split('[').next().unwrap_or(path);
    path.strip_prefix('/').map_or_else(|| object.below(block, path), |path| spec.at(path))
}
