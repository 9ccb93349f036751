//! cluster_api
