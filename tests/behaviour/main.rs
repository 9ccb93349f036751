//! Behaviour through the public interface, a file for each topic. One binary keeps linking quick.

#[path = "../support/mod.rs"]
mod support;

mod api_server;
mod certificates;
mod changes;
mod charts;
mod clouds;
mod cluster_api;
mod cluster_domain;
mod config;
mod distributions;
mod eksctl;
mod error_lines;
mod fixes;
mod found_files;
mod grouping;
mod host_networks;
mod k3s;
mod kind;
mod kops;
mod kubeadm;
mod kubespray;
mod limits;
mod lookups;
mod marks;
mod metropolis;
mod namespaces;
mod network;
mod nodes;
mod order;
mod outage;
mod pastes;
mod peers;
mod pod_dns;
mod properties;
mod report;
mod roles;
mod secrets;
mod splitting;
mod symptoms;
mod talos;
mod templates;
mod terraform;
mod twins;
mod verdict;
