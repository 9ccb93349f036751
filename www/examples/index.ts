/** The examples. tests/browser/examples.test.mjs holds each to the rule that its line promises. */

import { type Options, type Workspace, workspaceOf } from "../state/workspace.ts";
import { FIRST_EXAMPLE } from "./first.ts";

export interface Example {
  /** Its text is in the file of this name, beside this one. */
  id: string;
  title: string;
  /** What goes wrong. */
  line: string;
  file: string;
  options?: Options;
}

const TEXTS = import.meta.glob<string>("./*.txt", { query: "?raw", import: "default", eager: true });

const PLUMBING: Example[] = [
  FIRST_EXAMPLE,
  {
    id: "alpine",
    title: "Alpine with ndots:1",
    line: "A Service's short name resolves with glibc and Go, and fails with musl.",
    file: "terminal.txt",
    options: { lookups: "kubernetes.default" },
  },
  {
    id: "cluster-domain",
    title: "Two cluster domains",
    line: "The kubelet hands pods one domain, and cluster DNS serves another.",
    file: "kubeadm.yaml",
    options: { lookups: "kubernetes.default" },
  },
  {
    id: "node-local",
    title: "A stub domain behind NodeLocal DNS",
    line: "CoreDNS knows where the company's names are, and the cache never asks it.",
    file: "dns.yaml",
    options: {
      lookups: "git.corp.example",
      upstreams: "10.0.0.2; 10.150.0.1: git.corp.example=10.20.0.5",
    },
  },
  {
    id: "certificate",
    title: "A stale certificate",
    line: "The service CIDR changed, and the certificate still has the old API address.",
    file: "terminal.txt",
    options: { verify: "10.32.0.1" },
  },
  {
    id: "kube-system",
    title: "A script that makes kube-system",
    line: "The API server has made it already, so the script stops halfway.",
    file: "bootstrap.sh",
  },
  {
    id: "dual-stack",
    title: "Dual stack",
    line: "The IPv6 service CIDR lies inside the pod CIDR.",
    file: "kubeadm.yaml",
  },
];

const KOPS: Example[] = [
  {
    id: "service-range",
    title: "The kOps 1.28 service CIDR",
    line: "The upgrade moves the default CIDR, and the API certificate stops matching.",
    file: "cluster.yaml",
    options: { toolVersion: "1.27", upgradeTo: "1.28" },
  },
  {
    id: "gossip",
    title: "Gossip on kOps 1.37",
    line: "A `.k8s.local` name with public DNS means gossip, which kOps 1.37 refuses.",
    file: "cluster.yaml",
    options: { toolVersion: "1.37" },
  },
  {
    id: "openstack",
    title: "OpenStack with S3",
    line: "With gossip, new workers get no credentials for the state store, and never join.",
    file: "cluster.yaml",
    options: { toolVersion: "1.28" },
  },
];

const INSTALLERS: Example[] = [
  {
    id: "healthy",
    title: "A healthy cluster",
    line: "Nothing goes wrong: a kOps spec, and all that follows from it.",
    file: "cluster.yaml",
  },
  {
    id: "metropolis",
    title: "Metropolis",
    line: "The node lies inside the built-in pod CIDR, and `cluster_domain` is not Kubernetes's domain.",
    file: "node-params.txtpb",
  },
  {
    id: "k3s",
    title: "k3s",
    line: "The service CIDR moved, and `cluster-dns` still has the default address.",
    file: "config.yaml",
  },
  {
    id: "rke2",
    title: "RKE2",
    line: "A space after a comma stops the server.",
    file: "config.yaml",
  },
  {
    id: "talos",
    title: "Talos",
    line: "The node lies inside a default service CIDR that the file never mentions.",
    file: "controlplane.yaml",
  },
  {
    id: "kind",
    title: "kind",
    line: "A patch for an older kubeadm API is skipped without a word.",
    file: "kind.yaml",
  },
  {
    id: "cluster-api",
    title: "Cluster API",
    line: "The webhook admits a pod CIDR that covers the API endpoint.",
    file: "cluster.yaml",
  },
  {
    id: "eksctl",
    title: "eksctl",
    line: "eksctl accepts a service CIDR inside the VPC, and EKS then refuses it.",
    file: "cluster.yaml",
  },
  {
    id: "kubespray",
    title: "Kubespray",
    line: "The pod CIDR was widened over the service CIDR, which Kubespray does not check.",
    file: "k8s-cluster.yml",
  },
];

const PLATFORMS: Example[] = [
  {
    id: "aks",
    title: "AKS in Terraform",
    line: "The node subnet lies inside a default service CIDR that the file never mentions.",
    file: "main.tf",
  },
  {
    id: "eks",
    title: "The EKS module",
    line: "The service CIDR is cut from the VPC's own block, which EKS refuses.",
    file: "main.tf",
  },
  {
    id: "gke",
    title: "GKE",
    line: "Four nodes in each of three zones, and a pod CIDR with room for eight.",
    file: "create.sh",
  },
  {
    id: "openshift",
    title: "OpenShift",
    line: "The machines lie inside the default pod CIDR.",
    file: "install-config.yaml",
  },
  {
    id: "k0s",
    title: "k0s",
    line: "k0s skips kubeadm's name for the service CIDR, and keeps its default.",
    file: "k0s.yaml",
  },
  {
    id: "k3d",
    title: "k3d",
    line: "An argument for k3s does not say which nodes get it.",
    file: "create.sh",
  },
];

export const EXAMPLE_GROUPS = [
  { title: "DNS, certificates and CIDRs", examples: PLUMBING },
  { title: "kOps", examples: KOPS },
  { title: "Installers", examples: INSTALLERS },
  { title: "Managed clusters and distributions", examples: PLATFORMS },
];

export function findExample(id: string | undefined): Example | undefined {
  return EXAMPLE_GROUPS.flatMap((group) => group.examples).find((example) => example.id === id);
}

export function openExample({ id, file, options }: Example): Workspace {
  return { ...workspaceOf(file, exampleText(id) ?? "", options), example: id };
}

export function exampleText(id: string | undefined): string | undefined {
  return TEXTS[`./${id}.txt`];
}
