//! The rarer spellings and states of each format that is read.

mod config;
mod corefile;
mod folders;
mod pastes;
mod secrets;
mod shell;
mod terraform;
mod yaml;

use kubeplumb::Analysis;

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n";
const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

fn service_cidr(report: &Analysis) -> Option<&str> {
    report.clusters[0].service_cidrs.as_ref().map(|fact| fact.value[0].as_str())
}

fn kinds(report: &Analysis) -> Vec<&str> {
    report.inputs.iter().map(|input| input.kind.as_str()).collect()
}
