// Large inputs of each sort, by how many things they hold.
import { SPEC } from "./figures.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const subnet = (index) => `  - cidr: 172.20.${128 + (index >> 4)}.${(index % 16) * 16}/28
    name: extra-${index}
    type: Private
    zone: eu-west-1a
`;

const workload = (index) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web-${index}, namespace: team-${index % 50}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      dnsConfig:
        options: [{name: ndots, value: "2"}]
      containers:
      - name: web
        image: web:1.0
        env: [{name: DATABASE, value: db.shop.svc.cluster.local}]
`;

const piece = (index) => `ops@w1:~$ kubectl create namespace team-${index}
ops@w1:~$ kubectl -n team-${index} get svc
NAME   TYPE        CLUSTER-IP     EXTERNAL-IP   PORT(S)   AGE
web    ClusterIP   100.65.${index >> 7}.${(index % 128) + 1}   <none>        80/TCP    4d
`;

const node = (index) => `root@w${index}:~# cat /etc/resolv.conf
nameserver 192.0.2.1
search rack-${index}.example
`;

const block = (index) => `zone-${index}.example:53 {\n    errors\n    forward . 192.0.2.1\n}\n`;
const ROOT_BLOCK = ".:53 {\n    kubernetes cluster.local\n    forward . /etc/resolv.conf\n}\n";

const resource = (index) => `resource "aws_subnet" "s${index}" {
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 12, ${index})
}
`;
const EKS = `resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}
resource "aws_eks_cluster" "shop" {
  name = "shop"
  vpc_config {
    subnet_ids = [aws_subnet.s0.id, aws_subnet.s1.id]
  }
}
`;

export const LARGE_INPUTS = {
  subnets: {
    count: 2000,
    texts: (count) => [SPEC.replace("  subnets:\n", `$&${times(count, subnet).join("")}`)],
  },
  workloads: { count: 5000, texts: (count) => [SPEC, times(count, workload).join("---\n")] },
  nodes: { count: 2000, texts: (count) => [SPEC, times(count, node).join("")] },
  "Corefile blocks": { count: 2000, texts: (count) => [SPEC, ROOT_BLOCK + times(count, block).join("")] },
  "Terraform resources": { count: 2000, texts: (count) => [EKS + times(count, resource).join("")] },
  commands: { count: 5000, texts: (count) => [SPEC, times(count, piece).join("")] },
};

export const requestOf = (sort, count) => ({
  files: LARGE_INPUTS[sort].texts(count).map((text) => ({ text })),
});
