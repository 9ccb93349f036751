//! HCL's parser and evaluator. The cluster leads to whichever of these symbols the input declares.
#![no_main]

const CLUSTER: &[u8] = br#"resource "azurerm_kubernetes_cluster" "main" {
  default_node_pool { vnet_subnet_id = local.c }
  network_profile {
    service_cidr   = local.a
    dns_service_ip = cidrhost(local.a, local.b)
    pod_cidrs      = var.d
  }
}
locals {
  a = "#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    kubeplumb_fuzz::check("main.tf", &[CLUSTER, data, b"\n}\n"]);
    // A paste is also repaired.
    kubeplumb_fuzz::check("paste", &[CLUSTER, data]);
});
