//! Instance groups against each other, and against the members of etcd.

use super::prelude::*;
use crate::base::{Index, Set};
use crate::installers::kops::spec::{GroupRole, Spec};

/// What is known across groups: the names taken, and how many etcd clusters each group serves.
pub struct Roster {
    names: Set,
    memberships: Index,
    /// `None` where the input may not show every member.
    etcd_clusters: Option<usize>,
}

impl Roster {
    pub fn new(spec: &Spec) -> Roster {
        let clusters = spec.at("etcdClusters").items();
        let mut roster =
            Roster { names: Set::default(), memberships: Index::new(), etcd_clusters: Some(clusters.len()) };
        if spec.groups.is_empty() {
            return roster;
        }
        for (position, etcd) in clusters.enumerate() {
            let members = etcd.get("etcdMembers").items();
            if members.len() == 0 || etcd.tree().is_fragment {
                roster.etcd_clusters = None;
            }
            for group in members.map(|member| member.get("instanceGroup")) {
                let count = roster.memberships.entry(group.str().to_owned()).or_insert(0);
                // A count falls behind for good at the first etcd that lacks the group.
                *count += usize::from(*count == position);
                if group.token().is_none() {
                    roster.etcd_clusters = None;
                }
            }
        }
        roster
    }

    pub fn admit(&mut self, check: &mut Check) {
        let name = check.object.name();
        if name.is_unset() {
            check.missing(name, "a group is known by its name");
        }
        let Some(text) = name.token().map(|token| token.text) else { return };
        let served = self.memberships.get(&text).copied().unwrap_or(0);
        if GroupRole::of(&check.object) == Some(GroupRole::ControlPlane)
            && self.etcd_clusters.is_some_and(|all| served < all)
        {
            let lacking =
                check.spec.at("etcdClusters").items().nth(served).map(|etcd| etcd.get("etcdMembers").place());
            check
                .invalid(name, "a control plane group must run a member of every etcd")
                .related(lacking.as_ref(), "No member here names it");
        }
        if !self.names.insert(text) && !name.tree().is_fragment {
            check.invalid(name, "the cluster has a group of that name already");
        }
    }
}
