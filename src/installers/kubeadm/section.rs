//! The kinds of kubeadm's documents, and the dialects in which they are read.

use crate::base::Version;

/// A kind of document. Other installers embed the first three in their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Cluster,
    Init,
    Join,
    Reset,
    Upgrade,
    /// Lines with no `kind`, which may come from any of the others.
    Fragment,
    /// A kind that kubeadm does not have.
    Other,
}

/// The release and API version under which a document is read.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub release: Version,
    /// v1beta4, where arguments are lists and not mappings.
    pub is_v1beta4: bool,
}
