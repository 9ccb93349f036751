//! pod_dns
