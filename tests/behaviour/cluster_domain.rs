//! cluster_domain
