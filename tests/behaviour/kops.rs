//! kops
