//! eksctl
